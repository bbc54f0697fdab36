/* Krueger's series to the third order, which are good to a millimetre across a UTM zone. PROJ would
 * know more projections, but loads some forty libraries into every process. */
#include "scenarios/sectors/projection.h"

#include <glib.h>
#include <math.h>

static const double RADIAN = G_PI / 180;

static double parameter(const char *parameters, const char *key, double absent)
{
    const char *found = strstr(parameters, key);
    return found ? g_ascii_strtod(found + strlen(key), NULL) : absent;
}

crowdcut_status projection_parse(const char *parameters, double offset_x, double offset_y,
                                 projection *out, crowdcut_error *err)
{
    *out = (projection){offset_x, offset_y, .is_simple = g_str_equal(parameters, "-")};
    if (out->is_simple)
        return CROWDCUT_OK;
    const bool is_utm = strstr(parameters, "+proj=utm") != NULL;
    const bool is_bessel = strstr(parameters, "=bessel") || strstr(parameters, "=potsdam");
    if (!(is_utm || strstr(parameters, "+proj=tmerc")) ||
        !(is_bessel || g_regex_match_simple("=(WGS84|GRS80|NAD83)", parameters, 0, 0) ||
          !g_regex_match_simple("\\+(ellps|datum|a|R)=", parameters, 0, 0)) ||
        g_regex_match_simple("\\+units=(?!m\\b)", parameters, 0, 0))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the trace is in degrees, but the network's projection is '%.200s', "
                             "not UTM or transverse Mercator; let SUMO write the trace without "
                             "--fcd-output.geo",
                             g_str_equal(parameters, "!") ? "none" : parameters);
    const double flattening = 1 / (is_bessel ? 299.1528128 : 298.257223563);
    const double n = out->third_flattening = flattening / (2 - flattening);
    const double scale =
        is_utm ? 0.9996 : parameter(parameters, "+k=", parameter(parameters, "+k_0=", 1));
    out->radius = scale * (is_bessel ? 6377397.155 : 6378137) / (1 + n) * (1 + n * n / 4);
    if (is_utm) {
        out->meridian = 6 * parameter(parameters, "+zone=", 31) - 183;
        out->origin_x += 5e5;
        out->origin_y += strstr(parameters, "+south") ? 1e7 : 0;
        return CROWDCUT_OK;
    }
    const double from = parameter(parameters, "+lat_0=", 0) * RADIAN;
    const double arc = from - (3 * n / 2 - 9 * n * n * n / 16) * sin(2 * from) +
                       15 * n * n / 16 * sin(4 * from) - 35 * n * n * n / 48 * sin(6 * from);
    out->meridian = parameter(parameters, "+lon_0=", 0);
    out->origin_x += parameter(parameters, "+x_0=", 0);
    out->origin_y += parameter(parameters, "+y_0=", 0) - out->radius * arc;
    return CROWDCUT_OK;
}

void projection_undo(const projection *self, double *x, double *y)
{
    if (self->is_simple) {
        *y = (*y - self->origin_y) / 111136;
        *x = (*x - self->origin_x) / 111320 / cos(*y * RADIAN);
        return;
    }
    const double n = self->third_flattening;
    const double to_sphere[] = {n / 2 - 2 * n * n / 3 + 37 * n * n * n / 96,
                                n * n / 48 + n * n * n / 15, 17 * n * n * n / 480};
    const double to_ellipsoid[] = {2 * n - 2 * n * n / 3 - 2 * n * n * n,
                                   7 * n * n / 3 - 8 * n * n * n / 5, 56 * n * n * n / 15};
    const double north = (*y - self->origin_y) / self->radius;
    const double east = (*x - self->origin_x) / self->radius;
    double xi = north;
    double eta = east;
    for (int j = 1; j <= 3; j++) {
        xi -= to_sphere[j - 1] * sin(2 * j * north) * cosh(2 * j * east);
        eta -= to_sphere[j - 1] * cos(2 * j * north) * sinh(2 * j * east);
    }
    const double conformal = asin(sin(xi) / cosh(eta));
    double latitude = conformal;
    for (int j = 1; j <= 3; j++)
        latitude += to_ellipsoid[j - 1] * sin(2 * j * conformal);
    *x = self->meridian + atan2(sinh(eta), cos(xi)) / RADIAN;
    *y = latitude / RADIAN;
}
