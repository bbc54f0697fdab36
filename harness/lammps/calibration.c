/* Each log's decomposition is replayed on its dump, which counts what the run paid for. Least
 * squares then finds the prices from three times in each log: the loop, the pair forces with their
 * lists, and the communication. One log cannot tell all prices apart, so the preset's proportions
 * join the fit as weak observations. */
#include "harness/lammps/calibration.h"

#include <math.h>

#include "harness/simulator.h"
#include "harness/study/passes.h"
#include "metrics/statistics/fit.h"
#include "partitioners/core/status.h"

enum { ATOM, PAIR, HALO, MESSAGE, MIGRATION, REBUILD, TERMS };

/* How much less than a loop time each is trusted; see fit.h. Messages are hardly fitted, since a
 * run on few ranks has too few to tell their price from the other fixed costs of a step. */
static const double PAIR_DOUBT = 2;
static const double COMM_DOUBT = 8;
static const double PRESET_DOUBT[TERMS] = {15, 15, 15, 3, 8, 8};

/* In pairs. Where those explain all the time, the unit of the prices must still be above 0. */
static const double LEAST_ATOM_PRICE = 0.01;

/* A forced rebuild takes at most this many of a log's own builds of the lists. With a costly
 * potential, that is far less than the preset's share of a step. */
static const double MOST_BUILDS = 2.5;

static const double MOST_LOST_SHARE = 0.2;
/* The last count of atoms in a log, over the dump's largest. */
static const double ATOM_SHARES[] = {0.2, 1.2};

static crowdcut_status add_log(study *study, size_t dump, const char *log, GArray *runs,
                               crowdcut_error *err)
{
    const source_result *source = study_source_result_at(study, dump);
    const study_source *origin = study_source_at(study, dump);
    logged_run added = {.log = log};
    const lammps_run *run = &added.run;
    TRY(lammps_log_read(settings_locate(study->settings, log),
                        (double)(source->frames - 1) * source->ticks_per_frame, &added.run, err));
    const double atoms = (double)origin->peak_agents;
    if (run->atoms < ATOM_SHARES[0] * atoms || run->atoms > ATOM_SHARES[1] * atoms)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s ran %.0f atoms, and %s has %.0f; put each log after a dump of "
                             "all atoms of the same job",
                             log, run->atoms, source->name, atoms);
    const bool logged_view = run->cutoff > 0 && study->settings->views.count == 0;
    if (!logged_view && source->view_assumed)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "%s has no ghost atom cutoff; give the pair cutoff plus the skin as "
                             "--view",
                             log);
    const bool is_given = g_str_has_prefix(run->partitioner, "given");
    if (is_given && (origin->recorded_ranks == 0 || origin->recorded_ranks > run->ranks))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s does not tell how its %d ranks shared the box; put it after its "
                             "own run's dump, with the column proc",
                             log, run->ranks);
    added.cores_shared = run->lost_s > MOST_LOST_SHARE * run->loop_s;
    g_array_append_val(runs, added);
    g_autofree char *counted = g_strdup_printf("%s:ranks=%d", run->partitioner, run->ranks);
    const run_request request = {.source = dump,
                                 .partitioner = is_given ? counted : run->partitioner,
                                 .ranks = run->ranks,
                                 .view = logged_view ? run->cutoff : NAN,
                                 .seed = 1};
    return fail_within(err, study_add_run(study, &request, err), log);
}

static crowdcut_status add_files(study *study, GArray *runs, crowdcut_error *err)
{
    const word_list names = study->settings->sources;
    g_autofree int *dump_of = g_new(int, names.count); /* CROWDCUT_NONE for a dump */
    for (size_t n = 0; n < names.count; n++) {
        const bool is_log = lammps_is_log(names.at[n]);
        dump_of[n] = is_log ? MAX((int)study->sources->len - 1, 0) : CROWDCUT_NONE;
        if (!is_log)
            TRY(study_add_source(study, names.at[n], err));
    }
    if (study->sources->len == 0 || study->sources->len == names.count)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "calibrate needs a LAMMPS dump and the log of a run of that job, as "
                             "in: crowdcut calibrate job.dump log.lammps");
    for (size_t n = 0; n < names.count; n++)
        if (dump_of[n] != CROWDCUT_NONE)
            TRY(add_log(study, (size_t)dump_of[n], names.at[n], runs, err));
    return CROWDCUT_OK;
}

/* What the whole loop paid for. The replay's overhead is at the preset's prices. */
static observation observe_loop(const lammps_run *run, const double *value,
                                const crowdcut_costs *preset, double replayed_steps)
{
    const double work = run->steps * value[METRIC_MEAN_WORK];
    const double pairs = run->steps * value[METRIC_PAIRS_MAX];
    return (observation){
        {[ATOM] = fmax(0, work * (1 + value[METRIC_OVERHEAD_IMBALANCE]) - preset->pair * pairs),
         [PAIR] = pairs,
         [HALO] = run->steps * value[METRIC_HALO_MAX],
         [MESSAGE] = run->steps * value[METRIC_MESSAGES],
         [MIGRATION] = value[METRIC_MIGRATIONS] / run->ranks * run->steps / replayed_steps,
         [REBUILD] = work * value[METRIC_OVERHEAD_CALL] / preset->rebuild},
        .measured = run->loop_s};
}

