/* Prices come from two fits. First each phase's processor time is fitted by itself, to the counts
 * that can explain it; in the time of a whole tick, costly agents would drown the small prices in
 * noise. That misses what ranks wait for the network. So the wall time of the tick is then fitted
 * to what those prices predict, and to a surcharge on each count that sends something. */
#include "harness/live/calibration.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "harness/cli/progress.h"
#include "harness/live/launch.h"
#include "harness/live/live.h"
#include "harness/live/stripes.h"
#include "harness/mpi_session.h"
#include "metrics/statistics/fit.h"
#include "partitioners/core/status.h"

enum { LOAD, HALO, SECTOR, MESSAGE, MIGRATION, CALL, SUBSCRIPTION, HANDOVER, TERMS };
_Static_assert((int)TERMS <= (int)FIT_MAX_TERMS, "a fit must hold every term");

static const unsigned TERMS_OF[PHASE_START] = {
    [PHASE_AGENTS] = 1 << LOAD | 1 << HALO,
    [PHASE_SYNCHRONISATION] =
        1 << LOAD | 1 << HALO | 1 << SECTOR | 1 << MESSAGE | 1 << SUBSCRIPTION,
    [PHASE_MIGRATION] = 1 << LOAD | 1 << MESSAGE | 1 << MIGRATION | 1 << HANDOVER,
    [PHASE_OUTPUT] = 1 << LOAD | 1 << MESSAGE,
};

static const double OPERATION_S = 1e-9;

static const unsigned SURCHARGED =
    1 << HALO | 1 << MESSAGE | 1 << MIGRATION | 1 << SUBSCRIPTION | 1 << HANDOVER;

typedef struct design {
    const char *scenario;
    double sector_size, view;
    double size;             /* in usual crowds */
    const char *partitioner; /* NULL for the user's */
} design;

/* They vary the counts as independently as they can. METIS, called often, moves many agents.
 * Stripes in a thin crowd move sectors; the view and lingering then decide how many subscriptions
 * begin. */
static const design FITTED[] = {
    {"sync", 100, 5, 1, NULL},
    {"sync", 100, 5, 0.1, NULL},
    {"sync", 500, 50, 1, NULL},
    {"sync", 50, 200, 0.25, NULL},
    {"sync", 100, 500, 2, NULL},
    {"evacuation", 25, 5, 0.5, NULL},
    {"evacuation", 50, 200, 1, NULL},
    {"corridor", 20, 5, 2, NULL},
    {"corridor", 10, 40, 0.25, NULL},
    {"corridor", 20, 5, 1, "metis:every=3"},
    {"evacuation", 50, 5, 0.5, "metis:every=2"},
    {"sync", 200, 5, 0.25, "metis:every=1"},
    {"sync", 200, 5, 0.02, STRIPES_NAME ":width=2"},
    {"sync", 200, 1500, 0.02, STRIPES_NAME ":width=2"},
    {"sync", 200, 1000, 0.02, STRIPES_NAME ":width=4:linger=5"},
};

static const design TRIED[CALIBRATION_TRIALS] = {
    {"groups", 10, 5, 0.5, NULL},    {"chaos", 25, 5, 1.5, NULL},    {"chaos", 50, 20, 0.4, NULL},
    {"station", 25, 5, 1.2, NULL},   {"station", 40, 60, 0.7, NULL}, {"strong", 50, 5, 1.7, NULL},
    {"strong", 100, 100, 0.8, NULL},
};

enum { FITS = G_N_ELEMENTS(FITTED), REPEATS = 2, RUNS = FITS + REPEATS * CALIBRATION_TRIALS };

enum { FEWEST_CALLS = 3 };
enum { FEWEST_UNDISTURBED = 12 }; /* runs, to fit the wall time to */

typedef struct calibrator {
    settings settings;
    const char *partitioner, *work;
    double usual_crowd;
    progress bar;
    number_list every; /* for the user's partitioner, if its own interval is too long */
    int runs_made;
    bool left_ranks_behind;
} calibrator;

