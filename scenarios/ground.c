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
typedef struct geos_context {
    GEOSContextHandle_t geos;
    GPtrArray *shapes;
    char error[256];
} geos_context;

struct ground {
    char *wkt;
    geos_context context;
    const GEOSGeometry *area;
    const GEOSPreparedGeometry *index; /* of the area; GEOS builds it on first use */
    GArray *walls;
};

static void note_error(const char *message, void *context)
{
    g_strlcpy(((geos_context *)context)->error, message, sizeof((geos_context *)context)->error);
}

static void context_open(geos_context *context)
{
    *context = (geos_context){.geos = GEOS_init_r(), .shapes = g_ptr_array_new()};
    GEOSContext_setErrorMessageHandler_r(context->geos, note_error, context);
}

static void context_close(geos_context *context)
{
    for (guint i = 0; i < context->shapes->len; i++)
        GEOSGeom_destroy_r(context->geos, context->shapes->pdata[i]);
    g_ptr_array_unref(context->shapes);
    GEOS_finish_r(context->geos);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(geos_context, context_close)

static crowdcut_status keep(geos_context *context, GEOSGeometry *made, const GEOSGeometry **out,
                            crowdcut_error *err)
{
    *out = made;
    if (!made)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "cannot use the geometry (%s); write closed polygons such as "
                             "POLYGON((0 0, 9 0, 9 9, 0 0))",
                             context->error);
    g_ptr_array_add(context->shapes, made);
    return CROWDCUT_OK;
}

static bool is_collection(const geos_context *context, const GEOSGeometry *shape)
{
    const int type = GEOSGeomTypeId_r(context->geos, shape);
    return type == GEOS_MULTIPOLYGON || type == GEOS_GEOMETRYCOLLECTION;
}

/* Appends the polygons of `shape`, which stay its own. */
static crowdcut_status collect(geos_context *context, const GEOSGeometry *shape,
                               GPtrArray *polygons, crowdcut_error *err)
{
    if (GEOSisEmpty_r(context->geos, shape))
        return CROWDCUT_OK;
    if (is_collection(context, shape)) {
        for (int i = 0; i < GEOSGetNumGeometries_r(context->geos, shape); i++)
            TRY(collect(context, GEOSGetGeometryN_r(context->geos, shape, i), polygons, err));
        return CROWDCUT_OK;
    }
    if (GEOSGeomTypeId_r(context->geos, shape) != GEOS_POLYGON)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the geometry holds a point or a line; give polygons only");
    double length = NAN;
    GEOSLength_r(context->geos, shape, &length);
    if (!(length < FARTHEST))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "a polygon is endless; give finite coordinates, in metres");
    g_ptr_array_add(polygons, (GEOSGeometry *)shape);
    return CROWDCUT_OK;
}

/* GEOS stops after one geometry and ignores the rest, so each is handed over by itself. */
static crowdcut_status read_next(geos_context *context, const char **text, GPtrArray *polygons,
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
    GEOSWKTReader *reader = GEOSWKTReader_create_r(context->geos);
    GEOSGeometry *read = GEOSWKTReader_read_r(context->geos, reader, one);
    GEOSWKTReader_destroy_r(context->geos, reader);
    const GEOSGeometry *shape = NULL;
    TRY(keep(context, read, &shape, err));
    return collect(context, shape, polygons, err);
}

/* False if the ring encloses nothing. */
static bool add_ring(const geos_context *context, const GEOSGeometry *ring, bool is_hole,
                     GArray *walls)
{
    const GEOSCoordSequence *points = GEOSGeom_getCoordSeq_r(context->geos, ring);
    unsigned count = 0;
    char anticlockwise = 0;
    GEOSCoordSeq_getSize_r(context->geos, points, &count);
    GEOSCoordSeq_isCCW_r(context->geos, points, &anticlockwise);
    const guint before = walls->len;
    const bool reversed = is_hole == (bool)anticlockwise;
    for (unsigned i = 1; i < count; i++) {
        wall side;
        GEOSCoordSeq_getXY_r(context->geos, points, reversed ? count - i : i - 1, &side.x0,
                             &side.y0);
        GEOSCoordSeq_getXY_r(context->geos, points, reversed ? count - i - 1 : i, &side.x1,
                             &side.y1);
        if (side.x0 != side.x1 || side.y0 != side.y1)
            g_array_append_val(walls, side);
    }
    return walls->len >= before + 3;
}

