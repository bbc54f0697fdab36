/* Forecasts the crowd, plans which rank each part of it should be on at each moment ahead, and
 * carries out only the plan's first step. docs/lookahead.md explains and measures it. */
#include <math.h>

#include "partitioners/algorithms/lookahead/agents.h"
#include "partitioners/algorithms/lookahead/plan.h"
#include "partitioners/algorithms/lookahead/sectors.h"
#include "partitioners/core/status.h"

enum { FORESIGHT, STALENESS };

static const crowdcut_param lookahead_params[] = {
    [FORESIGHT] = {"foresight", CROWDCUT_PARAM_REAL, 1, 0, 1, NULL,
                   "how much of the movement seen is extrapolated; 0 shows what that is worth"},
    [STALENESS] = {"staleness", CROWDCUT_PARAM_REAL, 0.07, 0, 10, NULL,
                   "share by which overhead may grow between plans; more saves time"},
    {0},
};

static const double SHORTEST_PERIOD = 50, LONGEST_PERIOD = 400; /* ticks between plans */
static const double UPSET = 0.15; /* a rise in imbalance that cannot wait for the next plan */
static const double BURST = 3;    /* growth between two plans that makes the old one worthless */
static const double RECUT_PINS = 2e5; /* bounds the work on fresh cuts in a round */

typedef struct headcount {
    double agents, migrants, imbalance;
} headcount;

typedef struct lookahead {
    outlook ahead;
    agent_forecast agents;
    sector_forecast sectors;
    uint64_t random;
    double started_at, planned_at, period; /* in ticks */
    headcount planned;                     /* just after the last plan */
} lookahead;

static crowdcut_status lookahead_start(void *state, const crowdcut_setup *setup,
                                       crowdcut_error *err)
{
    lookahead *self = state;
    self->random = setup->seed;
    self->period = setup->interval_ticks;
    self->agents.motion.foresight = self->sectors.foresight = (float)setup->params[FORESIGHT];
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

static headcount count_heads(const crowdcut_call *call, const int *owner)
{
    const crowdcut_items *items = &call->items;
    int64_t load[CROWDCUT_MAX_RANKS] = {0};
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
    for (int r = 0; r < call->setup->ranks; r++) {
        total += (double)load[r];
        most = fmax(most, (double)load[r]);
    }
    const double imbalance = total > 0 ? most * call->setup->ranks / total - 1 : 0;
    return (headcount){(double)agents, (double)migrants, imbalance};
}

static bool is_due(const lookahead *self, const crowdcut_call *call, headcount now)
{
    const double worsening = now.imbalance - self->planned.imbalance;
    if (worsening > UPSET)
        return true;
    if (call->tick - self->planned_at < self->period - call->setup->interval_ticks / 2)
        return false;
    /* A finished plan holds for as long as the crowd keeps its shape and its loads. */
    return call->census || self->planned.migrants > 0 || fabs(worsening) > 1e-3 ||
           !motion_is_rigid(&self->agents.motion, call);
}

/* A few times what a migration takes to pay, by the load or the halo that it shifts. But it is in
 * proportion to how long the run has lasted, since that may end before a long bet comes off. */
static double horizon_ticks(const lookahead *self, const crowdcut_call *call)
{
    const crowdcut_costs *costs = &call->setup->costs;
    const double payback = costs->migration * fmin(8, 3 / (costs->halo + 1e-9));
    const double lasting = 4 * (call->tick - self->started_at);
    return fmax((MOMENTS + 2) * self->period, fmin(payback, lasting));
}

/* Lengthens or shortens the period until a plan repairs the share `staleness` of the overhead. */
static void pace(lookahead *self, const crowdcut_call *call, double stale, double fresh)
{
    const crowdcut_setup *setup = call->setup;
    const double migrating =
        setup->costs.migration * self->planned.migrants / self->planned.agents / self->period;
    const double repaired = fmax(1e-3, stale - fresh) / (fresh + migrating + 0.01);
    const double allowed = setup->params[STALENESS] * (call->census ? 0.5 : 1);
    const double wanted = self->period * fmin(2, fmax(0.7, sqrt(sqrt(allowed / repaired))));
    const double longest = fmin(LONGEST_PERIOD, call->tick - self->started_at);
    self->period = fmax(setup->interval_ticks, fmin(longest, fmax(SHORTEST_PERIOD, wanted)));
    self->planned_at = call->tick;
}

static void forecast(lookahead *self, const crowdcut_call *call, const int *owner, bool afresh)
{
    const double interval = call->setup->interval_ticks;
    const double frame_ticks = call->frame > 0 ? call->tick / (double)call->frame : 0;
    outlook_reset(&self->ahead, interval * floor(self->period / interval + 0.5),
                  horizon_ticks(self, call), fmin(frame_ticks, interval));
    if (call->census)
        sectors_forecast(&self->sectors, call, owner, &self->ahead);
    else
        agents_forecast(&self->agents, call, owner, afresh, &self->ahead);
}

/* After the start, fresh cuts pay only at level sectors, where they turn borders along the flow. */
static void search(plan *plan, const crowdcut_call *call, bool afresh, arena *memory)
{
    const double affordable = RECUT_PINS * plan->ranks / (double)plan->ahead->pins.count;
    const int tries = (int)fmin(affordable, afresh ? plan->ranks : 1 + plan->ranks / 8);
    if (afresh)
        plan_start(plan, memory);
    for (int round = 0; round < (afresh ? 4 : 1); round++) {
        plan_improve_all(plan, afresh || call->census ? 4 : 2, memory);
        if (afresh || call->census)
            plan_recut(plan, tries, memory);
    }
}

/* False if memory ran out. */
static bool replan(lookahead *self, const crowdcut_call *call, bool afresh, int *owner)
{
    if (self->planned.agents == 0)
        self->started_at = call->tick;
    forecast(self, call, owner, afresh);
    if (self->ahead.failed)
        return false;
    SCOPED_ARENA(memory);
    plan plan = plan_create(&self->ahead, call->setup, &self->random, &memory);
    if (memory.failed)
        return false;
    const double stale = plan_overhead(&plan);
    search(&plan, call, afresh, &memory);
    if (call->census)
        sectors_adopt(&self->sectors, &self->ahead, owner);
    else
        agents_adopt(&self->agents, &self->ahead, owner);
    self->planned = count_heads(call, owner);
    pace(self, call, stale, plan_overhead(&plan));
    return !memory.failed;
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
    const bool afresh = now.agents > BURST * self->planned.agents;
    if (now.agents > 0 && (afresh || is_due(self, call, now)) && !replan(self, call, afresh, owner))
        return fail_memory(err);
    if (call->census)
        sectors_clear_the_way(&self->sectors, call, owner);
    return CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_lookahead = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "lookahead",
    .summary = "plans ranks along a forecast of the movement, for the given prices",
    .params = lookahead_params,
    .default_level = CROWDCUT_LEVEL_AGENTS,
    .interval_ticks = {25, 25},
    .uses_costs = true,
    .state_size = sizeof(lookahead),
    .start = lookahead_start,
    .assign = lookahead_assign,
    .stop = lookahead_stop,
};
