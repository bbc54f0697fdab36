/* A tile is surveyed when the first agent enters it. Some sectors are in sight from all of it. For
 * each of the others it keeps two bounds on the distance: the sector's segment nearest to the
 * tile's centre, and a line that all of the sector lies behind. Only where the view falls between
 * the two is the shape itself asked, so the answer is exact.
 *
 * Outside the tiles, and in one with too many sectors in sight, the key is the position. */
#include "partitioners/geometry/tiles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "partitioners/core/simd.h"
#include "partitioners/geometry/shapes.h"

enum { MOST_TILES = 1 << 20, MOST_IN_SIGHT = 64, LANES = 8 };

/* Of eight sectors, in tile sizes from the tile's centre. */
typedef struct bounds {
    float x[LANES], y[LANES], dx[LANES], dy[LANES], per_square[LANES]; /* the segment */
    float normal_x[LANES], normal_y[LANES], offset[LANES];             /* the line */
} bounds;

/* Its bounds follow it, and then its sectors, the doubtful ones first. */
typedef struct tile {
    int count, doubtful;
    int holder; /* the polygon that covers all of it, or CROWDCUT_NONE */
} tile;

struct tiles {
    const grid *grid;
    double corner[2], size;
    int along[2];
    arena memory;
    struct {
        tile head;
        bounds bounds[MOST_IN_SIGHT / LANES];
        int sectors[MOST_IN_SIGHT];
    } latest;   /* as surveyed; if memory runs out, it is only not kept */
    tile *at[]; /* NULL until surveyed */
};

static tile crowded = {.count = MOST_IN_SIGHT + 1, .holder = CROWDCUT_NONE};

static bounds *bounds_of(tile *self)
{
    return (bounds *)(self + 1);
}

static int *sectors_of(tile *self)
{
    return (int *)(bounds_of(self) + (self->doubtful + LANES - 1) / LANES);
}

tiles *tiles_create(const grid *grid)
{
    const rectangle all = shapes_bounds(grid->shapes, CROWDCUT_NONE);
    const double longest = fmax(all.high[0] - all.low[0], all.high[1] - all.low[1]);
    const double wanted = grid->shapes->areas ? fmax(grid->view / 2, grid->x.size / 8)
                                              : fmax(grid->view, grid->x.size) / 2;
    tiles made = {grid, .size = ceil(fmax(fmax(wanted, 1), longest / sqrt(MOST_TILES)))};
    for (int a = 0; a < 2; a++) {
        made.corner[a] = floor(all.low[a]) - made.size;
        made.along[a] = (int)((all.high[a] - made.corner[a]) / made.size) + 2;
    }
    tiles *self =
        calloc(1, sizeof made + (size_t)made.along[0] * (size_t)made.along[1] * sizeof(tile *));
    if (self)
        *self = made;
    return self;
}

void tiles_destroy(tiles *self)
{
    if (self)
        arena_release(&self->memory);
    free(self);
}

/* ---- Surveying a tile ---- */

typedef struct candidate {
    int sector;
    bool is_sure;
    double gap; /* squared, to the nearest segment */
    segment nearest;
    double normal[2], offset;
} candidate;

typedef struct survey {
    double x, y, half, view_squared, reach_squared;
    int count;
    candidate found[MOST_IN_SIGHT + 1];
} survey;

/* Distance is convex, so the corners tell. */
static bool is_seen_from_all(const survey *self, const segment *side)
{
    for (int corner = 0; corner < 4; corner++)
        if (segment_gap_squared(side, self->x + (corner & 1 ? self->half : -self->half),
                                self->y + (corner & 2 ? self->half : -self->half)) >=
            self->view_squared * (1 - 1e-9))
            return false;
    return true;
}

static void find_nearest(void *context, int sector, const segment *side)
{
    survey *self = context;
    const double gap = segment_gap_squared(side, self->x, self->y);
    if (gap > self->reach_squared || self->count > MOST_IN_SIGHT)
        return;
    if (self->count == 0 || self->found[self->count - 1].sector != sector)
        self->found[self->count++] = (candidate){sector, .gap = INFINITY, .offset = INFINITY};
    candidate *own = &self->found[self->count - 1];
    own->is_sure = own->is_sure || (gap < self->view_squared && is_seen_from_all(self, side));
    if (gap < own->gap) {
        own->gap = gap;
        own->nearest = *side;
    }
}

static void aim_line(const survey *self, candidate *own)
{
    const segment s = own->nearest;
    const double dx = s.x1 - s.x0;
    const double dy = s.y1 - s.y0;
    const double share =
        fmax(0, fmin(1, ((self->x - s.x0) * dx + (self->y - s.y0) * dy) / (dx * dx + dy * dy)));
    const double toward[] = {s.x0 + share * dx - self->x, s.y0 + share * dy - self->y};
    const double length = sqrt(toward[0] * toward[0] + toward[1] * toward[1]);
    for (int a = 0; a < 2 && length > 0; a++)
        own->normal[a] = toward[a] / length;
}

