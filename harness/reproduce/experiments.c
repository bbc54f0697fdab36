#include "harness/reproduce/experiments.h"

#include "harness/cli/progress.h"
#include "harness/live/live.h"
#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

enum {
    SYNC_SEEDS = 5,    /* for one finding that takes in every setting */
    CURVE_SEEDS = 3,   /* for rank counts that are only plotted */
    JUDGED_SEEDS = 10, /* for the two that findings compare */
    MOST_RANKS = 16,
    SYNC_AGENTS = 50000,
    STRONG_AGENTS = 80000,
    WEAK_AGENTS = 5000 /* for each rank */
};

static const double FULL_DURATION_S = 10;
static const double QUICK_DURATION_S = 1;

/* `agents` is replaced by --agents, and then multiplied. */
static void plan(const settings *settings, experiment which, int ranks, int64_t agents,
                 int multiple, GArray *runs)
{
    const source_options *asked = &settings->source;
    const int seeds = which <= EXPERIMENT_FULL            ? SYNC_SEEDS
                      : ranks == 2 || ranks == MOST_RANKS ? JUDGED_SEEDS
                                                          : CURVE_SEEDS;
    for (int s = 0; s < MIN(settings->seeds, seeds); s++) {
        const timed_run planned = {which, ranks,
                                   (asked->agents ? asked->agents : agents) * multiple,
                                   .seed = asked->seed + (uint64_t)s};
        g_array_append_val(runs, planned);
    }
}

void experiments_plan_sync(const settings *settings, GArray *runs)
{
    static const int multiples[] = {1, 2, 4, 6, 10};
    const size_t sizes = settings->quick ? 2 : G_N_ELEMENTS(multiples);
    for (int ranks = 2; ranks <= 8; ranks *= 2)
        for (size_t size = 0; size < sizes; size++)
            for (experiment kind = EXPERIMENT_PARTIAL; kind <= EXPERIMENT_FULL; kind++)
                plan(settings, kind, ranks, SYNC_AGENTS, multiples[size], runs);
}

void experiments_plan_scaling(const settings *settings, GArray *runs)
{
    for (int ranks = 1; ranks <= MOST_RANKS; ranks += settings->quick ? ranks : 1) {
        plan(settings, EXPERIMENT_STRONG, ranks, STRONG_AGENTS, 1, runs);
        plan(settings, EXPERIMENT_WEAK, ranks, WEAK_AGENTS, ranks, runs);
    }
}

static settings settings_for(const settings *given, const timed_run *planned)
{
    const bool is_sync = planned->experiment <= EXPERIMENT_FULL;
    const double usual_s = given->quick ? QUICK_DURATION_S : FULL_DURATION_S;
    return (settings){
        .sources = word_list_of(is_sync ? "sync" : experiment_names[planned->experiment]),
        .source = {.agents = planned->agents,
                   .seed = planned->seed,
                   .duration_s = given->source.duration_s > 0 ? given->source.duration_s : usual_s},
        .partitioners = is_sync ? "kmeans" : "peschlow",
        .ranks = number_list_of(planned->ranks),
        .sync = planned->experiment == EXPERIMENT_FULL ? SYNC_FULL : SYNC_PARTIAL,
        .no_check = true,
        .no_plots = true,
        .inputs = given->inputs,
    };
}

static crowdcut_status make(const settings *given, const char *work, timed_run *planned,
                            crowdcut_error *err)
{
    const settings live = settings_for(given, planned);
    g_autoptr(live_outcome) outcome = NULL;
    g_autofree char *place =
        g_strdup_printf("the live run '%s' with %" G_GINT64_FORMAT " agents on %d ranks",
                        experiment_names[planned->experiment], planned->agents, planned->ranks);
    TRY(fail_within(err, live_run(&live, work, &outcome, err), place));
    planned->frames = outcome->frames;
    planned->oversubscribed = outcome->oversubscribed;
    timed_run_measure(planned, outcome->usage);
    return CROWDCUT_OK;
}

/* A file that holds another run than the planned one counts as none. */
static bool recall(const char *path, timed_run *planned)
{
    g_autofree timed_run *kept = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, (char **)&kept, &size, NULL) || size != sizeof *kept ||
        kept->experiment != planned->experiment || kept->ranks != planned->ranks ||
        kept->agents != planned->agents || kept->seed != planned->seed)
        return false;
    *planned = *kept;
    return true;
}

static crowdcut_status recall_or_make(const settings *given, const char *work, guint number,
                                      timed_run *planned, crowdcut_error *err)
{
    g_autofree char *path = g_strdup_printf("%s/%u.trial", work, number);
    if (recall(path, planned))
        return CROWDCUT_OK;
    TRY(make(given, work, planned, err));
    return file_write(path, planned, sizeof *planned, err);
}

crowdcut_status experiments_run(const settings *settings, const char *work, GArray *runs,
                                crowdcut_error *err)
{
    g_autofree char *label = g_strdup_printf("%u live runs", runs->len);
    progress shown = progress_start(label);
    crowdcut_status status = CROWDCUT_OK;
    for (guint t = 0; t < runs->len && status == CROWDCUT_OK; t++) {
        if (progress_is_due(&shown))
            progress_show(&shown, (double)t / runs->len);
        status = recall_or_make(settings, work, t, &g_array_index(runs, timed_run, t), err);
    }
    progress_end(&shown);
    return status;
}
