#include "scenarios/sectors/map.h"

#include "partitioners/geometry/graph.h"

static GArray *starts_new(void)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(int)), 1);
}

sector_map *sector_map_new(bool areas)
{
    sector_map fresh = {.graph.areas = areas,
                        .first_path = starts_new(),
                        .first_point = starts_new(),
                        .x = g_array_new(FALSE, FALSE, sizeof(double)),
                        .y = g_array_new(FALSE, FALSE, sizeof(double)),
                        .first_neighbour = starts_new(),
                        .neighbours = g_array_new(FALSE, FALSE, sizeof(int)),
                        .links = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                        .names = g_ptr_array_new(),
                        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                        .text = g_string_chunk_new(1 << 16)};
    return g_atomic_rc_box_dup(sizeof fresh, &fresh);
}

sector_map *sector_map_ref(sector_map *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void clear(void *data)
{
    sector_map *self = data;
    GArray *arrays[] = {self->first_path,      self->first_point, self->x,    self->y,
                        self->first_neighbour, self->neighbours,  self->links};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_ptr_array_unref(self->names);
    g_hash_table_unref(self->by_name);
    g_string_chunk_free(self->text);
}

void sector_map_unref(sector_map *self)
{
    g_atomic_rc_box_release_full(self, clear);
}

int sector_map_add(sector_map *self, const char *name)
{
    char *kept = g_string_chunk_insert(self->text, name);
    g_ptr_array_add(self->names, kept);
    g_hash_table_insert(self->by_name, kept, GUINT_TO_POINTER(self->names->len));
    g_array_append_vals(self->first_path, &(int){(int)self->first_point->len - 1}, 1);
    return (int)self->names->len - 1;
}

void sector_map_add_point(sector_map *self, double x, double y)
{
    g_array_append_val(self->x, x);
    g_array_append_val(self->y, y);
}

void sector_map_end_path(sector_map *self)
{
    g_array_append_vals(self->first_point, &(int){(int)self->x->len}, 1);
    g_array_index(self->first_path, int, self->names->len)++;
}

void sector_map_add_outline(sector_map *self, const ground *area)
{
    size_t count = 0;
    const wall *walls = ground_walls(area, &count);
    for (const wall *at = walls, *first = walls; at < walls + count; at++) {
        sector_map_add_point(self, at->x0, at->y0);
        if (at->x1 == first->x0 && at->y1 == first->y0) {
            sector_map_end_path(self);
            first = at + 1;
        }
    }
}

void sector_map_link(sector_map *self, int a, int b)
{
    const uint64_t both[] = {(uint64_t)a << 32 | (uint64_t)b, (uint64_t)b << 32 | (uint64_t)a};
    if (a != b)
        g_array_append_vals(self->links, both, 2);
}

void sector_map_name_part(sector_map *self, const char *name, int sector)
{
    g_hash_table_insert(self->by_name, g_string_chunk_insert(self->text, name),
                        GINT_TO_POINTER(sector + 1));
}

int sector_map_find(const sector_map *self, const char *name)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(self->by_name, name)) - 1;
}

static int compare_links(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

crowdcut_status sector_map_seal(sector_map *self, crowdcut_error *err)
{
    g_array_sort(self->links, compare_links);
    const uint64_t *link = (const uint64_t *)self->links->data;
    g_array_set_size(self->neighbours, 0);
    g_array_set_size(self->first_neighbour, 1);
    for (guint s = 0, i = 0; s < self->names->len; s++) {
        for (; i < self->links->len && link[i] >> 32 == s; i++)
            if (i == 0 || link[i] != link[i - 1])
                g_array_append_vals(self->neighbours, &(int){(int)(link[i] & UINT32_MAX)}, 1);
        g_array_append_vals(self->first_neighbour, &(int){(int)self->neighbours->len}, 1);
    }
    self->graph = (crowdcut_graph){.count = (int)self->names->len,
                                   .areas = self->graph.areas,
                                   .first_path = (const int *)self->first_path->data,
                                   .first_point = (const int *)self->first_point->data,
                                   .x = (const double *)self->x->data,
                                   .y = (const double *)self->y->data,
                                   .neighbours = {(const int *)self->first_neighbour->data,
                                                  (const int *)self->neighbours->data},
                                   .name = (const char *const *)self->names->pdata};
    return graph_check(&self->graph, err);
}
