#include "scenarios/traces/foreign/axes.h"

#include "partitioners/core/status.h"

enum { LEAST_ROWS = 8, LEAST_ROWS_OF_REGION = 100 };

/* Spans in degrees. A region's could as well be a room's in metres. */
static const double CITY = 1, REGION = 5;

/* A patch of at most a region's size, in fine decimals, and very far from 0 for its size. A view
 * that takes in the whole patch is one more sign; one that is a small part of it, or a world that
 * holds it, shows that the user means the file's own numbers. */
crowdcut_status axes_find_degrees(reading *from, crowdcut_error *err)
{
    const extent *box = &from->extent;
    const source_options *options = from->options;
    const double length = fmax(box->xmax - box->xmin, box->ymax - box->ymin);
    const double offset = fmax(fabs(box->xmin), fabs(box->ymin));
    const bool sees_all = options->has_view && options->view > length;
    const bool is_meant =
        (options->has_view && options->view > 0 && options->view < length / 4) ||
        (options->sector_size > 0 && options->sector_size < length / 2) ||
        (options->world_axes > 0 && options->world[options->world_axes] - options->world[0] < 1);
    const double most_x = fmax(-box->xmin, box->xmax);
    const double most_y = fmax(-box->ymin, box->ymax);
    const bool is_city = length < CITY;
    if (from->unit || from->has_box ||
        spread_count(&from->spread) < (is_city ? LEAST_ROWS : LEAST_ROWS_OF_REGION) ||
        from->per_unit < 1e4 || !(length > 0 && length < REGION) || fmax(most_x, most_y) > 180 ||
        fmin(most_x, most_y) > 90)
        return CROWDCUT_OK;
    from->hangs_on_world = true;
    if (is_meant || offset < (sees_all ? 10 : is_city ? 100 : 20) * length)
        return CROWDCUT_OK;
    if (most_y > 90)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "x looks like degrees of latitude and y of longitude; swap them, as "
                             "with --columns x=y,y=x --unit deg, or give --unit m");
    if (!is_city)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "x and y may be degrees of longitude and latitude, but the file does "
                             "not say; give --unit deg or --unit m");
    from->unit = length_unit_named("deg");
    reading_note(from, "x and y look like degrees of longitude and latitude, and are taken so; "
                       "--unit m overrules that");
    return CROWDCUT_OK;
}

/* Heads are between knee and door height, in metres, centimetres or millimetres. */
static bool is_body_height(double lowest, double highest)
{
    while (highest > 2.5 && highest <= 2500) {
        const double per_metre = highest > 250 ? 1000 : 100;
        lowest /= per_metre;
        highest /= per_metre;
    }
    return lowest >= 0.5 && highest >= 1 && highest <= 2.5;
}

static int compare_x(const void *a, const void *b)
{
    const double one = ((const spread_point *)a)->position[0];
    const double other = ((const spread_point *)b)->position[0];
    return (one > other) - (one < other);
}

/* The nearest point of another agent, seen from above, among points in order of x. */
static const spread_point *nearest_other(const GArray *points, guint own, double *distance)
{
    const spread_point *at = (const spread_point *)points->data;
    const spread_point *nearest = NULL;
    for (int step = -1; step <= 1; step += 2)
        for (guint i = own + (guint)step; i < points->len; i += (guint)step) {
            const double dx = at[i].position[0] - at[own].position[0];
            const double dy = at[i].position[1] - at[own].position[1];
            if (nearest && fabs(dx) >= *distance)
                break;
            if (at[i].id != at[own].id && (!nearest || dx * dx + dy * dy < *distance * *distance)) {
                nearest = &at[i];
                *distance = hypot(dx, dy);
            }
        }
    return nearest;
}

/* On roads and hills, agents near each other on the map are at about the same height, but for a few
 * on bridges. In a volume, or on several floors, they are not. */
static bool is_surface(const spread *positions, double depth, double length_per_unit)
{
    static const double STEEPEST = 0.3, BRIDGES = 0.15;
    enum { TRIES = 512 };
    g_autoptr(GArray) points = g_array_copy(positions->points);
    g_array_sort(points, compare_x);
    double tried = 0;
    double stacked = 0;
    for (guint i = 0; i < points->len; i += 1 + points->len / TRIES) {
        double distance = 0;
        const spread_point *other = nearest_other(points, i, &distance);
        tried++;
        stacked +=
            other && fabs(other->position[2] - g_array_index(points, spread_point, i).position[2]) >
                         STEEPEST * distance * length_per_unit + depth / 10;
    }
    return stacked <= BRIDGES * tried;
}

/* NULL if z is an axis like the others. */
static const char *what_z_is(const reading *from)
{
    static const double METRES_PER_DEGREE = 1e5;
    if (from->ground || from->options->geometry)
        return "a height above the walkable area";
    if (from->has_box)
        return NULL;
    const extent most = spread_trimmed(&from->spread, 0.02);
    const double per_unit = length_unit_is_degrees(from->unit) ? METRES_PER_DEGREE : 1;
    const double length = fmax(most.xmax - most.xmin, most.ymax - most.ymin) * per_unit;
    const double depth = most.zmax - most.zmin;
    if (depth <= length / 1000)
        return "nearly constant";
    if (depth <= length / 3 && is_body_height(most.zmin, most.zmax))
        return "a body's height";
    if (depth <= length / 4 && is_surface(&from->spread, depth, per_unit))
        return "the ground's elevation";
    return NULL;
}

void axes_settle_dimensions(reading *from)
{
    const bool varies = from->extent.zmax > from->extent.zmin &&
                        from->as_read.extent.zmax != from->as_read.extent.zmin;
    const int asked = source_dimensions_asked(from->options);
    const char *meaning = varies && !asked ? what_z_is(from) : NULL;
    from->world.dimensions = asked ? asked : varies && !meaning ? 3 : 2;
    if (meaning)
        reading_note(from, "z looks like %s, and is left out; --dimensions 3 keeps it", meaning);
    else if (varies && asked == 2)
        reading_note(from, "z is left out, so positions are projected onto x and y");
}
