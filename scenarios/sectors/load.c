#include "scenarios/sectors/load.h"

#include <xxhash.h>

#include "partitioners/core/status.h"
#include "scenarios/io/file.h"
#include "scenarios/sectors/borders.h"
#include "scenarios/sectors/geojson.h"
#include "scenarios/sectors/network.h"
#include "scenarios/traces/foreign/placing.h"

/* A command opens its source many times, and its workers inherit its memory. */
static struct {
    GMutex lock;
    char *key;
    sector_map *map;
} latest;

static crowdcut_status project(sector_map *map, const flat_map *onto, crowdcut_error *err)
{
    for (guint i = 0; i < map->x->len; i++) {
        double *point[] = {&g_array_index(map->x, double, i), &g_array_index(map->y, double, i)};
        if (fabs(*point[0]) > 360 || fabs(*point[1]) > 90)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "the trace is in degrees, but the point %.10g, %.10g is not; "
                                 "export the sectors in longitude and latitude (EPSG:4326)",
                                 *point[0], *point[1]);
        *point[0] += 360 * round((onto->origin[0] - *point[0]) / 360);
        for (int a = 0; a < 2; a++)
            *point[a] = (*point[a] - onto->origin[a]) * onto->per_degree[a];
    }
    return CROWDCUT_OK;
}

static crowdcut_status link_polygons(sector_map *map, const source_info *info, const flat_map *onto,
                                     crowdcut_error *err)
{
    double at[2] = {NAN, NAN};
    const crowdcut_status status = borders_link(map, info->ground, at, err);
    if (isnan(at[0]))
        return status;
    for (int a = 0; a < 2 && onto; a++)
        at[a] = onto->origin[a] + at[a] / onto->per_degree[a];
    g_autofree char *place = g_strdup_printf("near %.8g, %.8g", at[0], at[1]);
    return fail_within(err, status, place);
}

static crowdcut_status read_map(input *from, const source_info *info, const flat_map *onto,
                                sector_map **out, crowdcut_error *err)
{
    const char sign = input_first_sign(from);
    if (sign != '<' && sign != '{')
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "this is neither XML nor JSON; --sectors takes a SUMO network "
                             "(.net.xml) or polygons as GeoJSON");
    sector_map *map = *out = sector_map_new(sign == '{');
    TRY(sign == '{' ? geojson_read(from, map, err) : network_read(from, onto, map, err));
    if (onto)
        TRY(project(map, onto, err));
    return sign == '{' ? link_polygons(map, info, onto, err) : sector_map_seal(map, err);
}

static crowdcut_status read_file(const char *path, const source_info *info, const flat_map *onto,
                                 sector_map **out, crowdcut_error *err)
{
    input from;
    crowdcut_status status = input_open(&from, path, err);
    if (status == CROWDCUT_OK)
        status = read_map(&from, info, onto, out, err);
    input_close(&from);
    if (status != CROWDCUT_OK)
        g_clear_pointer(out, sector_map_unref);
    return fail_within(err, status, path);
}

crowdcut_status sectors_load(const char *path, const source_info *info, sector_map **out,
                             crowdcut_error *err)
{
    const bool in_degrees = info->facts && g_str_equal(info->facts->unit, "deg");
    const flat_map onto = in_degrees ? flat_map_of(&info->facts->projected) : (flat_map){0};
    const char *walls = info->ground ? ground_wkt(info->ground) : "";
    g_autofree char *state = file_state(path);
    g_autofree char *key =
        g_strdup_printf("%s %s %a %a %a %" G_GINT64_MODIFIER "x", path, state, onto.origin[0],
                        onto.origin[1], onto.per_degree[0], XXH3_64bits(walls, strlen(walls)));
    crowdcut_status status = CROWDCUT_OK;
    g_mutex_lock(&latest.lock);
    if (!latest.map || !g_str_equal(key, latest.key)) {
        g_clear_pointer(&latest.map, sector_map_unref);
        g_free(latest.key);
        latest.key = g_steal_pointer(&key);
        status = read_file(path, info, in_degrees ? &onto : NULL, &latest.map, err);
    }
    *out = latest.map ? sector_map_ref(latest.map) : NULL;
    g_mutex_unlock(&latest.lock);
    return status;
}
