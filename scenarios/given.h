/* The partitioner that replays ranks chosen elsewhere: those recorded in the trace, or those of a
 * frame,id,rank file. It reads files, and so is no part of the library. */
#pragma once

#include "partitioners/core/choice.h"

extern const crowdcut_partitioner_type given_type;

/* The rank count that the choice states or that its file implies; else `recorded`, the trace's. */
crowdcut_status given_count_ranks(const choice *chosen, int recorded, int *ranks,
                                  crowdcut_error *err);
