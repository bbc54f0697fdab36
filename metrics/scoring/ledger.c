#include "metrics/scoring/ledger.h"

#include <glib.h>

/* One rank's interest in one sector. */
typedef struct stake {
    int rank, agents, seers;
} stake;

typedef struct account {
    stake *stakes;
    int agents;
    uint16_t count, capacity;
} account;

struct ledger {
    int sectors, ranks;
    account *accounts;
    int *owner;
    rank_counts *counts;
    int *shared; /* [receiver * ranks + sender]: the sectors in which one gets the other's agents */
};

ledger *ledger_create(int sectors, int ranks, crowdcut_level level)
{
    ledger *self = g_new(ledger, 1);
    *self = (ledger){
        .sectors = sectors,
        .ranks = ranks,
        .accounts = g_new0(account, (gsize)sectors),
        .owner = level == CROWDCUT_LEVEL_SECTORS ? g_new0(int, (gsize)sectors) : NULL,
        .counts = g_new0(rank_counts, (gsize)ranks),
        .shared = g_new0(int, (gsize)ranks *(gsize)ranks),
    };
    return self;
}

void ledger_destroy(ledger *self)
{
    if (!self)
        return;
    for (int s = 0; s < self->sectors; s++)
        g_free(self->accounts[s].stakes);
    g_free(self->accounts);
    g_free(self->owner);
    g_free(self->counts);
    g_free(self->shared);
    g_free(self);
}

static stake *open_stake(account *account, int rank)
{
    for (int i = 0; i < account->count; i++)
        if (account->stakes[i].rank == rank)
            return &account->stakes[i];
    if (account->count == account->capacity) {
        account->capacity = (uint16_t)(2 * account->capacity + 2);
        account->stakes = g_renew(stake, account->stakes, account->capacity);
    }
    account->stakes[account->count] = (stake){.rank = rank};
    return &account->stakes[account->count++];
}

static void close_if_idle(account *account, stake *stake)
{
    if (stake->agents == 0 && stake->seers == 0)
        *stake = account->stakes[--account->count];
}

/* Whether a rank that sees the sector has to subscribe to it. */
static bool is_foreign(const ledger *self, int sector, const stake *stake)
{
    return self->owner ? self->owner[sector] != stake->rank
                       : self->accounts[sector].agents > stake->agents;
}

static void share(ledger *self, int receiver, int sender, int sign)
{
    int *sectors = &self->shared[receiver * self->ranks + sender];
    self->counts[receiver].messages -= *sectors > 0;
    *sectors += sign;
    self->counts[receiver].messages += *sectors > 0;
}

void ledger_stand(ledger *self, int rank, int sector, int64_t agents, int64_t load)
{
    account *account = &self->accounts[sector];
    stake *own = open_stake(account, rank);
    const int presence = (own->agents + agents > 0) - (own->agents > 0);
    self->counts[rank].load += load;
    for (const stake *other = account->stakes; other < account->stakes + account->count; other++) {
        if (other == own || other->seers == 0)
            continue;
        self->counts[other->rank].halo += agents;
        if (presence == 0)
            continue;
        share(self, other->rank, rank, presence);
        if (!self->owner && account->agents - own->agents == other->agents)
            self->counts[other->rank].subscribed += presence;
    }
    own->agents += (int)agents;
    account->agents += (int)agents;
    close_if_idle(account, own);
}

static void see(ledger *self, int rank, int sector, int sign)
{
    account *account = &self->accounts[sector];
    stake *own = open_stake(account, rank);
    own->seers += sign;
    if (own->seers != (sign > 0))
        return;
    self->counts[rank].halo += sign * (account->agents - own->agents);
    self->counts[rank].subscribed += sign * is_foreign(self, sector, own);
    for (const stake *other = account->stakes; other < account->stakes + account->count; other++)
        if (other != own && other->agents > 0)
            share(self, rank, other->rank, sign);
    close_if_idle(account, own);
}

void ledger_see(ledger *self, int rank, const int *sectors, int count, int sign)
{
    for (int i = 0; i < count; i++)
        see(self, rank, sectors[i], sign);
}

void ledger_hand_over(ledger *self, int sector, int rank)
{
    const account *account = &self->accounts[sector];
    for (int i = 0; i < account->count; i++) {
        const stake *stake = &account->stakes[i];
        if (stake->seers > 0)
            self->counts[stake->rank].subscribed +=
                (stake->rank == self->owner[sector]) - (stake->rank == rank);
    }
    self->owner[sector] = rank;
}

const int *ledger_owners(const ledger *self)
{
    return self->owner;
}

const rank_counts *ledger_counts(const ledger *self)
{
    return self->counts;
}

int ledger_subscribers(const ledger *self, int sector)
{
    const account *account = &self->accounts[sector];
    int subscribers = 0;
    for (int i = 0; i < account->count; i++)
        subscribers +=
            account->stakes[i].seers > 0 && is_foreign(self, sector, &account->stakes[i]);
    return subscribers;
}

int ledger_holders(const ledger *self, int sector, int *ranks)
{
    if (self->owner) {
        *ranks = self->owner[sector];
        return 1;
    }
    const account *account = &self->accounts[sector];
    int count = 0;
    for (int i = 0; i < account->count; i++)
        if (account->stakes[i].agents > 0)
            ranks[count++] = account->stakes[i].rank;
    return count;
}
