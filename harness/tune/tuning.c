#include "harness/tune/tuning.h"

#include <math.h>

#include "harness/study/schedule.h"
#include "partitioners/core/status.h"

typedef struct evaluation {
    const tuning_terms *terms;
    run_request request;
    gint64 deadline_us;
    guint done;
} evaluation;

static bool is_seeded(const study *study)
{
    return study_source_at(study, 0)->seeded;
}

stretch tuning_searched_stretch(const study *study)
{
    return (stretch){0, is_seeded(study) ? 0 : study_source_result_at(study, 0)->frames * 2 / 3};
}

static run_request request_for(const study *study, int ranks)
{
    return (run_request){
        .ranks = ranks, .view = study_source_at(study, 0)->world.view, .seed = study->options.seed};
}

static double overhead_of(const run_result *run)
{
    return run->failure ? INFINITY : run->value[METRIC_OVERHEAD];
}

static crowdcut_status evaluate(void *context, trial *trials, guint count, bool *enough,
                                crowdcut_error *err)
{
    evaluation *self = context;
    study *study = self->terms->study;
    const guint first = study->runs->len;
    for (guint t = 0; t < count; t++)
        TRY(space_add_run(self->terms->space, &trials[t].leaf, self->request, study, err));
    g_autofree char *label = g_strdup_printf("%d ranks, runs %u to %u", self->request.ranks,
                                             self->done + 1, self->done + count);
    TRY(schedule_study(study, self->terms->pool, label, err));
    for (guint t = 0; t < count; t++)
        trials[t].overhead = overhead_of(study_run_at(study, first + t));
    self->done += count;
    *enough = self->terms->seconds > 0 && g_get_monotonic_time() >= self->deadline_us;
    return CROWDCUT_OK;
}

static void nominate(tuning *self, finalist_role role, const study *study, guint trial)
{
    const run_result *run = study_run_at(study, self->first_run + trial);
    self->finalists[self->finalist_count++] =
        (finalist){.role = role, .settings = *run, .searched = overhead_of(run)};
}

/* The best of the first `count` trials outside the taken branches, or -1. */
static int best_trial(const GArray *trials, guint count, const bool *taken)
{
    int best = -1;
    double least = INFINITY;
    for (guint t = 0; t < count; t++) {
        const trial *each = &g_array_index(trials, trial, t);
        if (each->overhead < least && !(taken && taken[each->leaf.branch])) {
            least = each->overhead;
            best = (int)t;
        }
    }
    return best;
}

/* Runners-up are other partitioners, since neighbouring settings of the winner are no choice. */
static void choose_finalists(tuning *self, const tuning_terms *terms, const GArray *trials)
{
    g_autofree bool *taken = g_new0(bool, terms->space->len);
    for (int best = 0; self->finalist_count < TUNING_PICKS &&
                       (best = best_trial(trials, trials->len, taken)) >= 0;) {
        nominate(self, FINALIST_FOUND, terms->study, (guint)best);
        taken[g_array_index(trials, trial, best).leaf.branch] = true;
    }
    const int plain = best_trial(trials, MIN(trials->len, terms->space->len), NULL);
    if (plain >= 0)
        nominate(self, FINALIST_DEFAULT, terms->study, (guint)plain);
    self->finalists[self->finalist_count++] =
        (finalist){FINALIST_THESIS, {.partitioner = "peschlow"}, .searched = NAN};
}

crowdcut_status tuning_search(const tuning_terms *terms, int ranks, tuning *out,
                              crowdcut_error *err)
{
    const study *study = terms->study;
    *out = (tuning){.ranks = ranks, .first_run = study->runs->len};
    evaluation context = {terms, request_for(study, ranks),
                          .deadline_us =
                              g_get_monotonic_time() + (gint64)(terms->seconds * G_USEC_PER_SEC)};
    context.request.stretch = tuning_searched_stretch(study);
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(trial));
    TRY(search_space(terms->space, study->options.seed, terms->budget, evaluate, &context, trials,
                     err));
    out->searched_runs = trials->len;
    choose_finalists(out, terms, trials);
    if (out->finalists[0].role != FINALIST_FOUND)
        return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER, "every run failed, the first thus: %s",
                             study_run_at(study, out->first_run)->failure);
    return CROWDCUT_OK;
}

