/* The halo by publish and subscribe (Thiel 2013, section 4.1.2). Every rank keeps a copy of which
 * ranks hold and which want each sector. It holds those that it owns, or at level agents those that
 * it has agents in. It wants those that its agents see, and goes on wanting them while they linger.
 * In each frame the ranks allgather their changes to these two flags, which are few. Each then
 * knows its senders and receivers without asking, and sends every subscriber one message with the
 * positions in all the sectors that it wants. */
#include <math.h>

#include "harness/live/engine/borders.h"
#include "harness/live/engine/halo.h"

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
    double lingers_until; /* a tick */
    int other_count;
    int owner;
    int agents, viewers; /* of this rank */
    uint8_t announced;
    bool touched, active;
    bool subscribed, was_subscribed; /* now, and in the frame before */
} entry;

typedef struct subscriptions {
    halo base;
    const grid *grid;
    bool owns_sectors;
    sync_mode sync;
    entry *entries;
    GArray *touched; /* the sectors whose flags may have changed */
    GArray *active;  /* those that are subscribed to, were so in the frame before, or linger */
    borders borders;

    int *subscribers;              /* by sector */
    int *sends_to, *receives_from; /* by rank, for how many sectors */

    /* An owner's state of a sector goes to its next owner, and to each new subscriber. */
    size_t state_size;
    char *state;
    int *states_to, *states_from; /* by rank */
} subscriptions;

static void touch(subscriptions *self, int sector)
{
    if (sector != CROWDCUT_NONE && !self->entries[sector].touched) {
        self->entries[sector].touched = true;
        g_array_append_val(self->touched, sector);
    }
}

/* ---- What this rank holds and wants ---- */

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

static void follow(halo *base, const tracked_frame *tracked)
{
    subscriptions *self = (subscriptions *)base;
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

static bool holds(const subscriptions *self, int sector)
{
    if (sector == CROWDCUT_NONE)
        return false;
    return self->owns_sectors ? self->entries[sector].owner == self->base.comm->rank
                              : self->entries[sector].agents > 0;
}

static bool lingers(const subscriptions *self, int sector)
{
    return self->entries[sector].lingers_until + TICK_ROUNDING >= self->base.owned->tick;
}

static bool wants(const subscriptions *self, int sector)
{
    if (self->owns_sectors && holds(self, sector))
        return false;
    if (self->sync == SYNC_PARTIAL)
        return self->entries[sector].viewers > 0 || lingers(self, sector);
    for (int place = 0; self->sync == SYNC_NEIGHBOURS && place < PLACES; place++)
        if (holds(self, sector_round(self->grid, sector, place)))
            return true;
    return self->sync == SYNC_FULL;
}

/* ---- The sectors' own state ---- */

/* Both ends know of a transfer. */
static void plan_state(subscriptions *self, int from, int to)
{
    comm *comm = self->base.comm;
    if (self->state_size == 0 || self->base.owned->tick == 0)
        return;
    if (from == comm->rank)
        buffer_append(&comm->out[to], self->state, self->state_size);
    self->states_to[to] |= from == comm->rank;
    self->states_from[from] |= to == comm->rank;
}

static void exchange_states(subscriptions *self, channel which)
{
    comm *comm = self->base.comm;
    if (self->state_size == 0)
        return;
    comm_exchange(comm, which, self->states_to, self->states_from);
    memset(self->states_to, 0, (size_t)comm->ranks * sizeof *self->states_to);
    memset(self->states_from, 0, (size_t)comm->ranks * sizeof *self->states_from);
}

/* Gives whether this rank gained or lost a sector. */
static bool hand_over(subscriptions *self, log_row *row)
{
    comm *comm = self->base.comm;
    bool changed = false;
    comm_enter(comm, PHASE_MIGRATION);
    for (int s = 0; s < self->grid->sectors.count; s++) {
        const int from = self->entries[s].owner;
        const int to = self->base.owned->sector_owner[s];
        if (from == to)
            continue;
        self->entries[s].owner = to;
        note_new_holder(self, s);
        plan_state(self, from, to);
        row->handovers += to == comm->rank;
        changed |= from == comm->rank || to == comm->rank;
    }
    exchange_states(self, CHANNEL_MIGRATION);
    return changed;
}

static void follow_call(subscriptions *self, log_row *row)
{
    if (!self->owns_sectors || hand_over(self, row) || self->base.owned->calls == 1) {
        comm_enter(self->base.comm, PHASE_OUTPUT);
        g_autofree bool *held = g_new(bool, (gsize)self->grid->sectors.count);
        for (int s = 0; s < self->grid->sectors.count; s++)
            held[s] = holds(self, s);
        self->borders = borders_measure(&self->grid->sectors, held);
    }
    comm_enter(self->base.comm, PHASE_SYNCHRONISATION);
}

/* ---- What all ranks hold and want ---- */

/* Adds (+1) or takes back (-1) what the flags for a sector mean for this rank's traffic. */
static void account(subscriptions *self, int sector, int sign)
{
    entry *own = &self->entries[sector];
    own->subscribed = false;
    for (int i = 0; i < own->other_count; i++) {
        const rank_flags *other = &own->others[i];
        if (own->announced & HOLDS && other->flags & WANTS) {
            self->sends_to[other->rank] += sign;
            self->subscribers[sector] += sign;
        }
        if (own->announced & WANTS && other->flags & HOLDS) {
            self->receives_from[other->rank] += sign;
            own->subscribed = true;
        }
    }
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
    if (rank == self->base.comm->rank)
        changed->announced = (uint8_t)news.flags;
    else
        before = replace_flags(changed, (rank_flags){rank, news.flags});
    account(self, news.sector, +1);
    if (news.flags & ~before & WANTS)
        plan_state(self, changed->owner, rank);
    if (changed->subscribed && !changed->active) {
        changed->active = true;
        g_array_append_val(self->active, news.sector);
    }
}

static void announce(subscriptions *self)
{
    comm *comm = self->base.comm;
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
    exchange_states(self, CHANNEL_SUBSCRIPTION);
}

/* Counts the subscriptions, renews those in sight, and has the next frame look at the others. */
static void review(subscriptions *self, log_row *row)
{
    const ownership *owned = self->base.owned;
    for (guint i = self->active->len; i-- > 0;) {
        const int sector = g_array_index(self->active, int, i);
        entry *own = &self->entries[sector];
        row->counts.subscribed += own->subscribed;
        row->subscriptions += own->subscribed && !own->was_subscribed;
        own->was_subscribed = own->subscribed;
        if (owned->linger_ticks > 0 && own->subscribed && own->viewers > 0)
            own->lingers_until = owned->tick + owned->linger_ticks;
        else if (lingers(self, sector))
            touch(self, sector);
        own->active = own->subscribed || lingers(self, sector);
        if (!own->active)
            g_array_remove_index_fast(self->active, i);
    }
}

/* ---- The exchange ---- */

static void pack_block(subscriptions *self, const halo_source *own, size_t first)
{
    /* Agents in order of id stand anywhere, so a branch on their sector would be mispredicted. */
    const tracked_frame *tracked = own->tracked;
    const size_t end = MIN(first + PACKING_BLOCK, tracked->frame->count);
    size_t wanted[PACKING_BLOCK];
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        wanted[count] = i;
        count += self->subscribers[tracked->sector[i]] > 0;
    }
    for (const size_t *i = wanted; i < wanted + count; i++) {
        const coordinates position = frame_coordinates(tracked->frame, *i);
        const entry *sector = &self->entries[tracked->sector[*i]];
        for (int o = 0; o < sector->other_count; o++)
            if (sector->others[o].flags & WANTS)
                halo_pack(&self->base, sector->others[o].rank, position, own, *i);
    }
}

