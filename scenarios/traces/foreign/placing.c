#include "scenarios/traces/foreign/placing.h"

#include "partitioners/core/status.h"
#include "scenarios/traces/tally.h"

/* Leaves room to subtract two coordinates, and to round the origin. */
static const double MAX_COORDINATE = 1e9;
static const double ORIGIN_STEP = 1e8;

/* Sectors and sight need finer steps than coarse positions do. */
static const double LEAST_PER_UNIT = 1000;

/* The metres in a degree at the middle latitude, on the WGS 84 ellipsoid. */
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
    const double radius = 6378137;
    const double eccentricity_squared = 6.69437999014e-3;
    const double radian = G_PI / 180;
    const double latitude = (box.ymin + box.ymax) / 2 * radian;
    const double w = 1 - eccentricity_squared * sin(latitude) * sin(latitude);
    out->factor_x = radius / sqrt(w) * cos(latitude) * radian;
    out->factor_y = radius * (1 - eccentricity_squared) / (w * sqrt(w)) * radian;
    out->shift_x = box.xmin * out->factor_x;
    out->shift_y = box.ymin * out->factor_y;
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

crowdcut_status placing_choose(reading *from, placing *out, crowdcut_error *err)
{
    *out = (placing){.factor_x = 1, .factor_y = 1};
    const bool projected = length_unit_is_degrees(from->unit);
    if (projected)
        TRY(project(from, out, err));
    extent box = {{from->extent.xmin * out->factor_x - out->shift_x,
                   from->extent.xmax * out->factor_x - out->shift_x,
                   from->extent.ymin * out->factor_y - out->shift_y,
                   from->extent.ymax * out->factor_y - out->shift_y, 0, 0}};
    if (from->has_box) {
        extent_add(&box, from->world.x0, from->world.y0);
        extent_add(&box, from->world.x1, from->world.y1);
    }
    const double length = fmax(box.xmax - box.xmin, box.ymax - box.ymin);
    if (!(length <= 2 * MAX_COORDINATE))
        return crowdcut_fail(
            err, CROWDCUT_ERR_INPUT,
            "x runs from %g to %g and y from %g to %g, and the limit is %g across; "
            "write a missing position as nan, or use a larger unit",
            box.xmin, box.xmax, box.ymin, box.ymax, 2 * MAX_COORDINATE);

    const double farthest = fmax(fmax(-box.xmin, box.xmax), fmax(-box.ymin, box.ymax));
    double per_unit = projected ? LEAST_PER_UNIT : fmax(from->per_unit, LEAST_PER_UNIT);
    while (per_unit > 1 && (length * per_unit > 2 * MAX_COORDINATE || farthest * per_unit > 1e15))
        per_unit /= 10;
    if (per_unit < from->per_unit && !projected)
        reading_note(from, "positions are rounded to %g", 1 / per_unit);

    const double origin_x = origin_for(box.xmin, box.xmax, per_unit);
    const double origin_y = origin_for(box.ymin, box.ymax, per_unit);
    *out = (placing){{.origin = {origin_x / per_unit, origin_y / per_unit}, .per_unit = per_unit},
                     out->factor_x * per_unit,
                     out->shift_x * per_unit + origin_x,
                     out->factor_y * per_unit,
                     out->shift_y * per_unit + origin_y};
    return CROWDCUT_OK;
}
