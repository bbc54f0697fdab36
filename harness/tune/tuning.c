#include "harness/tune/tuning.h"

#include <math.h>

#include "harness/simulator.h"
#include "harness/study/passes.h"
#include "metrics/statistics/pick.h"
#include "metrics/statistics/summary.h"
#include "partitioners/core/status.h"

enum { SCENARIO_SEEDS = 3 };

stretch tuning_searched_stretch(const study *study)
{
    const bool seeded = study_source_at(study, 0)->seeded;
    const int64_t frames = study_source_result_at(study, 0)->frames;
    const bool whole = study->settings->simulator == SIMULATOR_LAMMPS;
    return (stretch){0, seeded ? 0 : whole ? frames : frames * 2 / 3};
}

static void nominate(tuning *self, finalist_role role, run_request request, double searched)
{
    const finalist added = {role, request, .searched = searched};
    g_array_append_val(self->finalists, added);
}

static void nominate_repriced(tuning *self, const trial *tried)
{
    for (guint f = 0; f < self->finalists->len; f++)
        if (tuning_finalist(self, f)->searched == tried->overhead)
            return;
    nominate(self, FINALIST_REPRICED, tried->request, tried->overhead);
}

/* Without the settings that take over at other prices, such as larger sectors once those cost
 * something, the pick would seem to hold further than it does. */
static void choose_repriced(tuning *self, crowdcut_level level)
{
    const search *search = self->search;
    g_autofree run_result *runs = g_new(run_result, search->tried->len);
    for (guint t = 0; t < search->tried->len; t++)
        runs[t] = *evaluation_run(&search_tried(search, t)->outcome);
    results all = study_results(search->study);
    all.runs = runs;
    all.run_count = search->tried->len;
    g_autoptr(summary) judged = summary_create(&all);
    for (const price_info *price = price_infos; price->name; price++) {
        if (!price_can_vary(&all, price))
            continue;
        const price_range range = series_price_range(judged->series->pdata[0], level, &all, price);
        if (range.below)
            nominate_repriced(self, search_tried(search, (guint)(range.below->runs - runs)));
        if (range.above)
            nominate_repriced(self, search_tried(search, (guint)(range.above->runs - runs)));
    }
}

/* All defaults take part, so that the pick cannot be worse than any of them. */
static crowdcut_status choose_finalists(tuning *self, crowdcut_error *err)
{
    const search *search = self->search;
    const trial *leaders[SEARCH_LEADERS];
    const guint found = search_leaders(search, leaders, SEARCH_LEADERS);
    if (found == 0)
        return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER, "every run failed, the first thus: %s",
                             evaluation_run(&search_tried(search, 0)->outcome)->failure);
    for (guint f = 0; f < found; f++)
        nominate(self, FINALIST_FOUND, leaders[f]->request, leaders[f]->overhead);
    const simulator *used = simulator_of(search->study->settings);
    const crowdcut_level level = evaluation_run(&leaders[0]->outcome)->level;
    run_request other = search->request;
    other.partitioner = used ? used->untuned : "peschlow";
    if (level == (used ? used->level : CROWDCUT_LEVEL_SECTORS))
        nominate(self, FINALIST_REFERENCE, other, NAN);
    other.partitioner = "given:level=regions";
    if (level == CROWDCUT_LEVEL_REGIONS && search->study->settings->simulator == SIMULATOR_LAMMPS &&
        study_source_at(search->study, 0)->recorded_ranks == other.ranks)
        nominate(self, FINALIST_GIVEN, other, NAN);
    for (guint b = 0; b < search->space->len; b++)
        nominate(self, FINALIST_DEFAULT, search_tried(search, b)->request,
                 search_tried(search, b)->overhead);
    choose_repriced(self, level);
    return CROWDCUT_OK;
}

