/* Into how many connected pieces the ranks' sectors fall. */
#pragma once

#include "metrics/scoring/occupancy.h"

/* The mean over the ranks that hold any sector, or 0 if none does. */
double pieces_per_rank(const occupancy *occupancy, const crowdcut_sectors *sectors, int ranks);
