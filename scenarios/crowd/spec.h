/* What a scenario file says, with its counts and times drawn: the same on every rank. */
#pragma once

#include "scenarios/crowd/model.h"
#include "scenarios/crowd/random.h"
#include "scenarios/crowd/terrain/route.h"
#include "scenarios/sectors/map.h"
#include "scenarios/source.h"

enum { LONGEST_S = 10000000 };

/* A goal: a random point of `place`, or, if that is NULL, the goal before moved by `shift`. */
typedef struct leg {
    const region *place;
    point shift;
} leg;

/* What an agent does after its last goal. */
typedef enum ending { ENDING_STOP, ENDING_EXIT, ENDING_LOOP, ENDING_RESTART } ending;

typedef struct group {
    const region *start;
    bool in_rows; /* rather than scattered */
    distribution count, speed, weight;
    GArray *legs;
    ending ending;
    const exit_paths *exit_paths;
} group;

/* Agents of one group that appear together. */
typedef struct wave {
    int64_t tick, first_id, count;
    uint32_t group;
} wave;

typedef struct crowd_spec {
    source_info info;
    uint64_t seed;
    ground *ground, *standing_room; /* the second is where a whole body fits */
    const region *anywhere;         /* the standing room again */
    visibility_graph *graph;
    sector_map *sectors; /* NULL for the grid */
    GArray *groups;
    GArray *waves;                    /* in order of time */
    GHashTable *regions, *exit_paths; /* own what the groups point to */
    GHashTable *checked;              /* the pairs of start and goal between which a way is known */
} crowd_spec;
