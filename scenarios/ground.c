#include "scenarios/ground.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>
#include <glib.h>
#include <math.h>

#include "partitioners/core/status.h"

enum { DEEPEST_NESTING = 32 };
static const double FARTHEST = 1e12;
static const double MITRE_LIMIT = 1.5; /* a right angle stays sharp, and a spike is blunted */

/* A GEOS context that owns the shapes made in it, and remembers its last complaint. */
typedef struct workshop {
    GEOSContextHandle_t geos;
    GPtrArray *shapes;
    char complaint[256];
} workshop;

struct ground {
    char *wkt;
    workshop shop;
    const GEOSGeometry *area;
    GArray *walls;
};

static void note_complaint(const char *message, void *shop)
{
    g_strlcpy(((workshop *)shop)->complaint, message, sizeof((workshop *)shop)->complaint);
}

static void workshop_open(workshop *shop)
{
    *shop = (workshop){.geos = GEOS_init_r(), .shapes = g_ptr_array_new()};
    GEOSContext_setErrorMessageHandler_r(shop->geos, note_complaint, shop);
}

static void workshop_close(workshop *shop)
{
    for (guint i = 0; i < shop->shapes->len; i++)
        GEOSGeom_destroy_r(shop->geos, shop->shapes->pdata[i]);
    g_ptr_array_unref(shop->shapes);
    GEOS_finish_r(shop->geos);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(workshop, workshop_close)

static crowdcut_status keep(workshop *shop, GEOSGeometry *made, const GEOSGeometry **out,
                            crowdcut_error *err)
{
    *out = made;
    if (!made)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "cannot use the geometry (%s); write closed polygons such as "
                             "POLYGON((0 0, 9 0, 9 9, 0 0))",
                             shop->complaint);
    g_ptr_array_add(shop->shapes, made);
    return CROWDCUT_OK;
}

static bool is_collection(const workshop *shop, const GEOSGeometry *shape)
{
    const int type = GEOSGeomTypeId_r(shop->geos, shape);
    return type == GEOS_MULTIPOLYGON || type == GEOS_GEOMETRYCOLLECTION;
}

/* Appends a repaired copy of each polygon in `shape`: drawn plans often have holes that overlap. */
static crowdcut_status collect(workshop *shop, const GEOSGeometry *shape, GPtrArray *polygons,
                               crowdcut_error *err)
{
    if (GEOSisEmpty_r(shop->geos, shape))
        return CROWDCUT_OK;
    if (is_collection(shop, shape)) {
        for (int i = 0; i < GEOSGetNumGeometries_r(shop->geos, shape); i++)
            TRY(collect(shop, GEOSGetGeometryN_r(shop->geos, shape, i), polygons, err));
        return CROWDCUT_OK;
    }
    if (GEOSGeomTypeId_r(shop->geos, shape) != GEOS_POLYGON)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the geometry holds a point or a line; give polygons only");
    double length = NAN;
    GEOSLength_r(shop->geos, shape, &length);
    if (!(length < FARTHEST))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "a polygon is endless; give finite coordinates, in metres");
    GEOSMakeValidParams *how = GEOSMakeValidParams_create_r(shop->geos);
    GEOSMakeValidParams_setMethod_r(shop->geos, how, GEOS_MAKE_VALID_STRUCTURE);
    GEOSMakeValidParams_setKeepCollapsed_r(shop->geos, how, 0);
    GEOSGeometry *valid = GEOSMakeValidWithParams_r(shop->geos, shape, how);
    GEOSMakeValidParams_destroy_r(shop->geos, how);
    if (!valid)
        return keep(shop, NULL, &shape, err);
    g_ptr_array_add(polygons, valid);
    return CROWDCUT_OK;
}

/* GEOS stops after one geometry and ignores the rest, so each is handed over by itself. */
static crowdcut_status read_next(workshop *shop, const char **text, GPtrArray *polygons,
                                 crowdcut_error *err)
{
    const char *end = *text;
    for (int depth = 0; *end && !(*end++ == ')' && --depth <= 0);)
        if (end[-1] == '(' && ++depth > DEEPEST_NESTING)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "the geometry nests more than %d brackets; flatten it",
                                 DEEPEST_NESTING);
    g_autofree char *one = g_strndup(*text, (gsize)(end - *text));
    *text = end;
    GEOSWKTReader *reader = GEOSWKTReader_create_r(shop->geos);
    GEOSGeometry *read = GEOSWKTReader_read_r(shop->geos, reader, one);
    GEOSWKTReader_destroy_r(shop->geos, reader);
    const GEOSGeometry *shape = NULL;
    TRY(keep(shop, read, &shape, err));
    return collect(shop, shape, polygons, err);
}

static crowdcut_status read_union(workshop *shop, const char *text, const GEOSGeometry **out,
                                  crowdcut_error *err)
{
    g_autoptr(GPtrArray) polygons = g_ptr_array_new();
    crowdcut_status status = CROWDCUT_OK;
    while (status == CROWDCUT_OK && *(text += strspn(text, " \t\r\n,;")))
        status = read_next(shop, &text, polygons, err);
    GEOSGeometry *owner = GEOSGeom_createCollection_r(
        shop->geos, GEOS_GEOMETRYCOLLECTION, (GEOSGeometry **)polygons->pdata, polygons->len);
    TRY(keep(shop, owner, out, err));
    TRY(status);
    return keep(shop, GEOSUnaryUnion_r(shop->geos, owner), out, err);
}

