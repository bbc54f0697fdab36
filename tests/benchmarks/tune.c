/* How near `tune` comes to the optimum with 15% of the runs, beside random search. A search with an
 * unlimited budget finds the optimum, and the others share its runs.
 * Usage: bench_tune [FOLDER], where the folder keeps the replays for the next time. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdio.h>

#include "harness/catalogue.h"
#include "harness/cli/command.h"
#include "harness/results/folder.h"
#include "harness/search/search.h"
#include "harness/workers/worker.h"
#include "partitioners/core/status.h"

enum { SEEDS = 10, RANKS = 8, AGENTS = 1500, DURATION_S = 240 };
static const double SHARE = 0.15;

static const struct {
    const char *source;
    size_t sizes; /* how many sector sizes */
    const char *partitioners;
} cases[] = {
    {"evacuation", 2, "thesis,kdtree,metis,zoltan-rcb"},
    {"chaos", 3, "thesis,kdtree,zoltan-hsfc:level=sectors"},
    {"station", 2, "thesis,metis,scotch,zoltan-rib"},
};

/* Gives the search, which the array owns. */
static search *search_with(GPtrArray *searches, study *study, GArray *space, guint budget)
{
    const run_request request = {.ranks = RANKS, .view = NAN, .seed = 1};
    g_ptr_array_add(searches, search_create(study, g_array_ref(space), request, budget));
    return searches->pdata[searches->len - 1];
}

static double best_found(const search *done)
{
    const trial *leader = NULL;
    return search_leaders(done, &leader, 1) ? leader->overhead : INFINITY;
}

static double best_by_chance(const search *all, guint budget, guint seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    double best = INFINITY;
    for (guint left = all->tried->len; left > 0; left--)
        if ((guint)g_rand_int_range(random, 0, (gint32)left) < budget) {
            budget--;
            best = fmin(best, search_tried(all, left - 1)->overhead);
        }
    return best;
}

static crowdcut_status compare_searches(study *study, GArray *space, pool *pool, const char *name,
                                        crowdcut_error *err)
{
    const guint leaves = (guint)space_leaves(space);
    const guint budget = (guint)(SHARE * leaves);
    g_autoptr(GPtrArray) searches = g_ptr_array_new_with_free_func(search_destroy);
    for (guint s = 0; s < SEEDS; s++)
        search_with(searches, study, space, budget)->random = s + 1;
    const search *all = search_with(searches, study, space, leaves);
    g_auto(evaluator) evaluator = evaluator_create(study, pool);
    TRY(search_run(searches, &evaluator, name, 0, err));
    double tree[SEEDS];
    double chance[SEEDS];
    for (guint s = 0; s < SEEDS; s++) {
        tree[s] = 100 * (best_found(searches->pdata[s]) / best_found(all) - 1);
        chance[s] = 100 * (best_by_chance(all, budget, s + 1) / best_found(all) - 1);
    }
    printf("%-11s %4u configurations, %3u runs: above the optimum by %4.1f%% (worst %4.1f%%); "
           "random search by %4.1f%%\n",
           name, leaves, budget, gsl_stats_median(tree, 1, SEEDS), gsl_stats_max(tree, 1, SEEDS),
           gsl_stats_median(chance, 1, SEEDS));
    return CROWDCUT_OK;
}

static crowdcut_status run_case(size_t c, const char *folder, pool *pool, crowdcut_error *err)
{
    settings settings = settings_start("tune");
    settings.source.agents = AGENTS;
    settings.source.duration_s = DURATION_S;
    settings.sector_sizes = number_list_copy((const double[]){25, 50, 12.5}, cases[c].sizes);
    settings.every = number_list_copy((const double[]){75, 25, 250, 750, 2500}, 5);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    TRY(catalogue_list(&settings, cases[c].partitioners, texts, err));
    g_autofree char *journal = g_build_filename(folder, cases[c].source, NULL);
    g_autoptr(study) study = NULL;
    g_autoptr(GArray) space = NULL;
    TRY(study_create(&settings, journal, &study, err));
    TRY(study_add_source(study, cases[c].source, err));
    const unsigned levels = 1U << CROWDCUT_LEVEL_SECTORS | 1U << CROWDCUT_LEVEL_AGENTS;
    TRY(space_create(study, &(space_bounds){texts, .levels = levels}, &space, err));
    return compare_searches(study, space, pool, cases[c].source, err);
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