static double predict(const observation *seen, const double *price)
{
    double sum = 0;
    for (int t = 0; t < TERMS; t++)
        sum += seen->amount[t] * price[t];
    return sum;
}

static void add_observations(GArray *seen, const logged_run *logged, observation loop,
                             const double *value)
{
    const lammps_run *run = &logged->run;
    const observation pairs = {{[PAIR] = run->steps * value[METRIC_PAIRS]},
                               run->pair_s * (1 - run->lost_s / run->loop_s),
                               PAIR_DOUBT};
    observation comm = {{[HALO] = loop.amount[HALO],
                         [MESSAGE] = loop.amount[MESSAGE],
                         [MIGRATION] = loop.amount[MIGRATION]},
                        run->comm_s,
                        COMM_DOUBT};
    if (pairs.amount[PAIR] > 0 && pairs.measured > 0)
        g_array_append_val(seen, pairs);
    if (!logged->cores_shared && comm.amount[HALO] > 0 && comm.measured > 0)
        g_array_append_val(seen, comm);
    if (!logged->cores_shared)
        g_array_append_val(seen, loop);
}

/* The preset's prices, in the unit of time that fits the other observations best. */
static void add_preset(GArray *seen, const crowdcut_costs *preset)
{
    const double prices[TERMS] = {
        1, preset->pair, preset->halo, preset->message, preset->migration, preset->rebuild};
    g_autofree observation *scaled = g_memdup2(seen->data, seen->len * sizeof *scaled);
    for (guint o = 0; o < seen->len; o++)
        scaled[o].amount[0] = predict(&scaled[o], prices);
    double unit_s[FIT_MAX_TERMS];
    fit_prices(scaled, seen->len, 1, unit_s);
    for (int t = 0; t < TERMS; t++) {
        observation prior = {.measured = unit_s[0] * prices[t], .doubt = PRESET_DOUBT[t]};
        prior.amount[t] = 1;
        g_array_append_val(seen, prior);
    }
}

static crowdcut_status fit(const study *study, GArray *runs, cost_profile *out, crowdcut_error *err)
{
    const crowdcut_costs *preset = &study->profile.costs;
    g_autoptr(GArray) seen = g_array_new(FALSE, FALSE, sizeof(observation));
    g_autofree observation *loops = g_new(observation, runs->len);
    logged_run *logged = (void *)runs->data;
    double build_s = 0; /* for a unit of work */
    for (guint r = 0; r < runs->len; r++) {
        const run_result *replayed = study_run_at(study, r);
        const source_result *dump = study_source_result_at(study, study_state_at(study, r)->source);
        if (replayed->failure)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "%s cannot be replayed: %s",
                                 logged[r].log, replayed->failure);
        loops[r] = observe_loop(&logged[r].run, replayed->value, preset,
                                (double)(dump->frames - 1) * dump->ticks_per_frame);
        add_observations(seen, &logged[r], loops[r], replayed->value);
        const double built = logged[r].run.builds * replayed->value[METRIC_MEAN_WORK];
        build_s = fmax(build_s, built > 0 ? logged[r].run.list_s / built : 0);
    }
    double s[FIT_MAX_TERMS] = {0};
    if (seen->len > 0) {
        add_preset(seen, preset);
        fit_prices((const void *)seen->data, seen->len, (1U << TERMS) - 1, s);
    }
    s[REBUILD] = build_s > 0 ? fmin(s[REBUILD], MOST_BUILDS * build_s) : s[REBUILD];
    s[ATOM] = fmax(s[ATOM], LEAST_ATOM_PRICE * s[PAIR]);
    if (!(s[ATOM] > 0))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "no prices fit these logs; give runs of one kind of job, each rank "
                             "with a core of its own");
    for (guint r = 0; r < runs->len; r++)
        logged[r].fitted_s = predict(&loops[r], s);
    /* A perfect step is no longer what it was at the preset's price for a pair. */
    const double *first = study_run_at(study, 0)->value;
    const double perfect_s = s[ATOM] * first[METRIC_MEAN_LOAD] + s[PAIR] * first[METRIC_PAIRS];
    *out = (cost_profile){.agent_us = 1e6 * s[ATOM],
                          .costs = {.halo = s[HALO] / s[ATOM],
                                    .migration = s[MIGRATION] / s[ATOM],
                                    .message = s[MESSAGE] / s[ATOM],
                                    .pair = s[PAIR] / s[ATOM],
                                    .rebuild = s[REBUILD] * first[METRIC_MEAN_WORK] / perfect_s}};
    return CROWDCUT_OK;
}

crowdcut_status lammps_calibrate(settings *settings, pool *pool, const char *scratch,
                                 cost_profile *out, GArray *runs, crowdcut_error *err)
{
    settings->simulator = SIMULATOR_LAMMPS;
    g_autoptr(study) study = NULL;
    TRY(study_create(settings, scratch, &study, err));
    TRY(add_files(study, runs, err));
    TRY(schedule_study(study, pool, "replaying the logs' runs", err));
    return fit(study, runs, out, err);
}
