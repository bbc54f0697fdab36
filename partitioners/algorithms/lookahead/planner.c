/* Receding-horizon control: forecasts the crowd, plans which rank each part of it should be on at
 * each stage ahead, and carries out only the plan's first step. */
#include "partitioners/algorithms/lookahead/planner.h"

#include <math.h>
#include <string.h>

#include "partitioners/algorithms/lookahead/constants.h"
#include "partitioners/algorithms/lookahead/forecast/agents.h"
#include "partitioners/algorithms/lookahead/forecast/sectors.h"
#include "partitioners/algorithms/lookahead/newcomers.h"
#include "partitioners/algorithms/lookahead/score.h"
#include "partitioners/algorithms/lookahead/search/plan.h"
#include "partitioners/algorithms/lookahead/search/scratch.h"
#include "partitioners/core/archive.h"
#include "partitioners/core/status.h"

enum {
    OPERATIONS_A_PIN = 8,
    OPERATIONS_A_LOOK = 3,
    OPERATIONS_TO_GATHER = 30
}; /* as measured, in nanoseconds */

crowdcut_status planner_start(planner *self, const crowdcut_setup *setup, crowdcut_error *err)
{
    self->notes.random = setup->seed;
    self->notes.newcomer_at = -INFINITY;
    return hypergraph_init(&self->graph, setup->sectors) ? CROWDCUT_OK : fail_memory(err);
}

void planner_stop(planner *self)
{
    budget_release(&self->budget);
    motion_release(&self->agents);
    flows_release(&self->sectors);
    sight_release(&self->sight);
    hypergraph_release(&self->graph);
}

void planner_checkpoint(planner *self, crowdcut_archive *archive)
{
    ARCHIVE(archive, self->pace);
    ARCHIVE(archive, self->notes);
    ARCHIVE(archive, self->budget.books);
    ARCHIVE_VECTOR(archive, self->budget.shadow);
    ARCHIVE_VECTOR(archive, self->agents.tracks);
    ARCHIVE(archive, self->agents.tick);
    ARCHIVE(archive, self->agents.has_exits);
    ARCHIVE(archive, self->agents.classes);
    ARCHIVE_VECTOR(archive, self->sectors.sectors);
    ARCHIVE_VECTOR(archive, self->sectors.edges);
    ARCHIVE(archive, self->sectors.tick);
    ARCHIVE(archive, self->graph.places_seen);
}

/* A partition from scratch challenges the plan, ever more rarely while it loses. */
static crowdcut_status try_remap(planner *self, const crowdcut_call *call, plan *plan, int *owner,
                                 arena *memory, crowdcut_error *err)
{
    const double waited = call->tick - self->notes.remapped_at;
    const double price = call->setup->costs.operation * OPERATIONS_A_TRIAL * USUAL_TRIALS *
                         count_occupied(&call->items);
    if (waited < self->notes.remap_wait ||
        price > CALL_SHARE / 2 * waited * self->budget.books.real_rate)
        return CROWDCUT_OK;
    int *rival = ARENA_NEW(memory, int, call->items.count);
    int rival_ranks = 0;
    if (!rival)
        return fail_memory(err);
    TRY(partition_from_scratch(call, &self->sight, &self->sectors, rival, &rival_ranks, err));
    const double regret = self->notes.regret;
    const crowdcut_costs *costs = &call->setup->costs;
    const double crossings =
        flows_crossings(&self->sectors, owner) - flows_crossings(&self->sectors, rival);
    const double lead = score_tick(&self->sight, call, owner, memory) -
                        score_tick(&self->sight, call, rival, memory) +
                        costs->migration * crossings / call->setup->ranks;
    const bool wins_outright =
        lead * self->pace.period > MARKUP_REMAP * score_move(call, owner, rival);
    if (wins_outright) {
        memcpy(owner, rival, (size_t)call->items.count * sizeof *owner);
        plan_adopt(plan, rival);
    }
    const bool has_won =
        wins_outright || plan_remap(plan, rival, waited, &self->notes.regret, memory);
    self->notes.ranks_used = has_won ? rival_ranks : self->notes.ranks_used;
    self->notes.remap_wait =
        fmin(has_won || self->notes.regret > regret ? fmax(waited, REMAP_TICKS) : 2 * waited,
             64 * REMAP_TICKS);
    self->notes.remapped_at = call->tick;
    return CROWDCUT_OK;
}

