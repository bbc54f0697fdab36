/* Who stands in and who sees each sector, and from that each rank's counts, kept up to date one
 * change at a time. */
#pragma once

#include "metrics/results.h"

typedef struct ledger ledger;

/* At level sectors, rank 0 owns everything at first. The caller owns the ledger. */
ledger *ledger_create(int sectors, int ranks, crowdcut_level level);
void ledger_destroy(ledger *self);

/* Adds agents of a rank, and their load, to a sector. Both may be negative. */
void ledger_stand(ledger *self, int rank, int sector, int64_t agents, int64_t load);

/* Adds (+1) or removes (-1) one of the rank's reasons to look at each of the sectors. */
void ledger_see(ledger *self, int rank, const int *sectors, int count, int sign);

void ledger_hand_over(ledger *self, int sector, int rank);

/* By sector; NULL at level agents. */
const int *ledger_owners(const ledger *self);

/* By rank. */
const rank_counts *ledger_counts(const ledger *self);

int ledger_subscribers(const ledger *self, int sector);

/* Lists the ranks that own the sector, or at level agents stand in it, and gives their number. */
int ledger_holders(const ledger *self, int sector, int *ranks);