/* The segments come in the same order as before. */
static void push_line(void *context, int sector, const segment *side)
{
    survey *self = context;
    if (segment_gap_squared(side, self->x, self->y) > self->reach_squared)
        return;
    self->count += self->found[self->count].sector != sector;
    candidate *own = &self->found[self->count];
    const double one =
        (side->x0 - self->x) * own->normal[0] + (side->y0 - self->y) * own->normal[1];
    const double two =
        (side->x1 - self->x) * own->normal[0] + (side->y1 - self->y) * own->normal[1];
    own->offset = one < own->offset ? one : own->offset;
    own->offset = two < own->offset ? two : own->offset;
}

/* The segment is cut to the reach, so that floats are precise enough. */
static void set_bounds(const tiles *self, const survey *seen, const candidate *own, bounds *to,
                       int lane)
{
    const segment s = own->nearest;
    const double dx = (s.x1 - s.x0) / self->size;
    const double dy = (s.y1 - s.y0) / self->size;
    const double x = (s.x0 - seen->x) / self->size;
    const double y = (s.y0 - seen->y) / self->size;
    const double square = fmax(dx * dx + dy * dy, 1e-12);
    const double middle = fmax(0, fmin(1, -(x * dx + y * dy) / square));
    const double first = fmax(0, middle - 1 / sqrt(square));
    const double share = fmin(1, middle + 1 / sqrt(square)) - first;
    /* From inside a polygon, its border says nothing. */
    const shapes *index = self->grid->shapes;
    const bool may_hold =
        index->areas && (own->offset <= 0 || shapes_hold(index, own->sector, seen->x, seen->y));
    to->x[lane] = (float)(x + first * dx);
    to->y[lane] = (float)(y + first * dy);
    to->dx[lane] = (float)(share * dx);
    to->dy[lane] = (float)(share * dy);
    to->per_square[lane] = (float)(1 / (share * share * square));
    to->normal_x[lane] = (float)own->normal[0];
    to->normal_y[lane] = (float)own->normal[1];
    to->offset[lane] = may_hold ? -INFINITY : (float)(own->offset / self->size);
}

/* Gives the polygon that covers the tile, which is in sight even if its border is not. */
static int add_holder(const tiles *self, survey *seen)
{
    const int holder = shapes_holder(self->grid->shapes, seen->x, seen->y, CROWDCUT_NONE);
    int own = seen->count;
    bool is_covered = holder != CROWDCUT_NONE;
    for (int c = 0; c < seen->count; c++) {
        is_covered &= seen->found[c].gap > 2 * seen->half * seen->half;
        own = seen->found[c].sector == holder ? c : own;
    }
    if (holder == CROWDCUT_NONE || seen->view_squared == 0 || (own < seen->count && !is_covered))
        return is_covered ? holder : CROWDCUT_NONE;
    seen->found[own] = (candidate){holder, .is_sure = true};
    seen->count += own == seen->count;
    return is_covered ? holder : CROWDCUT_NONE;
}

static tile *survey_tile(tiles *self, int number)
{
    const div_t place = div(number, self->along[0]);
    const double reach = self->grid->view + self->size * 0.7072;
    survey seen = {self->corner[0] + (place.rem + 0.5) * self->size,
                   self->corner[1] + (place.quot + 0.5) * self->size, self->size / 2,
                   grid_view_squared(self->grid), .reach_squared = reach * reach};
    const rectangle within = {{seen.x - reach, seen.y - reach}, {seen.x + reach, seen.y + reach}};
    shapes_visit(self->grid->shapes, &within, find_nearest, &seen);
    const int bordering = seen.count;
    if (bordering >= MOST_IN_SIGHT)
        return &crowded;
    for (int c = 0; c < bordering; c++)
        aim_line(&seen, &seen.found[c]);
    seen.count = 0;
    shapes_visit(self->grid->shapes, &within, push_line, &seen);
    seen.count = bordering;
    tile head = {.holder = add_holder(self, &seen)};
    head.count = seen.count;
    for (int c = 0; c < seen.count; c++)
        head.doubtful += !seen.found[c].is_sure;
    tile *made = memset(&self->latest, 0, sizeof self->latest);
    *made = head;
    for (int c = 0, doubtful = 0, sure = head.doubtful; c < seen.count; c++) {
        const candidate *own = &seen.found[c];
        if (!own->is_sure)
            set_bounds(self, &seen, own, bounds_of(made) + doubtful / LANES, doubtful % LANES);
        sectors_of(made)[own->is_sure ? sure++ : doubtful++] = own->sector;
    }
    return made;
}

static tile *keep_tile(tiles *self, int number)
{
    tile *found = survey_tile(self, number);
    if (found == &crowded)
        return self->at[number] = found;
    const size_t size = (size_t)((char *)(sectors_of(found) + found->count) - (char *)found);
    self->at[number] = arena_array(&self->memory, 1, size);
    return self->at[number] ? memcpy(self->at[number], found, size) : found;
}

static inline tile *tile_at(tiles *self, int number)
{
    if (number == CROWDCUT_NONE)
        return &crowded;
    return self->at[number] ? self->at[number] : keep_tile(self, number);
}

/* ---- Keys ---- */

