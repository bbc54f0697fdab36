/* What agents see, as a key that is quick to compute for a block of them and to compare: the
 * column and row that one stands in, then a bit for each cell within reach. */
#pragma once

#include "partitioners/core/grid.h"

enum {
    SIGHT_BLOCK = 256,
    SIGHT_COLUMN = 0,
    SIGHT_ROW = 1,
    SIGHT_MASK = 2,
    SIGHT_MAX_SECTORS = (2 * GRID_MAX_REACH + 1) * (2 * GRID_MAX_REACH + 1)
};

/* How many words a key has. */
int sight_words(const grid *grid);

/* Word w of agent i goes to keys[w * SIGHT_BLOCK + i]. The count is at most SIGHT_BLOCK. */
void sight_keys(const grid *grid, size_t count, const int32_t *x, const int32_t *y, int32_t *keys);

/* Lists `own` and the other sectors that a key's bits name, each once, and gives their number. The
 * key's words lie `stride` apart. */
int sight_sectors(const grid *grid, const int32_t *key, size_t stride, int own, int *sectors);
