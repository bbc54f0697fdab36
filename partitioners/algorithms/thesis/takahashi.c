/* Takahashi and Mizuta (2006), after Thiel (2013), §2.3.3.5, minimise the cut at equal numbers of
 * agents, by pairwise swaps. An edge leads from an agent to each one in the sectors that it sees.
 * Every swap lowers the cut, so a crowd that stands still comes to rest. */
#include <math.h>
#include <stdlib.h>

#include "partitioners/algorithms/shared/items.h"
#include "partitioners/algorithms/shared/random.h"
#include "partitioners/algorithms/thesis/common/moves.h"
#include "partitioners/calls/relabel.h"
#include "partitioners/core/status.h"
#include "partitioners/geometry/sight.h"

enum { SWAPS, SHUFFLE };

static const crowdcut_param takahashi_params[] = {
    [SWAPS] = {"swaps", CROWDCUT_PARAM_INTEGER, 5, 1, 1e9, "2/5/20",
               "most swaps between two ranks in a call"},
    [SHUFFLE] = {"shuffle", CROWDCUT_PARAM_INTEGER, 0, 0, 1, NULL,
                 "1 deals the agents out at random at the start, 0 in the order of their sectors"},
    {0},
};

/* How many of a rank's agents stand in a sector, and how many see it, those inside included. A
 * sector's shares form a list that ends at 0. */
typedef struct share {
    int rank, agents, viewers, next;
} share;

typedef struct swapper {
    const crowdcut_call *call;
    const grid *grid;
    frame agents;     /* only their positions */
    int *first_share; /* by sector */
    VECTOR(share) shares;
    int *in_view, view_count; /* the sectors that the agent at hand sees */
    affinity affinity;        /* of the agent at hand */
    move_queues queues;
    arena *memory;
} swapper;

static crowdcut_status distribute(const crowdcut_call *call, int *owner, crowdcut_error *err)
{
    const crowdcut_items *items = &call->items;
    SCOPED_ARENA(memory);
    keyed *order = ARENA_NEW(&memory, keyed, items->count);
    if (!order)
        return fail_memory(err);
    uint64_t random = call->setup->seed;
    for (int i = 0; i < items->count; i++)
        order[i] = (keyed){call->setup->params[SHUFFLE] != 0 ? random_below(&random, INT32_MAX)
                                                             : items->sector[i],
                           i};
    keyed_sort(order, items->count);
    for (int i = 0; i < items->count; i++)
        owner[order[i].item] = (int)((int64_t)i * call->setup->ranks / items->count);
    return relabel(items, call->setup->ranks, owner, err);
}

/* Makes the share if there is none. Lasts until the next is made. */
static share *share_of(swapper *self, int sector, int rank)
{
    for (int s = self->first_share[sector]; s; s = self->shares.at[s].next)
        if (self->shares.at[s].rank == rank)
            return &self->shares.at[s];
    if (!VECTOR_PUSH(self->shares, (share){.rank = rank, .next = self->first_share[sector]})) {
        self->memory->failed = true;
        return &self->shares.at[0];
    }
    self->first_share[sector] = (int)self->shares.count - 1;
    return &self->shares.at[self->first_share[sector]];
}

/* Counts the agent at hand as a viewer. Queues it for the other rank of whose agents it sees most,
 * by how many more foreign agents it would see there. */
static void queue_candidate(swapper *self, int agent, int rank)
{
    affinity_clear(&self->affinity);
    for (int v = 0; v < self->view_count; v++) {
        share *own = NULL;
        for (int s = self->first_share[self->in_view[v]]; s; s = self->shares.at[s].next) {
            share *each = &self->shares.at[s];
            affinity_add(&self->affinity, each->rank, each->agents);
            own = each->rank == rank ? each : own;
        }
        (own ? own : share_of(self, self->in_view[v], rank))->viewers++;
    }
    const int target = affinity_strongest(&self->affinity, rank);
    if (target != CROWDCUT_NONE)
        heap_push(&move_queue_between(&self->queues, rank, target, self->memory)->candidates,
                  self->memory, (double)(self->affinity.to[rank] - 1 - self->affinity.to[target]),
                  agent);
}

static void queue_all(swapper *self, int32_t *keys, const int *owner)
{
    const crowdcut_items *items = &self->call->items;
    for (int i = 0; i < items->count; i++) {
        const int place = i % SIGHT_BLOCK;
        const frame *all = &self->agents;
        if (place == 0)
            sight_keys(self->grid,
                       (const int32_t *const[]){all->x + i, all->y + i, all->z ? all->z + i : NULL},
                       (size_t)fmin(SIGHT_BLOCK, items->count - i), keys, NULL);
        self->view_count =
            sight_sectors(self->grid, keys + place, SIGHT_BLOCK, items->sector[i], self->in_view);
        queue_candidate(self, i, owner[i]);
    }
}

