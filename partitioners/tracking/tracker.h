/* Follows agents from frame to frame, and lists what changed: who came, left, entered a sector, or
 * gained or lost sight of one. One tracker serves every run on the same movement and grid. */
#pragma once

#include "partitioners/geometry/grid.h"
#include "partitioners/tracking/census.h"

/* What to follow, besides who comes and goes. */
enum {
    TRACK_SECTORS = 1, /* where agents stand; without it, all count as in sector 0 */
    TRACK_SIGHT = 2,   /* what each agent sees */
    TRACK_CENSUS = 4   /* the sums of both for each sector */
};
typedef unsigned tracking;

/* An agent keeps its slot while it is present, whereas its index in the frame shifts. */
typedef struct agent_change {
    int slot;
    int from, to; /* sectors; CROWDCUT_NONE before an arrival and after a departure */
    uint32_t old_weight, new_weight;
    int lost, gained;  /* how many sectors left and entered its sight */
    size_t first_seen; /* for tracker_sight_change */
} agent_change;

typedef struct tracker tracker;

/* Lasts until the tracker advances again. */
typedef struct tracked_frame {
    const frame *frame;
    const int *sector, *slot; /* by index in the frame */
    size_t slot_count;        /* above every slot */
    const agent_change *changes;
    size_t change_count;
    const census *census; /* with TRACK_CENSUS */
    tracker *tracker;     /* with TRACK_SIGHT, for the two questions below */
} tracked_frame;

/* The grid must outlive the tracker. The caller owns *out, even on failure. */
crowdcut_status tracker_create(const grid *grid, tracking what, tracker **out, crowdcut_error *err);
void tracker_destroy(tracker *self);

crowdcut_status tracker_advance(tracker *self, const frame *next, tracked_frame *out,
                                crowdcut_error *err);

void tracker_checkpoint(tracker *self, crowdcut_archive *archive);

/* The sectors that an agent of the present frame sees, its own first. Like the next function's
 * answer, they last until either is called again. */
const int *tracker_seen(tracker *self, size_t agent, int *count);

/* The sectors that left the agent's sight, and then those that entered it, its own included. */
const int *tracker_sight_change(tracker *self, const agent_change *change);
