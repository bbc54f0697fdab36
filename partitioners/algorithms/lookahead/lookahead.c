/* Forecasts the crowd, plans which rank each part of it should be on at each moment ahead, and
 * carries out only the plan's first step. docs/lookahead.md explains and measures it. */
#include <math.h>
#include <string.h>

#include "partitioners/algorithms/lookahead/forecast/agents.h"
#include "partitioners/algorithms/lookahead/forecast/sectors.h"
#include "partitioners/algorithms/lookahead/pace.h"
#include "partitioners/algorithms/lookahead/search/layout.h"
#include "partitioners/algorithms/lookahead/search/plan.h"
#include "partitioners/core/status.h"

enum { FORESIGHT, STALENESS, EFFORT };

static const crowdcut_param lookahead_params[] = {
    [FORESIGHT] = {"foresight", CROWDCUT_PARAM_REAL, 1, 0, 1, NULL,
                   "how much of the movement seen is extrapolated; 0 shows what that is worth"},
    [STALENESS] = {"staleness", CROWDCUT_PARAM_REAL, 0.1, 0, 10, NULL,
                   "share by which overhead may grow between plans; more saves time"},
    [EFFORT] = {"effort", CROWDCUT_PARAM_REAL, 1, 0.01, 1000, NULL,
                "scales the budget for planning; more lowers overhead in dense crowds"},
    {0},
};

static const double CHALLENGE_TICKS = 500; /* between fresh layouts, for as long as they win */

enum { ASPECT_COUNT = 3 };
static const double ASPECTS[ASPECT_COUNT] = {1, 4, 0.25};

typedef struct lookahead {
    pace pace;
    outlook ahead;
    motion agents;
    traffic sectors;
    uint64_t random;
    double challenged_at; /* the tick at which a fresh layout was last tried */
    int challenges_lost;  /* in a row */
    double regret[ASPECT_COUNT];
} lookahead;

static bool owns_sectors(const crowdcut_call *call)
{
    return call->setup->level == CROWDCUT_LEVEL_SECTORS;
}

static crowdcut_status lookahead_start(void *state, const crowdcut_setup *setup,
                                       crowdcut_error *err)
{
    lookahead *self = state;
    self->random = setup->seed;
    self->pace = (pace){.staleness = setup->params[STALENESS], .effort = setup->params[EFFORT]};
    self->agents.foresight = self->sectors.foresight = (float)setup->params[FORESIGHT];
    return outlook_init(&self->ahead, setup->sectors) ? CROWDCUT_OK : fail_memory(err);
}

static void lookahead_stop(void *state)
{
    lookahead *self = state;
    outlook_release(&self->ahead);
    motion_release(&self->agents);
    arena_release(&self->sectors.memory);
}

/* A fresh layout challenges the plan, ever more rarely while it loses. Sectors also try long parts,
 * which spare migrations if they lie along a flow. */
static crowdcut_status challenge(lookahead *self, const crowdcut_call *call, const int *owner,
                                 plan *plan, arena *memory, crowdcut_error *err)
{
    const int aspects = owns_sectors(call) ? ASPECT_COUNT : 1;
    const int turn = self->challenges_lost % aspects;
    const double waited = call->tick - self->challenged_at;
    const int rounds_lost = self->challenges_lost / aspects;
    if (waited < CHALLENGE_TICKS * (1 << (rounds_lost < 4 ? rounds_lost : 4)))
        return CROWDCUT_OK;
    int *rival = ARENA_NEW(memory, int, call->items.count);
    if (!rival)
        return fail_memory(err);
    memcpy(rival, owner, (size_t)call->items.count * sizeof *owner);
    TRY(lay_out(call, ASPECTS[turn], rival, err));
    const bool has_won = plan_challenge(plan, rival, waited * aspects, &self->regret[turn], memory);
    self->challenges_lost = has_won ? 0 : self->challenges_lost + 1;
    self->challenged_at = call->tick;
    return CROWDCUT_OK;
}

/* A plan that has to last longer is searched for longer. */
static int sweeps(const lookahead *self, const crowdcut_call *call)
{
    return (int)fmin(8, (owns_sectors(call) ? 4 : 2) + self->pace.period / 200);
}

static bool forecast(lookahead *self, const crowdcut_call *call, const int *owner, timetable times)
{
    if (!outlook_reset(&self->ahead, times, call->items.count))
        return false;
    return owns_sectors(call)
               ? sectors_forecast(&self->sectors, call, owner, &self->ahead)
               : agents_forecast(&self->agents, call, owner, &self->random, &self->ahead);
}

static void take_first_step(lookahead *self, const crowdcut_call *call, int *owner)
{
    const outlook *ahead = &self->ahead;
    for (int i = 0; i < call->items.count; i++)
        if (ahead->parcel_of.at[i] != CROWDCUT_NONE)
            owner[i] = ahead->parcels.at[ahead->parcel_of.at[i]].route.rank[0];
    if (owns_sectors(call))
        sectors_remember(&self->sectors, ahead);
    else
        agents_remember(&self->agents, ahead);
}

static crowdcut_status replan(lookahead *self, const crowdcut_call *call, bool afresh, int *owner,
                              crowdcut_error *err)
{
    if (afresh) {
        TRY(lay_out(call, 1, owner, err));
        self->challenged_at = call->tick;
    }
    /* Before agents have moved, a search would only fit the borders to where they happen to be. */
    const bool is_searched = owns_sectors(call) || !afresh;
    if (!forecast(self, call, owner, pace_timetable(&self->pace, call, is_searched)))
        return fail_memory(err);
    SCOPED_ARENA(memory);
    plan plan = plan_create(&self->ahead, call->setup, &self->random, &memory);
    if (memory.failed)
        return fail_memory(err);
    const double stale = plan_overhead(&plan);
    if (is_searched) {
        plan_relieve(&plan, &memory);
        plan_improve(&plan, sweeps(self, call), &memory);
    }
    const double work = (double)plan.work;
    TRY(challenge(self, call, owner, &plan, &memory, err));
    if (memory.failed)
        return fail_memory(err);
    take_first_step(self, call, owner);
    pace_adapt(&self->pace, call, owner, (repair){stale, plan_overhead(&plan), work});
    return CROWDCUT_OK;
}

/* A finished plan holds for as long as each rank's crowd keeps its shape and its load. */
static bool needs_a_plan(const lookahead *self, const crowdcut_call *call, const int *owner,
                         headcount now)
{
    return now.agents > 0 && pace_is_due(&self->pace, call, now) &&
           (owns_sectors(call) || !pace_is_settled(&self->pace, now) ||
            !motion_is_rigid(&self->agents, call, owner));
}

static crowdcut_status lookahead_assign(void *state, const crowdcut_call *call, int *owner,
                                        crowdcut_error *err)
{
    lookahead *self = state;
    if (call->setup->ranks == 1)
        return CROWDCUT_OK;
    if (owns_sectors(call) && !traffic_observe(&self->sectors, call))
        return fail_memory(err);
    const headcount now = headcount_take(call, owner);
    const bool afresh = pace_is_overrun(&self->pace, now);
    if (afresh || needs_a_plan(self, call, owner, now))
        TRY(replan(self, call, afresh, owner, err));
    if (owns_sectors(call))
        traffic_clear_the_way(&self->sectors, call, owner);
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
    .works_in_3d = true,
    .state_size = sizeof(lookahead),
    .start = lookahead_start,
    .assign = lookahead_assign,
    .stop = lookahead_stop,
};
