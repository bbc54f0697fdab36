#include "partitioners/core/sight.h"

#include <math.h>
#include <string.h>

#include "partitioners/core/simd.h"

static int span(const grid_axis *axis)
{
    return 2 * axis->reach + 1;
}

int sight_words(const grid *grid)
{
    return SIGHT_MASK + (span(&grid->x) * span(&grid->y) + 30) / 32;
}

/* Doubles hold these whole numbers and their squares exactly, and vectorise better than int64. */
static inline void locate(const grid_axis *axis, size_t count, const int32_t *restrict position,
                          int32_t *restrict cell, double *restrict within)
{
    const double start = axis->start;
    const double size = axis->size;
    const double limit = 1 << 30;
    for (size_t i = 0; i < count; i++) {
        const double from_start = position[i] - start;
        double whole = floor(from_start / size);
        whole = whole > limit ? limit : whole;
        whole = whole < -limit ? -limit : whole;
        cell[i] = (int32_t)whole;
        within[i] = from_start - whole * size;
    }
}

/* The distance along an axis to the cell `offset` away is |factor * within - edge|. */
typedef struct gap {
    double factor, edge;
} gap;

static gap gap_to(const grid_axis *axis, int offset)
{
    return offset == 0 ? (gap){0, 0} : (gap){1, (offset > 0 ? offset : offset + 1) * axis->size};
}

VECTORISED void sight_keys(const grid *grid, size_t count, const int32_t *x, const int32_t *y,
                           int32_t *keys)
{
    _Alignas(CACHE_LINE) double within_x[SIGHT_BLOCK];
    _Alignas(CACHE_LINE) double within_y[SIGHT_BLOCK];
    _Alignas(CACHE_LINE) double room[SIGHT_BLOCK];
    locate(&grid->x, count, x, keys + SIGHT_COLUMN * SIGHT_BLOCK, within_x);
    locate(&grid->y, count, y, keys + SIGHT_ROW * SIGHT_BLOCK, within_y);
    uint32_t *masks = (uint32_t *)keys + SIGHT_MASK * SIGHT_BLOCK;
    memset(masks, 0, (size_t)(sight_words(grid) - SIGHT_MASK) * SIGHT_BLOCK * sizeof *masks);

    /* A tie is out of sight, also where the edge of a stretched sector carries rounding error. */
    const double view_squared = grid->view * grid->view * (1 - 1e-13);
    int bit = 0;
    for (int dy = -grid->y.reach; dy <= grid->y.reach; dy++) {
        const gap up = gap_to(&grid->y, dy);
        for (size_t i = 0; i < count; i++) {
            const double distance = up.factor * within_y[i] - up.edge;
            room[i] = view_squared - distance * distance;
        }
        for (int dx = -grid->x.reach; dx <= grid->x.reach; dx++) {
            if (dx == 0 && dy == 0)
                continue;
            const gap across = gap_to(&grid->x, dx);
            uint32_t *restrict mask = masks + bit / 32 * SIGHT_BLOCK;
            const uint32_t flag = 1U << bit++ % 32;
            for (size_t i = 0; i < count; i++) {
                const double distance = across.factor * within_x[i] - across.edge;
                mask[i] |= distance * distance < room[i] ? flag : 0;
            }
        }
    }
}

static bool contains(const int *sectors, int count, int sector)
{
    for (int i = 0; i < count; i++)
        if (sectors[i] == sector)
            return true;
    return false;
}

static bool wraps_round(const grid_axis *axis)
{
    return axis->periodic && span(axis) > axis->cells;
}

int sight_sectors(const grid *grid, const int32_t *key, size_t stride, int own, int *sectors)
{
    const int across = span(&grid->x);
    const int centre = across * span(&grid->y) / 2;
    const int column = key[SIGHT_COLUMN * stride] - grid->x.reach;
    const int row = key[SIGHT_ROW * stride] - grid->y.reach;
    const bool may_repeat = wraps_round(&grid->x) || wraps_round(&grid->y);
    int count = 0;
    sectors[count++] = own;
    for (int word = 0; word * 32 < 2 * centre; word++)
        for (uint32_t mask = (uint32_t)key[(size_t)(SIGHT_MASK + word) * stride]; mask;
             mask &= mask - 1) {
            const int bit = word * 32 + __builtin_ctz(mask);
            const int place = bit < centre ? bit : bit + 1;
            const int sector = grid_sector_in(grid, column + place % across, row + place / across);
            if (sector != CROWDCUT_NONE && sector != own &&
                !(may_repeat && contains(sectors, count, sector)))
                sectors[count++] = sector;
        }
    return count;
}
