#include "harness/live/engine/rebalance.h"

#include <string.h>

#include "partitioners/core/status.h"

struct rebalancer {
    choice choice;
    int every, sectors;
    double tick;
    owner_map *owners;
    comm *comm;
    int64_t *rank_load;

    /* On rank 0. */
    balancer *balancer;
    census *census; /* at level sectors */
    pairs *arrivals;
    int *next_owner;
    buffer columns;
    newcomers next_newcomers;
};

crowdcut_status rebalancer_create(const balancer_config *config, owner_map *owners, comm *comm,
                                  rebalancer **out, crowdcut_error *err)
{
    rebalancer *self = *out = g_new(rebalancer, 1);
    *self = (rebalancer){.choice = *config->choice,
                         .every = choice_every(config->choice, config->ticks_per_frame),
                         .sectors = config->grid->sectors.count,
                         .owners = owners,
                         .comm = comm,
                         .rank_load = g_new0(int64_t, (gsize)comm->ranks)};
    if (comm->rank > 0)
        return CROWDCUT_OK;
    TRY(balancer_create(config, &self->balancer, err));
    if (!owners->owner)
        return newcomers_init(&self->next_newcomers, config->grid, err);
    TRY(census_create(self->sectors, &self->census, err));
    self->next_owner = g_new0(int, (gsize)self->sectors);
    self->arrivals = pairs_create(self->sectors);
    return self->arrivals ? CROWDCUT_OK : fail_memory(err);
}

void rebalancer_destroy(rebalancer *self)
{
    if (!self)
        return;
    g_free(self->rank_load);
    balancer_destroy(self->balancer);
    census_destroy(self->census);
    pairs_destroy(self->arrivals);
    g_free(self->next_owner);
    free(self->columns.at);
    newcomers_release(&self->next_newcomers);
    g_free(self);
}

double rebalancer_seconds(const rebalancer *self)
{
    return balancer_seconds(self->balancer);
}

/* ---- Level sectors ---- */

typedef enum census_part { PART_AGENTS, PART_LOAD, PART_SEES, PART_ARRIVALS } census_part;

typedef struct census_cell {
    census_part part;
    int sector, other;
    int64_t amount;
} census_cell;

static void pack_row(buffer *to, census_part part, const crowdcut_rows *rows, int sector)
{
    for (int e = rows->start[sector]; e < rows->start[sector + 1]; e++)
        BUFFER_PUSH(to, census_cell, part, sector, rows->sector[e], rows->agents[e]);
}

static crowdcut_status gather_census(const rebalancer *self, const local_agents *local,
                                     crowdcut_error *err)
{
    buffer *to = &self->comm->out[0];
    crowdcut_census own;
    TRY(census_view(local->census, local->arrivals, &own, err));
    for (int s = 0; s < self->sectors; s++) {
        if (own.agents[s] > 0) {
            BUFFER_PUSH(to, census_cell, PART_AGENTS, s, s, own.agents[s]);
            BUFFER_PUSH(to, census_cell, PART_LOAD, s, s, own.load[s]);
        }
        pack_row(to, PART_SEES, &own.sees, s);
        pack_row(to, PART_ARRIVALS, &own.arrivals, s);
    }
    pairs_clear(local->arrivals);
    comm_gather(self->comm, CHANNEL_PARTITIONING);
    return CROWDCUT_OK;
}

static crowdcut_status call_with_census(rebalancer *self, int64_t frame_index, crowdcut_error *err)
{
    census *sum = self->census;
    memset(sum->agents, 0, (size_t)self->sectors * sizeof *sum->agents);
    memset(sum->load, 0, (size_t)self->sectors * sizeof *sum->load);
    pairs_clear(sum->sees);
    pairs_clear(self->arrivals);
    const census_cell *cells = (const void *)self->comm->in.at;
    for (const census_cell *c = cells; c < cells + self->comm->in.count / sizeof *c; c++)
        if (c->part == PART_AGENTS || c->part == PART_LOAD)
            (c->part == PART_AGENTS ? sum->agents : sum->load)[c->sector] += c->amount;
        else if (pairs_add(c->part == PART_SEES ? sum->sees : self->arrivals, c->sector, c->other,
                           (int)c->amount) < 0)
            return fail_memory(err);
    crowdcut_census whole;
    TRY(census_view(sum, self->arrivals, &whole, err));
    return balancer_call_sectors(self->balancer, frame_index, self->tick, &whole, self->next_owner,
                                 err);
}

static crowdcut_status call_sectors(rebalancer *self, const local_agents *local, call_outcome *out,
                                    crowdcut_error *err)
{
    TRY(gather_census(self, local, err));
    if (self->balancer)
        TRY(call_with_census(self, local->tracked.frame->index, err));
    out->handovers =
        owner_map_adopt(self->owners, self->comm, self->next_owner, &out->handover_count);
    return CROWDCUT_OK;
}

/* ---- Level agents ---- */

