#include "plots/film.h"

#include <string.h>

#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

enum { FILM_VERSION = 2 };

static GArray *create_track(film_track track)
{
    return g_array_new(false, false,
                       track == FILM_SNAPSHOT ? sizeof(film_snapshot) : sizeof(uint16_t));
}

film *film_create(int64_t frames)
{
    film *self = g_new0(film, 1);
    self->header = (film_header){.version = FILM_VERSION, .frames = frames};
    for (film_track t = 0; t < FILM_TRACK_COUNT; t++)
        self->tracks[t] = create_track(t);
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
    /* The ranks are known from frame 0 on, which is always wanted. */
    const int most = MAX(3, FILM_SNAPSHOTS * FILM_RANKS / MAX(self->header.ranks, FILM_RANKS));
    const int64_t stride = MAX(1, (self->header.frames + most - 1) / most);
    return frame_index % stride == 0 && frame_index / stride < most;
}

static void push(film *self, film_track track, double value)
{
    const uint16_t stored = (uint16_t)MIN(value + 0.5, UINT16_MAX);
    g_array_append_val(self->tracks[track], stored);
}

/* Takes a length in the source's unit, as walls, paths and boxes have them. */
static void push_length(film *self, film_track track, const grid *world, int axis, double length)
{
    const viewport space = viewport_of(world);
    const double offset =
        axis < space.dimensions
            ? viewport_clamp(&space, axis, scene_coordinate(world, axis, length)) /
                  space.length[axis]
            : 0;
    push(self, track, offset * self->header.size[axis]);
}

static void add_walls(film *self, const scene *shown)
{
    size_t count = 0;
    const wall *walls = shown->ground ? ground_walls(shown->ground, &count) : NULL;
    /* Some of an outline would mislead more than none. */
    for (size_t i = 0; i < count && count <= FILM_WALLS; i++) {
        const double ends[] = {walls[i].x0, walls[i].y0, walls[i].x1, walls[i].y1};
        for (int e = 0; e < 4; e++)
            push_length(self, FILM_WALL, shown->grid, e % 2, ends[e]);
    }
}

/* Each cell of the film shows the sector at its centre. */
static void choose_cells(film *self, const grid *world)
{
    film_header *to = &self->header;
    int block = 0;
    do {
        block++;
        to->columns = (world->x.cells + block - 1) / block;
        to->rows = (world->y.cells + block - 1) / block;
    } while (to->columns * to->rows > FILM_CELLS);
    to->sampling = block * block;
    for (int cell = 0; cell < to->columns * to->rows; cell++) {
        const div_t at = div(cell, to->columns);
        const int sector = grid_sector_of(
            world, (grid_cell){{(int)((at.rem + 0.5) * world->x.cells / to->columns),
                                (int)((at.quot + 0.5) * world->y.cells / to->rows)}});
        g_array_append_val(self->shown_sectors, sector);
    }
}

static void choose_shapes(film *self, const grid *world)
{
    const crowdcut_graph *graph = world->sectors.graph;
    self->header.areas = graph->areas;
    self->header.sampling = (graph->count + FILM_SHAPES - 1) / FILM_SHAPES;
    for (int sector = 0; sector < graph->count; sector += self->header.sampling) {
        for (int path = graph->first_path[sector]; path < graph->first_path[sector + 1]; path++) {
            const int first = graph->first_point[path], last = graph->first_point[path + 1] - 1;
            const int points = MIN(last - first + 1, FILM_SPAN);
            push(self, FILM_PATH, self->shown_sectors->len);
            push(self, FILM_PATH, points);
            for (int i = 0; i < points; i++) {
                const int64_t point = first + (int64_t)i * (last - first) / MAX(points - 1, 1);
                push_length(self, FILM_POINT, world, 0, graph->x[point]);
                push_length(self, FILM_POINT, world, 1, graph->y[point]);
            }
        }
        g_array_append_val(self->shown_sectors, sector);
    }
}

