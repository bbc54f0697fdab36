#include "partitioners/core/status.h"
#include "scenarios/crowd/file/parts.h"
#include "scenarios/crowd/file/shapes.h"
#include "scenarios/crowd/file/values.h"

enum { MAX_WALLS = 40000 };

/* Just under an agent's radius, so that it fits through a door of its own width. */
static const double CLEARANCE_M = 0.185;
/* Starts and goals keep a little farther off, where no rounding can put them in a wall. */
static const double STANDING_M = 0.198;
static const double NUDGE_M = 0.3; /* enough for a spot in the very corner of a room */

static crowdcut_status choose_scale(source_info *info, crowdcut_error *err)
{
    const crowdcut_world *w = &info->world;
    const double farthest = (double)FARTHEST_UNITS / METRE;
    if (fmax(w->x1 - w->x0, w->y1 - w->y0) > 2 * (farthest - 1))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the ground spans %g x %g m; keep both under %g, and give lengths "
                             "in metres",
                             w->x1 - w->x0, w->y1 - w->y0, 2 * (farthest - 1));
    info->scale =
        (scale){.origin = {fmax(-w->x0, w->x1) < farthest ? 0 : round((w->x0 + w->x1) / 2),
                           fmax(-w->y0, w->y1) < farthest ? 0 : round((w->y0 + w->y1) / 2)},
                .per_unit = METRE};
    return CROWDCUT_OK;
}

static crowdcut_status build_graph(crowd_spec *spec, crowdcut_error *err)
{
    size_t wall_count = 0;
    ground_walls(spec->ground, &wall_count);
    if (wall_count > MAX_WALLS)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the ground's outline has %zu sides, and the limit is %d; simplify it",
                             wall_count, MAX_WALLS);
    ground_bounds(spec->ground, &spec->info.world);
    TRY(choose_scale(&spec->info, err));
    ground *inset = NULL;
    if (ground_inset(spec->ground, STANDING_M, &spec->standing_room, NULL) != CROWDCUT_OK)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "no part of the ground is wide enough for an agent of 0.4 m; give "
                             "lengths in metres");
    TRY(ground_inset(spec->ground, CLEARANCE_M, &inset, err));
    region *floor = region_of_ground(inset, spec->info.scale);
    spec->graph = visibility_create(floor);
    region_destroy(floor);
    ground_destroy(inset);
    return CROWDCUT_OK;
}

crowdcut_status spec_read_terrain(crowd_spec *spec, const element *root, crowdcut_error *err)
{
    g_autoptr(GString) areas = g_string_new("");
    g_autoptr(GString) obstacles = g_string_new("");
    g_autoptr(GString) places = g_string_new(""); /* only to check those that nobody uses */
    for (const element *child = root->child; child; child = child->next) {
        if (element_is(child, "area"))
            TRY(element_append_shape(child, areas, err));
        else if (element_is(child, "wall"))
            TRY(element_append_shape(child, obstacles, err));
        else if (element_is(child, "place") && element_text(child, "name"))
            TRY(element_append_shape(child, places, err));
        else if (element_is(child, "place"))
            return ELEMENT_FAIL(child, err, "this <place> needs name=\"...\"");
    }
    if (areas->len == 0)
        return ELEMENT_FAIL(root, err, "there is no ground; add <area box=\"x0 y0 x1 y1\"/>");
    TRY(element_blame(root, ground_carve(areas->str, obstacles->str, &spec->ground, err), err));
    spec->info.ground = spec->ground;
    TRY(element_blame(root, build_graph(spec, err), err));
    return spec_read_region(spec, root, 0, &spec->anywhere, err);
}

/* With `by_name`, a place's name stands for its polygons, which may be many. */
static crowdcut_status describe(const element *from, int count, bool by_name, GString *text,
                                crowdcut_error *err)
{
    for (; count > 0; count--, from = from->next) {
        const char *kind = NULL;
        TRY(element_shape_kind(from, &kind, err));
        if (by_name && g_strcmp0(kind, "in") == 0)
            g_string_append_printf(text, "\1%s\1", element_text(from, kind));
        else
            TRY(element_append_shape(from, text, err));
    }
    return CROWDCUT_OK;
}

crowdcut_status spec_read_region(crowd_spec *spec, const element *from, int count,
                                 const region **out, crowdcut_error *err)
{
    g_autoptr(GString) key = g_string_new("");
    TRY(describe(from, count, true, key, err));
    *out = g_hash_table_lookup(spec->regions, key->str);
    if (*out)
        return CROWDCUT_OK;
    g_autoptr(GString) wkt = g_string_new("");
    TRY(describe(from, count, false, wkt, err));
    ground *part = NULL;
    if (count > 0 && ground_clip(spec->standing_room, wkt->str, &part, NULL) != CROWDCUT_OK)
        return ELEMENT_FAIL(from, err,
                            "nobody can stand in this <%s>; let it reach ground that is more "
                            "than 0.2 m from the walls",
                            from->name);
    region *made = region_of_ground(part ? part : spec->standing_room, spec->info.scale);
    ground_destroy(part);
    g_hash_table_insert(spec->regions, g_strdup(key->str), made);
    *out = made;
    return CROWDCUT_OK;
}

static crowdcut_status read_spot(crowd_spec *spec, const element *from, const region **out,
                                 crowdcut_error *err)
{
    g_autoptr(GArray) at = g_array_new(FALSE, FALSE, sizeof(double));
    TRY(element_points(from, "at", 1, false, at, err));
    const double x = (g_array_index(at, double, 0) - spec->info.scale.origin_x) * METRE;
    const double y = (g_array_index(at, double, 1) - spec->info.scale.origin_y) * METRE;
    const point spot =
        region_nearest(spec->anywhere, point_near(CLAMP(x, -FARTHEST_UNITS, FARTHEST_UNITS),
                                                  CLAMP(y, -FARTHEST_UNITS, FARTHEST_UNITS)));
    if (vector_length((vector){spot.x - x, spot.y - y}) > NUDGE_M * METRE)
        return ELEMENT_FAIL(from, err,
                            "nobody can stand at %s; choose a spot in an <area> and in no <wall>",
                            element_text(from, "at"));
    region *made = region_of_spot(spot);
    g_hash_table_insert(spec->regions, g_strdup_printf("%p", (void *)made), made);
    *out = made;
    return CROWDCUT_OK;
}

crowdcut_status spec_read_place(crowd_spec *spec, const element *from, const region **out,
                                crowdcut_error *err)
{
    const char *kind = NULL;
    TRY(element_shape_kind(from, &kind, err));
    if (g_strcmp0(kind, "at") == 0)
        return read_spot(spec, from, out, err);
    return spec_read_region(spec, from, kind ? 1 : 0, out, err);
}
