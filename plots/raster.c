#include "plots/raster.h"

#include <gsl/gsl_sort_double.h>
#include <png.h>

#include "plots/palette.h"

/* From the back to the front. */
typedef enum layer {
    LAYER_BLANK,
    LAYER_GROUND,
    LAYER_SUBSCRIBED_GROUND,
    LAYER_SECTOR,
    LAYER_SUBSCRIBED_SECTOR,
    LAYER_LINE, /* a road, or the edge of a box */
    LAYER_SUBSCRIBED_LINE,
    LAYER_AGENT,
    LAYER_WALL
} layer;

/* A key is a layer, then a priority that decides among agents on one pixel, then a rank. */
enum { RANK_BITS = 16, PRIORITY_BITS = 12 };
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
    case LAYER_LINE:
        return palette_tint(palette_rank(rank), 0.55);
    case LAYER_SUBSCRIBED_LINE:
        return palette_tint(palette_rank(rank), 0.8);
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
    const viewport space = viewport_of(world);
    const projections all = viewport_project(&space);
    const double zoom = fmin(width / all.width, height / all.height);
    return raster_create((int)fmax(1, round(all.width * zoom)),
                         (int)fmax(1, round(all.height * zoom)));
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

/* Draws one projection of a world. */
typedef struct painter {
    raster *image;
    const grid *world;
    viewport space;
    projection view;
    double zoom_x, zoom_y;
} painter;

/* In pixels from the lower left corner. */
typedef struct pixel {
    double x, y;
} pixel;

static painter painter_for(raster *image, const grid *world, int view)
{
    const viewport space = viewport_of(world);
    const projections all = viewport_project(&space);
    return (painter){
        image, world, space, all.view[view], image->width / all.width, image->height / all.height};
}

/* Takes offsets from the viewport's start. */
static pixel pixel_at(const painter *self, double across, double up)
{
    return (pixel){(self->view.left + across) * self->zoom_x,
                   (self->view.bottom + up) * self->zoom_y};
}

/* Takes lengths in the source's unit. */
static pixel pixel_of(const painter *self, double across, double up)
{
    const int a = self->view.across, u = self->view.up;
    return pixel_at(self, viewport_clamp(&self->space, a, scene_coordinate(self->world, a, across)),
                    viewport_clamp(&self->space, u, scene_coordinate(self->world, u, up)));
}

/* Fills the pixels whose centres lie between two corners. */
static void fill(raster *self, pixel low, pixel high, uint32_t key)
{
    for (long y = lround(low.y); y < MIN(lround(high.y), self->height); y++)
        for (long x = lround(low.x); x < MIN(lround(high.x), self->width); x++)
            put(self, (int)x, (int)y, key);
}

static void draw_line(raster *self, pixel from, pixel to, uint32_t key)
{
    const double dx = to.x - from.x, dy = to.y - from.y;
    const int steps = (int)fmax(fabs(dx), fabs(dy)) + 1;
    for (int i = 0; i <= steps; i++)
        put(self, CLAMP((int)(from.x + dx * i / steps), 0, self->width - 1),
            CLAMP((int)(from.y + dy * i / steps), 0, self->height - 1), key);
}

static void draw_dot(raster *self, pixel at, uint32_t key)
{
    const double radius = self->dot_radius;
    const int right = MIN((int)(at.x + radius), self->width - 1);
    const int top = MIN((int)(at.y + radius), self->height - 1);
    for (int row = MAX((int)(at.y - radius), 0); row <= top; row++)
        for (int column = MAX((int)(at.x - radius), 0); column <= right; column++) {
            const double dx = column + 0.5 - at.x, dy = row + 0.5 - at.y;
            if (dx * dx + dy * dy <= radius * radius)
                put(self, column, row, key);
        }
}

/* 0 for a sector that this rank does not draw. */
static uint32_t sector_key(const scene *shown, int sector, int rank, bool as_line)
{
    if (sector == CROWDCUT_NONE)
        return 0;
    const bool subscribed = shown->subscribers && shown->subscribers[sector] > 0;
    if (!shown->sector_owner)
        return make_key(subscribed || as_line ? LAYER_SUBSCRIBED_GROUND : LAYER_GROUND, 0, 0);
    const int owner = shown->sector_owner[sector];
    if (owner == CROWDCUT_NONE || (rank != CROWDCUT_NONE && owner != rank))
        return 0;
    return make_key((as_line ? LAYER_LINE : LAYER_SECTOR) + subscribed, 0, owner);
}

static void draw_cells(raster *self, const scene *shown, int rank)
{
    const grid *world = shown->grid;
    const double columns_a_pixel = (double)world->x.cells / self->width;
    for (int y = 0; y < self->height; y++) {
        const int row = (int)((y + 0.5) * world->y.cells / self->height);
        const int *sectors = &world->sectors.of_cell[row * world->x.cells];
        for (int x = 0; x < self->width; x++)
            put(self, x, y,
                sector_key(shown, sectors[(int)((x + 0.5) * columns_a_pixel)], rank, false));
    }
}

