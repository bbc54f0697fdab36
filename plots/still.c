/* Turns a film's snapshot back into a scene, in the film's coordinates, and draws that. */
#include "plots/film.h"

grid film_world(const film *self)
{
    const film_header *header = &self->header;
    const int cells[] = {MAX(header->columns, 1), MAX(header->rows, 1), 1};
    grid world = {.scale.per_unit = 1, .sectors.dimensions = header->dimensions};
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        world.axis[a] = (grid_axis){.size = header->size[a] / cells[a], .cells = cells[a]};
        world.sectors.box.high[a] = header->size[a];
    }
    return world;
}

/* Room that lasts as long as `memory`. */
#define BORROW(memory, type, count) (type *)borrow(memory, sizeof(type) * ((size_t)(count) + 1))

static void *borrow(GPtrArray *memory, size_t size)
{
    g_ptr_array_add(memory, g_malloc0(size));
    return memory->pdata[memory->len - 1];
}

static const crowdcut_graph *restore_graph(const film *self, int shapes, GPtrArray *memory)
{
    const int paths = (int)self->tracks[FILM_PATH]->len / 2,
              points = (int)self->tracks[FILM_POINT]->len / 2;
    int *first_path = BORROW(memory, int, shapes), *first_point = BORROW(memory, int, paths);
    for (int p = 0; p < paths; p++) {
        const uint16_t *path = film_values(self, FILM_PATH) + 2 * p;
        first_path[path[0] + 1]++;
        first_point[p + 1] = first_point[p] + path[1];
    }
    for (int s = 0; s < shapes; s++)
        first_path[s + 1] += first_path[s];
    double *x = BORROW(memory, double, points), *y = BORROW(memory, double, points);
    for (int i = 0; i < points; i++) {
        x[i] = film_values(self, FILM_POINT)[2 * i];
        y[i] = film_values(self, FILM_POINT)[2 * i + 1];
    }
    crowdcut_graph *graph = BORROW(memory, crowdcut_graph, 0);
    *graph =
        (crowdcut_graph){shapes, self->header.areas, first_path, first_point, x, y, .name = NULL};
    return graph;
}

static void restore_owners(const film *self, size_t index, grid *world, scene *shown,
                           GPtrArray *memory)
{
    const size_t cells = self->tracks[FILM_CELL]->len / film_length(self);
    int *of_cell = BORROW(memory, int, cells), *owner = BORROW(memory, int, cells);
    int *subscribers = BORROW(memory, int, cells);
    for (size_t c = 0; c < cells; c++) {
        const int value = film_values(self, FILM_CELL)[index * cells + c];
        of_cell[c] = value & FILM_NO_GROUND ? CROWDCUT_NONE : (int)c;
        owner[c] = value & FILM_RANK;
        subscribers[c] = value & FILM_SUBSCRIBED;
        if (!(value & (FILM_UNOWNED | FILM_NO_GROUND)))
            shown->sector_owner = owner;
    }
    shown->subscribers = subscribers;
    world->sectors.of_cell = of_cell;
    if (self->tracks[FILM_PATH]->len)
        world->sectors.graph = restore_graph(self, (int)cells, memory);
    if (self->tracks[FILM_BOX]->len == 0)
        return;
    crowdcut_box *boxes = BORROW(memory, crowdcut_box, shown->ranks);
    const uint16_t *next =
        film_values(self, FILM_BOX) + index * (self->tracks[FILM_BOX]->len / film_length(self));
    for (int rank = 0; rank < shown->ranks; rank++)
        for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
            boxes[rank].low[a] = *next++;
            boxes[rank].high[a] = *next++;
        }
    shown->boxes = boxes;
}

void film_draw(const film *self, size_t index, raster *image)
{
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    const film_snapshot *snapshot = film_snapshot_at(self, index);
    uint64_t *id = BORROW(memory, uint64_t, snapshot->dots);
    int *rank = BORROW(memory, int, snapshot->dots);
    frame present = {.count = (size_t)snapshot->dots, .id = id};
    for (int64_t i = 0; i < snapshot->dots; i++) {
        id[i] = (uint64_t)i;
        rank[i] = film_values(self, FILM_AGENT)[snapshot->first_dot + i];
    }
    for (int a = 0; a < self->header.dimensions; a++) {
        int32_t *position = BORROW(memory, int32_t, snapshot->dots);
        for (int64_t i = 0; i < snapshot->dots; i++)
            position[i] = film_values(self, FILM_X + a)[snapshot->first_dot + i];
        present.position[a] = position;
    }
    grid world = film_world(self);
    scene shown = {
        .grid = &world, .frame = &present, .ranks = self->header.ranks, .agent_rank = rank};
    restore_owners(self, index, &world, &shown, memory);
    raster_draw(image, &shown, CROWDCUT_NONE);
    for (guint i = 0; i < self->tracks[FILM_WALL]->len; i += 4) {
        const uint16_t *ends = film_values(self, FILM_WALL) + i;
        raster_draw_wall(image, &world, (wall){ends[0], ends[1], ends[2], ends[3]});
    }
}
