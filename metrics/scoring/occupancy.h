/* Who stands in and who sees each sector, and from that each rank's counts, kept up to date one
 * change at a time. */
#pragma once

#include "metrics/results.h"
#include "partitioners/levels/level.h"

typedef struct occupancy occupancy;

/* Where sectors are owned, rank 0 has them all at first. The caller owns the occupancy. */
occupancy *occupancy_create(int sectors, int ranks, halo_rule rule);
void occupancy_destroy(occupancy *self);

/* Adds agents of a rank, and their load, to a sector. Both may be negative. */
void occupancy_stand(occupancy *self, int rank, int sector, int64_t agents, int64_t load);

/* Adds (+1) or removes (-1) one of the rank's reasons to look at each of the sectors. */
void occupancy_see(occupancy *self, int rank, const int *sectors, int count, int sign);

void occupancy_hand_over(occupancy *self, int sector, int rank);

/* Ends the frame at `tick`. A subscription goes on for `linger_ticks` after the last frame in which
 * its sector was seen. Gives how many there are now that were not in the frame before. */
int64_t occupancy_end_frame(occupancy *self, double tick, double linger_ticks);

/* By sector; NULL where sectors are not owned. */
const int *occupancy_owners(const occupancy *self);

/* By rank. */
const rank_counts *occupancy_counts(const occupancy *self);

int occupancy_subscribers(const occupancy *self, int sector);

/* Lists the ranks that own the sector, or else stand in it, and gives their number. */
int occupancy_holders(const occupancy *self, int sector, int *ranks);
