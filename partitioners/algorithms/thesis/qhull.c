/* The convex hull method of Vigueras et al., on sectors and so without hulls (Thiel, 2013, fig. 2.7
 * and §4.2.2): light ranks grow outwards from their centres, blind to communication. */
#include "partitioners/algorithms/shared/clusters.h"
#include "partitioners/algorithms/shared/start.h"
#include "partitioners/algorithms/shared/trade.h"

enum { THRESHOLD, OVERSHOOT, START_ROUNDS };

static const crowdcut_param qhull_params[] = {
    [THRESHOLD] = {"threshold", CROWDCUT_PARAM_REAL, 0.1, 0, 100, "0.05/0.1/0.3",
                   "deviation from the average load that is tolerated"},
    [OVERSHOOT] = {"overshoot", CROWDCUT_PARAM_INTEGER, 1, 0, 1, "0/1",
                   "1 lets a rank take a sector that makes it as heavy as the giver was"},
    [START_ROUNDS] = CLUSTERS_START_PARAM,
    {0},
};

/* Adds the foreign neighbours of a sector to what its rank may take, by distance. */
static void look_round(trade *self, const point *centres, int sector)
{
    const crowdcut_items *items = &self->call->items;
    const int rank = self->owner[sector];
    for (int e = self->neighbours.start[sector]; e < self->neighbours.start[sector + 1]; e++) {
        const int other = self->neighbours.sector[e];
        if (self->owner[other] != rank && !self->has_moved[other])
            trade_offer(self, rank, self->owner[other],
                        squared_distance(centres[rank], (point){items->x[other], items->y[other]}),
                        other);
    }
}

/* The route to the nearest sector of a neighbour whose load exceeds `least`, or NULL. A giver
 * keeps some load, as the two would otherwise only change places. */
static route *nearest_offer(trade *self, int rank, double least)
{
    const bool may_overshoot = self->call->setup->params[OVERSHOOT] != 0;
    route *nearest = NULL;
    for (route *each = self->routes.of_rank[rank]; each; each = each->next) {
        const int64_t giver_load = self->load[each->partner];
        if ((double)giver_load <= least || !trade_has_offer(self, &each->offers))
            continue;
        const keyed offer = each->offers.at[0];
        const int64_t left = giver_load - self->call->items.load[offer.item];
        if (left > (may_overshoot ? 0 : self->load[rank]) &&
            (!nearest || keyed_precedes(offer, nearest->offers.at[0])))
            nearest = each;
    }
    return nearest;
}

static bool fill(trade *self, const point *centres, int rank, double wanted)
{
    bool has_taken = false;
    while ((double)self->load[rank] < wanted) {
        route *from = nearest_offer(self, rank, self->average);
        if (!from && !(from = nearest_offer(self, rank, (double)self->load[rank])))
            break;
        const int sector = heap_pop(&from->offers).item;
        if (!trade_touches(self, sector, rank)) /* the rank has since lost the way there */
            continue;
        trade_move(self, sector, rank);
        look_round(self, centres, sector);
        has_taken = true;
    }
    return has_taken;
}

/* The load up to which ranks take: the average while any is too heavy, else the lower limit. It is
 * 0 once all are within the threshold. */
static double wanted_load(const trade *self)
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

static void level(trade *self, const point *centres)
{
    for (int s = 0; s < self->call->items.count; s++)
        look_round(self, centres, s);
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
        return clusters_start(start, call, (int)call->setup->params[START_ROUNDS], owner, err);
    SCOPED_TRADE(self) = trade_open(call, owner, 0);
    clusters_recentre(start, call, owner, &self.memory);
    if (!self.memory.failed && wanted_load(&self) > 0)
        level(&self, start->centres);
    return trade_status(&self, err);
}

const crowdcut_partitioner_type crowdcut_qhull = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "qhull",
    .summary = "light ranks take the nearest sectors of heavy neighbours",
    .params = qhull_params,
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 10},
    .state_size = sizeof(clusters),
    .assign = qhull_assign,
};
