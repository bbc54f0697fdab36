/* Agents share a parcel if they see the same sectors, are heading about the same way and have the
 * same plan for the near future. That saves most of the work in a dense crowd. */
#pragma once

#include "partitioners/algorithms/lookahead/forecast/motion.h"
#include "partitioners/algorithms/lookahead/forecast/outlook.h"

/* Adds parcels that have no pins and no forecast yet. Headings are told apart by where
 * they lead, in steps of 1 / `per_sector` sectors. False if memory ran out. */
bool pack_agents(const motion *seen, const crowdcut_call *call, float per_sector, outlook *ahead);
