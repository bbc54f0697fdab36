#include "partitioners/geometry/sight.h"

#include <math.h>
#include <string.h>

#include "partitioners/core/simd.h"
#include "partitioners/geometry/tiles.h"

enum {
    MAX_SPAN = 2 * GRID_MAX_REACH + 3, /* with room for rounding */
    MAX_MASK_WORDS = MAX_SPAN * MAX_SPAN * MAX_SPAN / 32 + 1,
    MAX_KEPT_MASK_WORDS = 56 /* any reach in two dimensions, and up to 5 in three */
};

static int span(const grid_axis *axis)
{
    return 2 * axis->reach + 1;
}

/* The agent's own cell, in the middle, has no bit. */
static int mask_bits(const grid *grid)
{
    return span(&grid->x) * span(&grid->y) * span(&grid->z) - 1;
}

static int mask_words(const grid *grid)
{
    return (mask_bits(grid) + 31) / 32;
}

static bool keeps_masks(const grid *grid)
{
    return !grid->sectors.graph && mask_words(grid) <= MAX_KEPT_MASK_WORDS;
}

int sight_words(const grid *grid)
{
    if (grid->tiles)
        return TILE_KEY_WORDS;
    return grid->sectors.dimensions + (keeps_masks(grid) ? mask_words(grid) : 0);
}

/* ---- From positions to masks ---- */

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

static inline gap gap_to(const grid_axis *axis, int offset)
{
    return offset == 0 ? (gap){0, 0} : (gap){1, (offset > 0 ? offset : offset + 1) * axis->size};
}

static inline double squared_gap(gap to, double within)
{
    const double distance = to.factor * within - to.edge;
    return distance * distance;
}

typedef struct mask_work {
    _Alignas(CACHE_LINE) double within[CROWDCUT_MAX_AXES][SIGHT_BLOCK];
    _Alignas(CACHE_LINE) double room[SIGHT_BLOCK]; /* what y and z leave of the squared view */
    /* Among the cells across an edge or corner, the least gap between squared distance and view. */
    _Alignas(CACHE_LINE) double margin[SIGHT_BLOCK];
} mask_work;

static inline double least(double a, double b)
{
    return a < b ? a : b;
}

static inline __attribute__((always_inline)) void make_masks(const grid *grid,
                                                             const int32_t *const *position,
                                                             size_t count, mask_work *work,
                                                             int32_t *keys, size_t stride)
{
    const size_t dimensions = (size_t)grid->sectors.dimensions;
    for (size_t a = 0; a < dimensions; a++)
        locate(&grid->axis[a], count, position[a], keys + a * stride, work->within[a]);
    uint32_t *masks = (uint32_t *)keys + dimensions * stride;
    memset(masks, 0, (size_t)mask_words(grid) * stride * sizeof *masks);
    for (size_t i = 0; i < count; i++)
        work->margin[i] = INFINITY;

    /* A tie is out of sight, also where the edge of a stretched sector carries rounding error. */
    const double view_squared = grid->view * grid->view * (1 - 1e-13);
    size_t bit = 0;
    for (int dz = -grid->z.reach; dz <= grid->z.reach; dz++)
        for (int dy = -grid->y.reach; dy <= grid->y.reach; dy++) {
            const gap along_y = gap_to(&grid->y, dy);
            const gap along_z = gap_to(&grid->z, dz);
            for (size_t i = 0; i < count; i++)
                work->room[i] = view_squared - squared_gap(along_y, work->within[1][i]);
            for (size_t i = 0; dz != 0 && i < count; i++)
                work->room[i] -= squared_gap(along_z, work->within[2][i]);
            for (int dx = -grid->x.reach; dx <= grid->x.reach; dx++) {
                if (dx == 0 && dy == 0 && dz == 0)
                    continue;
                const gap along_x = gap_to(&grid->x, dx);
                uint32_t *restrict mask = masks + bit / 32 * stride;
                const uint32_t flag = 1U << bit++ % 32;
                const double ignored = (dx != 0) + (dy != 0) + (dz != 0) > 1 ? 0 : INFINITY;
                for (size_t i = 0; i < count; i++) {
                    const double spare = work->room[i] - squared_gap(along_x, work->within[0][i]);
                    mask[i] |= spare > 0 ? flag : 0;
                    work->margin[i] = least(work->margin[i], fabs(spare) + ignored);
                }
            }
        }
}

/* A key changes on the cell's faces, on the planes where a cell straight ahead enters the view, and
 * on the spheres where one across an edge or corner does. */
