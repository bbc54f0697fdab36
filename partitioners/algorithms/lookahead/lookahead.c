/* Forecasts the crowd, plans which rank each part of it should be on at each moment ahead, and
 * carries out only the plan's first step. docs/lookahead.md explains and measures it. */
#include <math.h>
#include <string.h>

#include "partitioners/algorithms/lookahead/agents.h"
#include "partitioners/algorithms/lookahead/plan.h"
#include "partitioners/algorithms/lookahead/sectors.h"
#include "partitioners/core/relabel.h"
#include "partitioners/core/status.h"

enum { FORESIGHT, STALENESS };

static const crowdcut_param lookahead_params[] = {
    [FORESIGHT] = {"foresight", CROWDCUT_PARAM_REAL, 1, 0, 1, NULL,
                   "how much of the movement seen is extrapolated; 0 shows what that is worth"},
    [STALENESS] = {"staleness", CROWDCUT_PARAM_REAL, 0.05, 0, 10, NULL,
                   "share by which overhead may grow between plans; more saves time"},
    {0},
};

static const double LONGEST_PERIOD = 400; /* ticks between plans */
static const double UPSET = 0.15; /* a rise in imbalance that cannot wait for the next plan */
static const double BURST = 3;    /* growth between two plans that makes the old one worthless */
static const double RECUT_PINS = 2e5; /* bounds the work on fresh cuts in a round */

/* How a plan is searched for: each round sweeps over the parcels, and then tries fresh cuts. */
typedef struct effort {
    bool afresh;
    int rounds, sweeps, recuts;
    double recuts_a_rank;
} effort;

static const effort START = {.afresh = true, .rounds = 4, .sweeps = 4, .recuts_a_rank = 1};
static const effort RESTART = {.afresh = true, .rounds = 1, .sweeps = 4};

/* After the start, fresh cuts pay only at level sectors, where they turn borders along the flow. */
static const effort ROUTINE[] = {
    [CROWDCUT_LEVEL_AGENTS] = {.rounds = 1, .sweeps = 2},
    [CROWDCUT_LEVEL_SECTORS] = {.rounds = 1, .sweeps = 4, .recuts = 1, .recuts_a_rank = 0.125},
};

/* The overhead expected until the next plan, without this one and with it. */
typedef struct repair {
    double stale, fresh;
} repair;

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

static double migration_overhead(const lookahead *self, const crowdcut_call *call, headcount count)
{
    return call->setup->costs.migration * count.migrants / count.agents / self->period;
}

/* Lengthens or shortens the period until a plan repairs the share `staleness` of the overhead. */
static void pace(lookahead *self, const crowdcut_call *call, repair made)
{
    const crowdcut_setup *setup = call->setup;
    const double overhead = made.fresh + migration_overhead(self, call, self->planned);
    const double repaired = fmax(1e-3, made.stale - made.fresh) / (overhead + 0.01);
    const double allowed = setup->params[STALENESS];
    const double wanted = self->period * fmin(2, fmax(0.7, sqrt(sqrt(allowed / repaired))));
    const double longest = fmin(LONGEST_PERIOD, call->tick - self->started_at);
    self->period = fmax(setup->interval_ticks, fmin(longest, wanted));
    self->planned_at = call->tick;
}

static timetable draw_timetable(const lookahead *self, const crowdcut_call *call)
{
    const double interval = call->setup->interval_ticks;
    const double frame_ticks = call->frame > 0 ? call->tick / (double)call->frame : 0;
    return timetable_create(interval * floor(self->period / interval + 0.5),
                            horizon_ticks(self, call), fmin(frame_ticks, interval));
}

/* Forecasts, searches, and writes the first step to owner[]. Gives false if memory ran out. */
static bool make_plan(lookahead *self, const crowdcut_call *call, effort spent, int *owner,
                      repair *out)
{
    if (call->census)
        sectors_forecast(&self->sectors, call, owner, &self->ahead);
    else
        agents_forecast(&self->agents, call, owner, spent.afresh, &self->ahead);
    if (self->ahead.failed)
        return false;
    SCOPED_ARENA(memory);
    plan plan = plan_create(&self->ahead, call->setup, &self->random, &memory);
    if (memory.failed)
        return false;
    out->stale = plan_overhead(&plan);
    if (spent.afresh)
        plan_start(&plan, &memory);
    const double affordable = RECUT_PINS * plan.ranks / (double)self->ahead.pins.count;
    const int recuts =
        (int)fmin(affordable, spent.recuts + floor(spent.recuts_a_rank * plan.ranks));
    for (int round = 0; round < spent.rounds; round++) {
        plan_improve_all(&plan, spent.sweeps, &memory);
        if (recuts > 0)
            plan_recut(&plan, recuts, &memory);
    }
    out->fresh = plan_overhead(&plan);
    if (call->census)
        sectors_adopt(&self->sectors, &self->ahead, owner);
    else
        agents_adopt(&self->agents, &self->ahead, owner);
    return !memory.failed;
}

/* Frames so long that they scramble the ranks are beyond repair parcel by parcel. But then moving
 * everybody may pay before the next plan, so this tries a partition for the first moment alone. */
static crowdcut_status try_restart(lookahead *self, const crowdcut_call *call, int *owner,
                                   repair *made, crowdcut_error *err)
{
    SCOPED_ARENA(memory);
    int *rival = ARENA_NEW(&memory, int, call->items.count);
    timetable times = self->ahead.times;
    memset(times.ticks + 1, 0, (MOMENTS - 1) * sizeof *times.ticks);
    outlook_reset(&self->ahead, times);
    agents_forget_plan(&self->agents, owner);
    repair anew;
    if (!rival || !make_plan(self, call, RESTART, rival, &anew))
        return fail_memory(err);
    TRY(relabel(&call->items, call->setup->ranks, rival, err));
    if (anew.fresh + migration_overhead(self, call, count_heads(call, rival)) <
        made->fresh + migration_overhead(self, call, count_heads(call, owner))) {
        memcpy(owner, rival, (size_t)call->items.count * sizeof *owner);
        made->fresh = anew.fresh;
    }
    agents_forget_plan(&self->agents, owner);
    return CROWDCUT_OK;
}

static crowdcut_status replan(lookahead *self, const crowdcut_call *call, bool afresh, int *owner,
                              crowdcut_error *err)
{
    if (self->planned.agents == 0)
        self->started_at = call->tick;
    outlook_reset(&self->ahead, draw_timetable(self, call));
    if (!call->census)
        agents_observe(&self->agents, call, &self->ahead);
    repair made;
    if (!make_plan(self, call, afresh ? START : ROUTINE[call->setup->level], owner, &made))
        return fail_memory(err);
    const double repaired = (made.stale - made.fresh) * self->period;
    if (!call->census && !afresh && repaired > call->setup->costs.migration / 4)
        TRY(try_restart(self, call, owner, &made, err));
    self->planned = count_heads(call, owner);
    pace(self, call, made);
    return CROWDCUT_OK;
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
    if (now.agents > 0 && (afresh || is_due(self, call, now)))
        TRY(replan(self, call, afresh, owner, err));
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
