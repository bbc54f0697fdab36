#include "harness/live/engine/subscriptions.h"

#include "metrics/scoring/pieces.h"
#include "scenarios/crowd/crowd.h"

enum { HOLDS = 1, WANTS = 2 };
enum { PACKING_BLOCK = 1024 };

typedef struct announcement {
    int sector, flags;
} announcement;

typedef struct rank_flags {
    int rank, flags;
} rank_flags;

typedef struct entry {
    rank_flags *others;
    int other_count;
    int owner;
    int agents, viewers; /* of this rank */
    uint8_t announced;
    bool touched;
} entry;

struct subscriptions {
    const grid *grid;
    const ownership *owned;
    bool owns_sectors;
    sync_mode sync;
    comm *comm;
    entry *entries;
    GArray *touched; /* the sectors whose flags may have changed */

    int *subscribers;              /* by sector */
    int *sends_to, *receives_from; /* by rank, for how many sectors */
    int64_t subscribed;
    occupancy *holders; /* on rank 0, for counting pieces */
};

static void touch(subscriptions *self, int sector)
{
    if (sector != CROWDCUT_NONE && !self->entries[sector].touched) {
        self->entries[sector].touched = true;
        g_array_append_val(self->touched, sector);
    }
}

subscriptions *subscriptions_create(const ownership *owned, sync_mode sync, comm *comm)
{
    const grid *grid = owned->grid;
    const int sectors = grid->sectors.count;
    subscriptions *self = g_new(subscriptions, 1);
    *self = (subscriptions){
        .grid = grid,
        .owned = owned,
        .owns_sectors = owned->level->halo == HALO_OF_OWNED_SECTORS,
        .sync = sync,
        .comm = comm,
        .entries = g_new0(entry, (gsize)sectors),
        .touched = g_array_new(FALSE, FALSE, sizeof(int)),
        .subscribers = g_new0(int, (gsize)sectors),
        .sends_to = g_new0(int, (gsize)comm->ranks),
        .receives_from = g_new0(int, (gsize)comm->ranks),
        .holders =
            comm->rank ? NULL : occupancy_create(sectors, comm->ranks, HALO_OF_OCCUPIED_SECTORS),
    };
    for (int s = 0; s < sectors; s++)
        touch(self, s);
    return self;
}

void subscriptions_destroy(subscriptions *self)
{
    if (!self)
        return;
    for (int s = 0; s < self->grid->sectors.count; s++)
        g_free(self->entries[s].others);
    g_free(self->entries);
    g_array_unref(self->touched);
    g_free(self->subscribers);
    g_free(self->sends_to);
    g_free(self->receives_from);
    occupancy_destroy(self->holders);
    g_free(self);
}

enum { PLACES = 27 };

/* One of the cells round a sector, itself included. CROWDCUT_NONE if that is no sector. */
static int sector_round(const grid *grid, int sector, int place)
{
    grid_cell cell = grid_cell_of(grid, sector);
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++, place /= 3)
        cell.along[a] += place % 3 - 1;
    return grid_sector_of(grid, cell);
}

static void note_new_holder(subscriptions *self, int sector)
{
    touch(self, sector);
    for (int place = 0; self->sync == SYNC_NEIGHBOURS && place < PLACES; place++)
        touch(self, sector_round(self->grid, sector, place));
}

static void stand(subscriptions *self, int sector, int sign)
{
    if (sector != CROWDCUT_NONE && (self->entries[sector].agents += sign) == (sign > 0))
        note_new_holder(self, sector);
}

static void see(subscriptions *self, const int *sectors, int count, int sign)
{
    for (int i = 0; i < count; i++)
        if ((self->entries[sectors[i]].viewers += sign) == (sign > 0))
            touch(self, sectors[i]);
}

void subscriptions_follow(subscriptions *self, const tracked_frame *tracked)
{
    for (size_t c = 0; c < tracked->change_count; c++) {
        const agent_change *change = &tracked->changes[c];
        const int *lost = tracker_sight_change(tracked->tracker, change);
        see(self, lost, change->lost, -1);
        see(self, lost + change->lost, change->gained, +1);
        if (!self->owns_sectors && change->from != change->to) {
            stand(self, change->from, -1);
            stand(self, change->to, +1);
        }
    }
}

int subscriptions_follow_call(subscriptions *self)
{
    int handovers = 0;
    for (int s = 0; self->owns_sectors && s < self->grid->sectors.count; s++)
        if (self->entries[s].owner != self->owned->sector_owner[s]) {
            self->entries[s].owner = self->owned->sector_owner[s];
            note_new_holder(self, s);
            handovers++;
        }
    return handovers;
}

static bool holds(const subscriptions *self, int sector)
{
    if (sector == CROWDCUT_NONE)
        return false;
    return self->owns_sectors ? self->entries[sector].owner == self->comm->rank
                              : self->entries[sector].agents > 0;
}

