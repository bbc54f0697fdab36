#include "harness/live/engine/directory.h"

#include "metrics/scoring/pieces.h"
#include "scenarios/crowd/crowd.h"

enum { HOLDS = 1, WANTS = 2 };
enum { PUBLISHING_BLOCK = 1024 };

typedef struct announcement {
    int sector, flags;
} announcement;

typedef struct claim {
    int rank, flags;
} claim;

typedef struct entry {
    claim *others;
    int other_count;
    int agents, seers; /* of this rank */
    uint8_t announced;
    bool touched;
} entry;

struct directory {
    const grid *grid;
    const int *owner;
    sync_mode sync;
    post *post;
    entry *entries;
    GArray *touched; /* the sectors whose flags may have changed */

    int *subscribers;              /* by sector */
    int *sends_to, *receives_from; /* by rank, for how many sectors */
    int64_t subscribed;
    ledger *holders; /* on rank 0, for counting pieces */
};

static void touch(directory *self, int sector)
{
    if (sector != CROWDCUT_NONE && !self->entries[sector].touched) {
        self->entries[sector].touched = true;
        g_array_append_val(self->touched, sector);
    }
}

directory *directory_create(const grid *grid, const int *owner, sync_mode sync, post *post)
{
    const int sectors = grid->sectors.count;
    directory *self = g_new(directory, 1);
    *self = (directory){
        .grid = grid,
        .owner = owner,
        .sync = sync,
        .post = post,
        .entries = g_new0(entry, (gsize)sectors),
        .touched = g_array_new(FALSE, FALSE, sizeof(int)),
        .subscribers = g_new0(int, (gsize)sectors),
        .sends_to = g_new0(int, (gsize)post->ranks),
        .receives_from = g_new0(int, (gsize)post->ranks),
        .holders = post->rank ? NULL : ledger_create(sectors, post->ranks, CROWDCUT_LEVEL_AGENTS),
    };
    for (int s = 0; s < sectors; s++)
        touch(self, s);
    return self;
}

void directory_destroy(directory *self)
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
    ledger_destroy(self->holders);
    g_free(self);
}

enum { PLACES = 9 };

/* One of the cells round a sector, itself included. CROWDCUT_NONE if that is no sector. */
static int sector_round(const grid *grid, int sector, int place)
{
    const int cell = grid->sectors.cell[sector];
    return grid_sector_in(grid, cell % grid->x.cells + place % 3 - 1,
                          cell / grid->x.cells + place / 3 - 1);
}

void directory_note_handover(directory *self, int sector)
{
    touch(self, sector);
    for (int place = 0; self->sync == SYNC_NEIGHBOURS && place < PLACES; place++)
        touch(self, sector_round(self->grid, sector, place));
}

static void stand(directory *self, int sector, int sign)
{
    if (sector != CROWDCUT_NONE && (self->entries[sector].agents += sign) == (sign > 0))
        directory_note_handover(self, sector);
}

static void see(directory *self, const int *sectors, int count, int sign)
{
    for (int i = 0; i < count; i++)
        if ((self->entries[sectors[i]].seers += sign) == (sign > 0))
            touch(self, sectors[i]);
}

void directory_follow(directory *self, const tracked_frame *tracked)
{
    for (size_t c = 0; c < tracked->change_count; c++) {
        const agent_change *change = &tracked->changes[c];
        const int *lost = tracked->seen + change->first_seen;
        see(self, lost, change->lost, -1);
        see(self, lost + change->lost + change->kept, change->gained, +1);
        if (!self->owner && change->from != change->to) {
            stand(self, change->from, -1);
            stand(self, change->to, +1);
        }
    }
}

static bool holds(const directory *self, int sector)
{
    if (sector == CROWDCUT_NONE)
        return false;
    return self->owner ? self->owner[sector] == self->post->rank : self->entries[sector].agents > 0;
}

