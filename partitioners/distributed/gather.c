#include "partitioners/distributed/gather.h"

#include <stdlib.h>

#include "partitioners/core/status.h"
#include "partitioners/distributed/communicator.h"

/* ---- Agents ---- */

enum { WEIGHT = CROWDCUT_MAX_AXES, RECORDED, SECTOR, PREVIOUS, RANK, COLUMNS };

typedef struct agent_record {
    uint64_t id;
    int column[COLUMNS];
} agent_record;

static int value_at(const int *values, size_t agent)
{
    return values ? values[agent] : CROWDCUT_NONE;
}

static crowdcut_status pack_agents(agent_gathering *self, const agent_table *agents,
                                   crowdcut_error *err)
{
    const frame *own = &agents->frame;
    if (!VECTOR_RESIZE(self->records, own->count))
        return fail_memory(err);
    for (size_t i = 0; i < own->count; i++)
        self->records.at[i] =
            (agent_record){own->id[i],
                           {own->x[i], own->y[i], value_at(own->z, i), (int)frame_weight(own, i),
                            value_at(own->rank, i), value_at(agents->sector, i),
                            value_at(agents->previous, i), value_at(agents->rank, i)}};
    return CROWDCUT_OK;
}

static crowdcut_status merge_agents(agent_gathering *self, const agent_record *records,
                                    size_t count, agent_table *out, crowdcut_error *err)
{
    if (count > FRAME_MAX_AGENTS)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "this partitioner gathers the agents, and %zu are more than %d; "
                             "choose a distributed one",
                             count, FRAME_MAX_AGENTS);
    if (!VECTOR_RESIZE(self->order, 2 * count) || !VECTOR_RESIZE(self->id, count) ||
        !VECTOR_RESIZE(self->columns, COLUMNS * count))
        return fail_memory(err);
    for (size_t i = 0; i < count; i++)
        self->order.at[i] = (sort_entry){records[i].id, i};
    radix_sort(self->order.at, self->order.at + count, count);
    int *column = self->columns.at;
    bool recorded = out->frame.rank != NULL;
    for (size_t i = 0; i < count; i++) {
        const agent_record *agent = &records[self->order.at[i].index];
        if (i > 0 && agent->id == self->id.at[i - 1])
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "two ranks have an agent with the id %llu; give each agent its "
                                 "own, and leave copies out",
                                 (unsigned long long)agent->id);
        self->id.at[i] = agent->id;
        for (size_t c = 0; c < COLUMNS; c++)
            column[c * count + i] = agent->column[c];
        recorded |= agent->column[RECORDED] != CROWDCUT_NONE;
    }
    out->frame.count = count;
    out->frame.id = self->id.at;
    for (size_t a = 0; a < (size_t)out->dimensions; a++)
        out->frame.position[a] = column + a * count;
    out->frame.weight = (const uint32_t *)column + WEIGHT * count;
    out->frame.rank = recorded ? column + RECORDED * count : NULL;
    out->sector = out->sector ? column + SECTOR * count : NULL;
    out->previous = column + PREVIOUS * count;
    out->rank = column + RANK * count;
    return CROWDCUT_OK;
}

crowdcut_status gather_agents(agent_gathering *self, communicator *comm, crowdcut_status status,
                              agent_table *agents, crowdcut_error *err)
{
    if (status == CROWDCUT_OK)
        status = pack_agents(self, agents, err);
    crowdcut_records records = {self->records.count, sizeof(agent_record), self->records.at};
    TRY(communicator_gather(comm, status, TO_ROOT, &records, err));
    return comm->rank == 0 ? merge_agents(self, records.bytes, records.count, agents, err)
                           : CROWDCUT_OK;
}

void scatter_ranks(agent_gathering *self, communicator *comm, const agent_table *whole, int *own)
{
    int *as_gathered = self->columns.at; /* the positions have served */
    for (size_t i = 0; comm->rank == 0 && i < whole->frame.count; i++)
        as_gathered[self->order.at[i].index] = whole->rank[i];
    communicator_scatter(comm, as_gathered, own);
}

void agent_gathering_release(agent_gathering *self)
{
    free(self->records.at);
    free(self->order.at);
    free(self->id.at);
    free(self->columns.at);
}

/* ---- The census ---- */

/* An `other` from 0 up is a sector in sight. */
enum { AGENTS = -1, LOAD = -2, RECENT = -3, OWNER = -4, FIRST_ARRIVAL = -5 };

typedef struct census_change {
    int sector, other;
    int64_t amount;
} census_change;

static bool push(census_gathering *self, int sector, int other, int64_t amount)
{
    return amount == 0 || VECTOR_PUSH(self->changes, (census_change){sector, other, amount});
}