static bool add_outline(const geos_context *context, const GEOSGeometry *shape, GArray *walls)
{
    bool whole = true;
    if (is_collection(context, shape)) {
        for (int i = 0; i < GEOSGetNumGeometries_r(context->geos, shape); i++)
            whole &= add_outline(context, GEOSGetGeometryN_r(context->geos, shape, i), walls);
    } else if (GEOSGeomTypeId_r(context->geos, shape) == GEOS_POLYGON) {
        whole = add_ring(context, GEOSGetExteriorRing_r(context->geos, shape), false, walls);
        for (int i = 0; i < GEOSGetNumInteriorRings_r(context->geos, shape); i++)
            whole &=
                add_ring(context, GEOSGetInteriorRingN_r(context->geos, shape, i), true, walls);
    }
    return whole;
}

static crowdcut_status check_overlaps(const GArray *walls, crowdcut_error *err)
{
    const size_t limit = GROUND_MAX_OVERLAPS + (size_t)GROUND_OVERLAPS_PER_SIDE * walls->len;
    if (!outline_overlaps_exceed((const wall *)walls->data, walls->len, limit))
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "the polygons must be repaired or joined, but more than the limit of %zu "
                         "pairs of their sides have bounding boxes that meet; simplify the "
                         "outlines, or give polygons that neither touch nor cross",
                         limit);
}

/* Drawn plans often have holes that overlap, or rings that cross themselves. */
static GEOSGeometry *repaired(const geos_context *context, const GEOSGeometry *polygon)
{
    GEOSMakeValidParams *how = GEOSMakeValidParams_create_r(context->geos);
    GEOSMakeValidParams_setMethod_r(context->geos, how, GEOS_MAKE_VALID_STRUCTURE);
    GEOSMakeValidParams_setKeepCollapsed_r(context->geos, how, 0);
    GEOSGeometry *valid = GEOSMakeValidWithParams_r(context->geos, polygon, how);
    GEOSMakeValidParams_destroy_r(context->geos, how);
    return valid;
}

static crowdcut_status join(geos_context *context, const GPtrArray *polygons,
                            const GEOSGeometry **out, crowdcut_error *err)
{
    g_autoptr(GArray) walls = g_array_new(FALSE, FALSE, sizeof(wall));
    g_autoptr(GArray) owners = g_array_new(FALSE, FALSE, sizeof(unsigned));
    bool simple = true;
    for (unsigned i = 0; i < polygons->len; i++) {
        simple &= add_outline(context, polygons->pdata[i], walls);
        while (owners->len < walls->len)
            g_array_append_val(owners, i);
    }
    simple = simple && outline_is_simple((const wall *)walls->data, (const unsigned *)owners->data,
                                         walls->len);
    if (!simple)
        TRY(check_overlaps(walls, err));
    g_autofree GEOSGeometry **parts = g_new(GEOSGeometry *, polygons->len);
    unsigned made = 0;
    while (made < polygons->len &&
           (parts[made] = simple ? GEOSGeom_clone_r(context->geos, polygons->pdata[made])
                                 : repaired(context, polygons->pdata[made])))
        made++;
    const int type = simple ? GEOS_MULTIPOLYGON : GEOS_GEOMETRYCOLLECTION;
    TRY(keep(context, GEOSGeom_createCollection_r(context->geos, type, parts, made), out, err));
    if (made < polygons->len)
        return keep(context, NULL, out, err);
    return simple ? CROWDCUT_OK : keep(context, GEOSUnaryUnion_r(context->geos, *out), out, err);
}

static crowdcut_status read_union(geos_context *context, const char *text, const GEOSGeometry **out,
                                  crowdcut_error *err)
{
    size_t points = 0;
    for (const char *at = text; (at = strchr(at, ',')); at++)
        points++;
    if (points > GROUND_MAX_POINTS)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the geometry has %zu points, and the limit is %d; simplify it",
                             points, GROUND_MAX_POINTS);
    g_autoptr(GPtrArray) polygons = g_ptr_array_new();
    while (*(text += strspn(text, " \t\r\n,;")))
        TRY(read_next(context, &text, polygons, err));
    return join(context, polygons, out, err);
}

