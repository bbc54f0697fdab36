/* Follows agents from frame to frame, and lists what changed: who came, left, entered a sector, or
 * gained or lost sight of one. One tracker serves every run on the same movement and grid. */
#pragma once

#include "partitioners/core/grid.h"

/* An agent keeps its slot while it is present, whereas its index in the frame shifts. */
typedef struct agent_change {
    int slot;
    int from, to; /* sectors; CROWDCUT_NONE before an arrival and after a departure */
    uint32_t old_weight, new_weight;
    size_t first_seen;      /* where its sectors start in `seen`, own sectors included: */
    int lost, kept, gained; /* those that it saw only before, in both frames, and only now */
} agent_change;

/* Lasts until the tracker advances again. */
typedef struct tracked_frame {
    const frame *frame;
    const int *sector, *slot; /* by index in the frame */
    size_t slot_count;        /* above every slot */
    const agent_change *changes;
    size_t change_count;
    const int *seen;
} tracked_frame;

typedef struct tracker tracker;

/* The grid must outlive the tracker. */
crowdcut_status tracker_create(const grid *grid, tracker **out, crowdcut_error *err);
void tracker_destroy(tracker *self);

crowdcut_status tracker_advance(tracker *self, const frame *next, tracked_frame *out,
                                crowdcut_error *err);

/* The same but quicker, where agents have come and gone and the others are as they were. */
crowdcut_status tracker_exchange(tracker *self, const frame *next, tracked_frame *out,
                                 crowdcut_error *err);

/* The sectors that an agent of the present frame sees, its own first. Lasts until the next call. */
const int *tracker_seen(tracker *self, size_t agent, int *count);