static void add_ring(const workshop *shop, const GEOSGeometry *ring, bool is_hole, GArray *walls)
{
    const GEOSCoordSequence *points = GEOSGeom_getCoordSeq_r(shop->geos, ring);
    unsigned count = 0;
    char anticlockwise = 0;
    GEOSCoordSeq_getSize_r(shop->geos, points, &count);
    GEOSCoordSeq_isCCW_r(shop->geos, points, &anticlockwise);
    const bool reversed = is_hole == (bool)anticlockwise;
    for (unsigned i = 1; i < count; i++) {
        wall side;
        GEOSCoordSeq_getXY_r(shop->geos, points, reversed ? count - i : i - 1, &side.x0, &side.y0);
        GEOSCoordSeq_getXY_r(shop->geos, points, reversed ? count - i - 1 : i, &side.x1, &side.y1);
        if (side.x0 != side.x1 || side.y0 != side.y1)
            g_array_append_val(walls, side);
    }
}

static void add_outline(const workshop *shop, const GEOSGeometry *shape, GArray *walls)
{
    if (is_collection(shop, shape)) {
        for (int i = 0; i < GEOSGetNumGeometries_r(shop->geos, shape); i++)
            add_outline(shop, GEOSGetGeometryN_r(shop->geos, shape, i), walls);
    } else if (GEOSGeomTypeId_r(shop->geos, shape) == GEOS_POLYGON) {
        add_ring(shop, GEOSGetExteriorRing_r(shop->geos, shape), false, walls);
        for (int i = 0; i < GEOSGetNumInteriorRings_r(shop->geos, shape); i++)
            add_ring(shop, GEOSGetInteriorRingN_r(shop->geos, shape, i), true, walls);
    }
}

static crowdcut_status read_area(ground *self, crowdcut_error *err)
{
    TRY(read_union(&self->shop, self->wkt, &self->area, err));
    if (GEOSisEmpty_r(self->shop.geos, self->area))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "there is no ground to walk on; give a polygon with some area");
    add_outline(&self->shop, self->area, self->walls);
    return CROWDCUT_OK;
}

crowdcut_status ground_from_wkt(const char *wkt, ground **out, crowdcut_error *err)
{
    *out = g_new(ground, 1);
    **out = (ground){g_strdup(wkt), .walls = g_array_new(FALSE, FALSE, sizeof(wall))};
    workshop_open(&(*out)->shop);
    const crowdcut_status status = read_area(*out, err);
    if (status != CROWDCUT_OK)
        g_clear_pointer(out, ground_destroy);
    return status;
}

/* Goes through text, so that ground_wkt gives back exactly this ground. */
static crowdcut_status from_shape(workshop *shop, GEOSGeometry *made, ground **out,
                                  crowdcut_error *err)
{
    const GEOSGeometry *shape = NULL;
    TRY(keep(shop, made, &shape, err));
    GEOSWKTWriter *writer = GEOSWKTWriter_create_r(shop->geos);
    GEOSWKTWriter_setTrim_r(shop->geos, writer, 1);
    char *text = GEOSWKTWriter_write_r(shop->geos, writer, shape);
    GEOSWKTWriter_destroy_r(shop->geos, writer);
    const crowdcut_status status = text ? ground_from_wkt(text, out, err) : fail_memory(err);
    GEOSFree_r(shop->geos, text);
    return status;
}

crowdcut_status ground_carve(const char *wkt, const char *obstacles_wkt, ground **out,
                             crowdcut_error *err)
{
    *out = NULL;
    g_auto(workshop) shop;
    workshop_open(&shop);
    const GEOSGeometry *area = NULL;
    const GEOSGeometry *obstacles = NULL;
    TRY(read_union(&shop, wkt, &area, err));
    TRY(read_union(&shop, obstacles_wkt, &obstacles, err));
    return from_shape(&shop, GEOSDifference_r(shop.geos, area, obstacles), out, err);
}

crowdcut_status ground_clip(const ground *self, const char *wkt, ground **out, crowdcut_error *err)
{
    *out = NULL;
    g_auto(workshop) shop;
    workshop_open(&shop);
    const GEOSGeometry *shape = NULL;
    TRY(read_union(&shop, wkt, &shape, err));
    TRY(keep(&shop, GEOSIntersection_r(shop.geos, self->area, shape), &shape, err));
    /* A buffer of 0 leaves out the points and lines where the two only touch. */
    return from_shape(&shop, GEOSBuffer_r(shop.geos, shape, 0, 1), out, err);
}

crowdcut_status ground_inset(const ground *self, double margin, ground **out, crowdcut_error *err)
{
    *out = NULL;
    g_auto(workshop) shop;
    workshop_open(&shop);
    GEOSGeometry *inset = GEOSBufferWithStyle_r(shop.geos, self->area, -margin, 1, GEOSBUF_CAP_FLAT,
                                                GEOSBUF_JOIN_MITRE, MITRE_LIMIT);
    return from_shape(&shop, inset, out, err);
}

void ground_destroy(ground *self)
{
    if (!self)
        return;
    g_free(self->wkt);
    workshop_close(&self->shop);
    g_array_unref(self->walls);
    g_free(self);
}

const char *ground_wkt(const ground *self)
{
    return self->wkt;
}

const wall *ground_walls(const ground *self, size_t *count)
{
    *count = self->walls->len;
    return &g_array_index(self->walls, wall, 0);
}

void ground_bounds(const ground *self, crowdcut_world *world)
{
    world->x0 = world->y0 = INFINITY;
    world->x1 = world->y1 = -INFINITY;
    for (guint i = 0; i < self->walls->len; i++) {
        const wall *side = &g_array_index(self->walls, wall, i);
        world->x0 = fmin(world->x0, side->x0);
        world->y0 = fmin(world->y0, side->y0);
        world->x1 = fmax(world->x1, side->x0);
        world->y1 = fmax(world->y1, side->y0);
    }
}