static inline __attribute__((always_inline)) void
find_boxes(const grid *grid, size_t count, mask_work *work, sight_boxes *restrict out)
{
    const double rounding = 1e-3;
    const double view = grid->view;
    const double per_axis = 1 / sqrt(grid->sectors.dimensions);
    double *restrict radius = work->margin;
    for (size_t i = 0; i < count; i++)
        radius[i] = least((sqrt(view * view + radius[i]) - view) * per_axis, 1 << 29);
    for (int a = 0; a < grid->sectors.dimensions; a++) {
        const double size = grid->axis[a].size;
        const double first = fmod(view, size);
        const double planes[] = {first, size - first};
        for (size_t i = 0; i < count; i++) {
            const double within = work->within[a][i];
            double down = least(radius[i], within);
            double up = least(radius[i], size - within);
            for (int p = 0; p < 2; p++) {
                down = least(down, planes[p] < within + rounding ? within - planes[p] : down);
                up = least(up, planes[p] > within - rounding ? planes[p] - within : up);
            }
            out->down[a][i] = (int32_t)(down > rounding ? down - rounding : 0);
            out->up[a][i] = (int32_t)(up > rounding ? up - rounding : 0);
        }
    }
}

VECTORISED void sight_keys(const grid *grid, const int32_t *const *position, size_t count,
                           int32_t *keys, sight_boxes *boxes)
{
    if (grid->tiles) {
        tiles_keys(grid->tiles, position, count, keys, boxes);
        return;
    }
    if (keeps_masks(grid)) {
        mask_work work;
        make_masks(grid, position, count, &work, keys, SIGHT_BLOCK);
        if (boxes)
            find_boxes(grid, count, &work, boxes);
        return;
    }
    for (int a = 0; a < grid->sectors.dimensions; a++)
        memcpy(keys + a * SIGHT_BLOCK, position[a], count * sizeof *keys);
    if (boxes)
        memset(boxes, 0, sizeof *boxes);
}

/* ---- From masks to sectors ---- */

static coordinates first_words(const grid *grid, const int32_t *key, size_t stride)
{
    return (coordinates){
        {key[0], key[stride], grid->sectors.dimensions == 3 ? key[2 * stride] : 0}};
}

int sight_home(const grid *grid, const int32_t *key, size_t stride)
{
    if (grid->tiles)
        return tiles_home(grid->tiles, key);
    const coordinates cell = first_words(grid, key, stride);
    return keeps_masks(grid)
               ? grid_sector_of(grid, (grid_cell){{cell.along[0], cell.along[1], cell.along[2]}})
               : CROWDCUT_NONE;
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

static int read_mask(const grid *grid, const int32_t *key, size_t stride, int own, int *sectors)
{
    const int columns = span(&grid->x);
    const int bits = mask_bits(grid);
    const coordinates middle = first_words(grid, key, stride);
    const int32_t *masks = key + (size_t)grid->sectors.dimensions * stride;
    const bool may_repeat = wraps_round(&grid->x) || wraps_round(&grid->y) || wraps_round(&grid->z);
    /* The bits ascend, so the row that a bit lies in is found by stepping on, without dividing. */
    grid_cell cell = {{0, middle.along[1] - grid->y.reach, middle.along[2] - grid->z.reach}};
    int row_start = 0;
    int count = 0;
    sectors[count++] = own;
    for (int word = 0; word * 32 < bits; word++)
        for (uint32_t mask = (uint32_t)masks[(size_t)word * stride]; mask; mask &= mask - 1) {
            const int bit = word * 32 + __builtin_ctz(mask);
            const int place = bit < bits / 2 ? bit : bit + 1;
            for (; place >= row_start + columns; row_start += columns)
                if (++cell.along[1] > middle.along[1] + grid->y.reach) {
                    cell.along[1] -= span(&grid->y);
                    cell.along[2]++;
                }
            cell.along[0] = middle.along[0] - grid->x.reach + place - row_start;
            const int sector = grid_sector_of(grid, cell);
            if (sector != CROWDCUT_NONE && sector != own &&
                !(may_repeat && contains(sectors, count, sector)))
                sectors[count++] = sector;
        }
    return count;
}

int sight_see_cells(const grid *grid, coordinates position, int own, int *sectors)
{
    int32_t key[CROWDCUT_MAX_AXES + MAX_MASK_WORDS];
    const int32_t *const along[] = {position.along, position.along + 1, position.along + 2};
    mask_work work;
    make_masks(grid, along, 1, &work, key, 1);
    return read_mask(grid, key, 1, own, sectors);
}

int sight_sectors(const grid *grid, const int32_t *key, size_t stride, int own, int *sectors)
{
    if (grid->tiles)
        return tiles_sectors(grid->tiles, key, stride, own, sectors);
    return keeps_masks(grid)
               ? read_mask(grid, key, stride, own, sectors)
               : grid->geometry->see(grid, first_words(grid, key, stride), own, sectors);
}
