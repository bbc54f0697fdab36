#include "plots/raster.h"

#include <png.h>

#include "plots/palette.h"

/* From the back to the front. */
typedef enum layer {
    LAYER_BLANK,
    LAYER_GROUND,
    LAYER_SUBSCRIBED_GROUND,
    LAYER_SECTOR,
    LAYER_SUBSCRIBED_SECTOR,
    LAYER_AGENT,
    LAYER_WALL
} layer;

/* A key is a layer, then a priority that decides among agents on one pixel, then a rank. */
enum { RANK_BITS = 12, PRIORITY_BITS = 17 };
_Static_assert(CROWDCUT_MAX_RANKS <= 1 << RANK_BITS, "a key must hold every rank");

static uint32_t make_key(layer depth, uint32_t priority, int rank)
{
    return ((uint32_t)depth << PRIORITY_BITS | priority >> (32 - PRIORITY_BITS)) << RANK_BITS |
           (uint32_t)rank;
}

static uint32_t key_colour(uint32_t key)
{
    const int rank = (int)(key & ((1U << RANK_BITS) - 1));
    switch ((layer)(key >> (PRIORITY_BITS + RANK_BITS))) {
    case LAYER_GROUND:
        return 0xf0f0f0;
    case LAYER_SUBSCRIBED_GROUND:
        return 0xd4d4d4;
    case LAYER_SECTOR:
        return palette_tint(palette_rank(rank), 0.2);
    case LAYER_SUBSCRIBED_SECTOR:
        return palette_tint(palette_rank(rank), 0.42);
    case LAYER_AGENT:
        return palette_rank(rank);
    case LAYER_WALL:
        return 0x555555;
    default:
        return 0xffffff;
    }
}

raster *raster_create(int width, int height)
{
    raster *self = g_new(raster, 1);
    *self = (raster){.width = width,
                     .height = height,
                     .dot_radius = fmax(1, MAX(width, height) / 600.0),
                     .keys = g_new0(uint32_t, (size_t)width * (size_t)height)};
    return self;
}

raster *raster_fit(const grid *world, int width, int height)
{
    const double across = world->x.cells * world->x.size, up = world->y.cells * world->y.size;
    const double zoom = fmin(width / across, height / up);
    return raster_create((int)fmax(1, round(across * zoom)), (int)fmax(1, round(up * zoom)));
}

void raster_destroy(raster *self)
{
    if (self)
        g_free(self->keys);
    g_free(self);
}

static void put(raster *self, int x, int y_up, uint32_t key)
{
    uint32_t *pixel = &self->keys[(self->height - 1 - y_up) * self->width + x];
    *pixel = MAX(*pixel, key);
}

static uint32_t sector_key(const scene *shown, int sector, int rank)
{
    if (sector == CROWDCUT_NONE)
        return 0;
    const bool subscribed = shown->subscribers && shown->subscribers[sector] > 0;
    if (!shown->sector_owner)
        return make_key(subscribed ? LAYER_SUBSCRIBED_GROUND : LAYER_GROUND, 0, 0);
    const int owner = shown->sector_owner[sector];
    if (owner == CROWDCUT_NONE || (rank != CROWDCUT_NONE && owner != rank))
        return 0;
    return make_key(subscribed ? LAYER_SUBSCRIBED_SECTOR : LAYER_SECTOR, 0, owner);
}

static void draw_sectors(raster *self, const scene *shown, int rank)
{
    const grid *world = shown->grid;
    const double columns_a_pixel = (double)world->x.cells / self->width;
    for (int y = 0; y < self->height; y++) {
        const int row = (int)((y + 0.5) * world->y.cells / self->height);
        const int *sectors = &world->sectors.of_cell[row * world->x.cells];
        for (int x = 0; x < self->width; x++)
            put(self, x, y, sector_key(shown, sectors[(int)((x + 0.5) * columns_a_pixel)], rank));
    }
}

static double pixels_along(const grid_axis *axis, double coordinate, int pixels)
{
    return scene_cells_along(axis, coordinate) / axis->cells * pixels;
}

static void draw_dot(raster *self, double x, double y, uint32_t key)
{
    const double radius = self->dot_radius;
    const int right = MIN((int)(x + radius), self->width - 1);
    const int top = MIN((int)(y + radius), self->height - 1);
    for (int row = MAX((int)(y - radius), 0); row <= top; row++)
        for (int column = MAX((int)(x - radius), 0); column <= right; column++) {
            const double dx = column + 0.5 - x, dy = row + 0.5 - y;
            if (dx * dx + dy * dy <= radius * radius)
                put(self, column, row, key);
        }
}

void raster_draw_wall(raster *self, const grid *world, wall piece)
{
    grid_axis across = world->x, up = world->y;
    across.periodic = up.periodic = false;
    const double x = pixels_along(&across, piece.x0, self->width);
    const double y = pixels_along(&up, piece.y0, self->height);
    const double dx = pixels_along(&across, piece.x1, self->width) - x;
    const double dy = pixels_along(&up, piece.y1, self->height) - y;
    const int steps = (int)fmax(fabs(dx), fabs(dy)) + 1;
    for (int i = 0; i <= steps; i++)
        put(self, CLAMP((int)(x + dx * i / steps), 0, self->width - 1),
            CLAMP((int)(y + dy * i / steps), 0, self->height - 1), make_key(LAYER_WALL, 0, 0));
}

void raster_draw(raster *self, const scene *shown, int rank)
{
    draw_sectors(self, shown, rank);
    const frame *present = shown->frame;
    for (size_t i = 0; i < present->count; i++)
        if (rank == CROWDCUT_NONE || shown->agent_rank[i] == rank)
            draw_dot(self, pixels_along(&shown->grid->x, present->x[i], self->width),
                     pixels_along(&shown->grid->y, present->y[i], self->height),
                     make_key(LAYER_AGENT, scene_priority(present->id[i]), shown->agent_rank[i]));
    size_t count = 0;
    const wall *walls = shown->ground ? ground_walls(shown->ground, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        raster_draw_wall(self, shown->grid, scene_wall(shown, &walls[i]));
}

void raster_merge(raster *self, const raster *part, int left, int top)
{
    for (int y = 0; y < part->height; y++) {
        uint32_t *into = &self->keys[(top + y) * self->width + left];
        const uint32_t *from = &part->keys[y * part->width];
        for (int x = 0; x < part->width; x++)
            into[x] = MAX(into[x], from[x]);
    }
}

crowdcut_status raster_encode(const raster *self, GBytes **png, crowdcut_error *err)
{
    const size_t pixels = (size_t)self->width * (size_t)self->height;
    g_autofree uint8_t *rgb = g_malloc(3 * pixels);
    uint32_t colour = 0;
    for (size_t i = 0; i < pixels; i++) {
        if (i == 0 || self->keys[i] != self->keys[i - 1])
            colour = key_colour(self->keys[i]);
        for (size_t channel = 0; channel < 3; channel++)
            rgb[3 * i + channel] = (uint8_t)(colour >> (16 - 8 * channel));
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)self->width,
                       .height = (png_uint_32)self->height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree void *bytes = g_malloc(size);
    if (!png_image_write_to_memory(&image, bytes, &size, false, rgb, 0, NULL))
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "cannot make a PNG: %s", image.message);
    *png = g_bytes_new(bytes, size);
    return CROWDCUT_OK;
}
