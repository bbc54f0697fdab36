#include "scenarios/traces/native/roads.h"

#include "scenarios/traces/native/column.h"

static void put_int(GByteArray *bytes, int value)
{
    g_byte_array_append(bytes, (const uint8_t *)&value, sizeof value);
}

static void put_text(GByteArray *bytes, const char *text)
{
    g_byte_array_append(bytes, (const uint8_t *)text, (guint)strlen(text) + 1);
}

void roads_encode(const source_info *info, GByteArray *bytes)
{
    const crowdcut_graph *graph = info->world.graph;
    put_int(bytes, info->road_count);
    for (int r = 0; r < info->road_count; r++)
        put_text(bytes, info->roads[r]);
    put_int(bytes, graph ? graph->count : 0);
    put_int(bytes, graph && graph->areas);
    for (int s = 0; graph && s < graph->count; s++) {
        put_text(bytes, graph->name[s]);
        put_int(bytes, graph->first_path[s + 1] - graph->first_path[s]);
        for (int p = graph->first_path[s]; p < graph->first_path[s + 1]; p++) {
            put_int(bytes, graph->first_point[p + 1] - graph->first_point[p]);
            for (int i = graph->first_point[p]; i < graph->first_point[p + 1]; i++) {
                const double point[] = {graph->x[i], graph->y[i]};
                g_byte_array_append(bytes, (const uint8_t *)point, sizeof point);
            }
        }
        put_int(bytes, graph->neighbours.start[s + 1] - graph->neighbours.start[s]);
        for (int e = graph->neighbours.start[s]; e < graph->neighbours.start[s + 1]; e++)
            put_int(bytes, graph->neighbours.sector[e]);
    }
}

static bool take_count(cursor *in, int *count)
{
    return cursor_read(in, count, sizeof *count) && *count >= 0;
}

static bool take_sector(cursor *in, int sectors, sector_map *into)
{
    const char *name = cursor_take_text(in);
    int count = 0;
    if (!name || !take_count(in, &count))
        return false;
    const int sector = sector_map_add(into, name);
    for (int points = 0; count > 0; count--) {
        if (!take_count(in, &points))
            return false;
        for (double point[2]; points > 0 && cursor_read(in, point, sizeof point); points--)
            sector_map_add_point(into, point[0], point[1]);
        if (points > 0)
            return false;
        sector_map_end_path(into);
    }
    if (!take_count(in, &count))
        return false;
    for (int other = 0; count > 0 && take_count(in, &other) && other < sectors; count--)
        if (other > sector)
            sector_map_link(into, sector, other);
    return count == 0;
}

bool roads_decode(const GByteArray *bytes, GPtrArray *names, sector_map **map)
{
    cursor in = {bytes->data, bytes->len};
    int count = 0;
    if (!take_count(&in, &count))
        return false;
    for (const char *name; count > 0 && (name = cursor_take_text(&in)); count--)
        g_ptr_array_add(names, (char *)name);
    int areas = 0;
    if (count > 0 || !take_count(&in, &count) || !take_count(&in, &areas))
        return false;
    *map = count > 0 ? sector_map_new(areas) : NULL;
    for (int s = 0; s < count; s++)
        if (!take_sector(&in, count, *map))
            return false;
    return !*map || sector_map_seal(*map, NULL) == CROWDCUT_OK;
}