static crowdcut_status run_design(calibrator *self, const design *plan, live_outcome **out,
                                  crowdcut_error *err)
{
    settings *settings = &self->settings;
    if (progress_is_due(&self->bar))
        progress_show(&self->bar, (double)self->runs_made / RUNS);
    self->runs_made++;
    settings->sources = word_list_of(plan->scenario);
    settings->source.agents = (int64_t)ceil(plan->size * self->usual_crowd);
    settings->sector_sizes = number_list_of(plan->sector_size);
    settings->views = number_list_of(plan->view);
    settings->partitioners = plan->partitioner ? plan->partitioner : self->partitioner;
    settings->every = plan->partitioner ? (number_list){0} : self->every;
    if (mpi_launched_size() == 0)
        return live_run(settings, self->work, out, err);
    g_autoptr(GBytes) job = NULL;
    TRY(live_prepare(settings, self->work, out, &job, err));
    self->left_ranks_behind = true;
    TRY(joined_run(job, err));
    self->left_ranks_behind = false;
    return live_collect(*out, err);
}

/* Level regions has no figures about sectors. */
static double number_or_zero(double value)
{
    return isnan(value) ? 0 : value;
}

/* For a tick of the mean rank. Times leave out frame 0, and so its call. */
static observation mean_counts(const live_outcome *live)
{
    const double *value = live->run->value;
    const double ranks = live->run->ranks;
    const double ticks = (double)live->frames - 1;
    return (observation){
        .amount = {[LOAD] = value[METRIC_MEAN_LOAD],
                   [HALO] = value[METRIC_HALO] / ranks,
                   [SECTOR] = number_or_zero(value[METRIC_SUBSCRIBED]),
                   [MESSAGE] = value[METRIC_MESSAGES],
                   [MIGRATION] = value[METRIC_MIGRATIONS] / ranks / ticks,
                   [CALL] = (value[METRIC_CALLS] - 1) / ticks,
                   [SUBSCRIPTION] = number_or_zero(value[METRIC_SUBSCRIPTIONS]) / ranks / ticks,
                   [HANDOVER] = number_or_zero(value[METRIC_HANDOVERS]) / ranks / ticks}};
}

static observation observe_phase(const live_outcome *live, phase which)
{
    observation seen = mean_counts(live);
    for (int r = 0; r < live->run->ranks; r++)
        seen.measured +=
            live->usage[r].cpu_s[which] / live->run->ranks / ((double)live->frames - 1);
    return seen;
}

/* The counted work of a mean call after the first, in seconds. These runs have the default prices,
 * of which only that of an operation goes into the overhead of calls. */
static double counted_s(const live_outcome *live)
{
    const double *value = live->run->value;
    const double steps =
        value[METRIC_OVERHEAD_CALL] * value[METRIC_MEAN_WORK] * (double)live->frames;
    return OPERATION_S * steps / live->study->profile.costs.operation /
           fmax(1, value[METRIC_CALLS] - 1);
}

/* What a call takes beyond that. All ranks wait for rank 0's. */
static double uncounted_s(const live_outcome *live)
{
    const double calls = live->run->value[METRIC_CALLS] - 1;
    return calls > 0 ? live->usage[0].cpu_s[PHASE_PARTITIONING] / calls - counted_s(live) : 0;
}

/* Ranks never sleep, so each gets a core's whole time unless it has to share the core, or the
 * kernel takes some to run the network. Only sharing leaves it in the queue for a core. */
static bool shared_cores(const live_outcome *live)
{
    const double core_s = live->run->ranks * usage_wall_s(live->usage, live->run->ranks);
    double cpu_s = 0;
    double queued_s = 0;
    for (int r = 0; r < live->run->ranks; r++) {
        queued_s += live->usage[r].queued_s;
        for (phase p = 0; p < PHASE_START; p++)
            cpu_s += live->usage[r].cpu_s[p];
    }
    return live->oversubscribed || (cpu_s < 0.9 * core_s && !(queued_s < 0.05 * core_s));
}

/* One of the fitted runs. */
typedef struct sample {
    observation phases[PHASE_START];
    observation tick; /* the counts as overhead takes them, and the wall time */
    bool is_users;    /* only that partitioner's calls get a price, and count in `tick` */
    double counted_s, uncounted_s; /* of a call */
    bool disturbed;
} sample;

