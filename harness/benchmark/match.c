#include "harness/benchmark/match.h"

#include <math.h>

#include "harness/benchmark/ladder.h"
#include "harness/study/schedule.h"
#include "partitioners/core/status.h"

/* A peer stays in the running while it is among this many best of some field, and this close. */
enum { LEADERS = 3 };
static const double CLOSE = 1.25;

double contender_overhead(const contender *self, int profile)
{
    return overhead_total(&self->sum[profile]) / self->seeds;
}

static bool is_in(const contender *self, int ranks, field which, bool subject)
{
    return self->ranks == ranks && self->in_field[which] && self->is_subject == subject &&
           self->seeds > 0 && !self->failure;
}

const contender *match_best(const match *self, int ranks, int profile, field which, bool subject)
{
    const contender *best = NULL;
    for (guint c = 0; c < self->contenders->len; c++) {
        const contender *each = match_contender(self, c);
        if (is_in(each, ranks, which, subject) && each->seeds == self->seeds &&
            (!best || contender_overhead(each, profile) < contender_overhead(best, profile)))
            best = each;
    }
    return best;
}

static bool leads_field(const match *self, const contender *peer, int profile, field which)
{
    const double own = contender_overhead(peer, profile);
    int ahead = 0;
    for (guint c = 0; c < self->contenders->len; c++) {
        const contender *other = match_contender(self, c);
        if (!is_in(other, peer->ranks, which, false))
            continue;
        const double theirs = contender_overhead(other, profile);
        if (theirs * CLOSE < own)
            return false;
        ahead += theirs < own || (theirs == own && other < peer);
    }
    return ahead < LEADERS;
}

static bool leads(const match *self, const contender *peer)
{
    for (int profile = 0; profile < self->profiles; profile++)
        for (field which = 0; which < FIELDS; which++)
            if (is_in(peer, peer->ranks, which, false) && leads_field(self, peer, profile, which))
                return true;
    return false;
}

/* Only a partitioner that looks at the prices has to run again for a second profile. */
static int runs_needed(const match *self, const contender *each)
{
    return each->uses_costs ? self->profiles : 1;
}

static crowdcut_status add_runs(const match *self, contender *each, crowdcut_error *err)
{
    for (int profile = 0; profile < runs_needed(self, each); profile++) {
        study *study = self->studies[profile];
        const run_request request = {.partitioner = each->partitioner,
                                     .ranks = each->ranks,
                                     .every = each->every,
                                     .sector_size = study->options.sector_size,
                                     .view = study->options.has_view ? study->options.view : NAN,
                                     .seed = study->options.seed + (uint64_t)each->seeds};
        each->run[profile] = study->runs->len;
        TRY(study_add_run(study, &request, err));
    }
    return CROWDCUT_OK;
}

static double repriced(double part, double old_price, double new_price)
{
    return part > 0 ? part * (new_price / old_price) : 0;
}

/* The presets, the only profiles that come in a pair, differ in no price but the halo's and the
 * migration's. */
static void collect(const match *self, contender *each)
{
    for (int profile = 0; profile < self->profiles; profile++) {
        const int ran_in = MIN(profile, runs_needed(self, each) - 1);
        const run_result *run = study_run_at(self->studies[ran_in], each->run[ran_in]);
        const crowdcut_costs *paid = &self->studies[ran_in]->profile.costs;
        const crowdcut_costs *due = &self->studies[profile]->profile.costs;
        overhead_parts *sum = &each->sum[profile];
        each->failure = run->failure ? run->failure : each->failure;
        sum->imbalance += run->value[METRIC_OVERHEAD_IMBALANCE];
        sum->halo += repriced(run->value[METRIC_OVERHEAD_HALO], paid->halo, due->halo);
        sum->migration +=
            repriced(run->value[METRIC_OVERHEAD_MIGRATION], paid->migration, due->migration);
        sum->sector += run->value[METRIC_OVERHEAD_SECTOR];
        sum->message += run->value[METRIC_OVERHEAD_MESSAGE];
        sum->call += run->value[METRIC_OVERHEAD_CALL];
    }
    each->seeds++;
    each->is_called_up = false;
}

/* Runs those who are called up, each with its next seed. */
static crowdcut_status play_round(const match *self, pool *pool, crowdcut_error *err)
{
    for (guint c = 0; c < self->contenders->len; c++)
        if (match_contender(self, c)->is_called_up)
            TRY(add_runs(self, match_contender(self, c), err));
    for (int profile = 0; profile < self->profiles; profile++) {
        g_autofree char *label =
            g_strdup_printf("%s, %s", self->name, self->studies[profile]->costs_name);
        TRY(schedule_study(self->studies[profile], pool, label, err));
    }
    for (guint c = 0; c < self->contenders->len; c++)
        if (match_contender(self, c)->is_called_up)
            collect(self, match_contender(self, c));
    return CROWDCUT_OK;
}

static void call_up_at(const match *self, const contender *peer, int every)
{
    for (guint c = 0; c < self->contenders->len; c++) {
        const contender *other = match_contender(self, c);
        if (other->partitioner == peer->partitioner && other->ranks == peer->ranks &&
            other->every == every)
            return;
    }
    contender added = *peer;
    added.every = every;
    added.seeds = 0;
    added.is_called_up = true;
    memset(added.sum, 0, sizeof added.sum);
    g_array_append_val(self->contenders, added);
}

/* Tells whether any leader had an interval next to its own still to try. */
static bool call_up_neighbours(const match *self)
{
    const guint before = self->contenders->len;
    const int64_t frames = study_source_result_at(self->studies[0], 0)->frames;
    for (guint c = 0; c < before; c++) {
        const contender peer = *match_contender(self, c);
        if (!leads(self, match_contender(self, c)) || strstr(peer.partitioner, ":every="))
            continue;
        const int rung = ladder_rung(peer.every);
        if (rung > 0)
            call_up_at(self, &peer, ladder_frames(rung - 1));
        if (peer.every < frames && rung + 1 < LADDER_RUNGS)
            call_up_at(self, &peer, ladder_frames(rung + 1));
    }
    return self->contenders->len > before;
}

crowdcut_status match_play(match *self, pool *pool, crowdcut_error *err)
{
    do
        TRY(play_round(self, pool, err));
    while (call_up_neighbours(self));

    for (int seed = 1; seed < self->seeds; seed++) {
        for (guint c = 0; c < self->contenders->len; c++) {
            contender *each = match_contender(self, c);
            const bool goes_on = seed > 1 ? each->seeds == seed : leads(self, each);
            each->is_called_up = !each->failure && (each->is_subject || goes_on);
        }
        TRY(play_round(self, pool, err));
    }
    return CROWDCUT_OK;
}