/* For each of eight sectors, how far it surely lies within the view, and surely beyond it. */
static inline void bound(const bounds *restrict of, float x, float y, float view,
                         float *restrict within, float *restrict beyond)
{
    for (int i = 0; i < LANES; i++) {
        const float px = x - of->x[i];
        const float py = y - of->y[i];
        float share = (px * of->dx[i] + py * of->dy[i]) * of->per_square[i];
        share = share > 0 ? share : 0;
        share = share < 1 ? share : 1;
        const float gx = px - share * of->dx[i];
        const float gy = py - share * of->dy[i];
        within[i] = view - sqrtf(gx * gx + gy * gy);
        beyond[i] = of->offset[i] - x * of->normal_x[i] - y * of->normal_y[i] - view;
    }
}

/* *radius becomes how far the agent can move, in tile sizes, before a bit may change. */
static inline __attribute__((always_inline)) uint64_t
look(const tiles *self, tile *from, const double position[2], const float local[2], float *radius)
{
    static const float ROUNDING = 1e-4F;
    float within[MOST_IN_SIGHT];
    float beyond[MOST_IN_SIGHT];
    const float view = (float)(self->grid->view / self->size);
    for (int first = 0; first < from->doubtful; first += LANES)
        bound(bounds_of(from) + first / LANES, local[0], local[1], view, within + first,
              beyond + first);
    uint64_t mask = 0;
    float least = 1;
    for (int c = 0; c < from->doubtful; c++) {
        const float margin = within[c] > beyond[c] ? within[c] : beyond[c];
        least = margin < least ? margin : least;
        mask |=
            (uint64_t)(margin > ROUNDING
                           ? within[c] > 0
                           : shapes_are_near(self->grid->shapes, sectors_of(from)[c], position[0],
                                             position[1], grid_view_squared(self->grid)))
            << c;
    }
    *radius = least > ROUNDING ? least - ROUNDING : 0;
    return mask;
}

VECTORISED void tiles_keys(tiles *self, const int32_t *const *position, size_t count, int32_t *keys,
                           sight_boxes *boxes)
{
    double inside[2][SIGHT_BLOCK]; /* from the tile's corner */
    for (size_t i = 0; i < count; i++) {
        const double column = floor((position[0][i] - self->corner[0]) / self->size);
        const double row = floor((position[1][i] - self->corner[1]) / self->size);
        inside[0][i] = position[0][i] - self->corner[0] - column * self->size;
        inside[1][i] = position[1][i] - self->corner[1] - row * self->size;
        const bool is_tiled =
            column >= 0 && column < self->along[0] && row >= 0 && row < self->along[1];
        keys[i] = (int32_t)(is_tiled ? row * self->along[0] + column : CROWDCUT_NONE);
    }
    for (size_t i = 0; i < count; i++) {
        const uintptr_t found = (uintptr_t)tile_at(self, keys[i]);
        for (uintptr_t line = 0; line < 10; line++)
            __builtin_prefetch(
                (const void *)(found + line * CACHE_LINE)); /* NOLINT(*-int-to-ptr) */
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t mask = (uint32_t)position[0][i] | (uint64_t)(uint32_t)position[1][i] << 32;
        float radius = 0;
        tile *found = tile_at(self, keys[i]);
        if (found == &crowded)
            keys[i] = CROWDCUT_NONE;
        else
            mask = look(self, found, (const double[]){position[0][i], position[1][i]},
                        (const float[]){(float)(inside[0][i] / self->size - 0.5),
                                        (float)(inside[1][i] / self->size - 0.5)},
                        &radius);
        keys[SIGHT_BLOCK + i] = (int32_t)(uint32_t)mask;
        keys[2 * SIGHT_BLOCK + i] = (int32_t)(uint32_t)(mask >> 32);
        const double square = radius * 0.707 * (self->size < 1 << 29 ? self->size : 1 << 29);
        for (int a = 0; a < 2 && boxes; a++) {
            const double room = self->size - 1 - inside[a][i];
            boxes->down[a][i] = (int32_t)(square < inside[a][i] ? square : inside[a][i]);
            boxes->up[a][i] = (int32_t)(square < room ? square : room);
        }
    }
}

int tiles_home(tiles *self, const int32_t *key)
{
    return tile_at(self, *key)->holder;
}

int tiles_sectors(tiles *self, const int32_t *key, size_t stride, int own, int *sectors)
{
    tile *from = tile_at(self, *key);
    if (from == &crowded)
        return self->grid->geometry->see(self->grid, (coordinates){{key[stride], key[2 * stride]}},
                                         own, sectors);
    const int *listed = sectors_of(from);
    uint64_t mask = (uint32_t)key[stride] | (uint64_t)(uint32_t)key[2 * stride] << 32;
    mask |= from->count > from->doubtful
                ? UINT64_MAX >> (64 - (from->count - from->doubtful)) << from->doubtful
                : 0;
    int count = 0;
    sectors[count++] = own;
    for (; mask; mask &= mask - 1)
        if (listed[__builtin_ctzll(mask)] != own)
            sectors[count++] = listed[__builtin_ctzll(mask)];
    return count;
}
