/* What the files of the interface for simulators share. */
#pragma once

#include "partitioners/calls/driver.h"
#include "partitioners/core/archive.h"
#include "partitioners/library/intake.h"

typedef struct distributed distributed;

struct crowdcut_partitioner {
    crowdcut_world world;
    choice choice;
    grid *grid;
    intake intake;
    frame frame;
    tracker *tracker;
    driver *driver;
    bool broken;
    crowdcut_archive checkpoint;

    VECTOR(int) placed, rank, slot_rank, cell_owner;
    VECTOR(crowdcut_move) moves;

    /* Only on MPI ranks. */
    communicator *comm;
    distributed *distributed;
};

/* Fills a zeroed partitioner whose `comm` is set, if it has one. */
crowdcut_status partitioner_set_up(crowdcut_partitioner *self, const crowdcut_config *config,
                                   crowdcut_error *err);

/* Checks the agents, and fills `out`, which borrows from both `taken` and them. */
crowdcut_status partitioner_take_frame(const crowdcut_partitioner *self, intake *taken,
                                       const crowdcut_agents *agents, frame *out,
                                       crowdcut_error *err);

/* Collective. Lets the tracker of each rank follow the agents to their new ranks. */
crowdcut_status distributed_follow_migration(crowdcut_partitioner *self,
                                             const crowdcut_agents *agents, crowdcut_error *err);

/* Accepts NULL. */
void distributed_destroy(distributed *self);
