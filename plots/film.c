#include "plots/film.h"

#include <string.h>

#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

enum { FILM_VERSION = 1 };

film *film_create(int64_t frames)
{
    film *self = g_new0(film, 1);
    self->header = (film_header){.version = FILM_VERSION, .frames = frames};
    for (film_track t = 0; t < FILM_TRACK_COUNT; t++)
        self->tracks[t] = g_array_new(
            false, false, t == FILM_SNAPSHOT ? sizeof(film_snapshot) : sizeof(uint16_t));
    self->shown_sectors = g_array_new(false, false, sizeof(int));
    self->last_ids = g_array_new(false, false, sizeof(uint64_t));
    return self;
}

void film_destroy(film *self)
{
    if (!self)
        return;
    for (film_track t = 0; t < FILM_TRACK_COUNT; t++)
        g_array_unref(self->tracks[t]);
    g_array_unref(self->shown_sectors);
    g_array_unref(self->last_ids);
    g_free(self);
}

bool film_wants(const film *self, int64_t frame_index)
{
    const int64_t stride = MAX(1, (self->header.frames + FILM_SNAPSHOTS - 1) / FILM_SNAPSHOTS);
    return frame_index % stride == 0 && frame_index / stride < FILM_SNAPSHOTS;
}

static void push(film *self, film_track track, double value)
{
    const uint16_t stored = (uint16_t)MIN(value + 0.5, UINT16_MAX);
    g_array_append_val(self->tracks[track], stored);
}

static void push_point(film *self, const grid *world, film_track x_track, double x,
                       film_track y_track, double y)
{
    const film_header *to = &self->header;
    push(self, x_track, scene_cells_along(&world->x, x) / to->block * to->cell_width);
    push(self, y_track, scene_cells_along(&world->y, y) / to->block * to->cell_height);
}

static void add_walls(film *self, const scene *shown)
{
    size_t count = 0;
    const wall *walls = shown->ground ? ground_walls(shown->ground, &count) : NULL;
    grid unwrapped = *shown->grid;
    unwrapped.x.periodic = unwrapped.y.periodic = false;
    /* Some of an outline would mislead more than none. */
    for (size_t i = 0; i < count && count <= FILM_WALLS; i++) {
        const wall piece = scene_wall(shown, &walls[i]);
        push_point(self, &unwrapped, FILM_WALL, piece.x0, FILM_WALL, piece.y0);
        push_point(self, &unwrapped, FILM_WALL, piece.x1, FILM_WALL, piece.y1);
    }
}

/* Each cell of the film shows the last sector of its block. */
static void write_header(film *self, const scene *shown)
{
    const grid *world = shown->grid;
    film_header *to = &self->header;
    to->ranks = shown->ranks;
    do {
        to->block++;
        to->columns = (world->x.cells + to->block - 1) / to->block;
        to->rows = (world->y.cells + to->block - 1) / to->block;
    } while (to->columns * to->rows > FILM_CELLS);
    const double zoom = FILM_SPAN / fmax(to->columns * world->x.size, to->rows * world->y.size);
    to->cell_width = world->x.size * zoom;
    to->cell_height = world->y.size * zoom;

    const int none = CROWDCUT_NONE;
    for (int i = 0; i < to->columns * to->rows; i++)
        g_array_append_val(self->shown_sectors, none);
    for (int sector = 0; sector < world->sectors.count; sector++) {
        const int cell = world->sectors.cell[sector];
        const int column = cell % world->x.cells / to->block;
        const int row = cell / world->x.cells / to->block;
        g_array_index(self->shown_sectors, int, row * to->columns + column) = sector;
    }
    add_walls(self, shown);
}

static void add_cells(film *self, const scene *shown)
{
    for (guint i = 0; i < self->shown_sectors->len; i++) {
        const int sector = g_array_index(self->shown_sectors, int, i);
        int value = FILM_NO_GROUND;
        if (sector != CROWDCUT_NONE)
            value = (shown->sector_owner ? shown->sector_owner[sector] : FILM_UNOWNED) |
                    (shown->subscribers && shown->subscribers[sector] ? FILM_SUBSCRIBED : 0);
        push(self, FILM_CELL, value);
    }
}

