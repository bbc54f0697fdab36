#include "scenarios/traces/foreign/units.h"

#include <glib.h>
#include <math.h>

#include "partitioners/core/status.h"

static const length_unit LENGTHS[] = {
    {"m", "|m|metre|metres|meter|meters|si|", 1, "m"},
    {"cm", "|cm|centimetre|centimetres|centimeter|centimeters|cgs|", 100, "m"},
    {"mm", "|mm|millimetre|millimetres|millimeter|millimeters|", 1000, "m"},
    {"km", "|km|kilometre|kilometres|kilometer|kilometers|", 0.001, "m"},
    {"ft", "|ft|foot|feet|", 1 / 0.3048, "m"},
    {"in", "|in|inch|inches|", 1 / 0.0254, "m"},
    {"deg", "|deg|degree|degrees|", 1, "deg"},
    {"um", "|um|µm|μm|micro|micron|microns|", 1, "um"},
    {"nm", "|nm|nano|", 1, "nm"},
    {"angstrom", "|angstrom|real|metal|", 1, "angstrom"},
    {"lj", "|lj|", 1, "lj"},
    {"px", "|px|pixel|pixels|", 1, "px"},
};

int place_in_list(const char *list, const char *word)
{
    g_autofree char *entry = g_strconcat("|", word, "|", NULL);
    const char *found = strchr(word, '|') ? NULL : strcasestr(list, entry);
    return found ? (int)(found - list) : -1;
}

const length_unit *length_unit_named(const char *spelling)
{
    for (size_t i = 0; i < G_N_ELEMENTS(LENGTHS); i++)
        if (place_in_list(LENGTHS[i].spellings, spelling) >= 0)
            return &LENGTHS[i];
    return NULL;
}

crowdcut_status length_unit_of_option(const char *spelling, const length_unit **out,
                                      crowdcut_error *err)
{
    *out = length_unit_named(spelling);
    if (*out)
        return CROWDCUT_OK;
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(LENGTHS); i++)
        g_string_append_printf(known, "%s%s", i ? ", " : "", LENGTHS[i].name);
    return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "--unit is '%s'; choose from %s", spelling,
                         known->str);
}

bool length_unit_is_degrees(const length_unit *unit)
{
    return unit && g_str_equal(unit->name, "deg");
}

double time_units_per_second(const char *spelling)
{
    static const struct {
        const char *spellings;
        double per_second;
    } times[] = {{"|s|sec|secs|second|seconds|", 1},
                 {"|ms|millis|milliseconds|", 1e3},
                 {"|us|µs|", 1e6},
                 {"|ns|", 1e9},
                 {"|min|minutes|", 1.0 / 60},
                 {"|h|hours|", 1.0 / 3600}};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        if (place_in_list(times[i].spellings, spelling) >= 0)
            return times[i].per_second;
    return NAN;
}
