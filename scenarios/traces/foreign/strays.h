/* Finds and mends positions that no agent had: -9999, a 0,0 among map coordinates, a number cut
 * short. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

/* After the last row. Notes each row that it changes. */
crowdcut_status strays_mend(reading *from, crowdcut_error *err);
