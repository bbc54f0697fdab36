#include "harness/live/engine/caller.h"

#include <string.h>

#include "harness/live/engine/roll.h"
#include "partitioners/core/status.h"

struct caller {
    choice choice;
    int every, sectors;
    double tick;
    homes *homes;
    post *post;
    int64_t *rank_load;

    /* On rank 0. */
    balancer *balancer;
    census *census; /* at level sectors */
    pairs *arrivals;
    int *next_owner;
    roll roll; /* at level agents */
    parcel columns;
    newcomers next_homes;
};

crowdcut_status caller_create(const balancer_config *config, homes *homes, post *post, caller **out,
                              crowdcut_error *err)
{
    caller *self = *out = g_new(caller, 1);
    *self = (caller){.choice = *config->choice,
                     .every = choice_every(config->choice, config->ticks_per_frame),
                     .sectors = config->grid->sectors.count,
                     .homes = homes,
                     .post = post,
                     .rank_load = g_new0(int64_t, (gsize)post->ranks)};
    if (post->rank > 0)
        return CROWDCUT_OK;
    TRY(balancer_create(config, &self->balancer, err));
    if (!homes->owner)
        return newcomers_init(&self->next_homes, config->grid, err);
    TRY(census_create(self->sectors, &self->census, err));
    self->next_owner = g_new0(int, (gsize)self->sectors);
    self->arrivals = pairs_create(self->sectors);
    return self->arrivals ? CROWDCUT_OK : fail_memory(err);
}

void caller_destroy(caller *self)
{
    if (!self)
        return;
    g_free(self->rank_load);
    balancer_destroy(self->balancer);
    census_destroy(self->census);
    pairs_destroy(self->arrivals);
    g_free(self->next_owner);
    roll_release(&self->roll);
    g_free(self->columns.bytes);
    newcomers_release(&self->next_homes);
    g_free(self);
}

double caller_seconds(const caller *self)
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

static void pack_row(parcel *to, census_part part, const crowdcut_rows *rows, int sector)
{
    for (int e = rows->start[sector]; e < rows->start[sector + 1]; e++)
        PARCEL_ADD(to, census_cell, part, sector, rows->sector[e], rows->agents[e]);
}

static crowdcut_status gather_census(const caller *self, const holding *held, crowdcut_error *err)
{
    parcel *to = &self->post->out[0];
    crowdcut_census own;
    TRY(census_view(held->census, held->arrivals, &own, err));
    for (int s = 0; s < self->sectors; s++) {
        if (own.agents[s] > 0) {
            PARCEL_ADD(to, census_cell, PART_AGENTS, s, s, own.agents[s]);
            PARCEL_ADD(to, census_cell, PART_LOAD, s, s, own.load[s]);
        }
        pack_row(to, PART_SEES, &own.sees, s);
        pack_row(to, PART_ARRIVALS, &own.arrivals, s);
    }
    pairs_clear(held->arrivals);
    post_gather(self->post, CHANNEL_PARTITIONING);
    return CROWDCUT_OK;
}

