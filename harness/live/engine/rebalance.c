#include "harness/live/engine/rebalance.h"

#include "partitioners/core/status.h"

static void sum(void *context, int64_t *values, int count)
{
    WAITING(((rebalancing *)context)->comm,
            MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD));
}

static void broadcast(void *context, void *bytes, size_t size)
{
    comm *comm = ((rebalancing *)context)->comm;
    buffer_append(&comm->out[0], bytes, comm->rank == 0 ? size : 0);
    comm_allgather(comm, CHANNEL_PARTITIONING);
    if (size > 0)
        memcpy(bytes, comm->in.at, size);
}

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

static crowdcut_status add_up_census(rebalancing *self, crowdcut_census *out, crowdcut_error *err)
{
    census *whole = &self->census;
    if (!self->arrivals) {
        TRY(census_init(whole, self->sectors, err));
        if (!(self->arrivals = pairs_create(self->sectors)))
            return fail_memory(err);
    }
    memset(whole->agents, 0, (size_t)self->sectors * sizeof *whole->agents);
    memset(whole->load, 0, (size_t)self->sectors * sizeof *whole->load);
    pairs_clear(whole->sees);
    pairs_clear(self->arrivals);
    const census_cell *cells = (const void *)self->comm->in.at;
    for (const census_cell *c = cells; c < cells + self->comm->in.count / sizeof *c; c++)
        if (c->part == PART_AGENTS || c->part == PART_LOAD)
            (c->part == PART_AGENTS ? whole->agents : whole->load)[c->sector] += c->amount;
        else if (pairs_add(c->part == PART_SEES ? whole->sees : self->arrivals, c->sector, c->other,
                           (int)c->amount) < 0)
            return fail_memory(err);
    return census_view(whole, self->arrivals, out, err);
}

static crowdcut_status gather_census(void *context, crowdcut_census *own, crowdcut_error *err)
{
    rebalancing *self = context;
    buffer *to = &self->comm->out[0];
    for (int s = 0; s < self->sectors; s++) {
        if (own->agents[s] > 0) {
            BUFFER_PUSH(to, census_cell, PART_AGENTS, s, s, own->agents[s]);
            BUFFER_PUSH(to, census_cell, PART_LOAD, s, s, own->load[s]);
        }
        pack_row(to, PART_SEES, &own->sees, s);
        pack_row(to, PART_ARRIVALS, &own->arrivals, s);
    }
    comm_gather(self->comm, CHANNEL_PARTITIONING);
    return self->comm->rank == 0 ? add_up_census(self, own, err) : CROWDCUT_OK;
}

/* A record is an id, and a word for each of the table's columns that is there. */
static crowdcut_status gather_agents(void *context, agent_table *agents,
                                     G_GNUC_UNUSED crowdcut_error *err)
{
    rebalancing *self = context;
    frame *table = &agents->frame;
    const int **const all[] = {
        &table->x,    &table->y,       &table->z,         (const int **)&table->weight,
        &table->rank, &agents->sector, &agents->previous, (const int **)&agents->rank};
    const int **columns[G_N_ELEMENTS(all)];
    size_t words = 0;
    for (size_t c = 0; c < G_N_ELEMENTS(all); c++)
        if (c < 2 || *all[c]) /* a rank without agents may lack x and y */
            columns[words++] = all[c];
    const size_t size = sizeof(uint64_t) * (1 + (words + 1) / 2);
    char *records = buffer_extend(&self->comm->out[0], table->count * size);
    for (size_t i = 0; i < table->count; i++) {
        uint64_t *id = (uint64_t *)(records + i * size);
        *id = table->id[i];
        for (size_t w = 0; w < words; w++)
            ((int *)(id + 1))[w] = (*columns[w])[i];
    }
    comm_gather(self->comm, CHANNEL_PARTITIONING);
    if (self->comm->rank > 0)
        return CROWDCUT_OK;

    self->order = comm_merge_by_id(self->comm, size, &self->count);
    self->columns.count = 0;
    uint64_t *ids = buffer_extend(&self->columns, self->count * size);
    int *values = (int *)(ids + self->count);
    for (size_t i = 0; i < self->count; i++) {
        const uint64_t *id = (const uint64_t *)(self->comm->in.at + self->order[i].index * size);
        ids[i] = *id;
        for (size_t w = 0; w < words; w++)
            values[w * self->count + i] = ((const int *)(id + 1))[w];
    }
    table->count = self->count;
    table->id = ids;
    for (size_t w = 0; w < words; w++)
        *columns[w] = values + w * self->count;
    return CROWDCUT_OK;
}

static void scatter_ranks(void *context, const int *whole, int *own)
{
    const rebalancing *self = context;
    for (size_t i = 0; i < self->count; i++)
        BUFFER_PUSH(&self->comm->out[self->order[i].rank], int, whole[i]);
    comm_scatter(self->comm, CHANNEL_PARTITIONING);
    if (self->comm->in.count > 0)
        memcpy(own, self->comm->in.at, self->comm->in.count);
}

void rebalancing_init(rebalancing *self, comm *comm, int sectors)
{
    *self = (rebalancing){.collectives = {self, comm->rank == 0, sum, broadcast, gather_census,
                                          gather_agents, scatter_ranks},
                          .comm = comm,
                          .sectors = sectors};
}

void rebalancing_release(rebalancing *self)
{
    census_release(&self->census);
    pairs_destroy(self->arrivals);
    free(self->columns.at);
}
