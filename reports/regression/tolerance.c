#include "reports/regression/tolerance.h"

#include <glib.h>
#include <math.h>

#include "partitioners/core/number.h"
#include "partitioners/core/status.h"

static const double USUAL_FRACTION = 0.02;

/* A bare 5 could mean 5% or 500%, so fractions end below 1. */
static crowdcut_status parse_fraction(const char *name, char *text, double *fraction,
                                      crowdcut_error *err)
{
    if (g_str_equal(text, "off")) {
        *fraction = INFINITY;
        return CROWDCUT_OK;
    }
    const bool percent = g_str_has_suffix(text, "%");
    g_autofree char *digits = g_strndup(text, strlen(text) - percent);
    if (number_parse(name, digits, 0, percent ? 1e9 : nextafter(1, 0), false, fraction, err) !=
        CROWDCUT_OK)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "the tolerance of %s is '%s'; write 5%%, 0.05 or off", name, text);
    *fraction /= percent ? 100 : 1;
    return CROWDCUT_OK;
}

static crowdcut_status parse_item(const char *item, tolerances *self, crowdcut_error *err)
{
    g_auto(GStrv) pair = g_strsplit(item, "=", 2);
    if (g_strv_length(pair) != 2)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--tolerance has '%s'; name a metric, as in overhead=5%% or all=5%%",
                             item);
    const char *name = g_strstrip(pair[0]);
    double fraction = 0;
    TRY(parse_fraction(name, g_strstrip(pair[1]), &fraction, err));

    const char *known[TOLERANCE_METRICS + 1] = {"all"};
    bool found = false;
    for (int m = 0; m < TOLERANCE_METRICS; m++) {
        known[m + 1] = metric_infos[m].name;
        if (g_str_equal(name, known[m + 1]) ||
            (g_str_equal(name, known[0]) && metric_infos[m].is_cost)) {
            self->fraction[m] = fraction;
            found = true;
        }
    }
    return found ? CROWDCUT_OK : fail_unknown(err, "metric", name, known, G_N_ELEMENTS(known));
}

crowdcut_status tolerances_parse(const char *text, tolerances *out, crowdcut_error *err)
{
    for (int m = 0; m < TOLERANCE_METRICS; m++)
        out->fraction[m] = metric_infos[m].is_cost ? USUAL_FRACTION : INFINITY;
    g_auto(GStrv) items = g_strsplit(text ? text : "", ",", -1);
    for (char **item = items; *item; item++)
        TRY(parse_item(*item, out, err));
    return CROWDCUT_OK;
}

/* Near zero, any change is a large share. */
static double absolute_floor(const metric_info *info)
{
    return info->is_count ? 1 : info->is_fraction ? 0.0005 : 0.01;
}

bool tolerances_exceeded(const tolerances *self, metric which, double before, double now)
{
    const double fraction = self->fraction[which];
    return isfinite(fraction) &&
           now - before > fmax(fraction * fabs(before), absolute_floor(&metric_infos[which]));
}
