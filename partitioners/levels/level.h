/* A level of ownership says what a rank owns. It is one constant object: where an agent runs, what
 * an algorithm is shown and returns, and the halo's rule. Replay, the library and the live engine
 * share it. partitioners/levels has a file for each. */
#pragma once

#include "partitioners/geometry/regions.h"
#include "partitioners/tracking/tracker.h"

typedef struct balancer balancer;
typedef struct communicator communicator;
typedef struct level level;

/* Agents with what a call needs to know of them, by index in the frame. */
typedef struct agent_table {
    frame frame;
    int dimensions;
    const int *sector;   /* NULL at a level without sectors */
    const int *previous; /* the rank before the call; CROWDCUT_NONE for a newcomer */
    int *rank;           /* where each would be without the call, then its outcome; or NULL */
} agent_table;

/* Who owns what in one run. Each level's state starts with this. */
typedef struct ownership {
    const level *level;
    const grid *grid;
    int ranks;
    double linger_ticks;
    bool prices_moves;  /* so the algorithm must know where agents really are before a call */
    communicator *comm; /* NULL in a process that sees all agents */
    bool gathers;       /* only the root runs the algorithm, so it must be brought all agents */
    balancer *balancer; /* wherever the algorithm runs */

    double tick; /* since frame 0 */
    int64_t calls;
    bool called;       /* in the latest frame */
    double operations; /* that its call took on the slowest rank; known where the algorithm runs */
    const crowdcut_interval *last; /* set before a call by whoever scores the run */
    /* Each level fills its own. */
    const int *sector_owner;
    const int *slot_rank;
    const regions *regions;
} ownership;

/* One frame, as a level gets it. */
typedef struct level_input {
    const tracked_frame *tracked;
    const int *present; /* by index, the rank that holds each agent or CROWDCUT_NONE; may be NULL */
    crowdcut_call call; /* its number, frame and tick */
} level_input;

typedef enum halo_rule {
    HALO_OF_OWNED_SECTORS,    /* a rank subscribes to the sectors in sight that another owns */
    HALO_OF_OCCUPIED_SECTORS, /* or to those that another has agents in */
    HALO_OF_GHOSTS,           /* it gets the agents and images within the view of its box */
    HALO_RULE_COUNT
} halo_rule;

struct level {
    const char *name;  /* as users spell it */
    const char *item;  /* what an algorithm assigns */
    bool owns_space;   /* so an agent changes rank as it moves, also between calls */
    bool returns_cuts; /* so it calls a type's `cut`, and not its `assign` */
    halo_rule halo;
    tracking to_call, to_count_halo; /* what the tracker has to follow */
    size_t state_size;

    /* `stop` follows even if this fails. */
    crowdcut_status (*start)(ownership *self, crowdcut_error *err);
    void (*stop)(ownership *self);
    /* Takes every frame, before any call. */
    crowdcut_status (*follow)(ownership *self, const level_input *now, crowdcut_error *err);
    /* Shows the algorithm the frame, and takes its answer. Collective, but the ranks have yet to
     * agree on its status. */
    crowdcut_status (*call)(ownership *self, const level_input *now, crowdcut_error *err);
    /* Where each agent of the latest frame runs. */
    void (*place)(const ownership *self, const tracked_frame *tracked, int *rank);
    /* Where an agent would run that appeared at this position before the next call. `sector` is
     * as a frame names it, or CROWDCUT_NONE. */
    int (*place_newcomer)(ownership *self, coordinates position, int sector);
    crowdcut_status (*checkpoint)(ownership *self, crowdcut_archive *archive, crowdcut_error *err);
};

extern const level level_sectors, level_agents, level_regions;

const level *level_of(crowdcut_level id);
crowdcut_status level_parse(const char *name, crowdcut_level *id, crowdcut_error *err);

static inline const char *level_name(crowdcut_level id)
{
    return level_of(id)->name;
}

static inline bool level_has_sectors(crowdcut_level id)
{
    return level_of(id)->to_call & TRACK_SECTORS;
}
