/* A source with only every so many of its frames. */
#pragma once

#include "scenarios/source.h"

/* Takes over a source without added frames, and keeps its frames 0, `every`, 2 `every`, ... Each
 * stands for the ticks since the last one kept. */
source *thinned_open(source *inner, int64_t every);