static void send(halo *base, const halo_source *own, log_row *row)
{
    subscriptions *self = (subscriptions *)base;
    if (base->owned->called)
        follow_call(self, row);
    announce(self);
    review(self, row);
    row->pieces = self->borders.pieces;
    row->border = self->owns_sectors ? self->borders.length : 0;
    if (own->tracked->frame->index == 0)
        row->handovers = row->subscriptions = 0;
    for (size_t first = 0; first < own->tracked->frame->count; first += PACKING_BLOCK)
        pack_block(self, own, first);
    comm_exchange(base->comm, CHANNEL_HALO, self->sends_to, self->receives_from);
}

static int64_t count_neighbours(const halo *self, const frame *own)
{
    return halo_neighbours_in(self, self->owned->grid, own);
}

static void release(halo *base)
{
    subscriptions *self = (subscriptions *)base;
    for (int s = 0; s < self->grid->sectors.count; s++)
        g_free(self->entries[s].others);
    g_free(self->entries);
    g_array_unref(self->touched);
    g_array_unref(self->active);
    g_free(self->subscribers);
    g_free(self->sends_to);
    g_free(self->receives_from);
    g_free(self->state);
    g_free(self->states_to);
    g_free(self->states_from);
}

static crowdcut_status check_neighbours(const grid *grid, crowdcut_error *err)
{
    if (grid->sectors.graph)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--sync neighbours needs a grid of sectors; choose partial or full");
    if (MAX(MAX(grid->x.reach, grid->y.reach), grid->z.reach) > 1)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "a view of %g reaches past the neighbours of a sector of %g; choose "
                             "--sync partial, or a larger --sector-size",
                             grid->sectors.view, MIN(grid->sectors.width, grid->sectors.height));
    return CROWDCUT_OK;
}

crowdcut_status halo_of_sectors(const ownership *owned, const live_terms *terms, comm *comm,
                                halo **out, crowdcut_error *err)
{
    if (terms->sync == SYNC_NEIGHBOURS && check_neighbours(owned->grid, err) != CROWDCUT_OK)
        return CROWDCUT_ERR_PARAM;
    const gsize sectors = (gsize)owned->grid->sectors.count;
    const gsize ranks = (gsize)comm->ranks;
    const bool owns_sectors = owned->level->halo == HALO_OF_OWNED_SECTORS;
    const size_t state_size = owns_sectors ? padding_up_to(terms->sector_bytes, 0) : 0;
    subscriptions *self = g_new(subscriptions, 1);
    *self = (subscriptions){
        .base = {.follow = follow,
                 .send = send,
                 .count_neighbours = count_neighbours,
                 .release = release},
        .grid = owned->grid,
        .owns_sectors = owns_sectors,
        .sync = terms->sync,
        .entries = g_new0(entry, sectors),
        .touched = g_array_new(FALSE, FALSE, sizeof(int)),
        .active = g_array_new(FALSE, FALSE, sizeof(int)),
        .subscribers = g_new0(int, sectors),
        .sends_to = g_new0(int, ranks),
        .receives_from = g_new0(int, ranks),
        .state_size = state_size,
        .state = g_malloc0(state_size),
        .states_to = g_new0(int, ranks),
        .states_from = g_new0(int, ranks),
    };
    self->base.subscribers = self->subscribers;
    for (int s = 0; s < (int)sectors; s++) {
        self->entries[s].lingers_until = -INFINITY;
        touch(self, s);
    }
    *out = &self->base;
    return CROWDCUT_OK;
}
