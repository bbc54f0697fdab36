/* What agents see, as a key that is quick to compute for a block of them and to compare. While its
 * key stays the same, an agent stands in the same cell and sees the same sectors.
 *
 * On a grid, a key is the agent's cell, and then a bit for each cell within reach. Where that would
 * take too much memory, the key is the position itself. For a graph, see tiles.h. */
#pragma once

#include "partitioners/geometry/grid.h"

enum { SIGHT_BLOCK = 256 };

/* For each agent, how far it can move down and up each axis, all at once, and keep its key. */
typedef struct sight_boxes {
    int32_t down[CROWDCUT_MAX_AXES][SIGHT_BLOCK], up[CROWDCUT_MAX_AXES][SIGHT_BLOCK];
} sight_boxes;

/* How many words a key has. */
int sight_words(const grid *grid);

/* Takes up to SIGHT_BLOCK positions, an array for each axis. Word w of agent i goes to
 * keys[w * SIGHT_BLOCK + i]. `boxes` may be NULL. */
void sight_keys(const grid *grid, const int32_t *const *position, size_t count, int32_t *keys,
                sight_boxes *boxes);

/* The sector that holds the agent, or CROWDCUT_NONE if its key does not tell. The key's words lie
 * `stride` apart. */
int sight_home(const grid *grid, const int32_t *key, size_t stride);

/* As sector_geometry's `see`, from a key. */
int sight_sectors(const grid *grid, const int32_t *key, size_t stride, int own, int *sectors);

/* sector_geometry's `see` for a grid. */
int sight_see_cells(const grid *grid, coordinates position, int own, int *sectors);
