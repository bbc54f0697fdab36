#include "metrics/scoring/occupancy.h"

#include <glib.h>

/* How many of one rank's agents stand in one sector, and how many reasons it has to look at it. */
typedef struct presence {
    int rank, agents, observers;
    bool subscribed; /* when the last frame ended */
    bool in_sight;   /* then too, not merely lingering */
    bool lingers;    /* one of the observers stands for that */
    uint32_t last_lapse;
} presence;

typedef struct entry {
    presence *presences;
    int agents;
    int count, capacity;
    bool touched;
} entry;

/* A subscription's sector went out of sight. */
typedef struct lapse {
    int sector, rank;
    uint32_t number;
    double last_tick; /* of the subscription */
} lapse;

struct occupancy {
    int sectors, ranks;
    entry *entries;
    int *owner;
    rank_counts *counts;
    pairs *shared;   /* by receiver and sender, the sectors in which one gets the other's agents */
    GArray *touched; /* the sectors whose subscriptions may have changed in this frame */
    uint32_t lapse_count;
    GQueue lapses; /* oldest first */
    double tick;   /* of the last frame that ended */
};

occupancy *occupancy_create(int sectors, int ranks, halo_rule rule)
{
    occupancy *self = g_new(occupancy, 1);
    *self = (occupancy){
        .sectors = sectors,
        .ranks = ranks,
        .entries = g_new0(entry, (gsize)sectors),
        .owner = rule == HALO_OF_OWNED_SECTORS ? g_new0(int, (gsize)sectors) : NULL,
        .counts = g_new0(rank_counts, (gsize)ranks),
        .shared = pairs_create(ranks),
        .touched = g_array_new(FALSE, FALSE, sizeof(int)),
    };
    return self;
}

void occupancy_destroy(occupancy *self)
{
    if (!self)
        return;
    for (int s = 0; s < self->sectors; s++)
        g_free(self->entries[s].presences);
    g_free(self->entries);
    g_free(self->owner);
    g_free(self->counts);
    pairs_destroy(self->shared);
    g_array_unref(self->touched);
    g_queue_clear_full(&self->lapses, g_free);
    g_free(self);
}

static presence *find_presence(entry *entry, int rank)
{
    for (int i = 0; i < entry->count; i++)
        if (entry->presences[i].rank == rank)
            return &entry->presences[i];
    if (entry->count == entry->capacity) {
        entry->capacity = 2 * entry->capacity + 2;
        entry->presences = g_renew(presence, entry->presences, (gsize)entry->capacity);
    }
    entry->presences[entry->count] = (presence){.rank = rank};
    return &entry->presences[entry->count++];
}

static void touch(occupancy *self, int sector)
{
    if (!self->entries[sector].touched)
        g_array_append_val(self->touched, sector);
    self->entries[sector].touched = true;
}

/* Whether a rank that sees the sector has to subscribe to it. */
static bool is_foreign(const occupancy *self, int sector, const presence *presence)
{
    return self->owner ? self->owner[sector] != presence->rank
                       : self->entries[sector].agents > presence->agents;
}

static void share(occupancy *self, int receiver, int sender, int sign)
{
    const int sectors = self->shared ? pairs_add(self->shared, receiver, sender, sign) : -1;
    if (sectors < 0)
        g_error("failed to allocate the counts of messages");
    self->counts[receiver].messages += sectors == (sign > 0) ? sign : 0;
}

void occupancy_stand(occupancy *self, int rank, int sector, int64_t agents, int64_t load)
{
    entry *entry = &self->entries[sector];
    presence *own = find_presence(entry, rank);
    const int arrived = (own->agents + agents > 0) - (own->agents > 0);
    self->counts[rank].load += load;
    for (const presence *other = entry->presences; other < entry->presences + entry->count;
         other++) {
        if (other == own || other->observers == 0)
            continue;
        self->counts[other->rank].halo += agents;
        if (arrived == 0)
            continue;
        share(self, other->rank, rank, arrived);
        if (!self->owner && entry->agents - own->agents == other->agents)
            self->counts[other->rank].subscribed += arrived;
    }
    own->agents += (int)agents;
    entry->agents += (int)agents;
    if (arrived != 0)
        touch(self, sector);
}