static bool forecast(planner *self, const crowdcut_call *call, const int *owner)
{
    if (!hypergraph_reset(&self->graph, pace_horizon(&self->pace, call), call->items.count))
        return false;
    const bool is_made =
        call->census ? sectors_forecast(&self->sectors, call, owner, self->foresight, &self->graph)
                     : agents_forecast(&self->agents, &self->sight, call, owner, self->foresight,
                                       &self->notes.random, &self->graph);
    hypergraph_count_places(&self->graph);
    return is_made;
}

static void take_first_step(planner *self, const crowdcut_call *call, int *owner)
{
    const hypergraph *graph = &self->graph;
    for (int i = 0; i < call->items.count; i++)
        if (graph->vertex_of.at[i] != CROWDCUT_NONE)
            owner[i] = graph->vertices.at[graph->vertex_of.at[i]].path.rank[0];
    if (call->census)
        sectors_remember(&self->sectors, graph);
    else
        agents_remember(&self->agents, graph);
}

/* Gives the cost of a tick afterwards. The search is blind to messages, so where those have a price
 * a step that makes the tick dearer is taken back. */
static double carry_out(planner *self, const crowdcut_call *call, int *owner, arena *memory)
{
    const size_t size = (size_t)call->items.count * sizeof *owner;
    int *before = call->setup->costs.message > 0 ? arena_array(memory, 1, size) : NULL;
    const double without =
        before ? score_tick(&self->sight, call, memcpy(before, owner, size), memory) : INFINITY;
    take_first_step(self, call, owner);
    const double with = score_tick(&self->sight, call, owner, memory);
    if (before && without < with)
        memcpy(owner, before, size);
    return fmin(with, without);
}

/* Sectors must be handed over before agents have crossed them. */
static double watch_ticks(const planner *self, const crowdcut_call *call, double longest)
{
    return call->census
               ? fmin(longest, call->number > 0 ? WATCH_STAY * self->sectors.stay_ticks : 0)
               : longest;
}

static crowdcut_status replan(planner *self, const crowdcut_call *call, headcount now, bool afresh,
                              int *owner, arena *memory, crowdcut_error *err)
{
    repair made = {0};
    if (!sight_take(&self->sight, call))
        return fail_memory(err);
    if (afresh) {
        TRY(partition_from_scratch(call, &self->sight, &self->sectors, owner,
                                   &self->notes.ranks_used, err));
        self->notes.remapped_at = call->tick;
        self->notes.remap_wait = watch_ticks(self, call, REMAP_TICKS);
    } else if (!budget_accrue(&self->budget, &self->sight, call, owner, &made.stale))
        return fail_memory(err);
    const bool retreats = !afresh && budget_retreat(&self->budget, call, made.stale, owner);
    if (!forecast(self, call, owner))
        return fail_memory(err);
    plan plan = plan_create(&self->graph, call->setup, self->budget.books.surcharge,
                            afresh ? 0
                                   : budget_allowance(&self->budget, made.stale,
                                                      now.imbalance * now.mean_load,
                                                      call->tick - self->pace.started_at),
                            &self->notes.random, memory);
    plan.ranks_used = self->notes.ranks_used;
    /* Before agents have moved, a search would only fit the borders to where they happen to be. */
    const bool is_searched = !memory->failed && !retreats && (call->census || !afresh);
    if (is_searched) {
        if (plan.ranks_used == plan.ranks)
            plan_rebalance(&plan, memory);
        /* A plan that has to last longer is searched for longer. */
        plan_refine(&plan,
                    (int)((call->census ? SWEEPS_SECTORS : SWEEPS_AGENTS) +
                          2 * fmin(1, self->pace.period / LONGEST_PERIOD)),
                    memory);
    }
    made.work = (double)plan.work;
    made.price = call->setup->costs.operation * OPERATIONS_A_PIN * made.work;
    if (is_searched && !afresh && !memory->failed)
        TRY(try_remap(self, call, &plan, owner, memory, err));
    made.fresh = carry_out(self, call, owner, memory);
    budget_close(&self->budget, made.fresh, plan.is_short);
    if (afresh && !budget_restart(&self->budget, &self->sight, call, owner))
        return fail_memory(err);
    self->pace.is_provisional = is_searched && (self->pace.is_provisional || plan.is_short ||
                                                self->budget.books.surcharge > 0);
    pace_adapt(&self->pace, call, headcount_take(call, owner, memory), made,
               watch_ticks(self, call, SHORTEST_PERIOD));
    crowdcut_count_operations(call->setup, OPERATIONS_A_PIN * plan.work);
    return CROWDCUT_OK;
}

