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
#include "partitioners/calls/relabel.h"
#include "partitioners/core/status.h"

extern const crowdcut_partitioner_type crowdcut_metis;

/* The likeliest winners come first, since a large crowd gets only those. */
static const bisection_style STYLES[] = {
    {0, 0, {1, 1, 1}, true, 0},         {0.85F, 0.9F, {1, 1, 1}, true, 0},
    {0, 1, {1, 1, 1}, false, 0},        {0, 0, {0.4F, 1, 1}, true, 0},
    {0, 0, {1, 0.4F, 1}, true, 0},      {0, 0.9F, {0.06F, 1, 1}, false, 0},
    {0, 0.9F, {1, 0.06F, 1}, false, 0}, {1.2F, 1, {1, 1, 1}, false, 0},
    {0, 0, {1, 1, 0.4F}, true, 0},      {0, 0.9F, {1, 1, 0.06F}, false, 0}};
enum { FLAT_STYLES = 8, DEEP_STYLES = 10, FEWEST_STYLES = 3, ITEMS_TO_BISECT = 1000000 };

enum { SHIFTS = 3 };

typedef struct portfolio {
    const crowdcut_call *call;
    const sight *seen;
    sight shifted[SHIFTS];
    const flows *traffic;
    int *trial, *best, ranks_used;
    double least, mean_load;
    arena memory;
} portfolio;

/* Agents will not stay where the sectors' borders happen to suit them, so they are scored on
 * shifted grids too. Tells whether the trial leads. */
static bool consider(portfolio *self, double handicap)
{
    const crowdcut_call *call = self->call;
    const crowdcut_setup *setup = call->setup;
    if (call->census)
        self->memory.failed |= assign_empty_sectors(call, self->trial, NULL) != CROWDCUT_OK;
    double cost = score_tick(self->seen, call, self->trial, &self->memory);
    int scores = 1;
    for (; scores <= SHIFTS && self->shifted[scores - 1].tally; scores++)
        cost += score_tick(&self->shifted[scores - 1], call, self->trial, &self->memory);
    cost = cost / scores +
           setup->costs.migration / setup->ranks * flows_crossings(self->traffic, self->trial);
    crowdcut_count_operations(setup, OPERATIONS_A_TRIAL * (int64_t)count_occupied(&call->items));
    /* A score tells of the present alone, and the compact parts that come first age best. */
    if (handicap * cost + LEAD_NEEDED * self->mean_load >= self->least)
        return false;
    self->least = cost;
    self->ranks_used = setup->ranks;
    memcpy(self->best, self->trial, (size_t)call->items.count * sizeof *self->best);
    return true;
}

static void try_bisections(portfolio *self)
{
    const bisector sorted = bisector_create(self->call, &self->memory);
    const int affordable = (int)fmax(FEWEST_STYLES, ITEMS_TO_BISECT / (sorted.count + 1.0));
    const int styles = (int)fmin(affordable, sorted.axes == 2 ? FLAT_STYLES : DEEP_STYLES);
    bisection_style best = STYLES[0];
    for (int s = 0; s < styles && !self->memory.failed; s++) {
        bisection_style style = STYLES[s];
        style.ranks = self->call->setup->ranks;
        bisect(&sorted, &style, self->trial);
        best = consider(self, 1) ? style : best;
    }
    /* Messages and migrations can cost more than a rank gains. */
    const int ranks = self->call->setup->ranks;
    while (best.ranks > 1 && !self->memory.failed) {
        best.ranks = (best.ranks + 1) / 2;
        if (self->mean_load * (ranks - best.ranks) / best.ranks >= self->least)
            break;
        bisect(&sorted, &best, self->trial);
        self->ranks_used = consider(self, 1) ? best.ranks : self->ranks_used;
    }
}

static void try_largest_first(portfolio *self)
{
    const crowdcut_items *items = &self->call->items;
    const int ranks = self->call->setup->ranks;
    double largest = 0;
    for (int i = 0; i < items->count; i++) {
        largest = fmax(largest, (double)items->load[i]);
    }
    /* Even perfect balance would gain less than the halo of scattered parts costs. */
    if (largest * VERTICES_A_RANK < self->mean_load)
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
    consider(self, 1);
}

static crowdcut_status try_metis(portfolio *self, crowdcut_error *err)
{
    double params[CROWDCUT_MAX_PARAMS];
    for (int p = 0; crowdcut_metis.params[p].name; p++)
        params[p] = crowdcut_metis.params[p].initial;
    crowdcut_setup setup = *self->call->setup;
    crowdcut_call call = *self->call;
    setup.params = params;
    call.setup = &setup;
    TRY(crowdcut_metis.assign(NULL, &call, self->trial, err));
    consider(self, METIS_HANDICAP);
    return CROWDCUT_OK;
}

static crowdcut_status try_portfolio(portfolio *self, crowdcut_error *err)
{
    const crowdcut_call *call = self->call;
    self->trial = ARENA_NEW(&self->memory, int, call->items.count);
    if (!self->trial)
        return fail_memory(err);
    for (int s = 0; s < SHIFTS && !call->census && !call->setup->sectors->graph; s++) {
        for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
            self->shifted[s].shift[a] = (float)((s + a) % SHIFTS + 1) / (SHIFTS + 1);
        if (!sight_take(&self->shifted[s], call))
            return fail_memory(err);
    }
    try_bisections(self);
    try_largest_first(self);
    if (call->census)
        TRY(try_metis(self, err));
    return self->memory.failed ? fail_memory(err) : CROWDCUT_OK;
}

crowdcut_status partition_from_scratch(const crowdcut_call *call, const sight *seen,
                                       const flows *traffic, int *owner, int *ranks_used,
                                       crowdcut_error *err)
{
    portfolio self = {
        .call = call, .seen = seen, .traffic = traffic, .best = owner, .least = INFINITY};
    for (int i = 0; i < call->items.count; i++)
        self.mean_load += (double)call->items.load[i] / call->setup->ranks;
    const crowdcut_status status = try_portfolio(&self, err);
    for (int s = 0; s < SHIFTS; s++)
        sight_release(&self.shifted[s]);
    arena_release(&self.memory);
    TRY(status);
    *ranks_used = self.ranks_used;
    return relabel(&call->items, call->setup->ranks, owner, err);
}
