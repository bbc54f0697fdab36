/* <sector> elements form a tree, with the whole world as its root. What a sector's children leave
 * of it is a leaf, or is gridded into leaves. Only leaves with walkable ground are assigned. */
#include "partitioners/core/status.h"
#include "scenarios/crowd/file/parts.h"
#include "scenarios/crowd/file/shapes.h"
#include "scenarios/crowd/file/values.h"
#include "scenarios/sectors/borders.h"

enum { MOST_CELLS = 250000 };

static const quantity CELL_SIZE = {"sector-size", NULL, 0.01, 1e6, false};

typedef ground area;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(area, ground_destroy)

/* The caller releases it with g_free. */
static char *box_wkt(double x0, double y0, double x1, double y1)
{
    return g_strdup_printf(
        "POLYGON((%.17g %.17g, %.17g %.17g, %.17g %.17g, %.17g %.17g, %.17g %.17g))", x0, y0, x1,
        y0, x1, y1, x0, y1, x0, y0);
}

static crowdcut_status add_cells(crowd_spec *spec, const char *path, const crowdcut_world *box,
                                 const area *rest, const area *walkable, crowdcut_error *err)
{
    int columns = 0;
    int rows = 0;
    TRY(crowdcut_world_measure(box, &columns, &rows, err));
    if (columns * rows + (int)spec->sectors->names->len > MOST_CELLS)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "nested sectors are limited to %d cells; choose a larger sector-size",
                             MOST_CELLS);
    g_autofree uint8_t *flags = NULL;
    TRY(ground_cells(walkable, box, &flags, err));
    for (int c = 0; c < columns * rows; c++) {
        if (!(flags[c] & CROWDCUT_CELL_GROUND))
            continue;
        const div_t at = div(c, columns);
        const double size = box->sector_size;
        g_autofree char *square =
            box_wkt(box->x0 + at.rem * size, box->y0 + at.quot * size,
                    box->x0 + (at.rem + 1) * size, box->y0 + (at.quot + 1) * size);
        g_autofree char *name =
            g_strdup_printf("%s%s%d_%d", path, *path ? "/" : "", at.rem, at.quot);
        g_autoptr(area) cell = NULL;
        TRY(ground_clip(rest, square, &cell, err));
        sector_map_add(spec->sectors, name);
        sector_map_add_outline(spec->sectors, cell);
    }
    return CROWDCUT_OK;
}

/* A size of 0 keeps the rest in one piece. */
static crowdcut_status add_rest(crowd_spec *spec, const char *path, const area *whole,
                                const char *children_wkt, double size, crowdcut_error *err)
{
    g_autoptr(area) rest = NULL;
    g_autoptr(area) walkable = NULL;
    if (ground_carve(ground_wkt(whole), children_wkt, &rest, NULL) != CROWDCUT_OK ||
        ground_clip(spec->ground, ground_wkt(rest), &walkable, NULL) != CROWDCUT_OK)
        return CROWDCUT_OK;
    crowdcut_world box = {.sector_size = size};
    ground_bounds(whole, &box);
    if (size > 0)
        return add_cells(spec, path, &box, rest, walkable, err);
    sector_map_add(spec->sectors, path);
    sector_map_add_outline(spec->sectors, rest);
    return CROWDCUT_OK;
}

static crowdcut_status read_shape(const element *from, const area *parent, area **out,
                                  crowdcut_error *err)
{
    g_autoptr(GString) wkt = g_string_new("");
    TRY(element_append_shape(from, wkt, err));
    if (ground_clip(parent, wkt->str, out, NULL) != CROWDCUT_OK)
        return ELEMENT_FAIL(
            from, err, "this <sector> lies outside the ground or the sector round it; move it");
    return CROWDCUT_OK;
}

static crowdcut_status add_tree(crowd_spec *spec, const element *node, const char *path,
                                const area *whole, double size, crowdcut_error *err)
{
    g_autoptr(GString) children = g_string_new("");
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (const element *child = node->child; child; child = child->next) {
        if (!element_is(child, "sector"))
            continue;
        const char *name = element_text(child, "name");
        if (!name || !g_regex_match_simple("^(?!\\d+_\\d+$)[^/]+$", name, G_REGEX_RAW, 0) ||
            !g_hash_table_add(taken, (char *)name))
            return ELEMENT_FAIL(child, err,
                                "this <sector> needs a name of its own, without a slash and unlike "
                                "a cell's 3_2");
        double own_size = 0;
        if (element_text(child, CELL_SIZE.name))
            TRY(element_number(child, CELL_SIZE, &own_size, err));
        g_autoptr(area) shape = NULL;
        TRY(read_shape(child, whole, &shape, err));
        g_autofree char *own_path = g_strconcat(path, *path ? "/" : "", name, NULL);
        TRY(add_tree(spec, child, own_path, shape, own_size, err));
        g_string_append_printf(children, "%s\n", ground_wkt(shape));
    }
    return element_blame(node, add_rest(spec, path, whole, children->str, size, err), err);
}

crowdcut_status spec_read_sectors(crowd_spec *spec, const element *root, crowdcut_error *err)
{
    const element *first = root->child;
    while (first && !element_is(first, "sector"))
        first = first->next;
    if (!first)
        return CROWDCUT_OK;
    crowdcut_world *world = &spec->info.world;
    int columns = 0;
    int rows = 0;
    TRY(element_blame(
        root,
        crowdcut_world_measure(&(crowdcut_world){world->x0, world->y0, world->x1, world->y1,
                                                 .sector_size = world->sector_size},
                               &columns, &rows, err),
        err));
    g_autofree char *wkt = box_wkt(world->x0, world->y0, world->x0 + columns * world->sector_size,
                                   world->y0 + rows * world->sector_size);
    g_autoptr(area) everything = NULL;
    TRY(ground_from_wkt(wkt, &everything, err));
    spec->sectors = sector_map_new(true);
    TRY(add_tree(spec, root, "", everything, world->sector_size, err));
    world->graph = &spec->sectors->graph;
    return element_blame(first, borders_link(spec->sectors, spec->ground, (double[2]){0}, err),
                         err);
}
