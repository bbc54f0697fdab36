#include "partitioners/algorithms/lookahead/pace.h"

#include <math.h>

#include "partitioners/algorithms/lookahead/constants.h"

headcount headcount_take(const crowdcut_call *call, const int *owner, arena *memory)
{
    const crowdcut_items *items = &call->items;
    const int ranks = call->setup->ranks;
    int64_t *load = ARENA_NEW(memory, int64_t, ranks);
    int64_t agents = 0;
    int64_t migrants = 0;
    int64_t newcomers = 0;
    for (int i = 0; i < items->count && load; i++) {
        const bool is_new = items->previous[i] == CROWDCUT_NONE;
        load[owner[i]] += items->load[i];
        agents += items->agents[i];
        newcomers += is_new;
        migrants += (!is_new && items->previous[i] != owner[i]) * items->agents[i];
    }
    double total = 0;
    double most = 0;
    for (int r = 0; r < ranks && load; r++) {
        total += (double)load[r];
        most = fmax(most, (double)load[r]);
    }
    return (headcount){(double)agents, (double)migrants, (double)newcomers, total / ranks,
                       total > 0 ? most * ranks / total - 1 : 0};
}

bool pace_is_overrun(const pace *self, headcount now)
{
    return now.agents > BURST * self->planned.agents;
}

bool pace_is_due(const pace *self, const crowdcut_call *call, headcount now)
{
    const double rise = now.imbalance - self->planned.imbalance;
    return (rise > UPSET && rise * now.mean_load * (call->tick - self->planned_at) > self->price) ||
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
    return costs->migration * PAYBACK / fmax(1, 4 * costs->halo);
}

/* The chance that the run lasts so many ticks more. A young one may end before a bet comes off. */
static double survival(double ticks, double lifetime)
{
    return 1 / ((1 + ticks / lifetime) * (1 + ticks / lifetime));
}

/* The stretches grow ever longer, and count for less. Costs are measured at the start of each
 * frame, which makes every stage half a frame earlier. */
horizon pace_horizon(pace *self, const crowdcut_call *call)
{
    const double interval = call->setup->interval_ticks;
    if (self->planned.agents == 0) {
        self->started_at = call->tick;
        self->period = fmax(interval, SHORTEST_PERIOD);
    }
    const double period = interval * floor(self->period / interval + 0.5);
    const double frame = fmin(interval, call->frame > 0 ? call->tick / (double)call->frame : 0);
    const double payback = payback_ticks(&call->setup->costs);
    const double lifetime = LIFETIME * fmax(period, call->tick - self->started_at);
    const double length = fmax((STAGES + 2) * self->period, fmin(payback, 3 * lifetime));
    self->is_provisional = length < payback;
    horizon times;
    double start = 0;
    for (int m = 0; m < STAGES; m++) {
        const double part = (double)m / (STAGES - 1);
        const double end =
            period * (m + 1) + (length - period * STAGES) * part * part * (part + 1) / 2;
        times.ahead[m] = (float)((start + end - frame) / 2);
        times.ticks[m] = (float)((end - start) * (1 - DISCOUNT * (start + end) / 2 / length) *
                                 survival((start + end) / 2, lifetime));
        times.discount[m] = (float)((1 - DISCOUNT * start / length) * survival(start, lifetime));
        start = end;
    }
    return times;
}

/* The period takes a step towards that at which a plan repairs the share `staleness` of the
 * overhead. Work is counted and not timed, so that results do not depend on the machine. */
void pace_adapt(pace *self, const crowdcut_call *call, headcount now, repair made, double shortest)
{
    const crowdcut_setup *setup = call->setup;
    const double moving = setup->costs.migration * now.migrants / setup->ranks / self->period;
    const double repaired =
        fmax(0, made.stale - made.fresh) / (made.fresh + moving + 0.01 * now.mean_load);
    const double step = sqrt(sqrt(self->staleness / self->effort / (repaired + 1e-9)));
    const double income =
        self->effort * WORK_A_TICK * fmax(now.agents, SMALL_CROWD) * sqrt(sqrt(setup->ranks / 8.0));
    const double period = fmax(self->period * fmin(2, fmax(0.7, step)), made.work / income);
    const double longest = fmin(LONGEST_PERIOD, call->tick - self->started_at);
    const double worthwhile = made.price / fmax(CALL_SHARE * (made.fresh + 0.01 * now.mean_load),
                                                (made.stale - made.fresh) / 2);
    self->period =
        fmax(fmax(setup->interval_ticks, shortest),
             fmax(fmin(longest, period), fmin(worthwhile, 2 * self->period + LONGEST_PERIOD)));
    self->planned = now;
    self->price = made.price;
    self->planned_at = call->tick;
}
