#include "metrics/scoring/occupancy.h"

#include <glib.h>

/* How many of one rank's agents stand in one sector, and how many reasons it has to look at it. */
typedef struct presence {
    int rank, agents, observers;
} presence;

typedef struct entry {
    presence *presences;
    int agents;
    uint16_t count, capacity;
} entry;

struct occupancy {
    int sectors, ranks;
    entry *entries;
    int *owner;
    rank_counts *counts;
    int *shared; /* [receiver * ranks + sender]: the sectors in which one gets the other's agents */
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
        .shared = g_new0(int, (gsize)ranks *(gsize)ranks),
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
    g_free(self->shared);
    g_free(self);
}

static presence *find_presence(entry *entry, int rank)
{
    for (int i = 0; i < entry->count; i++)
        if (entry->presences[i].rank == rank)
            return &entry->presences[i];
    if (entry->count == entry->capacity) {
        entry->capacity = (uint16_t)(2 * entry->capacity + 2);
        entry->presences = g_renew(presence, entry->presences, entry->capacity);
    }
    entry->presences[entry->count] = (presence){.rank = rank};
    return &entry->presences[entry->count++];
}

static void drop_if_idle(entry *entry, presence *presence)
{
    if (presence->agents == 0 && presence->observers == 0)
        *presence = entry->presences[--entry->count];
}

/* Whether a rank that sees the sector has to subscribe to it. */
static bool is_foreign(const occupancy *self, int sector, const presence *presence)
{
    return self->owner ? self->owner[sector] != presence->rank
                       : self->entries[sector].agents > presence->agents;
}

static void share(occupancy *self, int receiver, int sender, int sign)
{
    int *sectors = &self->shared[receiver * self->ranks + sender];
    self->counts[receiver].messages -= *sectors > 0;
    *sectors += sign;
    self->counts[receiver].messages += *sectors > 0;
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
    drop_if_idle(entry, own);
}

static void see(occupancy *self, int rank, int sector, int sign)
{
    entry *entry = &self->entries[sector];
    presence *own = find_presence(entry, rank);
    own->observers += sign;
    if (own->observers != (sign > 0))
        return;
    self->counts[rank].halo += sign * (entry->agents - own->agents);
    self->counts[rank].subscribed += sign * is_foreign(self, sector, own);
    for (const presence *other = entry->presences; other < entry->presences + entry->count; other++)
        if (other != own && other->agents > 0)
            share(self, rank, other->rank, sign);
    drop_if_idle(entry, own);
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