static crowdcut_status call_with_census(caller *self, int64_t frame_index, crowdcut_error *err)
{
    census *sum = self->census;
    memset(sum->agents, 0, (size_t)self->sectors * sizeof *sum->agents);
    memset(sum->load, 0, (size_t)self->sectors * sizeof *sum->load);
    pairs_clear(sum->sees);
    pairs_clear(self->arrivals);
    const census_cell *cells = (const void *)self->post->in.bytes;
    for (const census_cell *c = cells; c < cells + self->post->in.size / sizeof *c; c++)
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

static crowdcut_status call_sectors(caller *self, const holding *held, call_outcome *out,
                                    crowdcut_error *err)
{
    TRY(gather_census(self, held, err));
    if (self->balancer)
        TRY(call_with_census(self, held->tracked.frame->index, err));
    out->handovers = homes_adopt(self->homes, self->post, self->next_owner, &out->handover_count);
    return CROWDCUT_OK;
}

/* ---- Level agents ---- */

typedef struct sighting {
    uint64_t id;
    int32_t x, y;
    uint32_t weight;
    int recorded_rank, sector, is_newcomer;
} sighting;

static void gather_agents(const caller *self, const holding *held)
{
    const frame *own = held->tracked.frame;
    sighting *to = parcel_extend(&self->post->out[0], own->count * sizeof *to);
    for (size_t i = 0; i < own->count; i++)
        to[i] = (sighting){.id = own->id[i],
                           .x = own->x[i],
                           .y = own->y[i],
                           .weight = frame_weight(own, i),
                           .recorded_rank = own->rank ? own->rank[i] : CROWDCUT_NONE,
                           .sector = held->tracked.sector[i],
                           .is_newcomer = holding_is_newcomer(held, i)};
    post_gather(self->post, CHANNEL_PARTITIONING);
}

/* The whole frame, and what a call at level agents takes beside it. */
typedef struct assembly {
    frame frame;
    const roll_entry *order;
    int *sector, *previous, *rank;
} assembly;

static assembly assemble(caller *self, frame whole)
{
    const sighting *seen = (const void *)self->post->in.bytes;
    const roll_entry *order = roll_call(&self->roll, self->post, sizeof *seen, &whole.count);
    const size_t count = whole.count;
    self->columns.size = 0;
    uint64_t *id = parcel_extend(&self->columns, count * (sizeof *id + 7 * sizeof(int)));
    int *x = (int *)(id + count), *y = x + count, *weight = y + count, *recorded = weight + count;
    int *sector = recorded + count, *previous = sector + count, *rank = previous + count;
    for (size_t i = 0; i < count; i++) {
        const sighting *agent = &seen[order[i].index];
        id[i] = agent->id;
        x[i] = agent->x;
        y[i] = agent->y;
        weight[i] = (int)agent->weight;
        recorded[i] = agent->recorded_rank;
        sector[i] = agent->sector;
        previous[i] = agent->is_newcomer ? CROWDCUT_NONE : order[i].rank;
        rank[i] = self->homes->settled ? order[i].rank : 0;
    }
    whole.id = id;
    whole.x = x;
    whole.y = y;
    whole.weight = whole.weight ? (uint32_t *)weight : NULL;
    whole.rank = whole.rank ? recorded : NULL;
    return (assembly){whole, order, sector, previous, rank};
}

static crowdcut_status call_agents(caller *self, const holding *held, call_outcome *out,
                                   crowdcut_error *err)
{
    post *post = self->post;
    gather_agents(self, held);
    assembly all = {0};
    if (self->balancer) {
        all = assemble(self, *held->tracked.frame);
        TRY(balancer_call_agents(self->balancer, &all.frame, self->tick, all.sector, all.previous,
                                 all.rank, err));
        TRY(newcomers_learn(&self->next_homes, all.frame.count, all.sector, all.rank, post->ranks,
                            err));
    }
    size_t changed = 0;
    homes_adopt(self->homes, post, self->next_homes.majority, &changed);
    for (size_t i = 0; i < all.frame.count; i++)
        PARCEL_ADD(&post->out[all.order[i].rank], int, all.rank[i]);
    post_scatter(post, CHANNEL_PARTITIONING);
    out->rank = (const int *)post->in.bytes;
    return CROWDCUT_OK;
}

/* ---- When to call ---- */

/* Each rank's load as it would be without the call. */
static void sum_loads(const caller *self, const holding *held)
{
    post *post = self->post;
    const int *owner = self->homes->owner;
    memset(self->rank_load, 0, (size_t)post->ranks * sizeof *self->rank_load);
    if (owner)
        for (int s = 0; s < self->sectors; s++)
            self->rank_load[owner[s]] += held->census->load[s];
    else
        self->rank_load[post->rank] = held->load;
    post_enter(post, PHASE_WAITING);
    MPI_Allreduce(MPI_IN_PLACE, self->rank_load, post->ranks, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    post_enter(post, PHASE_PARTITIONING);
}

crowdcut_status caller_advance(caller *self, const holding *held, call_outcome *out,
                               crowdcut_error *err)
{
    const frame *now = held->tracked.frame;
    *out = (call_outcome){0};
    self->tick += now->index > 0 ? now->ticks : 0;
    if (now->index % self->every != 0)
        return CROWDCUT_OK;
    post_enter(self->post, PHASE_PARTITIONING);
    if (self->choice.trigger >= 0)
        sum_loads(self, held);
    out->called = balancer_triggered(&self->choice, now->index, self->rank_load, self->post->ranks);
    if (!out->called)
        return CROWDCUT_OK;
    return self->homes->owner ? call_sectors(self, held, out, err)
                              : call_agents(self, held, out, err);
}