static crowdcut_status read_area(ground *self, crowdcut_error *err)
{
    TRY(read_union(&self->context, self->wkt, &self->area, err));
    if (GEOSisEmpty_r(self->context.geos, self->area))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "there is no ground to walk on; give a polygon with some area");
    add_outline(&self->context, self->area, self->walls);
    self->index = GEOSPrepare_r(self->context.geos, self->area);
    return CROWDCUT_OK;
}

crowdcut_status ground_from_wkt(const char *wkt, ground **out, crowdcut_error *err)
{
    *out = g_new(ground, 1);
    **out = (ground){g_strdup(wkt), .walls = g_array_new(FALSE, FALSE, sizeof(wall))};
    context_open(&(*out)->context);
    const crowdcut_status status = read_area(*out, err);
    if (status != CROWDCUT_OK)
        g_clear_pointer(out, ground_destroy);
    return status;
}

/* Goes through text, so that ground_wkt gives back exactly this ground. */
static crowdcut_status from_shape(geos_context *context, GEOSGeometry *made, ground **out,
                                  crowdcut_error *err)
{
    const GEOSGeometry *shape = NULL;
    TRY(keep(context, made, &shape, err));
    GEOSWKTWriter *writer = GEOSWKTWriter_create_r(context->geos);
    GEOSWKTWriter_setTrim_r(context->geos, writer, 1);
    char *text = GEOSWKTWriter_write_r(context->geos, writer, shape);
    GEOSWKTWriter_destroy_r(context->geos, writer);
    const crowdcut_status status = text ? ground_from_wkt(text, out, err) : fail_memory(err);
    GEOSFree_r(context->geos, text);
    return status;
}

crowdcut_status ground_carve(const char *wkt, const char *obstacles_wkt, ground **out,
                             crowdcut_error *err)
{
    *out = NULL;
    g_auto(geos_context) context;
    context_open(&context);
    const GEOSGeometry *area = NULL;
    const GEOSGeometry *obstacles = NULL;
    TRY(read_union(&context, wkt, &area, err));
    TRY(read_union(&context, obstacles_wkt, &obstacles, err));
    if (GEOSisEmpty_r(context.geos, obstacles))
        return from_shape(&context, GEOSGeom_clone_r(context.geos, area), out, err);
    g_autoptr(GArray) walls = g_array_new(FALSE, FALSE, sizeof(wall));
    add_outline(&context, area, walls);
    add_outline(&context, obstacles, walls);
    TRY(check_overlaps(walls, err));
    return from_shape(&context, GEOSDifference_r(context.geos, area, obstacles), out, err);
}

crowdcut_status ground_clip(const ground *self, const char *wkt, ground **out, crowdcut_error *err)
{
    *out = NULL;
    g_auto(geos_context) context;
    context_open(&context);
    const GEOSGeometry *shape = NULL;
    TRY(read_union(&context, wkt, &shape, err));
    if (GEOSPreparedContainsProperly_r(context.geos, self->index, shape) == 1)
        return ground_from_wkt(wkt, out, err);
    TRY(keep(&context, GEOSIntersection_r(context.geos, self->area, shape), &shape, err));
    /* A buffer of 0 leaves out the points and lines where the two only touch. */
    return from_shape(&context, GEOSBuffer_r(context.geos, shape, 0, 1), out, err);
}

crowdcut_status ground_inset(const ground *self, double margin, ground **out, crowdcut_error *err)
{
    *out = NULL;
    g_auto(geos_context) context;
    context_open(&context);
    GEOSGeometry *inset = GEOSBufferWithStyle_r(context.geos, self->area, -margin, 1,
                                                GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, MITRE_LIMIT);
    return from_shape(&context, inset, out, err);
}

void ground_destroy(ground *self)
{
    if (!self)
        return;
    g_free(self->wkt);
    GEOSPreparedGeom_destroy_r(self->context.geos, self->index);
    context_close(&self->context);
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