/* A finished plan holds for as long as each rank's crowd keeps its shape and its load. */
static bool needs_a_plan(const planner *self, const crowdcut_call *call, const int *owner,
                         headcount now, arena *memory)
{
    return now.agents > 0 && pace_is_due(&self->pace, call, now) &&
           (call->census || !pace_is_settled(&self->pace, now) ||
            !motion_is_rigid(&self->agents, call, owner, memory));
}

/* While agents keep appearing it is called on every frame, as far as the price of a call allows. */
static double rest_ticks(planner *self, const crowdcut_call *call, headcount now)
{
    const crowdcut_setup *setup = call->setup;
    if (call->number > 0 && !call->census && (now.newcomers > 0 || now.agents > self->notes.agents))
        self->notes.newcomer_at = call->tick;
    self->notes.agents = now.agents;
    const bool are_coming = now.agents == 0 || call->tick - self->notes.newcomer_at < WATCH_TICKS;
    const double wanted = are_coming ? 0
                                     : fmin(watch_ticks(self, call, WATCH_TICKS),
                                            self->pace.planned_at + self->pace.period - call->tick);
    const double price =
        setup->costs.call + setup->costs.rebuild * now.mean_load +
        setup->costs.operation * (OPERATIONS_A_LOOK + OPERATIONS_TO_GATHER) * call->items.count;
    const double affordable =
        price / (CALL_SHARE * (fmax(self->budget.books.real_rate, now.imbalance * now.mean_load) +
                               0.01 * now.mean_load + 1e-9));
    return fmax(wanted, fmin(affordable, LONGEST_PERIOD + call->tick - self->pace.started_at));
}

crowdcut_status planner_assign(planner *self, const crowdcut_call *call, int *owner,
                               crowdcut_error *err)
{
    SCOPED_ARENA(memory);
    const headcount now = headcount_take(call, owner, &memory);
    const bool afresh = pace_is_overrun(&self->pace, now);
    if (memory.failed || (call->census && !flows_observe(&self->sectors, call)) ||
        (!call->census && !afresh && now.newcomers > 0 &&
         self->notes.ranks_used == call->setup->ranks && !place_newcomers(call, owner)))
        return fail_memory(err);
    if (afresh || needs_a_plan(self, call, owner, now, &memory))
        TRY(replan(self, call, now, afresh, owner, &memory, err));
    if (memory.failed || (call->census && self->budget.books.credit >= 0 &&
                          !flows_clear_the_way(&self->sectors, call, owner)))
        return fail_memory(err);
    if (!afresh)
        budget_pay(&self->budget, call, owner,
                   call->tick - self->notes.called_at < 1.5 * call->setup->interval_ticks);
    self->notes.called_at = call->tick;
    crowdcut_count_operations(call->setup, OPERATIONS_A_LOOK * call->items.count);
    crowdcut_rest(call->setup, rest_ticks(self, call, now));
    return CROWDCUT_OK;
}
