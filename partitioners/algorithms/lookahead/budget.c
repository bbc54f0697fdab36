#include "partitioners/algorithms/lookahead/budget.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "partitioners/algorithms/lookahead/constants.h"
#include "partitioners/algorithms/lookahead/score.h"

/* A newcomer joins the shadow on the rank that it really has. */
static bool score_shadow(budget *self, const sight *seen, const crowdcut_call *call,
                         const int *owner, double *rate)
{
    const crowdcut_items *items = &call->items;
    if (!VECTOR_RESIZE(self->shadow_rank, (size_t)items->count))
        return false;
    const shadow_entry *known = self->shadow.at;
    for (size_t i = 0, k = 0; i < self->shadow_rank.count; i++) {
        while (k < self->shadow.count && known[k].id < items->id[i])
            k++;
        const bool is_known = k < self->shadow.count && known[k].id == items->id[i];
        self->shadow_rank.at[i] = is_known ? known[k].rank : owner[i];
    }
    if (!VECTOR_RESIZE(self->shadow, (size_t)items->count))
        return false;
    for (int i = 0; i < items->count; i++)
        self->shadow.at[i] = (shadow_entry){items->id[i], self->shadow_rank.at[i]};
    SCOPED_ARENA(memory);
    *rate = score_tick(seen, call, self->shadow_rank.at, &memory);
    return !memory.failed;
}

bool budget_restart(budget *self, const sight *seen, const crowdcut_call *call, const int *owner)
{
    self->shadow.count = 0;
    if (!score_shadow(self, seen, call, owner, &self->books.shadow_rate))
        return false;
    self->books.real_rate = self->books.shadow_rate;
    self->books.tick = call->tick;
    return true;
}

bool budget_accrue(budget *self, const sight *seen, const crowdcut_call *call, const int *owner,
                   double *rate)
{
    SCOPED_ARENA(memory);
    double shadow_rate = 0;
    *rate = score_tick(seen, call, owner, &memory);
    if (memory.failed || !score_shadow(self, seen, call, owner, &shadow_rate))
        return false;
    double load = 0;
    for (int i = 0; i < call->items.count; i++)
        load += (double)call->items.load[i];
    const double shadow = (self->books.shadow_rate + shadow_rate) / 2;
    const double staked = RISK * shadow + STAKE * load / call->setup->ranks;
    self->books.credit +=
        (call->tick - self->books.tick) * (staked + shadow - (self->books.real_rate + *rate) / 2);
    self->books.shadow_rate = shadow_rate;
    self->books.tick = call->tick;
    return true;
}

double budget_allowance(const budget *self, double rate, double excess_load, double age_ticks)
{
    return self->books.credit +
           age_ticks * (ADVANCE * fmax(0, (1 + RISK) * self->books.shadow_rate - rate) +
                        ADVANCE_IMBALANCE * excess_load);
}

void budget_close(budget *self, double rate, bool was_short)
{
    const double factor = (1 + self->books.surcharge) *
                          (was_short ? SURCHARGE_STEP : 1 / (SURCHARGE_STEP * SURCHARGE_STEP));
    self->books.surcharge = fmax(0, fmin(factor, SURCHARGE_MAX) - 1);
    self->books.real_rate = rate;
}

/* Within one frame an agent's step and a handover can cancel. */
void budget_pay(budget *self, const crowdcut_call *call, const int *owner, bool is_next_frame)
{
    const int *previous = call->items.previous;
    self->books.credit -= score_move(call, previous, owner);
    if (!call->census || self->shadow.count == 0 || call->number == 0)
        return;
    const crowdcut_rows arrivals = call->census->arrivals;
    double spared = 0;
    for (int to = 0; to < call->items.count; to++)
        for (int e = arrivals.start[to]; e < arrivals.start[to + 1]; e++) {
            const int from = arrivals.sector[e];
            const int real = is_next_frame
                                 ? (previous[from] != owner[to]) - (previous[to] != owner[to])
                                 : previous[from] != previous[to];
            const bool shadow = self->shadow.at[from].rank != self->shadow.at[to].rank;
            spared += (double)arrivals.agents[e] * ((1.0 + RISK) * shadow - real);
        }
    self->books.credit += spared * call->setup->costs.migration / call->setup->ranks;
}

bool budget_retreat(const budget *self, const crowdcut_call *call, double rate, int *owner)
{
    if (self->books.credit >= 0 || (!call->census && rate <= self->books.shadow_rate) ||
        -self->books.credit <= score_move(call, owner, self->shadow_rank.at))
        return false;
    memcpy(owner, self->shadow_rank.at, (size_t)call->items.count * sizeof *owner);
    return true;
}

void budget_release(budget *self)
{
    free(self->shadow.at);
    free(self->shadow_rank.at);
}
