#include "harness/tune/search.h"

#include <math.h>

#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/status.h"

/* Costs are logarithms of the overhead, so these are fractions of it. */
static const double EXPLORATION = 0.1;
static const double UNKNOWN_OPTION = 0.02; /* what an option is taken to lose until it is tried */
static const double JITTER = 0.01;
/* A partitioner's defaults say less about its best than a setting's neighbour does. */
static const double BRANCH_FACTOR = 4;

enum { ROUNDS = 12, SMALLEST_ROUND = 6, LARGEST_ROUND = 64 };

/* The tree is not stored: a node is the trials that pass through it. */
typedef struct search {
    const GArray *space;
    GArray *trials;
    uint64_t random;
} search;

typedef struct node {
    double visits; /* pending ones too, which spreads a round out */
    double best;
} node;

static double cost_of(const trial *self)
{
    const double failed = 10;
    return isnan(self->overhead) ? INFINITY : fmin(log(self->overhead + 0.01), failed);
}

static void visit(node *self, const trial *passing)
{
    self->visits++;
    self->best = fmin(self->best, cost_of(passing));
}

static const branch *branch_at(const search *self, guint number)
{
    return &g_array_index(self->space, branch, number);
}

/* The node that the leaf's branch and first `depth` options lead to. */
static node node_at(const search *self, const leaf *path, int depth)
{
    node found = {0, INFINITY};
    for (guint t = 0; t < self->trials->len; t++) {
        const trial *each = &g_array_index(self->trials, trial, t);
        if (each->leaf.branch == path->branch &&
            memcmp(each->leaf.option, path->option, (size_t)depth * sizeof *path->option) == 0)
            visit(&found, each);
    }
    return found;
}

static bool uses_option(const search *self, const leaf *leaf, const char *key, const char *option)
{
    const branch *its = branch_at(self, leaf->branch);
    for (int a = 0; a < its->axis_count; a++)
        if (g_strcmp0(its->axes[a].key, key) == 0)
            return its->axes[a].options->pdata[leaf->option[a]] == option;
    return false;
}

/* How much worse than its branch's best an option has done wherever it was tried ("all moves as
 * first"): in this branch if it was tried here, else on average in the others. */
static double option_regret(const search *self, guint in_branch, const char *key,
                            const char *option)
{
    g_autofree node *all = g_new(node, self->space->len);
    g_autofree node *with = g_new(node, self->space->len);
    for (guint b = 0; b < self->space->len; b++)
        all[b] = with[b] = (node){0, INFINITY};
    for (guint t = 0; t < self->trials->len; t++) {
        const trial *each = &g_array_index(self->trials, trial, t);
        visit(&all[each->leaf.branch], each);
        if (uses_option(self, &each->leaf, key, option))
            visit(&with[each->leaf.branch], each);
    }
    if (isfinite(with[in_branch].best))
        return with[in_branch].best - all[in_branch].best;
    double regret = UNKNOWN_OPTION;
    double branches = 1;
    for (guint b = 0; b < self->space->len; b++)
        if (isfinite(with[b].best) && with[b].visits < all[b].visits) {
            regret += with[b].best - all[b].best;
            branches++;
        }
    return regret / branches;
}

static double bonus(search *self, double parent_visits, double visits)
{
    const double jitter = JITTER * random_below(&self->random, 1000) / 1000;
    return EXPLORATION * sqrt(log(parent_visits + 1) / (visits + 1)) + jitter;
}

static void choose_option(search *self, leaf *path, int depth)
{
    const branch *within = branch_at(self, path->branch);
    const axis *axis = &within->axes[depth];
    const node parent = node_at(self, path, depth);
    double best_score = INFINITY;
    guint best = 0;
    for (guint o = 0; o < axis->options->len; o++) {
        path->option[depth] = o;
        const node child = node_at(self, path, depth + 1);
        if (child.visits == branch_leaves(within, depth + 1))
            continue;
        const double loss = isfinite(child.best) ? child.best - parent.best
                                                 : option_regret(self, path->branch, axis->key,
                                                                 axis->options->pdata[o]);
        const double score = loss - bonus(self, parent.visits, child.visits);
        if (score < best_score) {
            best_score = score;
            best = o;
        }
    }
    path->option[depth] = best;
}

static leaf descend(search *self)
{
    leaf path = {0};
    double best_score = INFINITY;
    for (guint b = 0; b < self->space->len; b++) {
        const node child = node_at(self, &(leaf){.branch = b}, 0);
        if (child.visits == 0)
            return (leaf){.branch = b};
        const double score =
            child.best - BRANCH_FACTOR * bonus(self, self->trials->len, child.visits);
        if (child.visits < branch_leaves(branch_at(self, b), 0) && score < best_score) {
            best_score = score;
            path.branch = b;
        }
    }
    for (int depth = 0; depth < branch_at(self, path.branch)->axis_count; depth++)
        choose_option(self, &path, depth);
    return path;
}

crowdcut_status search_space(const GArray *space, uint64_t seed, guint budget,
                             search_evaluate evaluate, void *context, GArray *trials,
                             crowdcut_error *err)
{
    search self = {space, trials, seed};
    const guint round = CLAMP(budget / ROUNDS, SMALLEST_ROUND, LARGEST_ROUND);
    budget = (guint)fmin(budget, space_leaves(space));
    for (bool enough = false; trials->len < budget && !enough;) {
        const guint first = trials->len;
        const guint count = MIN(first == 0 ? space->len : round, budget - first);
        for (guint i = 0; i < count; i++) {
            const trial next = {descend(&self), NAN};
            g_array_append_val(trials, next);
        }
        TRY(evaluate(context, &g_array_index(trials, trial, first), count, &enough, err));
    }
    return CROWDCUT_OK;
}