static bool is_same_setting(const run_result *a, const run_result *b)
{
    return a->partitioner == b->partitioner && a->sector_size == b->sector_size;
}

/* Adds runs like `request` for each finalist, and notes the first one's number in `first`. */
static crowdcut_status add_finals(study *study, const tuning *tuning, run_request request,
                                  guint seeds, guint *first, crowdcut_error *err)
{
    for (int f = 0; f < tuning->finalist_count; f++) {
        const run_result *settings = &tuning->finalists[f].settings;
        int twin = 0;
        while (!is_same_setting(&tuning->finalists[twin].settings, settings))
            twin++;
        first[f] = twin < f ? first[twin] : study->runs->len;
        run_request each = request;
        each.ranks = tuning->ranks;
        each.partitioner = settings->partitioner;
        each.sector_size = settings->sector_size;
        for (guint s = 0; twin == f && s < seeds; s++, each.seed++, each.filmed = false)
            TRY(study_add_run(study, &each, err));
    }
    return CROWDCUT_OK;
}

static void read_finals(finalist *self, const study *study, guint unseen, guint whole, guint seeds)
{
    self->settings = *study_run_at(study, whole);
    for (guint s = 0; s < seeds; s++) {
        const run_result *run = study_run_at(study, whole + s);
        self->settings.failure = run->failure ? run->failure : self->settings.failure;
        self->confirmed += overhead_of(study_run_at(study, unseen + s)) / seeds;
        self->whole += overhead_of(run) / seeds;
        self->mean_load += run->value[METRIC_MEAN_LOAD] / seeds;
    }
}

crowdcut_status tuning_confirm(const tuning_terms *terms, tuning *tunings, guint count,
                               guint *first_whole, crowdcut_error *err)
{
    study *study = terms->study;
    const guint seeds = terms->seeds;
    run_request whole = request_for(study, 0);
    whole.seed++;
    run_request rest = whole;
    rest.stretch.first = tuning_searched_stretch(study).frames;
    rest.stretch.frames = study_source_result_at(study, 0)->frames - rest.stretch.first;
    whole.filmed = !study->settings->no_plots;

    g_autofree guint *on_rest = g_new(guint, count * TUNING_FINALISTS);
    g_autofree guint *on_whole = g_new(guint, count * TUNING_FINALISTS);
    for (guint t = 0; t < count && !is_seeded(study); t++)
        TRY(add_finals(study, &tunings[t], rest, seeds, on_rest + t * TUNING_FINALISTS, err));
    *first_whole = study->runs->len;
    for (guint t = 0; t < count; t++)
        TRY(add_finals(study, &tunings[t], whole, seeds, on_whole + t * TUNING_FINALISTS, err));
    TRY(schedule_study(study, terms->pool, "confirming", err));

    const guint *on_unseen = is_seeded(study) ? on_whole : on_rest;
    for (guint t = 0; t < count; t++) {
        for (int f = 0; f < tunings[t].finalist_count; f++) {
            const guint at = t * TUNING_FINALISTS + (guint)f;
            read_finals(&tunings[t].finalists[f], study, on_unseen[at], on_whole[at], seeds);
        }
        const run_result *pick = &tuning_pick(&tunings[t])->settings;
        if (pick->failure)
            return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER,
                                 "every finalist failed on the unseen movement, %s thus: %s",
                                 pick->partitioner, pick->failure);
    }
    return CROWDCUT_OK;
}

const finalist *tuning_pick(const tuning *self)
{
    const finalist *pick = self->finalists;
    for (const finalist *each = pick; each < self->finalists + self->finalist_count; each++)
        if (each->role != FINALIST_THESIS && each->whole < pick->whole)
            pick = each;
    return pick;
}
