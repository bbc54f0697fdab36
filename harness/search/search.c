#include "harness/search/search.h"

#include <math.h>

#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/status.h"

/* Costs are logarithms of the overhead, so these are fractions of it. */
static const double EXPLORATION = 0.1;
static const double UNKNOWN_OPTION = 0.02; /* what an option is taken to lose until it is tried */
static const double JITTER = 0.01;
/* A partitioner's defaults say less about its best than a setting's neighbour does. */
static const double BRANCH_FACTOR = 4;

enum { ROUNDS = 12, SMALLEST_ROUND = 6, LARGEST_ROUND = 64, DEFAULT_AND_ENDS = 3 };

/* The tree is not stored: a node is the configurations that pass through it. */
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
    for (guint t = 0; t < self->tried->len; t++) {
        const trial *each = search_tried(self, t);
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
    for (guint t = 0; t < self->tried->len; t++) {
        const trial *each = search_tried(self, t);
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

static bool is_exhausted(const search *self, guint branch)
{
    return node_at(self, &(leaf){.branch = branch}, 0).visits ==
           branch_leaves(branch_at(self, branch), 0);
}

static guint choose_branch(search *self)
{
    guint best = 0;
    double best_score = INFINITY;
    for (guint b = 0; b < self->space->len; b++) {
        const node child = node_at(self, &(leaf){.branch = b}, 0);
        const double score =
            child.best - BRANCH_FACTOR * bonus(self, self->tried->len, child.visits);
        if (score < best_score && !is_exhausted(self, b)) {
            best_score = score;
            best = b;
        }
    }
    return best;
}

static void propose(search *self, leaf leaf)
{
    trial next = {leaf, self->request, .overhead = NAN};
    space_configure(self->space, &leaf, &next.request);
    g_array_append_val(self->tried, next);
}

static void descend(search *self, guint branch)
{
    leaf path = {.branch = branch};
    for (int depth = 0; depth < branch_at(self, branch)->axis_count; depth++)
        choose_option(self, &path, depth);
    propose(self, path);
}

static void propose_first_round(search *self)
{
    for (guint option = 0; option < (self->thorough ? DEFAULT_AND_ENDS : 1); option++)
        for (guint b = 0; b < self->space->len; b++)
            if (option < branch_leaves(branch_at(self, b), 0))
                propose(self, (leaf){b, {option}});
}

static void propose_round(search *self)
{
    const guint round = CLAMP(self->budget / ROUNDS, SMALLEST_ROUND, LARGEST_ROUND);
    const guint end =
        (guint)fmin(MIN(self->tried->len + round, self->budget), space_leaves(self->space));
    const trial *leader = NULL;
    if (self->tried->len == 0) {
        propose_first_round(self);
    } else if (self->tried->len < end) {
        while (self->tried->len < end)
            descend(self, choose_branch(self));
    } else if (self->thorough && search_leaders(self, &leader, 1) > 0) {
        for (const guint branch = leader->leaf.branch; !is_exhausted(self, branch);)
            descend(self, branch);
    }
}

search *search_create(study *study, GArray *space, run_request request, guint budget)
{
    const search made = {study,
                         space,
                         request,
                         budget,
                         .tried = g_array_new(FALSE, FALSE, sizeof(trial)),
                         .random = request.seed};
    return g_memdup2(&made, sizeof made);
}

void search_destroy(void *self)
{
    g_array_unref(((search *)self)->space);
    g_array_unref(((search *)self)->tried);
    g_free(self);
}

/* Sets *count to the number of configurations in the round. */
static crowdcut_status run_round(const GPtrArray *searches, evaluator *evaluator, const char *label,
                                 guint *count, crowdcut_error *err)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (guint s = 0; s < searches->len; s++) {
        search *each = searches->pdata[s];
        guint t = each->tried->len;
        for (propose_round(each); t < each->tried->len; t++) {
            trial *next = search_tried(each, t);
            TRY(evaluator_add(evaluator, next->request, 1, &next->outcome, err));
            g_ptr_array_add(pending, next);
        }
    }
    TRY(evaluator_run(evaluator, label, err));
    for (*count = 0; *count < pending->len; ++*count) {
        trial *done = pending->pdata[*count];
        done->overhead = evaluation_overhead(&done->outcome);
    }
    return CROWDCUT_OK;
}

crowdcut_status search_run(const GPtrArray *searches, evaluator *evaluator, const char *name,
                           double seconds, crowdcut_error *err)
{
    const gint64 deadline_us = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
    for (guint round = 1, count = 1; count > 0; round++) {
        g_autofree char *label = g_strdup_printf("%s, round %u", name, round);
        TRY(run_round(searches, evaluator, label, &count, err));
        if (seconds > 0 && g_get_monotonic_time() >= deadline_us)
            break;
    }
    return CROWDCUT_OK;
}

guint search_leaders(const search *self, const trial **leaders, guint most)
{
    g_autofree bool *taken = g_new0(bool, self->space->len);
    for (guint found = 0; found < most; found++) {
        const trial *best = NULL;
        for (guint t = 0; t < self->tried->len; t++) {
            const trial *each = search_tried(self, t);
            if (each->overhead < (best ? best->overhead : INFINITY) && !taken[each->leaf.branch])
                best = each;
        }
        if (!best)
            return found;
        leaders[found] = best;
        taken[best->leaf.branch] = true;
    }
    return most;
}