static sample observe(const live_outcome *live, const design *plan)
{
    const double *value = live->run->value;
    sample out = {.tick = mean_counts(live),
                  .is_users = !plan->partitioner,
                  .counted_s = counted_s(live),
                  .uncounted_s = uncounted_s(live),
                  .disturbed = shared_cores(live)};
    for (phase p = 0; p < PHASE_START; p++)
        out.phases[p] = observe_phase(live, p);
    out.tick.amount[LOAD] = value[METRIC_LOAD_MAX];
    out.tick.amount[HALO] = value[METRIC_HALO_MAX];
    out.tick.amount[SECTOR] = number_or_zero(value[METRIC_SUBSCRIBED_MAX]);
    out.tick.amount[CALL] *= out.is_users;
    out.tick.measured = (usage_wall_s(live->usage, live->run->ranks) -
                         (out.is_users ? 0 : live->usage[0].wall_s[PHASE_PARTITIONING])) /
                        ((double)live->frames - 1);
    return out;
}

static void fit_phases(const sample *runs, double *price_s)
{
    for (phase p = 0; p < PHASE_START; p++) {
        observation seen[FITS];
        for (size_t d = 0; d < FITS; d++)
            seen[d] = runs[d].phases[p];
        double part[FIT_MAX_TERMS];
        fit_prices(seen, FITS, TERMS_OF[p], part);
        for (int t = 0; t < TERMS; t++)
            price_s[t] += part[t];
    }
    double calls_s[FITS];
    size_t count = 0;
    for (size_t d = 0; d < FITS; d++)
        if (runs[d].is_users)
            calls_s[count++] = runs[d].uncounted_s;
    price_s[CALL] = fmax(0, gsl_stats_median(calls_s, 1, count));
}

/* The prediction so far takes the place of the load, and its price is a factor on all others. */
static void fit_waiting(const sample *runs, double *price_s)
{
    observation seen[FITS];
    size_t count = 0;
    for (const sample *run = runs; run < runs + FITS; run++) {
        double predicted_s = run->tick.amount[CALL] * run->counted_s;
        for (int t = 0; t < TERMS; t++)
            predicted_s += price_s[t] * run->tick.amount[t];
        seen[count] = run->tick;
        seen[count].amount[LOAD] = predicted_s;
        count += !run->disturbed;
    }
    double found[FIT_MAX_TERMS];
    fit_prices(seen, count, 1 << LOAD | SURCHARGED, found);
    for (int t = 0; t < TERMS && found[LOAD] > 0; t++)
        price_s[t] = found[LOAD] * price_s[t] + (t == LOAD ? 0 : found[t]);
}

static double fit_load_only(const sample *runs, bool undisturbed_only)
{
    observation seen[FITS];
    size_t count = 0;
    for (const sample *run = runs; run < runs + FITS; run++)
        if (!run->disturbed || !undisturbed_only)
            seen[count++] = run->tick;
    double found[FIT_MAX_TERMS];
    fit_prices(seen, count, 1 << LOAD, found);
    return found[LOAD];
}

static crowdcut_status fit_profile(calibrator *self, calibration *out, crowdcut_error *err)
{
    sample runs[FITS];
    int undisturbed = 0;
    for (size_t d = 0; d < FITS; d++) {
        g_autoptr(live_outcome) live = NULL;
        TRY(run_design(self, &FITTED[d], &live, err));
        /* A partitioner that is seldom due would show no price for its calls. */
        if (d == 0 && live->run->value[METRIC_CALLS] < FEWEST_CALLS)
            self->every = number_list_of(floor((double)live->frames / FEWEST_CALLS));
        runs[d] = observe(live, &FITTED[d]);
        undisturbed += !runs[d].disturbed;
    }
    out->prices_waiting = undisturbed >= FEWEST_UNDISTURBED;
    out->load_only_us = 1e6 * fit_load_only(runs, out->prices_waiting);
    double price_s[TERMS] = {0};
    fit_phases(runs, price_s);
    if (out->prices_waiting)
        fit_waiting(runs, price_s);
    const double step_s = price_s[LOAD];
    if (!(step_s > 0))
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "the agents took no measurable time");
    out->profile = (cost_profile){{.halo = price_s[HALO] / step_s,
                                   .migration = price_s[MIGRATION] / step_s,
                                   .sector = price_s[SECTOR] / step_s,
                                   .message = price_s[MESSAGE] / step_s,
                                   .call = price_s[CALL] / step_s,
                                   .subscription = price_s[SUBSCRIPTION] / step_s,
                                   .handover = price_s[HANDOVER] / step_s,
                                   .operation = OPERATION_S / step_s},
                                  1e6 * step_s};
    return CROWDCUT_OK;
}

