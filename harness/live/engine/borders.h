/* The shape of the sectors that one rank holds. */
#pragma once

#include "partitioners/crowdcut.h"

typedef struct borders {
    int64_t pieces; /* connected ones */
    int64_t length; /* pairs of neighbours of which the rank holds only one */
} borders;

/* `held` is by sector. */
borders borders_measure(const crowdcut_sectors *sectors, const bool *held);