static bool list_sight_changes(census_gathering *self, int sector, const crowdcut_rows *now,
                               const crowdcut_rows *before)
{
    int n = now->start[sector];
    int b = before->start[sector];
    while (n < now->start[sector + 1] || b < before->start[sector + 1]) {
        const int seen_now = n < now->start[sector + 1] ? now->sector[n] : INT32_MAX;
        const int seen_before = b < before->start[sector + 1] ? before->sector[b] : INT32_MAX;
        const int seen = seen_now < seen_before ? seen_now : seen_before;
        const int64_t gained = seen_now == seen ? now->agents[n++] : 0;
        if (!push(self, sector, seen, gained - (seen_before == seen ? before->agents[b++] : 0)))
            return false;
    }
    return true;
}

/* Arrivals start from nothing at each call, so they go only into `arrivals`, which may be NULL. */
static crowdcut_status apply(const census_change *changes, size_t count, census *sums,
                             int64_t *recent, pairs *arrivals, crowdcut_error *err)
{
    for (const census_change *c = changes; c < changes + count; c++)
        if (c->other == AGENTS || c->other == LOAD)
            (c->other == AGENTS ? sums->agents : sums->load)[c->sector] += c->amount;
        else if (c->other == RECENT)
            recent[c->sector] += c->amount;
        else if (c->other >= 0
                     ? pairs_add(sums->sees, c->sector, c->other, (int)c->amount) < 0
                     : arrivals && pairs_add(arrivals, c->sector, FIRST_ARRIVAL - c->other,
                                             (int)c->amount) < 0)
            return fail_memory(err);
    return CROWDCUT_OK;
}

static crowdcut_status start_sums(census *sums, int64_t **recent, int sectors, crowdcut_error *err)
{
    if (!sums->sees)
        TRY(census_init(sums, sectors, err));
    if (!*recent)
        *recent = ARENA_NEW(&sums->memory, int64_t, sectors);
    return *recent ? CROWDCUT_OK : fail_memory(err);
}

static crowdcut_status list_changes(census_gathering *self, int sectors, const crowdcut_census *own,
                                    crowdcut_error *err)
{
    TRY(start_sums(&self->sent, &self->recent_sent, sectors, err));
    crowdcut_rows sees;
    TRY(pairs_rows(self->sent.sees, &sees, err));
    bool listed = VECTOR_RESIZE(self->changes, 0);
    for (int s = 0; listed && s < sectors; s++) {
        listed = push(self, s, AGENTS, own->agents[s] - self->sent.agents[s]) &&
                 push(self, s, LOAD, own->load[s] - self->sent.load[s]) &&
                 push(self, s, RECENT, own->recent[s] - self->recent_sent[s]) &&
                 list_sight_changes(self, s, &own->sees, &sees);
        for (int e = own->arrivals.start[s]; listed && e < own->arrivals.start[s + 1]; e++)
            listed =
                push(self, s, FIRST_ARRIVAL - own->arrivals.sector[e], own->arrivals.agents[e]);
    }
    return listed ? apply(self->changes.at, self->changes.count, &self->sent, self->recent_sent,
                          NULL, err)
                  : fail_memory(err);
}

crowdcut_status gather_census(census_gathering *self, communicator *comm, crowdcut_status status,
                              int sectors, crowdcut_census *own, crowdcut_error *err)
{
    if (status == CROWDCUT_OK)
        status = list_changes(self, sectors, own, err);
    crowdcut_records records = {self->changes.count, sizeof(census_change), self->changes.at};
    TRY(communicator_gather(comm, status, TO_ROOT, &records, err));
    if (comm->rank > 0)
        return CROWDCUT_OK;
    TRY(start_sums(&self->whole, &self->recent_whole, sectors, err));
    if (!self->arrivals && !(self->arrivals = pairs_create(sectors)))
        return fail_memory(err);
    pairs_clear(self->arrivals);
    TRY(apply(records.bytes, records.count, &self->whole, self->recent_whole, self->arrivals, err));
    TRY(census_view(&self->whole, self->arrivals, own, err));
    own->recent = self->recent_whole;
    return CROWDCUT_OK;
}

crowdcut_status share_owners(census_gathering *self, communicator *comm, crowdcut_status status,
                             int sectors, const int *previous, int *owner, crowdcut_error *err)
{
    self->changes.count = 0;
    for (int s = 0; comm->rank == 0 && status == CROWDCUT_OK && s < sectors; s++)
        if (owner[s] != previous[s] &&
            !VECTOR_PUSH(self->changes, (census_change){s, OWNER, owner[s]}))
            status = fail_memory(err);
    crowdcut_records records = {self->changes.count, sizeof(census_change), self->changes.at};
    TRY(communicator_gather(comm, status, TO_ALL, &records, err));
    const census_change *changes = records.bytes;
    for (size_t c = 0; c < records.count; c++)
        owner[changes[c].sector] = (int)changes[c].amount;
    return CROWDCUT_OK;
}

void census_gathering_release(census_gathering *self)
{
    census_release(&self->sent);
    census_release(&self->whole);
    pairs_destroy(self->arrivals);
    free(self->changes.at);
}
