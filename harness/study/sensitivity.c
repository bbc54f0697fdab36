#include "harness/study/passes.h"

#include <math.h>

#include "partitioners/core/status.h"
#include "partitioners/levels/level.h"

/* How far an assumption may plausibly be off. */
static const double TICK_FACTOR = 10;
static const double VIEW_FACTOR = 3;
/* The winner is beaten clearly if its overhead is this much above another's. */
static const double CLEAR_RATIO = 1.05;
static const double CLEAR_GAP = 0.01;
/* Agent steps that one variant's runs may take. A larger source is tested on its middle. */
static const double MOST_AGENT_STEPS = 3e7;
/* On frames added along straight lines, migrations have come out as low as a third. */
static const double MIGRATION_FACTOR = 3;
enum { LEAST_FRAMES = 20, MOST_VARIANTS = 5 };

/* The source with one value changed. Its runs stand in the order of the contenders. */
typedef struct variant {
    double ticks, view; /* 0 where unchanged */
    guint first_run;
} variant;

static bool compete(const run_result *a, const run_result *b)
{
    return a->ranks == b->ranks && a->level == b->level && a->view == b->view;
}

/* Those that have a rival. Seeds vary fastest. */
static GArray *contenders_of(const study *self, guint first, size_t source)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(contender));
    for (guint r = first; r < self->runs->len; r++) {
        const run_result *run = study_run_at(self, r);
        if (study_state_at(self, r)->source != source || run->hindsight)
            continue;
        if (found->len == 0 || run->seed <= run[-1].seed)
            g_array_append_vals(found, &(contender){.run = run}, 1);
        g_array_index(found, contender, found->len - 1).overhead +=
            run->failure ? NAN : run->value[METRIC_OVERHEAD];
    }
    for (guint c = found->len; c-- > 0;) {
        const contender *all = (const void *)found->data;
        bool rivalled = false;
        for (guint other = 0; other < found->len && !rivalled; other++)
            rivalled = other != c && compete(all[c].run, all[other].run);
        if (!rivalled || isnan(all[c].overhead))
            g_array_remove_index(found, c);
    }
    return found;
}

static crowdcut_status add_variant(study *trial, const study *real, size_t source,
                                   const GArray *contenders, stretch part, variant *changed,
                                   crowdcut_error *err)
{
    const study_source *origin = study_source_at(real, source);
    settings own = origin->settings;
    if (changed->ticks > 0)
        own.source.ticks_per_frame = changed->ticks;
    TRY(study_add_opened(trial, study_source_result_at(real, source)->name, origin->opens_as, &own,
                         err));
    changed->first_run = trial->runs->len;
    for (guint c = 0; c < contenders->len; c++) {
        const run_result *run = g_array_index(contenders, contender, c).run;
        run_request request = study_request_of(real, (size_t)(run - study_run_at(real, 0)));
        request.source = trial->sources->len - 1;
        request.stretch = part;
        if (changed->view > 0) {
            request.view = changed->view;
            request.sector_size = own.sector_sizes.count ? request.sector_size : 0;
        }
        TRY(study_add_run(trial, &request, err));
    }
    return CROWDCUT_OK;
}

static double overhead_in(const study *trial, const variant *changed, guint contender)
{
    const run_result *run = study_run_at(trial, changed->first_run + contender);
    return run->failure ? NAN : run->value[METRIC_OVERHEAD];
}

static bool beats_clearly(double overhead, double winners)
{
    return winners > CLEAR_RATIO * overhead && winners > overhead + CLEAR_GAP;
}

static bool is_winner(const contender *all, guint count, guint one)
{
    for (guint c = 0; c < count; c++)
        if (compete(all[c].run, all[one].run) &&
            (all[c].overhead < all[one].overhead ||
             (all[c].overhead == all[one].overhead && c < one)))
            return false;
    return true;
}

/* Whether the run's ranks beat one rank at the one overhead, and clearly lose at the other. */
static bool payoff_turns(const run_result *run, double overhead, double changed)
{
    const double even = run->ranks - 1;
    return fmin(overhead, changed) < even && beats_clearly(even, fmax(overhead, changed));
}

/* NULL if every winner holds. Where only a stretch was replayed, `unchanged` shows who wins on that
 * stretch anyway. */
static char *describe_upset(const study *trial, const GArray *contenders, const variant *changed,
                            const variant *unchanged, double assumed)
{
    const contender *all = (const void *)contenders->data;
    const bool tick = changed->ticks > 0;
    g_autofree char *doubt = g_strdup_printf("the assumed %s of %.3g%s. With %.3g",
                                             tick ? "step" : "view radius", assumed,
                                             !tick          ? ""
                                             : assumed == 1 ? " tick a frame"
                                                            : " ticks a frame",
                                             tick ? changed->ticks : changed->view);
    const char *option = tick ? "--ticks-per-frame" : "--view";
    g_autofree char *payoff = NULL;
    for (guint winner = 0; winner < contenders->len; winner++) {
        if (!is_winner(all, contenders->len, winner))
            continue;
        guint best = winner;
        for (guint c = 0; c < contenders->len; c++)
            if (compete(all[c].run, all[winner].run) &&
                overhead_in(trial, changed, c) < overhead_in(trial, changed, best) &&
                !(unchanged && beats_clearly(overhead_in(trial, unchanged, c),
                                             overhead_in(trial, unchanged, winner))))
                best = c;
        const run_result *run = all[winner].run;
        const double lowest = overhead_in(trial, changed, best);
        if (beats_clearly(lowest, overhead_in(trial, changed, winner)) &&
            !(all[winner].role == CONTENDER_PEER && all[best].role == CONTENDER_PEER))
            return g_strdup_printf("The winner hangs on %s, %s beats %s at level %s on %d ranks. "
                                   "Give the true value as %s.",
                                   doubt, all[best].run->partitioner, run->partitioner,
                                   level_name(run->level), run->ranks, option);
        const double before =
            unchanged ? overhead_in(trial, unchanged, winner) : run->value[METRIC_OVERHEAD];
        if (!payoff && all[winner].role == CONTENDER_ADVISED && payoff_turns(run, before, lowest))
            payoff = g_strdup_printf(
                "Whether more ranks pay rests on %s, %d ranks are %s than one at level %s. Give "
                "the true value as %s.",
                doubt, run->ranks, lowest < before ? "faster" : "slower", level_name(run->level),
                option);
    }
    return g_steal_pointer(&payoff);
}