/* Takes the ends of a polygon's edges in pairs, and fills it row by row by the even-odd rule. */
static void fill_polygon(raster *self, const GArray *ends, uint32_t key)
{
    const pixel *end = (const pixel *)ends->data;
    double bottom = self->height, top = 0;
    for (guint i = 0; i < ends->len; i++) {
        bottom = fmin(bottom, end[i].y);
        top = fmax(top, end[i].y);
    }
    g_autofree double *crossings = g_new(double, ends->len);
    for (long row = (long)bottom; (double)row < top; row++) {
        const double y = (double)row + 0.5;
        size_t count = 0;
        for (const pixel *a = end, *b = a + 1; a < end + ends->len; a += 2, b = a + 1)
            if ((a->y <= y) != (b->y <= y))
                crossings[count++] = a->x + (y - a->y) / (b->y - a->y) * (b->x - a->x);
        gsl_sort(crossings, 1, count);
        for (size_t i = 0; i + 1 < count; i += 2)
            fill(self, (pixel){crossings[i], y - 0.5}, (pixel){crossings[i + 1], y + 0.5}, key);
    }
}

static void draw_shapes(const painter *self, const scene *shown, int rank)
{
    const crowdcut_graph *graph = self->world->sectors.graph;
    g_autoptr(GArray) ends = g_array_new(false, false, sizeof(pixel));
    for (int sector = 0; sector < graph->count; sector++) {
        const uint32_t key = sector_key(shown, sector, rank, !graph->areas);
        g_array_set_size(ends, 0);
        for (int path = graph->first_path[sector]; key && path < graph->first_path[sector + 1];
             path++) {
            const int first = graph->first_point[path], end = graph->first_point[path + 1];
            for (int i = first; i < end; i++) {
                const int next = i + 1 < end ? i + 1 : graph->areas ? first : i;
                const pixel edge[] = {pixel_of(self, graph->x[i], graph->y[i]),
                                      pixel_of(self, graph->x[next], graph->y[next])};
                if (graph->areas)
                    g_array_append_vals(ends, edge, 2);
                else
                    draw_line(self->image, edge[0], edge[1], key);
            }
        }
        if (ends->len)
            fill_polygon(self->image, ends, key);
    }
}

static void draw_box(const painter *self, const crowdcut_box *box, int rank)
{
    const pixel low = pixel_of(self, box->low[self->view.across], box->low[self->view.up]);
    const pixel high = pixel_of(self, box->high[self->view.across], box->high[self->view.up]);
    const pixel corners[] = {low, {high.x, low.y}, high, {low.x, high.y}, low};
    if (self->space.dimensions == 2)
        fill(self->image, low, high, make_key(LAYER_SECTOR, 0, rank));
    for (int i = 0; i < 4; i++)
        draw_line(self->image, corners[i], corners[i + 1], make_key(LAYER_LINE, 0, rank));
}

static void draw_ground(const painter *self, const scene *shown, int rank)
{
    const double *length = self->space.length;
    if (self->space.dimensions == 3)
        fill(self->image, pixel_at(self, 0, 0),
             pixel_at(self, length[self->view.across], length[self->view.up]),
             make_key(LAYER_GROUND, 0, 0));
    else if (!shown->boxes && self->world->sectors.graph)
        draw_shapes(self, shown, rank);
    else if (!shown->boxes)
        draw_cells(self->image, shown, rank);
    for (int owner = 0; shown->boxes && owner < shown->ranks; owner++)
        if (rank == CROWDCUT_NONE || owner == rank)
            draw_box(self, &shown->boxes[owner], owner);
}

static void draw_agent(const painter *self, const scene *shown, size_t agent)
{
    const frame *present = shown->frame;
    const projection *view = &self->view;
    double at[CROWDCUT_MAX_AXES] = {0};
    for (int a = 0; a < self->space.dimensions; a++)
        at[a] = viewport_wrap(&self->space, a, present->position[a][agent]);
    uint32_t priority = scene_priority(present->id[agent]);
    if (self->space.dimensions == 3) {
        /* The front is at the low end of y, and the others are seen from their high ends. */
        const double share = at[view->depth] / self->space.length[view->depth];
        priority = (uint32_t)(UINT32_MAX * (view->depth == 1 ? 1 - share : share));
    }
    draw_dot(self->image, pixel_at(self, at[view->across], at[view->up]),
             make_key(LAYER_AGENT, priority, shown->agent_rank[agent]));
}

void raster_draw_wall(raster *self, const grid *world, wall piece)
{
    const painter plan = painter_for(self, world, 0);
    draw_line(self, pixel_of(&plan, piece.x0, piece.y0), pixel_of(&plan, piece.x1, piece.y1),
              make_key(LAYER_WALL, 0, 0));
}

void raster_draw(raster *self, const scene *shown, int rank)
{
    const viewport space = viewport_of(shown->grid);
    for (int view = 0; view < viewport_project(&space).count; view++) {
        const painter one = painter_for(self, shown->grid, view);
        draw_ground(&one, shown, rank);
        for (size_t i = 0; i < shown->frame->count; i++)
            if (rank == CROWDCUT_NONE || shown->agent_rank[i] == rank)
                draw_agent(&one, shown, i);
    }
    size_t count = 0;
    const wall *walls = shown->ground ? ground_walls(shown->ground, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        raster_draw_wall(self, shown->grid, walls[i]);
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
