/* The partitioner that replays ranks chosen elsewhere: those recorded in the trace, or those of a
 * frame,id,rank file or a partition.csv. It reads files, and so is no part of the library. */
#pragma once

#include "partitioners/calls/choice.h"
#include "scenarios/source.h"

extern const crowdcut_partitioner_type given_type;

/* Takes from its file what the choice leaves open: the level, and for a partition.csv the longest
 * interval that meets all its frames. */
crowdcut_status given_complete(choice *chosen, crowdcut_error *err);

typedef struct given_ranks {
    int count;
    bool may_count_from_1; /* rank 0 never has an agent, so there may be one rank fewer */
} given_ranks;

/* Reads the trace until it finds an agent on rank 0. */
crowdcut_status given_lacks_rank_0(source *trace, bool *lacks, crowdcut_error *err);

/* *ranks are the trace's, and become those that the choice states or that its file implies. */
crowdcut_status given_count_ranks(const choice *chosen, given_ranks *ranks, crowdcut_error *err);

/* Nobody recorded ranks for frames that are added to a sparse trace, and the last ones could make
 * the program look worse than it is. So this leaves them out for `given`, where that is so. */
void given_choose_frames(const choice *chosen, source_options *options);