static void add_agents(film *self, const scene *shown)
{
    const frame *present = shown->frame;
    const uint32_t threshold =
        (uint32_t)(UINT32_MAX * fmin(1, FILM_AGENTS / fmax((double)present->count, 1)));
    g_autoptr(GArray) last_ids = self->last_ids;
    self->last_ids = g_array_new(false, false, sizeof(uint64_t));

    guint last = 0;
    for (size_t i = 0; i < present->count; i++) {
        const uint64_t id = present->id[i];
        if (scene_priority(id) > threshold || self->last_ids->len == FILM_MOST_AGENTS)
            continue;
        while (last < last_ids->len && g_array_index(last_ids, uint64_t, last) < id)
            last++;
        const bool stayed = last < last_ids->len && g_array_index(last_ids, uint64_t, last) == id;
        push(self, FILM_BEFORE, stayed ? last + 1 : 0);
        push(self, FILM_AGENT, shown->agent_rank[i]);
        push_point(self, shown->grid, FILM_X, present->x[i], FILM_Y, present->y[i]);
        g_array_append_val(self->last_ids, id);
    }
}

static void add_loads(film *self, const scene *shown)
{
    double total = 0;
    for (int rank = 0; shown->counts && rank < shown->ranks; rank++)
        total += (double)shown->counts[rank].load;
    for (int rank = 0; rank < shown->ranks; rank++)
        push(self, FILM_LOAD,
             total > 0 ? 100.0 * (double)shown->counts[rank].load * shown->ranks / total : 0);
}

void film_add(film *self, const scene *shown)
{
    if (self->tracks[FILM_SNAPSHOT]->len == 0)
        write_header(self, shown);
    film_snapshot snapshot = {.frame = shown->frame->index,
                              .migrations = shown->migrations,
                              .agents = (int64_t)shown->frame->count,
                              .time_s = shown->frame->time_s,
                              .first_dot = self->tracks[FILM_AGENT]->len};
    add_cells(self, shown);
    add_agents(self, shown);
    add_loads(self, shown);
    snapshot.dots = self->last_ids->len;
    g_array_append_val(self->tracks[FILM_SNAPSHOT], snapshot);
}

/* A file holds the header, and then each track after its length. */
crowdcut_status film_save(const film *self, const char *path, crowdcut_error *err)
{
    g_autoptr(GString) bytes = g_string_new_len((const char *)&self->header, sizeof self->header);
    for (film_track t = 0; t < FILM_TRACK_COUNT; t++) {
        GArray *track = self->tracks[t];
        g_string_append_len(bytes, (const char *)&track->len, sizeof track->len);
        g_string_append_len(bytes, track->data, track->len * g_array_get_element_size(track));
    }
    return file_write(path, bytes->str, bytes->len, err);
}

static bool take(const char **next, const char *end, void *into, size_t size)
{
    if (size > (size_t)(end - *next))
        return false;
    if (into)
        memcpy(into, *next, size);
    *next += size;
    return true;
}

static bool parse(film *self, const char *next, const char *end)
{
    if (!take(&next, end, &self->header, sizeof self->header) ||
        self->header.version != FILM_VERSION)
        return false;
    for (film_track t = 0; t < FILM_TRACK_COUNT; t++) {
        guint length = 0;
        if (!take(&next, end, &length, sizeof length))
            return false;
        const char *start = next;
        if (!take(&next, end, NULL, (size_t)length * g_array_get_element_size(self->tracks[t])))
            return false;
        g_array_append_vals(self->tracks[t], start, length);
    }
    return next == end;
}

crowdcut_status film_load(const char *path, film **out, crowdcut_error *err)
{
    g_autoptr(GBytes) content = NULL;
    *out = NULL;
    TRY(file_read(path, &content, err));
    size_t size = 0;
    const char *bytes = g_bytes_get_data(content, &size);
    g_autoptr(film) self = film_create(0);
    if (!parse(self, bytes, bytes + size))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s is cut short or comes from another version of crowdcut", path);
    *out = g_steal_pointer(&self);
    return CROWDCUT_OK;
}
