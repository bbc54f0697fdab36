/* No one method suits all crowds, and on few ranks the direction of one cut decides. So a portfolio
 * competes at the true prices: bisections of several styles, also on fewer ranks, METIS for
 * sectors, and for very unequal loads the largest first onto the lightest rank (Graham, 1969). */
#include "partitioners/algorithms/lookahead/search/scratch.h"

#include <math.h>
#include <string.h>

#include "partitioners/algorithms/lookahead/constants.h"
#include "partitioners/algorithms/lookahead/score.h"
#include "partitioners/algorithms/lookahead/search/bisect.h"
#include "partitioners/algorithms/peers/adapter.h"
#include "partitioners/core/relabel.h"
#include "partitioners/core/status.h"

extern const crowdcut_partitioner_type crowdcut_metis;

/* The likeliest winners come first, since a large crowd gets only those. */
static const bisection_style STYLES[] = {
    {0, 0, {1, 1, 1}, false, 0},        {0.85F, 0.9F, {1, 1, 1}, true, 0},
    {0, 1, {1, 1, 1}, true, 0},         {0, 0, {0.4F, 1, 1}, true, 0},
    {0, 0, {1, 0.4F, 1}, true, 0},      {0, 0.9F, {0.06F, 1, 1}, false, 0},
    {0, 0.9F, {1, 0.06F, 1}, false, 0}, {1.2F, 1, {1, 1, 1}, false, 0},
    {0, 0, {1, 1, 0.4F}, true, 0},      {0, 0.9F, {1, 1, 0.06F}, false, 0}};
enum { FLAT_STYLES = 8, DEEP_STYLES = 10, FEWEST_STYLES = 3, ITEMS_TO_BISECT = 1000000 };

typedef struct contest {
    const crowdcut_call *call;
    const sight *seen;
    sight shifted;
    const flows *traffic;
    int *trial, *best;
    double least;
    arena memory;
} contest;

/* Agents will not stay where the sectors' borders happen to suit them, so they are scored on a
 * shifted grid too. Tells whether the trial leads. */
static bool enter(contest *self)
{
    const crowdcut_call *call = self->call;
    const crowdcut_setup *setup = call->setup;
    if (call->census)
        self->memory.failed |= assign_empty_sectors(call, self->trial, NULL) != CROWDCUT_OK;
    double cost = score_tick(self->seen, call, self->trial, &self->memory);
    if (self->shifted.tally)
        cost = (cost + score_tick(&self->shifted, call, self->trial, &self->memory)) / 2;
    cost += setup->costs.migration / setup->ranks * flows_crossings(self->traffic, self->trial);
    if (cost >= self->least)
        return false;
    self->least = cost;
    memcpy(self->best, self->trial, (size_t)call->items.count * sizeof *self->best);
    return true;
}

static void enter_bisections(contest *self)
{
    const bisector sorted = bisector_create(self->call, &self->memory);
    const int affordable = (int)fmax(FEWEST_STYLES, ITEMS_TO_BISECT / (sorted.count + 1.0));
    const int styles = (int)fmin(affordable, sorted.axes == 2 ? FLAT_STYLES : DEEP_STYLES);
    bisection_style best = STYLES[0];
    for (int s = 0; s < styles && !self->memory.failed; s++) {
        bisection_style style = STYLES[s];
        style.ranks = self->call->setup->ranks;
        bisect(&sorted, &style, self->trial);
        best = enter(self) ? style : best;
    }
    /* Messages and migrations can cost more than a rank gains. */
    for (bool gains = true; gains && best.ranks > 1 && !self->memory.failed; gains = enter(self)) {
        best.ranks = (best.ranks + 1) / 2;
        bisect(&sorted, &best, self->trial);
    }
}

static void enter_largest_first(contest *self)
{
    const crowdcut_items *items = &self->call->items;
    const int ranks = self->call->setup->ranks;
    double total = 0;
    double largest = 0;
    for (int i = 0; i < items->count; i++) {
        total += (double)items->load[i];
        largest = fmax(largest, (double)items->load[i]);
    }
    /* Even perfect balance would gain less than the halo of scattered parts costs. */
    if (largest * VERTICES_A_RANK * ranks < total)
        return;
    keyed *order = ARENA_NEW(&self->memory, keyed, items->count);
    heap lightest = {0};
    for (int r = 0; r < ranks; r++)
        heap_push(&lightest, &self->memory, 0, r);
    if (self->memory.failed)
        return;
    int count = 0;
    for (int i = 0; i < items->count; i++)
        if (items->agents[i] > 0)
            order[count++] = (keyed){-(double)items->load[i], i};
    keyed_sort(order, count);
    for (int i = 0; i < count; i++) {
        const keyed rank = heap_pop(&lightest);
        self->trial[order[i].item] = rank.item;
        heap_push(&lightest, &self->memory, rank.key - order[i].key, rank.item);
    }
    enter(self);
}

static crowdcut_status enter_metis(contest *self, crowdcut_error *err)
{
    double params[CROWDCUT_MAX_PARAMS];
    for (int p = 0; crowdcut_metis.params[p].name; p++)
        params[p] = crowdcut_metis.params[p].initial;
    crowdcut_setup setup = *self->call->setup;
    crowdcut_call call = *self->call;
    setup.params = params;
    call.setup = &setup;
    TRY(crowdcut_metis.assign(NULL, &call, self->trial, err));
    enter(self);
    return CROWDCUT_OK;
}

static crowdcut_status hold_contest(contest *self, crowdcut_error *err)
{
    const crowdcut_call *call = self->call;
    self->trial = ARENA_NEW(&self->memory, int, call->items.count);
    const bool shifts = !call->census && !call->setup->sectors->graph;
    if (!self->trial || (shifts && !sight_take(&self->shifted, call, 0.5F)))
        return fail_memory(err);
    enter_bisections(self);
    enter_largest_first(self);
    if (call->census)
        TRY(enter_metis(self, err));
    return self->memory.failed ? fail_memory(err) : CROWDCUT_OK;
}

crowdcut_status partition_from_scratch(const crowdcut_call *call, sight *seen, const flows *traffic,
                                       int *owner, crowdcut_error *err)
{
    contest self = {.call = call, .seen = seen, .traffic = traffic, .best = owner, .least = INFINITY};
    const crowdcut_status status = hold_contest(&self, err);
    sight_release(&self.shifted);
    arena_release(&self.memory);
    TRY(status);
    return relabel(&call->items, call->setup->ranks, owner, err);
}