/* Adds the agent at hand to a rank (+1) or takes it away (-1). Gives the change in the number of
 * edges inside that rank. */
static int64_t count_in(swapper *self, int rank, int sign)
{
    int64_t edges = 0;
    for (int v = 0; v < self->view_count; v++) {
        share *seen = share_of(self, self->in_view[v], rank);
        seen->viewers += sign;
        edges += seen->agents;
    }
    share *own = share_of(self, self->in_view[0], rank);
    own->agents += sign;
    return sign * (edges + own->viewers);
}

/* Gives the fall of the cut. */
static int64_t move(swapper *self, int agent, int to, int *owner)
{
    self->view_count =
        self->grid->geometry->see(self->grid, frame_coordinates(&self->agents, (size_t)agent),
                                  self->call->items.sector[agent], self->in_view);
    const int64_t lost = count_in(self, owner[agent], -1);
    owner[agent] = to;
    return lost + count_in(self, to, +1);
}

/* Pairs the best of one direction with the best of the other. Their keys overlook who sees them,
 * the edges between the two, and the swaps made since. So a swap is undone unless the cut fell. */
static void swap_best(swapper *self, int rank, move_queue *out, int *owner)
{
    heap *there = &out->candidates;
    heap *back = &move_queue_between(&self->queues, out->partner, rank, self->memory)->candidates;
    int left = (int)self->call->setup->params[SWAPS];
    while (left > 0 && there->count > 0 && back->count > 0 &&
           there->at[0].key + back->at[0].key < 0) {
        const int leaving = heap_pop(there).item;
        const int coming = heap_pop(back).item;
        const int64_t gain = move(self, leaving, out->partner, owner);
        if (gain + move(self, coming, rank, owner) > 0) {
            left--;
            continue;
        }
        move(self, leaving, rank, owner);
        move(self, coming, out->partner, owner);
    }
}

static frame fixed_point_positions(const crowdcut_items *items, const grid *world, arena *memory)
{
    frame made = {.count = (size_t)items->count};
    for (int a = 0; a < world->sectors.dimensions; a++) {
        int32_t *along = ARENA_NEW(memory, int32_t, items->count);
        for (int i = 0; along && i < items->count; i++)
            along[i] = (int32_t)lrint((items->position[a][i] - world->scale.origin[a]) *
                                      world->scale.per_unit);
        made.position[a] = along;
    }
    return made;
}

static crowdcut_status takahashi_assign(void *state, const crowdcut_call *call, int *owner,
                                        crowdcut_error *err)
{
    if (start_is_due(state, call))
        return distribute(call, owner, err);
    const int count = call->items.count;
    SCOPED_ARENA(memory);
    _Static_assert(offsetof(grid, sectors) == 0, "a run's sectors are those of its grid");
    const grid *world = (const grid *)call->setup->sectors;
    int32_t *keys = ARENA_NEW(&memory, int32_t, sight_words(world) * SIGHT_BLOCK);
    swapper self = {
        .call = call,
        .grid = world,
        .agents = fixed_point_positions(&call->items, world, &memory),
        .first_share = ARENA_NEW(&memory, int, call->setup->sectors->count),
        .in_view = ARENA_NEW(&memory, int, call->setup->sectors->count),
        .affinity = affinity_create(call->setup->ranks, &memory),
        .queues = {.of_rank = ARENA_NEW(&memory, move_queue *, call->setup->ranks)},
        .memory = &memory,
    };
    if (memory.failed || !VECTOR_PUSH(self.shares, (share){0}))
        return fail_memory(err);
    for (int i = 0; i < count; i++)
        share_of(&self, call->items.sector[i], owner[i])->agents++;
    queue_all(&self, keys, owner);
    for (int r = 0; r < call->setup->ranks; r++)
        for (move_queue *out = self.queues.of_rank[r]; out; out = out->next)
            if (out->partner > r)
                swap_best(&self, r, out, owner);
    free(self.shares.at);
    return memory.failed ? fail_memory(err) : CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_takahashi = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "takahashi",
    .summary = "ranks swap agents in pairs to lower communication",
    .params = takahashi_params,
    .default_level = CROWDCUT_LEVEL_AGENTS,
    .interval_ticks = {[CROWDCUT_LEVEL_AGENTS] = 50},
    .works_in_3d = true,
    .operations_per_item = 25,
    .works_without_grid = true,
    .state_size = sizeof(int),
    .assign = takahashi_assign,
};
