#include "partitioners/algorithms/lookahead/pace.h"

#include <math.h>
#include <string.h>

static const double LONGEST_PERIOD = 400;
static const double UPSET = 0.15;   /* a rise in imbalance that cannot wait for the next plan */
static const double BURST = 3;      /* growth between two plans that makes the old one worthless */
static const double DISCOUNT = 0.4; /* at the horizon */

/* Work is counted and not timed, so that results do not depend on the machine. */
static const double WORK_A_TICK = 0.35; /* for each agent, on 8 ranks */
static const double USUAL_WORK = 20;    /* for each agent in one plan */
static const double SMALL_CROWD = 2500; /* one below this may take as much work as this one */

headcount headcount_take(const crowdcut_call *call, const int *owner)
{
    const crowdcut_items *items = &call->items;
    const int ranks = call->setup->ranks;
    int64_t load[CROWDCUT_MAX_RANKS];
    memset(load, 0, (size_t)ranks * sizeof *load);
    int64_t agents = 0;
    int64_t migrants = 0;
    for (int i = 0; i < items->count; i++) {
        const bool moves = items->previous[i] != CROWDCUT_NONE && items->previous[i] != owner[i];
        load[owner[i]] += items->load[i];
        agents += items->agents[i];
        migrants += moves * items->agents[i];
    }
    double total = 0;
    double most = 0;
    for (int r = 0; r < ranks; r++) {
        total += (double)load[r];
        most = fmax(most, (double)load[r]);
    }
    return (headcount){(double)agents, (double)migrants, total > 0 ? most * ranks / total - 1 : 0};
}

bool pace_is_overrun(const pace *self, headcount now)
{
    return now.agents > BURST * self->planned.agents;
}

bool pace_is_due(const pace *self, const crowdcut_call *call, headcount now)
{
    return now.imbalance > self->planned.imbalance + UPSET ||
           call->tick >= self->planned_at + self->period - call->setup->interval_ticks / 2;
}

bool pace_is_settled(const pace *self, headcount now)
{
    return !self->is_provisional && self->planned.migrants == 0 &&
           fabs(now.imbalance - self->planned.imbalance) < 1e-3;
}

/* The full horizon. Moving an agent spares at most its own step each tick, or the halo of a few,
 * and bets that take several times as long as that to pay are too unsure. */
static double payback_ticks(const crowdcut_costs *costs)
{
    return costs->migration * fmin(8, 2 / (costs->halo + 1e-9));
}

/* The stretches grow ever longer, and count for less. Costs are measured at the start of each
 * frame, which makes every moment half a frame earlier. */
timetable pace_timetable(pace *self, const crowdcut_call *call, bool is_searched)
{
    const double interval = call->setup->interval_ticks;
    if (self->planned.agents == 0) {
        self->started_at = call->tick;
        self->period = interval;
    }
    const double period = interval * floor(self->period / interval + 0.5);
    const double frame = fmin(interval, call->frame > 0 ? call->tick / (double)call->frame : 0);
    /* A young run may end before a long bet comes off. */
    const double lasting = 4 * (call->tick - self->started_at);
    const double payback = payback_ticks(&call->setup->costs);
    const double horizon = fmax((MOMENTS + 2) * self->period, fmin(payback, lasting));
    self->is_provisional = is_searched && horizon < payback;
    timetable times;
    double start = 0;
    for (int m = 0; m < MOMENTS; m++) {
        const double part = (double)m / (MOMENTS - 1);
        const double end =
            period * (m + 1) + (horizon - period * MOMENTS) * part * part * (part + 1) / 2;
        times.ahead[m] = (float)((start + end - frame) / 2);
        times.ticks[m] = (float)((end - start) * (1 - DISCOUNT * (start + end) / 2 / horizon));
        times.worth[m] = (float)(1 - DISCOUNT * start / horizon);
        start = end;
    }
    return times;
}

/* A step towards the period at which a plan repairs the share `staleness` of the overhead. Plans
 * that take little work are held to a smaller share. */
static double period_wanted(const pace *self, const crowdcut_setup *setup, repair made)
{
    const headcount planned = self->planned;
    const double moving = setup->costs.migration * planned.migrants / planned.agents / self->period;
    const double repaired = fmax(1e-3, made.stale - made.fresh) / (made.fresh + moving + 0.01);
    const double allowed = self->staleness * fmin(1, made.work / planned.agents / USUAL_WORK);
    return self->period * fmin(2, fmax(0.7, sqrt(sqrt(allowed / repaired))));
}

/* Work is earned at a steady rate, a little higher for more ranks. What quiet times leave unspent
 * pays for busy ones, and a debt is paid off slowly. */
static double period_affordable(pace *self, const crowdcut_call *call, double work)
{
    const double income = self->effort * WORK_A_TICK * fmax(self->planned.agents, SMALL_CROWD) *
                          sqrt(sqrt(call->setup->ranks / 8.0));
    const double earning = work / income;
    self->debt += earning - (call->tick - self->planned_at);
    return fmin(self->debt + earning, 1.2 * earning);
}

void pace_adapt(pace *self, const crowdcut_call *call, const int *owner, repair made)
{
    self->planned = headcount_take(call, owner);
    const double period =
        fmax(period_wanted(self, call->setup, made), period_affordable(self, call, made.work));
    const double longest = fmin(LONGEST_PERIOD, call->tick - self->started_at);
    self->period = fmax(call->setup->interval_ticks, fmin(longest, period));
    self->planned_at = call->tick;
}
