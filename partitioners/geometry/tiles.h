/* Sight on a graph, as a key that is quick to compute and to compare: a square tile, and a bit for
 * each sector that can be seen from somewhere in it. */
#pragma once

#include "partitioners/geometry/sight.h"

enum { TILE_KEY_WORDS = 3 };

typedef struct tiles tiles;

/* NULL if memory ran out. The grid must outlive it. */
tiles *tiles_create(const grid *grid);
void tiles_destroy(tiles *self);

/* As sight_keys, sight_home and sight_sectors. */
void tiles_keys(tiles *self, const int32_t *const *position, size_t count, int32_t *keys,
                sight_boxes *boxes);
int tiles_home(tiles *self, const int32_t *key);
int tiles_sectors(tiles *self, const int32_t *key, size_t stride, int own, int *sectors);
