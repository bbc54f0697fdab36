/* Forecasts the crowd, plans which rank each part of it should be on at each moment ahead, and
 * carries out only the plan's first step. docs/lookahead.md explains and measures it. */
#include <math.h>

#include "partitioners/algorithms/lookahead/agents.h"
#include "partitioners/algorithms/lookahead/plan.h"
#include "partitioners/algorithms/lookahead/sectors.h"
#include "partitioners/core/status.h"

typedef struct lookahead {
    outlook ahead;
    agent_forecast agents;
    sector_forecast sectors;
    uint64_t random;
    bool has_started;
    double started_at, planned_at, period; /* in ticks */
    double planned_imbalance;
    double recuts_due;
} lookahead;

static crowdcut_status lookahead_start(void *state, const crowdcut_setup *setup,
                                       crowdcut_error *err)
{
    lookahead *self = state;
    self->random = setup->seed;
    self->period = setup->interval_ticks;
    const int cells = setup->sectors->columns * setup->sectors->rows;
    return outlook_init(&self->ahead, cells) ? CROWDCUT_OK : fail_memory(err);
}

static void lookahead_stop(void *state)
{
    lookahead *self = state;
    outlook_release(&self->ahead);
    agents_release(&self->agents);
    arena_release(&self->sectors.memory);
}

typedef struct headcount {
    double agents, migrants, imbalance;
} headcount;

static headcount count_heads(const crowdcut_call *call, const int *owner)
{
    const crowdcut_items *items = &call->items;
    int64_t load[CROWDCUT_MAX_RANKS] = {0};
    int64_t agents = 0;
    int64_t migrants = 0;
    for (int i = 0; i < items->count; i++) {
        load[owner[i]] += items->load[i];
        agents += items->agents[i];
        migrants += items->agents[i] *
                    (items->previous[i] != CROWDCUT_NONE && items->previous[i] != owner[i]);
    }
    double total = 0;
    double most = 0;
    for (int r = 0; r < call->setup->ranks; r++) {
        total += (double)load[r];
        most = fmax(most, (double)load[r]);
    }
    return (headcount){(double)agents, (double)migrants,
                       total > 0 ? most * call->setup->ranks / total - 1 : 0};
}

/* Far enough for a migration to pay, but not much further than the run has lasted, since it may end
 * before a long bet comes off. */
static double horizon_ticks(const lookahead *self, const crowdcut_call *call)
{
    const crowdcut_costs *costs = &call->setup->costs;
    const double payback = costs->migration * fmin(20.0F, 3.0F / (costs->halo + 1e-9));
    const double lasting = 8.0F * (call->tick - self->started_at);
    return fmax(10 * self->period, fmin(payback, lasting));
}

/* Plans follow each other faster while they find many agents to move. */
static void pace(lookahead *self, const crowdcut_call *call, headcount after)
{
    const double interval = call->setup->interval_ticks;
    const double moved = (after.migrants / after.agents + 1e-4) / 0.02F;
    const double wanted = self->period * fmin(2, fmax(0.7, 1 / sqrt(sqrt(moved))));
    const double longest = fmin(400.0F, call->tick - self->started_at);
    self->period = fmax(interval, fmin(longest, fmax(75.0F, wanted)));
    self->planned_at = call->tick;
    self->planned_imbalance = after.imbalance;
}

static bool make_plan(lookahead *self, const crowdcut_setup *setup)
{
    SCOPED_ARENA(memory);
    const int count = (int)self->ahead.parcels.count;
    int *parcels = ARENA_NEW(&memory, int, count);
    plan plan = plan_create(&self->ahead, setup, &self->random, &memory);
    if (memory.failed)
        return false;
    for (int p = 0; p < count; p++)
        parcels[p] = p;
    if (!self->has_started) {
        for (int m = 1; m < MOMENTS; m++)
            plan.toll[m] = 1e20F;
        plan.toll[0] = 0;
        plan_start(&plan, &memory);
    }
    const bool sectors = setup->level == CROWDCUT_LEVEL_SECTORS;
    for (int round = 0; round < (self->has_started ? 1.0F : 4.0F); round++) {
        plan_price(&plan);
        plan_improve(&plan, parcels, count, (int)4.0F);
        self->recuts_due += (double)setup->ranks * (!self->has_started ? 1.0F
                                                    : sectors          ? 0.5F
                                                                       : 0.0F);
        plan_price(&plan);
        plan_recut(&plan, (int)self->recuts_due, &memory);
        self->recuts_due -= floor(self->recuts_due);
    }
    return !memory.failed;
}

static bool replan(lookahead *self, const crowdcut_call *call, int *owner)
{
    if (!self->has_started)
        self->started_at = call->tick;
    const double interval = call->setup->interval_ticks;
    const double frame_ticks = call->frame > 0 ? call->tick / (double)call->frame : 0;
    outlook_reset(&self->ahead, interval * floor(self->period / interval + 0.5),
                  horizon_ticks(self, call), fmin(frame_ticks, interval));
    if (call->census)
        sectors_forecast(&self->sectors, call, owner, &self->ahead);
    else
        agents_forecast(&self->agents, call, owner, &self->ahead);
    if (self->ahead.failed || !make_plan(self, call->setup))
        return false;
    if (call->census)
        sectors_adopt(&self->sectors, &self->ahead, owner);
    else
        agents_adopt(&self->agents, &self->ahead, owner);
    self->has_started = true;
    pace(self, call, count_heads(call, owner));
    return true;
}

static crowdcut_status lookahead_assign(void *state, const crowdcut_call *call, int *owner,
                                        crowdcut_error *err)
{
    lookahead *self = state;
    if (call->setup->ranks == 1)
        return CROWDCUT_OK;
    if (call->census && !sectors_observe(&self->sectors, call))
        return fail_memory(err);
    const headcount now = count_heads(call, owner);
    const bool due =
        !self->has_started ||
        call->tick - self->planned_at >= self->period - call->setup->interval_ticks / 2 ||
        now.imbalance > self->planned_imbalance + 0.15F;
    if (now.agents > 0 && due && !replan(self, call, owner))
        return fail_memory(err);
    if (call->census)
        sectors_clear_the_way(&self->sectors, call, owner);
    return CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_lookahead = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "lookahead",
    .summary = "plans ranks along a forecast of the movement, for the given prices",
    .default_level = CROWDCUT_LEVEL_AGENTS,
    .interval_ticks = {25, 25},
    .uses_costs = true,
    .state_size = sizeof(lookahead),
    .start = lookahead_start,
    .assign = lookahead_assign,
    .stop = lookahead_stop,
};