typedef struct gathered_agent {
    uint64_t id;
    int32_t x, y;
    uint32_t weight;
    int recorded_rank, sector, is_newcomer;
} gathered_agent;

static void gather_agents(const rebalancer *self, const local_agents *local)
{
    const frame *own = local->tracked.frame;
    gathered_agent *to = buffer_extend(&self->comm->out[0], own->count * sizeof *to);
    for (size_t i = 0; i < own->count; i++)
        to[i] = (gathered_agent){.id = own->id[i],
                                 .x = own->x[i],
                                 .y = own->y[i],
                                 .weight = frame_weight(own, i),
                                 .recorded_rank = own->rank ? own->rank[i] : CROWDCUT_NONE,
                                 .sector = local->tracked.sector[i],
                                 .is_newcomer = local_is_newcomer(local, i)};
    comm_gather(self->comm, CHANNEL_PARTITIONING);
}

/* The whole frame, and what a call at level agents takes beside it. */
typedef struct gathered_frame {
    frame frame;
    const received_id *order;
    int *sector, *previous, *rank;
} gathered_frame;

static gathered_frame assemble(rebalancer *self, frame whole)
{
    const gathered_agent *seen = (const void *)self->comm->in.at;
    const received_id *order = comm_merge_by_id(self->comm, sizeof *seen, &whole.count);
    const size_t count = whole.count;
    self->columns.count = 0;
    uint64_t *id = buffer_extend(&self->columns, count * (sizeof *id + 7 * sizeof(int)));
    int *x = (int *)(id + count), *y = x + count, *weight = y + count, *recorded = weight + count;
    int *sector = recorded + count, *previous = sector + count, *rank = previous + count;
    for (size_t i = 0; i < count; i++) {
        const gathered_agent *agent = &seen[order[i].index];
        id[i] = agent->id;
        x[i] = agent->x;
        y[i] = agent->y;
        weight[i] = (int)agent->weight;
        recorded[i] = agent->recorded_rank;
        sector[i] = agent->sector;
        previous[i] = agent->is_newcomer ? CROWDCUT_NONE : order[i].rank;
        rank[i] = self->owners->initialised ? order[i].rank : 0;
    }
    whole.id = id;
    whole.x = x;
    whole.y = y;
    whole.weight = whole.weight ? (uint32_t *)weight : NULL;
    whole.rank = whole.rank ? recorded : NULL;
    return (gathered_frame){whole, order, sector, previous, rank};
}

static crowdcut_status call_agents(rebalancer *self, const local_agents *local, call_outcome *out,
                                   crowdcut_error *err)
{
    comm *comm = self->comm;
    gather_agents(self, local);
    gathered_frame all = {0};
    if (self->balancer) {
        all = assemble(self, *local->tracked.frame);
        TRY(balancer_call_agents(self->balancer, &all.frame, self->tick, all.sector, all.previous,
                                 all.rank, err));
        TRY(newcomers_learn(&self->next_newcomers, all.frame.count, all.sector, all.rank,
                            comm->ranks, err));
    }
    size_t changed = 0;
    owner_map_adopt(self->owners, comm, self->next_newcomers.majority, &changed);
    for (size_t i = 0; i < all.frame.count; i++)
        BUFFER_PUSH(&comm->out[all.order[i].rank], int, all.rank[i]);
    comm_scatter(comm, CHANNEL_PARTITIONING);
    out->rank = (const int *)comm->in.at;
    return CROWDCUT_OK;
}

/* ---- When to call ---- */

/* Each rank's load as it would be without the call. */
static void sum_loads(const rebalancer *self, const local_agents *local)
{
    comm *comm = self->comm;
    const int *owner = self->owners->owner;
    memset(self->rank_load, 0, (size_t)comm->ranks * sizeof *self->rank_load);
    if (owner)
        for (int s = 0; s < self->sectors; s++)
            self->rank_load[owner[s]] += local->census->load[s];
    else
        self->rank_load[comm->rank] = local->load;
    WAITING(comm, MPI_Allreduce(MPI_IN_PLACE, self->rank_load, comm->ranks, MPI_INT64_T, MPI_SUM,
                                MPI_COMM_WORLD));
}

crowdcut_status rebalancer_advance(rebalancer *self, const local_agents *local, call_outcome *out,
                                   crowdcut_error *err)
{
    const frame *now = local->tracked.frame;
    *out = (call_outcome){0};
    self->tick += now->index > 0 ? now->ticks : 0;
    if (now->index % self->every != 0)
        return CROWDCUT_OK;
    comm_enter(self->comm, PHASE_PARTITIONING);
    if (self->choice.trigger >= 0)
        sum_loads(self, local);
    out->called = balancer_triggered(&self->choice, now->index, self->rank_load, self->comm->ranks);
    if (!out->called)
        return CROWDCUT_OK;
    return self->owners->owner ? call_sectors(self, local, out, err)
                               : call_agents(self, local, out, err);
}
