/* Into how many connected pieces the ranks' sectors fall, and how long their borders are. */
#pragma once

#include "metrics/scoring/occupancy.h"

/* The mean over the ranks that hold any sector, or 0 if none does. */
double pieces_per_rank(const occupancy *occupancy, const crowdcut_sectors *sectors, int ranks);

/* How many pairs of neighbours have different owners. */
int64_t cut_between_owners(const crowdcut_sectors *sectors, const int *owner);
