#include "scenarios/sectors/geojson.h"

#include <jansson.h>

#include "partitioners/core/status.h"

/* Where a name may stand, in the order of preference. NULL is the feature's own id. */
static const char *const NAME_KEYS[] = {"name", NULL, "id", "label", "ref", "fid"};

static size_t take_bytes(void *buffer, size_t size, void *context)
{
    const span bytes = input_take_some(context, size);
    memcpy(buffer, bytes.at, bytes.size);
    return bytes.size;
}

static bool has_type(const json_t *object, const char *type)
{
    const char *own = json_string_value(json_object_get(object, "type"));
    return own && g_ascii_strcasecmp(own, type) == 0;
}

/* NULL if it has none. The caller releases it with g_free. */
static char *name_of(const json_t *feature, const char *key)
{
    const json_t *found = key ? NULL : json_object_get(feature, "id");
    json_t *properties = json_object_get(feature, "properties");
    for (void *at = json_object_iter(properties); key && at;
         at = json_object_iter_next(properties, at))
        if (g_ascii_strcasecmp(json_object_iter_key(at), key) == 0)
            found = json_object_iter_value(at);
    if (json_is_number(found))
        return g_strdup_printf("%.15g", json_number_value(found));
    return json_string_length(found) > 0 ? g_strdup(json_string_value(found)) : NULL;
}

/* By the first key that tells all features apart, else by their places from 0. */
static GPtrArray *name_features(const json_t *features, sector_map *into)
{
    const size_t count = json_array_size(features);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (size_t k = 0; k < G_N_ELEMENTS(NAME_KEYS); k++) {
        g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
        for (bool fits = true; fits && names->len < count;) {
            char *name = name_of(json_array_get(features, names->len), NAME_KEYS[k]);
            fits = name && g_hash_table_add(taken, name);
            g_ptr_array_add(names, name);
        }
        if (g_hash_table_size(taken) == count)
            return names;
        g_ptr_array_set_size(names, 0);
    }
    while (names->len < count)
        g_ptr_array_add(names, g_strdup_printf("%u", names->len));
    into->note = "no name or id tells all polygons apart, so they are numbered from 0";
    return names;
}

static crowdcut_status add_ring(const json_t *ring, sector_map *into, crowdcut_error *err)
{
    size_t count = json_array_size(ring);
    count -= count > 1 && json_equal(json_array_get(ring, 0), json_array_get(ring, count - 1));
    for (size_t i = 0; i < count; i++) {
        const json_t *x = json_array_get(json_array_get(ring, i), 0);
        const json_t *y = json_array_get(json_array_get(ring, i), 1);
        if (!json_is_number(x) || !json_is_number(y))
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "point %zu of a ring is no pair of numbers; write a Polygon as "
                                 "[[[0, 0], [9, 0], [9, 9], [0, 0]]]",
                                 i + 1);
        sector_map_add_point(into, json_number_value(x), json_number_value(y));
    }
    if (count < 3)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "a ring has %zu corners; give it 3 or more",
                             count);
    sector_map_end_path(into);
    return CROWDCUT_OK;
}

/* The rings lie `depth` arrays down. */
static crowdcut_status add_rings(const json_t *nest, int depth, sector_map *into,
                                 crowdcut_error *err)
{
    if (depth == 0)
        return add_ring(nest, into, err);
    if (json_array_size(nest) == 0)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "its polygon is empty; remove the feature");
    for (size_t i = 0; i < json_array_size(nest); i++)
        TRY(add_rings(json_array_get(nest, i), depth - 1, into, err));
    return CROWDCUT_OK;
}

static crowdcut_status add_geometry(const json_t *geometry, sector_map *into, crowdcut_error *err)
{
    const json_t *parts = json_object_get(geometry, "geometries");
    for (size_t i = 0; i < json_array_size(parts); i++)
        TRY(add_geometry(json_array_get(parts, i), into, err));
    if (json_array_size(parts) > 0)
        return CROWDCUT_OK;
    if (has_type(geometry, "Polygon") || has_type(geometry, "MultiPolygon"))
        return add_rings(json_object_get(geometry, "coordinates"),
                         has_type(geometry, "Polygon") ? 1 : 2, into, err);
    const char *type = json_string_value(json_object_get(geometry, "type"));
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "its geometry is %.40s, and no Polygon or MultiPolygon; remove the "
                         "feature, or give roads as a SUMO network",
                         type ? type : "missing");
}

crowdcut_status geojson_read(input *from, sector_map *into, crowdcut_error *err)
{
    TRY(input_start_text(from, err));
    json_error_t fault;
    json_auto_t *root = json_load_callback(take_bytes, from, JSON_DECODE_INT_AS_REAL, &fault);
    if (!root)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "line %d, column %d: the JSON is faulty (%s); export the polygons "
                             "again",
                             fault.line, fault.column, fault.text);
    json_auto_t *features = has_type(root, "Feature")
                                ? json_pack("[O]", root)
                                : json_incref(json_object_get(root, "features"));
    if (json_array_size(features) == 0)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the JSON has no features; give a GeoJSON FeatureCollection with a "
                             "polygon for each sector");
    g_autoptr(GPtrArray) names = name_features(features, into);
    for (guint f = 0; f < names->len; f++) {
        sector_map_add(into, names->pdata[f]);
        const json_t *geometry = json_object_get(json_array_get(features, f), "geometry");
        if (add_geometry(geometry, into, err) != CROWDCUT_OK) {
            g_autofree char *place =
                g_strdup_printf("feature %u ('%.60s')", f + 1, (char *)names->pdata[f]);
            return fail_within(err, CROWDCUT_ERR_INPUT, place);
        }
    }
    return CROWDCUT_OK;
}
