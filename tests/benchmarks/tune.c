/* How near `tune` comes to the optimum with 15% of the runs, beside random search. It replays every
 * setting once, and then lets both searches look the results up.
 * Usage: bench_tune [FOLDER], where the folder keeps the replays for the next time. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdio.h>

#include "harness/results/folder.h"
#include "harness/study/schedule.h"
#include "harness/tune/search.h"
#include "harness/workers/worker.h"
#include "partitioners/core/status.h"

enum { SEEDS = 10, RANKS = 8 };
static const double SHARE = 0.15;

static const struct {
    const char *source, *agents, *duration, *sizes, *partitioners;
} cases[] = {
    {"evacuation", "1500", "240", "25,50", "thesis,kdtree,metis,zoltan-rcb"},
    {"chaos", "1500", "240", "25,50,12.5", "thesis,kdtree,zoltan-hsfc:level=sectors"},
    {"station", "1500", "240", "25,50", "thesis,metis,scotch,zoltan-rib"},
};

typedef struct exhausted {
    const GArray *space;
    study *study;
} exhausted;

static leaf leaf_at(const GArray *space, guint number)
{
    leaf found = {0};
    const branch *within = (const void *)space->data;
    for (; number >= branch_leaves(within, 0); within++, found.branch++)
        number -= (guint)branch_leaves(within, 0);
    for (int a = within->axis_count; a-- > 0; number /= within->axes[a].options->len)
        found.option[a] = number % within->axes[a].options->len;
    return found;
}

static double overhead_at(const study *study, guint number)
{
    const run_result *run = study_run_at(study, number);
    return run->failure ? INFINITY : run->value[METRIC_OVERHEAD];
}

static crowdcut_status look_up(void *context, trial *trials, guint count,
                               bool *enough, // NOLINT(readability-non-const-parameter)
                               crowdcut_error *err)
{
    (void)enough, (void)err;
    const exhausted *all = context;
    for (guint number = 0; number < all->study->runs->len; number++) {
        const leaf each = leaf_at(all->space, number);
        for (guint t = 0; t < count; t++)
            if (memcmp(&each, &trials[t].leaf, sizeof each) == 0)
                trials[t].overhead = overhead_at(all->study, number);
    }
    return CROWDCUT_OK;
}

static double best_by_tree(exhausted *all, guint budget, guint seed)
{
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(trial));
    search_space(all->space, seed, budget, look_up, all, trials, NULL);
    double best = INFINITY;
    for (guint t = 0; t < trials->len; t++)
        best = fmin(best, g_array_index(trials, trial, t).overhead);
    return best;
}

static double best_by_chance(const study *study, guint budget, guint seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    double best = INFINITY;
    for (guint left = study->runs->len; left > 0; left--)
        if ((guint)g_rand_int_range(random, 0, (gint32)left) < budget) {
            budget--;
            best = fmin(best, overhead_at(study, left - 1));
        }
    return best;
}

static void print_case(exhausted *all, const char *name)
{
    const guint leaves = all->study->runs->len;
    const guint budget = (guint)(SHARE * leaves);
    const double optimum = best_by_chance(all->study, leaves, 1);
    double tree[SEEDS];
    double chance[SEEDS];
    for (guint s = 0; s < SEEDS; s++) {
        tree[s] = 100 * (best_by_tree(all, budget, s + 1) / optimum - 1);
        chance[s] = 100 * (best_by_chance(all->study, budget, s + 1) / optimum - 1);
    }
    printf("%-11s %4u settings, %3u runs: above the optimum by %4.1f%% (worst %4.1f%%); random "
           "search by %4.1f%%\n",
           name, leaves, budget, gsl_stats_median(tree, 1, SEEDS), gsl_stats_max(tree, 1, SEEDS),
           gsl_stats_median(chance, 1, SEEDS));
}

static crowdcut_status run_case(size_t c, const char *folder, pool *pool, crowdcut_error *err)
{
    char *words[] = {"crowdcut",
                     "tune",
                     (char *)cases[c].source,
                     "--agents",
                     (char *)cases[c].agents,
                     "--duration",
                     (char *)cases[c].duration,
                     "--sector-size",
                     (char *)cases[c].sizes,
                     "-p",
                     (char *)cases[c].partitioners,
                     "--every",
                     "75,25,250,750,2500",
                     NULL};
    extern const command tune_command;
    settings settings = command_parse(&tune_command, G_N_ELEMENTS(words) - 1, words);
    g_autofree char *journal = g_build_filename(folder, cases[c].source, NULL);
    g_autoptr(study) study = NULL;
    g_autoptr(GArray) space = NULL;
    TRY(study_create(&settings, journal, &study, err));
    TRY(study_add_source(study, cases[c].source, err));
    TRY(space_create(study, &space, err));
    for (guint number = 0; number < space_leaves(space); number++) {
        const leaf each = leaf_at(space, number);
        TRY(space_add_run(space, &each, (run_request){.ranks = RANKS, .view = NAN, .seed = 1},
                          study, err));
    }
    TRY(schedule_study(study, pool, cases[c].source, err));
    print_case(&(exhausted){space, study}, cases[c].source);
    return CROWDCUT_OK;
}

static crowdcut_status run_cases(const char *kept, crowdcut_error *err)
{
    const settings defaults = settings_start("tune");
    g_autoptr(pool) workers = NULL;
    g_autoptr(folder) scratch = NULL;
    TRY(pool_open(&defaults, &workers, err));
    TRY(folder_open_temporary(&scratch, err));
    for (size_t c = 0; workers && c < G_N_ELEMENTS(cases); c++)
        TRY(run_case(c, kept ? kept : scratch->work, workers, err));
    return CROWDCUT_OK;
}

int main(int argc, char **argv)
{
    if (argc > 1 && g_str_equal(argv[1], WORKER_ARGUMENT))
        return worker_main();
    crowdcut_error err;
    return command_finish(run_cases(argv[1], &err), &err);
}