static void see(occupancy *self, int rank, int sector, int sign)
{
    entry *entry = &self->entries[sector];
    presence *own = find_presence(entry, rank);
    own->observers += sign;
    if (own->observers - own->lingers == (sign > 0))
        touch(self, sector);
    if (own->observers != (sign > 0))
        return;
    self->counts[rank].halo += sign * (entry->agents - own->agents);
    self->counts[rank].subscribed += sign * is_foreign(self, sector, own);
    for (const presence *other = entry->presences; other < entry->presences + entry->count; other++)
        if (other != own && other->agents > 0)
            share(self, rank, other->rank, sign);
}

void occupancy_see(occupancy *self, int rank, const int *sectors, int count, int sign)
{
    for (int i = 0; i < count; i++)
        see(self, rank, sectors[i], sign);
}

void occupancy_hand_over(occupancy *self, int sector, int rank)
{
    const entry *entry = &self->entries[sector];
    for (int i = 0; i < entry->count; i++) {
        const presence *presence = &entry->presences[i];
        if (presence->observers > 0)
            self->counts[presence->rank].subscribed +=
                (presence->rank == self->owner[sector]) - (presence->rank == rank);
    }
    self->owner[sector] = rank;
    touch(self, sector);
}

static void note_sight(occupancy *self, int sector, presence *own, double linger_ticks)
{
    const bool in_sight = own->observers > own->lingers && is_foreign(self, sector, own);
    if (in_sight && !own->lingers) {
        own->observers++;
        own->lingers = true;
    }
    if (own->in_sight && !in_sight) {
        const lapse began = {sector, own->rank, own->last_lapse = ++self->lapse_count,
                             self->tick + linger_ticks};
        g_queue_push_tail(&self->lapses, g_memdup2(&began, sizeof began));
    }
    own->in_sight = in_sight;
}

static void let_linger(occupancy *self, double tick, double linger_ticks)
{
    for (guint t = 0; t < self->touched->len; t++) {
        const int sector = g_array_index(self->touched, int, t);
        for (int i = 0; i < self->entries[sector].count; i++)
            note_sight(self, sector, &self->entries[sector].presences[i], linger_ticks);
    }
    const lapse *first = NULL;
    while ((first = g_queue_peek_head(&self->lapses)) && first->last_tick + TICK_ROUNDING < tick) {
        presence *own = find_presence(&self->entries[first->sector], first->rank);
        touch(self, first->sector);
        if (!own->in_sight && own->last_lapse == first->number) {
            own->lingers = false;
            see(self, first->rank, first->sector, -1);
        }
        g_free(g_queue_pop_head(&self->lapses));
    }
}

int64_t occupancy_end_frame(occupancy *self, double tick, double linger_ticks)
{
    if (linger_ticks > 0)
        let_linger(self, tick, linger_ticks);
    int64_t began = 0;
    for (guint t = 0; t < self->touched->len; t++) {
        const int sector = g_array_index(self->touched, int, t);
        entry *entry = &self->entries[sector];
        for (int i = entry->count - 1; i >= 0; i--) {
            presence *own = &entry->presences[i];
            const bool subscribed = own->observers > 0 && is_foreign(self, sector, own);
            began += subscribed && !own->subscribed;
            own->subscribed = subscribed;
            if (own->agents == 0 && own->observers == 0)
                *own = entry->presences[--entry->count];
        }
        entry->touched = false;
    }
    g_array_set_size(self->touched, 0);
    self->tick = tick;
    return began;
}

const int *occupancy_owners(const occupancy *self)
{
    return self->owner;
}

const rank_counts *occupancy_counts(const occupancy *self)
{
    return self->counts;
}

int occupancy_subscribers(const occupancy *self, int sector)
{
    const entry *entry = &self->entries[sector];
    int subscribers = 0;
    for (int i = 0; i < entry->count; i++)
        subscribers +=
            entry->presences[i].observers > 0 && is_foreign(self, sector, &entry->presences[i]);
    return subscribers;
}

int occupancy_holders(const occupancy *self, int sector, int *ranks)
{
    if (self->owner) {
        *ranks = self->owner[sector];
        return 1;
    }
    const entry *entry = &self->entries[sector];
    int count = 0;
    for (int i = 0; i < entry->count; i++)
        if (entry->presences[i].agents > 0)
            ranks[count++] = entry->presences[i].rank;
    return count;
}
