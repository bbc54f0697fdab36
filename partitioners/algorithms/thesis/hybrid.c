/* Thiel's own mix (2013, §4.2.2): the connected parts of `bisection`, with both steps of `peschlow`
 * in each call. It lowers the cut, but for marginal gains, and then max |load - average|, by
 * diffusion from the heaviest rank to its lightest neighbour. */
#include "partitioners/algorithms/thesis/common/initial.h"
#include "partitioners/algorithms/thesis/common/refiner.h"

enum { MARGIN, SLACK, TOLERANCE, REACH, DETOUR };

static const crowdcut_param hybrid_params[] = {
    [MARGIN] = {"margin", CROWDCUT_PARAM_REAL, 0.25, 0, 100, "0.1/0.25/1",
                "fraction by which a sector must be tied more to another rank than to its own"},
    [SLACK] = CUT_SLACK_PARAM,
    [TOLERANCE] = LOAD_TOLERANCE_PARAM,
    [REACH] = {"reach", CROWDCUT_PARAM_INTEGER, 8, 1, 1e7, NULL,
               "empty sectors in a row that a light rank may cross in one call"},
    [DETOUR] = DETOUR_PARAM,
    {0},
};

/* Empty sectors level nothing, so they go last, and only to open a way to occupied ones. */
static const double LAST = 1e15;

/* Queues a sector for the ranks that it touches, by the communication that a move would add. */
static void queue_candidate(refiner *self, int sector, double empties_crossed)
{
    const int rank = self->owner[sector];
    const bool is_empty = self->call->items.agents[sector] == 0;
    if (is_empty && empties_crossed >= self->call->setup->params[REACH])
        return;
    for (int e = self->neighbours.start[sector]; e < self->neighbours.start[sector + 1]; e++) {
        const int other = self->owner[self->neighbours.sector[e]];
        if (other == rank)
            continue;
        refiner_weigh(self, sector);
        const double added = (double)(self->affinity.to[rank] - self->affinity.to[other]);
        refiner_push(self, rank, other, is_empty ? LAST + empties_crossed : added, sector);
    }
}

/* The queue to the lightest neighbour that the rank can still send to, if the two need it. */
static move_queue *lightest_neighbour(refiner *self, int sender)
{
    move_queue *lightest = NULL;
    for (move_queue *each = self->queues.of_rank[sender]; each; each = each->next)
        if (self->load[each->partner] < self->load[lightest ? lightest->partner : sender] &&
            refiner_has_candidate(self, &each->candidates))
            lightest = each;
    const double margin = self->average * self->call->setup->params[TOLERANCE];
    if (lightest && ((double)self->load[sender] > self->average + margin ||
                     (double)self->load[lightest->partner] < self->average - margin))
        return lightest;
    return NULL;
}

static void enqueue_if_heavy(refiner *self, heap *senders, int rank)
{
    if ((double)self->load[rank] > self->average)
        heap_push(senders, &self->memory, -(double)self->load[rank], rank);
}

/* Passes on the queue's first sector if it can, and queues what lay behind it. */
static void send_sector(refiner *self, int sender, move_queue *way)
{
    const keyed first = heap_pop(&way->candidates);
    const int sector = first.item;
    if (self->load[way->partner] + self->call->items.load[sector] >= self->load[sender] ||
        !refiner_allows(self, sector, way->partner))
        return;
    refiner_move(self, sector, way->partner);
    for (int e = self->neighbours.start[sector]; e < self->neighbours.start[sector + 1]; e++)
        if (self->owner[self->neighbours.sector[e]] == sender)
            queue_candidate(self, self->neighbours.sector[e],
                            first.key < LAST ? 0 : first.key - LAST + 1);
}

/* Parts stay connected, so the heaviest rank gives to its lightest neighbour. */
static void level_load(refiner *self)
{
    heap senders = {0};
    for (int r = 0; r < self->ranks; r++)
        enqueue_if_heavy(self, &senders, r);
    for (int s = 0; s < self->call->items.count; s++)
        queue_candidate(self, s, 0);
    while (senders.count > 0) {
        const keyed heaviest = heap_pop(&senders);
        const int sender = heaviest.item;
        const int64_t load = self->load[sender];
        const bool is_outdated = -heaviest.key != (double)load;
        move_queue *way = is_outdated ? NULL : lightest_neighbour(self, sender);
        if (!way)
            continue;
        send_sector(self, sender, way);
        enqueue_if_heavy(self, &senders, sender);
        if (self->load[sender] < load)
            enqueue_if_heavy(self, &senders, way->partner);
    }
}

static crowdcut_status hybrid_assign(void *state, const crowdcut_call *call, int *owner,
                                     crowdcut_error *err)
{
    const double *params = call->setup->params;
    if (start_is_due(state, call))
        TRY(graph_growing_start(call, owner, err));
    SCOPED_REFINER(self) = refiner_create(call, owner, (int)params[DETOUR]);
    refiner_build_graph(&self);
    refiner_lower_cut(&self, params[SLACK], params[MARGIN]);
    if (!self.memory.failed)
        level_load(&self);
    return refiner_status(&self, err);
}

const crowdcut_partitioner_type crowdcut_hybrid = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "hybrid",
    .summary = "connected parts, with both steps of peschlow in each call",
    .params = hybrid_params,
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 10},
    .works_in_3d = true,
    .operations_per_item = 35,
    .works_without_grid = true,
    .state_size = sizeof(int),
    .assign = hybrid_assign,
};