static bool wants(const directory *self, int sector)
{
    if (self->owner && holds(self, sector))
        return false;
    if (self->sync == SYNC_PARTIAL)
        return self->entries[sector].seers > 0;
    for (int place = 0; self->sync == SYNC_NEIGHBOURS && place < PLACES; place++)
        if (holds(self, sector_round(self->grid, sector, place)))
            return true;
    return self->sync == SYNC_FULL;
}

/* Adds (+1) or takes back (-1) what the claims on a sector mean for this rank's traffic. */
static void account(directory *self, int sector, int sign)
{
    const entry *own = &self->entries[sector];
    bool subscribed = false;
    for (int i = 0; i < own->other_count; i++) {
        const claim *other = &own->others[i];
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
static int replace_claim(entry *self, claim next)
{
    for (int i = 0; i < self->other_count; i++)
        if (self->others[i].rank == next.rank) {
            const int before = self->others[i].flags;
            self->others[i] = next.flags ? next : self->others[--self->other_count];
            return before;
        }
    self->others = g_renew(claim, self->others, (gsize)self->other_count + 1);
    self->others[self->other_count++] = next;
    return 0;
}

static void hear(directory *self, int rank, announcement news)
{
    entry *changed = &self->entries[news.sector];
    int before = changed->announced;
    account(self, news.sector, -1);
    if (rank == self->post->rank)
        changed->announced = (uint8_t)news.flags;
    else
        before = replace_claim(changed, (claim){rank, news.flags});
    account(self, news.sector, +1);
    if (self->holders && (before ^ news.flags) & HOLDS)
        ledger_stand(self->holders, rank, news.sector, news.flags & HOLDS ? 1 : -1, 0);
}

static void update_subscriptions(directory *self)
{
    post *post = self->post;
    for (guint i = 0; i < self->touched->len; i++) {
        const int sector = g_array_index(self->touched, int, i);
        const int flags = holds(self, sector) * HOLDS | wants(self, sector) * WANTS;
        self->entries[sector].touched = false;
        if (flags != self->entries[sector].announced)
            PARCEL_ADD(&post->out[0], announcement, sector, flags);
    }
    g_array_set_size(self->touched, 0);
    post_share(post, CHANNEL_SUBSCRIPTION);
    for (int r = 0; r < post->ranks; r++) {
        size_t count = 0;
        const announcement *news = post_from(post, r, sizeof *news, &count);
        for (size_t i = 0; i < count; i++)
            hear(self, r, news[i]);
    }
}

static void publish(const directory *self, const tracked_frame *tracked, size_t first)
{
    /* Agents in order of id stand anywhere, so a branch on their sector would be mispredicted. */
    const size_t end = MIN(first + PUBLISHING_BLOCK, tracked->frame->count);
    size_t wanted[PUBLISHING_BLOCK];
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
                PARCEL_ADD(&self->post->out[sector->others[o].rank], crowd_position, position.x,
                           position.y);
    }
}

void directory_synchronise(directory *self, const tracked_frame *tracked, parcel *halo,
                           rank_counts *counts)
{
    post *post = self->post;
    update_subscriptions(self);
    for (size_t first = 0; first < tracked->frame->count; first += PUBLISHING_BLOCK)
        publish(self, tracked, first);
    post_exchange(post, CHANNEL_HALO, self->sends_to, self->receives_from);
    counts->halo = (int64_t)(post->in.size / sizeof(crowd_position));
    counts->subscribed = self->subscribed;
    counts->messages = 0;
    for (int r = 0; r < post->ranks; r++)
        counts->messages += post->start[r + 1] > post->start[r];
    const parcel spare = *halo;
    *halo = post->in;
    post->in = spare;
}

const int *directory_subscribers(const directory *self)
{
    return self->subscribers;
}

double directory_pieces(const directory *self)
{
    return pieces_per_rank(self->holders, &self->grid->sectors, self->post->ranks);
}
