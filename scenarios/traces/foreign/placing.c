#include "scenarios/traces/foreign/placing.h"

#include "partitioners/core/status.h"

/* Leaves room to subtract two coordinates, and to round the origin. */
static const double MAX_COORDINATE = 1e9;
static const double ORIGIN_STEP = 1e8;

/* Sectors and sight need finer steps than coarse positions do. */
static const double LEAST_PER_UNIT = 1000;

/* The metres in a degree at the middle latitude, on the WGS 84 ellipsoid. */
flat_map flat_map_of(const extent *box)
{
    const double radius = 6378137;
    const double eccentricity_squared = 6.69437999014e-3;
    const double radian = G_PI / 180;
    const double latitude = (box->ymin + box->ymax) / 2 * radian;
    const double w = 1 - eccentricity_squared * sin(latitude) * sin(latitude);
    return (flat_map){{box->xmin, box->ymin},
                      {radius / sqrt(w) * cos(latitude) * radian,
                       radius * (1 - eccentricity_squared) / (w * sqrt(w)) * radian}};
}

static crowdcut_status project(reading *from, placing *out, crowdcut_error *err)
{
    const extent box = from->extent;
    if (box.xmin < -180 || box.xmax > 360 || box.ymin < -90 || box.ymax > 90)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "x from %g to %g and y from %g to %g are no longitudes and latitudes; "
                             "give the unit with --unit",
                             box.xmin, box.xmax, box.ymin, box.ymax);
    if (box.xmax - box.xmin > 180)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "longitudes from %g to %g are too far apart for a flat map; across "
                             "the date line, count them from 0 to 360",
                             box.xmin, box.xmax);
    const flat_map map = flat_map_of(&box);
    for (int a = 0; a < 2; a++) {
        out->factor[a] = map.per_degree[a];
        out->shift[a] = map.origin[a] * map.per_degree[a];
    }
    reading_note(from,
                 "longitude and latitude are projected to metres east and north of %.9g, %.9g",
                 box.xmin, box.ymin);
    return CROWDCUT_OK;
}

static double origin_for(double min, double max, double per_unit)
{
    if (fmax(-min, max) * per_unit <= MAX_COORDINATE)
        return 0;
    return round((min + max) / 2 * per_unit / ORIGIN_STEP) * ORIGIN_STEP;
}

/* Of the positions and the box, after projecting. */
static extent extent_placed(const reading *from, const placing *by)
{
    const crowdcut_box world = world_box(&from->world);
    extent box = {0};
    for (int a = 0; a < world_dimensions(&from->world); a++) {
        box.axis[a].min = from->extent.axis[a].min * by->factor[a] - by->shift[a];
        box.axis[a].max = from->extent.axis[a].max * by->factor[a] - by->shift[a];
    }
    if (from->has_box) {
        extent_include(&box, world.low);
        extent_include(&box, world.high);
    }
    return box;
}

crowdcut_status placing_choose(reading *from, placing *out, crowdcut_error *err)
{
    *out = (placing){.factor = {1, 1, 1}};
    const bool projected = length_unit_is_degrees(from->unit);
    if (projected)
        TRY(project(from, out, err));
    const extent box = extent_placed(from, out);
    const double length = extent_length(&box);
    double farthest = 0;
    for (int a = 0; a < 3; a++) {
        farthest = fmax(farthest, fmax(-box.axis[a].min, box.axis[a].max));
        if (!(box.axis[a].max - box.axis[a].min <= 2 * MAX_COORDINATE))
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "%c runs from %g to %g, and the limit is %g across; write a "
                                 "missing position as nan, or use a larger unit",
                                 "xyz"[a], box.axis[a].min, box.axis[a].max, 2 * MAX_COORDINATE);
    }

    const double exact =
        fmax(from->per_unit, world_dimensions(&from->world) == 3 ? from->z_per_unit : 1);
    double per_unit = projected ? LEAST_PER_UNIT : fmax(exact, LEAST_PER_UNIT);
    while (per_unit > 1 && (length * per_unit > 2 * MAX_COORDINATE || farthest * per_unit > 1e15))
        per_unit /= 10;
    if (per_unit < exact && !projected)
        reading_note(from, "positions are rounded to %g", 1 / per_unit);

    out->scale.per_unit = per_unit;
    for (int a = 0; a < 3; a++) {
        const double origin = origin_for(box.axis[a].min, box.axis[a].max, per_unit);
        out->scale.origin[a] = origin / per_unit;
        out->factor[a] *= per_unit;
        out->shift[a] = out->shift[a] * per_unit + origin;
    }
    return CROWDCUT_OK;
}
