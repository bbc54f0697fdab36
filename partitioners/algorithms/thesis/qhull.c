/* The convex hull method of Vigueras et al., on sectors and so without hulls (Thiel, 2013, fig. 2.7
 * and §4.2.2). It lowers max |load - average| to a threshold by greedy region growing: a light rank
 * takes the neighbouring sector nearest its centre. The cut plays no part. */
#include "partitioners/algorithms/thesis/common/initial.h"
#include "partitioners/algorithms/thesis/common/refiner.h"

enum { THRESHOLD, OVERSHOOT, START_ROUNDS };

static const crowdcut_param qhull_params[] = {
    [THRESHOLD] = {"threshold", CROWDCUT_PARAM_REAL, 0.1, 0, 100, "0.05/0.1/0.3",
                   "deviation from the average load that is tolerated"},
    [OVERSHOOT] = {"overshoot", CROWDCUT_PARAM_INTEGER, 1, 0, 1, "0/1",
                   "1 lets a rank take a sector that makes it as heavy as the sender was"},
    [START_ROUNDS] = START_ROUNDS_PARAM,
    {0},
};

/* Adds the foreign neighbours of a sector to what its rank may take, by distance. */
static void queue_neighbours(refiner *self, const point *centres, int sector)
{
    const crowdcut_items *items = &self->call->items;
    const int rank = self->owner[sector];
    for (int e = self->neighbours.start[sector]; e < self->neighbours.start[sector + 1]; e++) {
        const int other = self->neighbours.sector[e];
        if (self->owner[other] != rank && !self->has_moved[other])
            refiner_push(self, rank, self->owner[other],
                         squared_distance(centres[rank], item_point(items, other)), other);
    }
}

/* The queue with the nearest sector of a neighbour whose load exceeds `least`, or NULL. A sender
 * keeps some load, as the two would otherwise only change places. */
static move_queue *nearest_candidate(refiner *self, int rank, double least)
{
    const bool may_overshoot = self->call->setup->params[OVERSHOOT] != 0;
    move_queue *nearest = NULL;
    for (move_queue *each = self->queues.of_rank[rank]; each; each = each->next) {
        const int64_t sender_load = self->load[each->partner];
        if ((double)sender_load <= least || !refiner_has_candidate(self, &each->candidates))
            continue;
        const keyed first = each->candidates.at[0];
        const int64_t left = sender_load - self->call->items.load[first.item];
        if (left > (may_overshoot ? 0 : self->load[rank]) &&
            (!nearest || keyed_precedes(first, nearest->candidates.at[0])))
            nearest = each;
    }
    return nearest;
}

static bool fill(refiner *self, const point *centres, int rank, double wanted)
{
    bool has_taken = false;
    while ((double)self->load[rank] < wanted) {
        move_queue *from = nearest_candidate(self, rank, self->average);
        if (!from && !(from = nearest_candidate(self, rank, (double)self->load[rank])))
            break;
        const int sector = heap_pop(&from->candidates).item;
        if (!refiner_touches(self, sector, rank)) /* the rank has since lost the way there */
            continue;
        refiner_move(self, sector, rank);
        queue_neighbours(self, centres, sector);
        has_taken = true;
    }
    return has_taken;
}

/* The load up to which ranks take: the average while any is too heavy, else the lower limit. It is
 * 0 once all are within the threshold. */
static double wanted_load(const refiner *self)
{
    const double margin = self->average * self->call->setup->params[THRESHOLD];
    double wanted = 0;
    for (int r = 0; r < self->ranks; r++) {
        if ((double)self->load[r] > self->average + margin)
            return self->average;
        if ((double)self->load[r] < self->average - margin)
            wanted = self->average - margin;
    }
    return wanted;
}

static void level(refiner *self, const point *centres)
{
    for (int s = 0; s < self->call->items.count; s++)
        queue_neighbours(self, centres, s);
    for (bool has_taken = true; has_taken;) {
        const double wanted = wanted_load(self);
        has_taken = false;
        for (int r = 0; r < self->ranks; r++)
            has_taken |= fill(self, centres, r, wanted);
    }
}

static crowdcut_status qhull_assign(void *state, const crowdcut_call *call, int *owner,
                                    crowdcut_error *err)
{
    clusters *start = state;
    if (start_is_due(&start->occupied_at_start, call))
        return lloyd_start(start, call, (int)call->setup->params[START_ROUNDS], owner, err);
    SCOPED_REFINER(self) = refiner_create(call, owner, 0);
    lloyd_recentre(start, call, owner, &self.memory);
    if (!self.memory.failed && wanted_load(&self) > 0)
        level(&self, start->centres);
    return refiner_status(&self, err);
}

const crowdcut_partitioner_type crowdcut_qhull = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "qhull",
    .summary = "light ranks take the nearest sectors of heavy neighbours",
    .params = qhull_params,
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 10},
    .works_in_3d = true,
    .operations_per_item = 10,
    .works_without_grid = true,
    .state_size = sizeof(clusters),
    .state_size_per_rank = sizeof(point),
    .assign = qhull_assign,
};