static void begin(film *self, const scene *shown)
{
    const viewport space = viewport_of(shown->grid);
    const double longest = fmax(fmax(space.length[0], space.length[1]), space.length[2]);
    film_header *to = &self->header;
    to->ranks = shown->ranks;
    to->dimensions = space.dimensions;
    to->sampling = 1;
    for (int a = 0; a < space.dimensions; a++)
        to->size[a] = fmax(1, round(FILM_SPAN * space.length[a] / longest));
    if (shown->grid->sectors.graph && !shown->boxes)
        choose_shapes(self, shown->grid);
    else if (space.dimensions == 2 && !shown->boxes)
        choose_cells(self, shown->grid);
    add_walls(self, shown);
}

static void add_owners(film *self, const scene *shown)
{
    for (guint i = 0; i < self->shown_sectors->len; i++) {
        const int sector = g_array_index(self->shown_sectors, int, i);
        int value = FILM_NO_GROUND;
        if (sector != CROWDCUT_NONE) {
            const int owner = shown->sector_owner ? shown->sector_owner[sector] : CROWDCUT_NONE;
            value = (owner == CROWDCUT_NONE ? FILM_UNOWNED : owner & FILM_RANK) |
                    (shown->subscribers && shown->subscribers[sector] ? FILM_SUBSCRIBED : 0);
        }
        push(self, FILM_CELL, value);
    }
    for (int rank = 0; shown->boxes && rank < shown->ranks; rank++)
        for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
            push_length(self, FILM_BOX, shown->grid, a, shown->boxes[rank].low[a]);
            push_length(self, FILM_BOX, shown->grid, a, shown->boxes[rank].high[a]);
        }
}

static void add_agents(film *self, const scene *shown)
{
    const frame *present = shown->frame;
    const viewport space = viewport_of(shown->grid);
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
        for (int a = 0; a < space.dimensions; a++)
            push(self, FILM_X + a,
                 viewport_wrap(&space, a, present->position[a][i]) / space.length[a] *
                     self->header.size[a]);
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
    if (film_length(self) == 0)
        begin(self, shown);
    film_snapshot snapshot = {.frame = shown->frame->index,
                              .migrations = shown->migrations,
                              .agents = (int64_t)shown->frame->count,
                              .time_s = shown->frame->time_s,
                              .first_dot = self->tracks[FILM_AGENT]->len};
    add_owners(self, shown);
    add_agents(self, shown);
    add_loads(self, shown);
    snapshot.dots = self->last_ids->len;
    g_array_append_val(self->tracks[FILM_SNAPSHOT], snapshot);
}

void film_halve(film *self)
{
    const guint length = film_length(self);
    uint16_t *before = (uint16_t *)self->tracks[FILM_BEFORE]->data;
    for (guint m = 2; m < length; m += 2) {
        const film_snapshot *now = film_snapshot_at(self, m);
        for (int64_t i = now->first_dot; i < now->first_dot + now->dots; i++)
            before[i] = before[i] ? before[now[-1].first_dot + before[i] - 1] : 0;
    }
    for (film_track t = FILM_BEFORE; t < FILM_TRACK_COUNT; t++) {
        g_autoptr(GArray) whole = self->tracks[t];
        self->tracks[t] = create_track(t);
        for (guint m = 0; whole->len && m < length; m += 2) {
            const film_snapshot *now = film_snapshot_at(self, m);
            const guint count = t <= FILM_AGENT ? (guint)now->dots : whole->len / length;
            g_array_append_vals(
                self->tracks[t],
                &g_array_index(whole, uint16_t, t <= FILM_AGENT ? now->first_dot : m * count),
                count);
        }
    }
    film_snapshot *all = (film_snapshot *)self->tracks[FILM_SNAPSHOT]->data;
    for (guint m = 1; 2 * m < length; m++) {
        all[m] = all[2 * m];
        all[m].first_dot = all[m - 1].first_dot + all[m - 1].dots;
    }
    g_array_set_size(self->tracks[FILM_SNAPSHOT], (length + 1) / 2);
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