/* The prediction is the one that a user would make from runs.csv. The quicker repeat counts. */
static crowdcut_status try_design(calibrator *self, const design *plan, calibration *out,
                                  prediction *result, crowdcut_error *err)
{
    bool shared = true;
    result->wall_s = result->busiest_s = INFINITY;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        g_autoptr(live_outcome) live = NULL;
        TRY(run_design(self, plan, &live, err));
        const run_result *run = live->run;
        const double ticks = (double)live->frames - 1;
        result->wall_s = fmin(result->wall_s, usage_wall_s(live->usage, run->ranks) / ticks);
        result->busiest_s =
            fmin(result->busiest_s, usage_busiest_s(live->usage, run->ranks) / ticks);
        result->predicted_s = 1e-6 * out->profile.agent_us * run->value[METRIC_MEAN_LOAD] *
                              (1 + run->value[METRIC_OVERHEAD]);
        result->load_only_s = 1e-6 * out->load_only_us * run->value[METRIC_LOAD_MAX];
        shared &= shared_cores(live);
    }
    out->cores_shared |= shared;
    g_snprintf(result->name, sizeof result->name,
               "%s, %" G_GINT64_FORMAT " agents, sectors %g, view %g", plan->scenario,
               self->settings.source.agents, plan->sector_size, plan->view);
    return CROWDCUT_OK;
}

static crowdcut_status measure(calibrator *self, calibration *out, crowdcut_error *err)
{
    TRY(fit_profile(self, out, err));
    g_autofree char *path = g_build_filename(self->work, "costs.json", NULL);
    TRY(profile_save(&out->profile, NULL, path, err));
    self->settings.costs = g_intern_string(path);
    self->settings.source.seed = 2;
    double wall_errors[CALIBRATION_TRIALS];
    double busiest_errors[CALIBRATION_TRIALS];
    double load_only_errors[CALIBRATION_TRIALS];
    for (size_t t = 0; t < CALIBRATION_TRIALS; t++) {
        prediction *result = &out->trials[t];
        TRY(try_design(self, &TRIED[t], out, result, err));
        wall_errors[t] = fabs(result->predicted_s / result->wall_s - 1);
        busiest_errors[t] = fabs(result->predicted_s / result->busiest_s - 1);
        load_only_errors[t] = fabs(result->load_only_s / result->wall_s - 1);
    }
    out->wall_error = gsl_stats_median(wall_errors, 1, CALIBRATION_TRIALS);
    out->load_only_error = gsl_stats_median(load_only_errors, 1, CALIBRATION_TRIALS);
    out->busiest_error = gsl_stats_median(busiest_errors, 1, CALIBRATION_TRIALS);
    return CROWDCUT_OK;
}

/* As many agents as make a tick of a few milliseconds, and fit in memory. */
static double usual_crowd(const settings *settings)
{
    const double tick_s = 3e-3;
    const double rank_bytes = 1e8;
    const live_terms terms = live_terms_of(settings, 1);
    const double bytes = fmax((double)terms.agent_bytes, 10 * (double)terms.halo_bytes);
    const double each = fmin(tick_s / terms.agent_work_s, rank_bytes / bytes);
    return settings->ranks.at[0] * CLAMP(each, 50, 5000);
}

crowdcut_status calibrate(const settings *settings, const char *work, calibration *out,
                          crowdcut_error *err)
{
    *out = (calibration){.fitted_runs = FITS};
    calibrator self = {*settings, settings->partitioners, work, usual_crowd(settings),
                       .bar = progress_start("calibrating")};
    self.settings.no_check = self.settings.no_plots = true;
    if (settings->source.duration_s == 0)
        self.settings.source.duration_s = 4;
    const crowdcut_status status = measure(&self, out, err);
    progress_end(&self.bar);
    out->left_ranks_behind = self.left_ranks_behind;
    return status;
}
