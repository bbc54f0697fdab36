/* Small simulators of other things than crowds, which give `benchmark` inputs that anyone can make
 * again. They use only + - * / and sqrt, so that every machine gets the same bits. Each reads the
 * options seed, agents and duration_s, and the caller owns the source. */
#pragma once

#include "scenarios/source.h"

/* A block of liquid falls over in a tank, in two dimensions. */
source *synthetic_dam(const source_options *options);
/* Two drops collide while they drift across the faces of a periodic box. */
source *synthetic_drops(const source_options *options);

/* A square city, whose traffic swells towards its centre and ebbs again. */
source *synthetic_city(const source_options *options);
/* A long town with steady trips between any two junctions. */
source *synthetic_town(const source_options *options);
