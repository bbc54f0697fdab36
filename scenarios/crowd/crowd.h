/* A scenario's crowd, or one rank's share of it. An agent's step depends only on the seed, its own
 * state and the positions of those in range, so every split of the agents moves them alike.
 *
 *     crowd_open                 tick 0, nobody present
 *     crowd_spawn, crowd_frame   then for each further tick:
 *     crowd_step, crowd_spawn, crowd_frame
 *
 * crowd_take and crowd_merge may come between any two of these. */
#pragma once

#include "scenarios/crowd/model.h"
#include "scenarios/source.h"

/* The whole state of an agent. It holds no pointers or padding, so it can be sent as bytes. */
typedef struct crowd_agent {
    uint64_t id;
    int32_t x, y;
    uint32_t weight;
    uint32_t inner[21];
} crowd_agent;

typedef struct crowd crowd;

/* Takes what scenario_open takes. The caller owns *out. */
crowdcut_status crowd_open(const char *name, const source_options *options, crowd **out,
                           crowdcut_error *err);
void crowd_destroy(crowd *self);

const source_info *crowd_info(const crowd *self);

/* Sees every agent that appears, in ascending order of id. Ids count from 0 in order of time. */
typedef bool crowd_filter(void *context, const crowd_agent *newcomer);

/* Adds the agents that appear on the present tick and pass `keep`, which may be NULL. */
void crowd_spawn(crowd *self, crowd_filter *keep, void *context);

/* The agents held, at the present tick. Copies nothing, and lasts until the crowd changes. */
const frame *crowd_frame(crowd *self);

/* Whether the next step reads its halo: agents steer on 2 ticks in 5 and coast on the others. */
bool crowd_steers(const crowd *self);

/* Goes on to the next tick, and drops those who reach an exit. `halo` holds, in any order and once
 * each, the present positions of all agents held elsewhere that are in range of one held here.
 * It may hold farther ones too. */
void crowd_step(crowd *self, const crowd_position *halo, size_t halo_count);

/* Moves the agents at these ascending indices of the frame out of the crowd, into `leavers`. */
void crowd_take(crowd *self, const size_t *indices, size_t count, crowd_agent *leavers);

/* Adds agents taken from a crowd of the same scenario, options and tick, in any order. */
void crowd_merge(crowd *self, const crowd_agent *arrivals, size_t count);