static crowdcut_status add_finals(const tuning *self, evaluator *evaluator, bool whole,
                                  crowdcut_error *err)
{
    study *study = self->search->study;
    const bool seeded = study_source_at(study, 0)->seeded;
    const guint seeds = study->settings->seeds ? (guint)study->settings->seeds
                        : seeded               ? SCENARIO_SEEDS
                                               : 1;
    const int64_t searched = tuning_searched_stretch(study).frames;
    const stretch rest = {searched, study_source_result_at(study, 0)->frames - searched};
    for (guint f = 0; f < self->finalists->len && (whole || (!seeded && rest.frames > 0)); f++) {
        finalist *each = tuning_finalist(self, f);
        run_request request = each->request;
        request.seed += seeded;
        request.stretch = whole ? (stretch){0} : rest;
        request.filmed = whole && !study->settings->no_plots && each->role < FINALIST_DEFAULT;
        TRY(evaluator_add(evaluator, request, seeds, whole ? &each->whole : &each->unseen, err));
        each->unseen = seeded ? each->whole : each->unseen;
    }
    return CROWDCUT_OK;
}

static void clear_tuning(void *self)
{
    g_array_unref(((tuning *)self)->finalists);
}

crowdcut_status tuning_confirm(const GPtrArray *searches, evaluator *evaluator, GArray **out,
                               guint *first_whole, crowdcut_error *err)
{
    GArray *tunings = *out = g_array_new(FALSE, FALSE, sizeof(tuning));
    g_array_set_clear_func(tunings, clear_tuning);
    for (guint s = 0; s < searches->len; s++) {
        tuning added = {searches->pdata[s], g_array_new(FALSE, FALSE, sizeof(finalist))};
        g_array_append_val(tunings, added);
        TRY(choose_finalists(&added, err));
        TRY(add_finals(&added, evaluator, false, err));
    }
    study *study = g_array_index(tunings, tuning, 0).search->study;
    *first_whole = study->runs->len;
    for (guint t = 0; t < tunings->len; t++)
        TRY(add_finals(&g_array_index(tunings, tuning, t), evaluator, true, err));
    TRY(evaluator_run(evaluator, "confirming", err));
    for (guint t = 0; t < tunings->len; t++) {
        const finalist *pick = tuning_pick(&g_array_index(tunings, tuning, t));
        const run_result *run = evaluation_run(&pick->whole);
        if (run->failure)
            return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER,
                                 "every finalist failed on the unseen movement, %s thus: %s",
                                 run->partitioner, run->failure);
    }
    return study->settings->no_plots ? CROWDCUT_OK
                                     : filming_complete(study, *first_whole, evaluator->pool, err);
}

const finalist *tuning_pick(const tuning *self)
{
    const finalist *pick = tuning_finalist(self, 0);
    for (guint f = 1; f < self->finalists->len; f++) {
        const finalist *each = tuning_finalist(self, f);
        if (finalist_competes(each) &&
            evaluation_overhead(&each->whole) < evaluation_overhead(&pick->whole))
            pick = each;
    }
    return pick;
}

static double tuning_tick_time(const tuning *self)
{
    const evaluation *pick = &tuning_pick(self)->whole;
    return evaluation_mean(pick, METRIC_MEAN_WORK) * (1 + evaluation_overhead(pick));
}

const tuning *tuning_last_paying(const tuning *tunings, guint count)
{
    const tuning *last = tunings;
    for (const tuning *more = tunings + 1; more < tunings + count; more++) {
        const double doublings =
            log2((double)more->search->request.ranks / last->search->request.ranks);
        if (tuning_tick_time(more) < tuning_tick_time(last) * pow(PAYING_DOUBLING, doublings))
            last = more;
    }
    return last;
}

const finalist *tuning_rival(const tuning *self, finalist_role role)
{
    const crowdcut_level level = evaluation_run(&tuning_pick(self)->whole)->level;
    const finalist *best = NULL;
    for (guint f = 0; f < self->finalists->len; f++) {
        const finalist *each = tuning_finalist(self, f);
        if (each->role == role && evaluation_run(&each->whole)->level == level &&
            evaluation_overhead(&each->whole) <
                (best ? evaluation_overhead(&best->whole) : INFINITY))
            best = each;
    }
    return best;
}