static bool wants(const subscriptions *self, int sector)
{
    if (self->owns_sectors && holds(self, sector))
        return false;
    if (self->sync == SYNC_PARTIAL)
        return self->entries[sector].viewers > 0;
    for (int place = 0; self->sync == SYNC_NEIGHBOURS && place < PLACES; place++)
        if (holds(self, sector_round(self->grid, sector, place)))
            return true;
    return self->sync == SYNC_FULL;
}

/* Adds (+1) or takes back (-1) what the flags for a sector mean for this rank's traffic. */
static void account(subscriptions *self, int sector, int sign)
{
    const entry *own = &self->entries[sector];
    bool subscribed = false;
    for (int i = 0; i < own->other_count; i++) {
        const rank_flags *other = &own->others[i];
        if (own->announced & HOLDS && other->flags & WANTS) {
            self->sends_to[other->rank] += sign;
            self->subscribers[sector] += sign;
        }
        if (own->announced & WANTS && other->flags & HOLDS) {
            self->receives_from[other->rank] += sign;
            subscribed = true;
        }
    }
    self->subscribed += sign * subscribed;
}

/* Gives the flags that the rank had before. */
static int replace_flags(entry *self, rank_flags next)
{
    for (int i = 0; i < self->other_count; i++)
        if (self->others[i].rank == next.rank) {
            const int before = self->others[i].flags;
            self->others[i] = next.flags ? next : self->others[--self->other_count];
            return before;
        }
    self->others = g_renew(rank_flags, self->others, (gsize)self->other_count + 1);
    self->others[self->other_count++] = next;
    return 0;
}

static void apply(subscriptions *self, int rank, announcement news)
{
    entry *changed = &self->entries[news.sector];
    int before = changed->announced;
    account(self, news.sector, -1);
    if (rank == self->comm->rank)
        changed->announced = (uint8_t)news.flags;
    else
        before = replace_flags(changed, (rank_flags){rank, news.flags});
    account(self, news.sector, +1);
    if (self->holders && (before ^ news.flags) & HOLDS)
        occupancy_stand(self->holders, rank, news.sector, news.flags & HOLDS ? 1 : -1, 0);
}

static void update_subscriptions(subscriptions *self)
{
    comm *comm = self->comm;
    for (guint i = 0; i < self->touched->len; i++) {
        const int sector = g_array_index(self->touched, int, i);
        const int flags = holds(self, sector) * HOLDS | wants(self, sector) * WANTS;
        self->entries[sector].touched = false;
        if (flags != self->entries[sector].announced)
            BUFFER_PUSH(&comm->out[0], announcement, sector, flags);
    }
    g_array_set_size(self->touched, 0);
    comm_allgather(comm, CHANNEL_SUBSCRIPTION);
    for (int r = 0; r < comm->ranks; r++) {
        size_t count = 0;
        const announcement *news = comm_received(comm, r, sizeof *news, &count);
        for (size_t i = 0; i < count; i++)
            apply(self, r, news[i]);
    }
}

static void pack_halo(const subscriptions *self, const tracked_frame *tracked, size_t first)
{
    /* Agents in order of id stand anywhere, so a branch on their sector would be mispredicted. */
    const size_t end = MIN(first + PACKING_BLOCK, tracked->frame->count);
    size_t wanted[PACKING_BLOCK];
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        wanted[count] = i;
        count += self->subscribers[tracked->sector[i]] > 0;
    }
    for (const size_t *i = wanted; i < wanted + count; i++) {
        const crowd_position position = {tracked->frame->x[*i], tracked->frame->y[*i]};
        const entry *sector = &self->entries[tracked->sector[*i]];
        for (int o = 0; o < sector->other_count; o++)
            if (sector->others[o].flags & WANTS)
                BUFFER_PUSH(&self->comm->out[sector->others[o].rank], crowd_position, position.x,
                            position.y);
    }
}

void subscriptions_exchange_halo(subscriptions *self, const tracked_frame *tracked, buffer *halo,
                                 rank_counts *counts)
{
    comm *comm = self->comm;
    update_subscriptions(self);
    for (size_t first = 0; first < tracked->frame->count; first += PACKING_BLOCK)
        pack_halo(self, tracked, first);
    comm_exchange(comm, CHANNEL_HALO, self->sends_to, self->receives_from);
    counts->halo = (int64_t)(comm->in.count / sizeof(crowd_position));
    counts->subscribed = self->subscribed;
    counts->messages = 0;
    for (int r = 0; r < comm->ranks; r++)
        counts->messages += comm->start[r + 1] > comm->start[r];
    const buffer spare = *halo;
    *halo = comm->in;
    comm->in = spare;
}

const int *subscriptions_subscribers(const subscriptions *self)
{
    return self->subscribers;
}

double subscriptions_pieces(const subscriptions *self)
{
    return pieces_per_rank(self->holders, &self->grid->sectors, self->comm->ranks);
}
