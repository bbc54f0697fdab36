/* The partitioner that replays ranks chosen elsewhere: those recorded in the trace, or those of a
 * frame,id,rank file. It reads files, and so is no part of the library. */
#pragma once

#include "partitioners/crowdcut.h"

extern const crowdcut_partitioner_type given_type;
