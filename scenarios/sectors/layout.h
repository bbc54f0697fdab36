/* The sectors that a source is replayed on, where they are not the grid's: its own, or those of
 * --sectors. */
#pragma once

#include "scenarios/sectors/map.h"
#include "scenarios/source.h"

/* Starts as {0}. */
typedef struct sector_layout {
    sector_map *map; /* of --sectors */
    const char *name;
    int *of_road;    /* by the source's own roads; NULL if frames do not name their sectors */
    GArray *sectors; /* of the latest frame */
} sector_layout;

/* Whether the options leave the source with a graph. */
bool layout_is_graph(const source_info *info, const source_options *options);

/* Sets the world's graph, and for a graph its box and sector size. Adds to `notes`. */
crowdcut_status layout_settle(sector_layout *self, source_info *info, const source_options *options,
                              GPtrArray *notes, crowdcut_error *err);

/* Gives a frame of `from` the sectors that its roads name. */
crowdcut_status layout_place(sector_layout *self, const source *from, frame *next,
                             crowdcut_error *err);

void layout_clear(sector_layout *self);

/* Goes through the frames of an open source, and fails if they do not belong to the sectors of the
 * file `name`. */
crowdcut_status layout_check_fit(source *opened, const char *name, crowdcut_error *err);