static size_t list_variants(const study *self, size_t source, variant *variants)
{
    const source_result *result = study_source_result_at(self, source);
    const study_source *origin = study_source_at(self, source);
    const double ticks = result->ticks_per_frame;
    size_t count = 0;
    if (origin->ticks_assumed && ticks > 1)
        variants[count++] = (variant){.ticks = fmax(1, ticks / TICK_FACTOR)};
    if (origin->ticks_assumed)
        variants[count++] = (variant){.ticks = ticks * TICK_FACTOR};
    if (result->view_assumed && origin->world.view > 0) {
        variants[count++] = (variant){.view = origin->world.view / VIEW_FACTOR};
        variants[count++] = (variant){.view = origin->world.view * VIEW_FACTOR};
    }
    return result->frames > 1 ? count : 0;
}

crowdcut_status sensitivity_test_assumptions(study *self, size_t source, const GArray *contenders,
                                             pool *pool, crowdcut_error *err)
{
    variant variants[MOST_VARIANTS] = {0};
    const size_t count = list_variants(self, source, variants);
    if (count == 0 || contenders->len == 0)
        return CROWDCUT_OK;
    const source_result *result = study_source_result_at(self, source);
    const study_source *origin = study_source_at(self, source);
    const double frame_steps = (double)(origin->peak_agents + 1) * contenders->len;
    const int64_t frames = MAX(LEAST_FRAMES, (int64_t)(MOST_AGENT_STEPS / frame_steps));
    const bool whole = frames >= result->frames;
    const stretch part = whole ? (stretch){0} : (stretch){(result->frames - frames) / 2, frames};

    g_autofree char *journal = g_strdup_printf("%s/sensitivity-%zu", self->journal, source);
    g_autoptr(study) trial = NULL;
    TRY(study_create(self->settings, journal, &trial, err));
    bool possible[MOST_VARIANTS] = {0}; /* a smaller view may ask for too many sectors */
    for (size_t v = 0; v < count + !whole; v++)
        possible[v] =
            add_variant(trial, self, source, contenders, part, &variants[v], err) == CROWDCUT_OK;
    TRY(schedule_study(trial, pool, "testing what was assumed", err));

    bool told[2] = {false, false}; /* of the view and of the tick */
    for (size_t v = 0; v < count; v++) {
        const bool tick = variants[v].ticks > 0;
        g_autofree char *caveat =
            possible[v] && !told[tick]
                ? describe_upset(trial, contenders, &variants[v],
                                 possible[count] ? &variants[count] : NULL,
                                 tick ? result->ticks_per_frame : origin->world.view)
                : NULL;
        if (caveat)
            study_add_caveat(self, source, caveat);
        told[tick] |= caveat != NULL;
    }
    return CROWDCUT_OK;
}

static double with_more_migrations(const run_result *run)
{
    return run->value[METRIC_OVERHEAD] +
           (MIGRATION_FACTOR - 1) * run->value[METRIC_OVERHEAD_MIGRATION];
}

/* Needs no runs, since the price of migrations is known. */
static void test_migrations(study *self, size_t source, const GArray *contenders)
{
    const contender *all = (const void *)contenders->data;
    for (guint winner = 0; winner < contenders->len; winner++) {
        const run_result *run = all[winner].run;
        const run_result *best = run;
        if (!is_winner(all, contenders->len, winner))
            continue;
        for (guint c = 0; c < contenders->len; c++)
            if (compete(all[c].run, run) &&
                with_more_migrations(all[c].run) < with_more_migrations(best))
                best = all[c].run;
        if (!beats_clearly(with_more_migrations(best), with_more_migrations(run)))
            continue;
        g_autofree char *caveat = g_strdup_printf(
            "The winner hangs on migrations, which this sparse trace counts too low, as the jitter "
            "across borders is lost. With %g times as many, %s beats %s at level %s on %d ranks. "
            "Record frames more often.",
            MIGRATION_FACTOR, best->partitioner, run->partitioner, level_name(run->level),
            run->ranks);
        study_add_caveat(self, source, caveat);
        return;
    }
}

crowdcut_status sensitivity_test(study *self, guint first, pool *pool, crowdcut_error *err)
{
    for (size_t source = 0; source < self->sources->len; source++) {
        g_autoptr(GArray) contenders = contenders_of(self, first, source);
        TRY(sensitivity_test_assumptions(self, source, contenders, pool, err));
        if (study_source_at(self, source)->adds_frames)
            test_migrations(self, source, contenders);
    }
    return CROWDCUT_OK;
}
