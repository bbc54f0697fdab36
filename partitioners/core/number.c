#include "partitioners/core/number.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include "partitioners/core/status.h"

crowdcut_status number_parse(const char *name, const char *text, double min, double max, bool whole,
                             double *value, crowdcut_error *err)
{
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
    if (!plain)
        return fail_memory(err);
    char *end = NULL;
    const double parsed = strtod_l(text, &end, plain);
    freelocale(plain);
    if (end == text || *end || !(parsed >= min && parsed <= max) ||
        (whole && parsed != floor(parsed)))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "%s is '%s'; choose a %s from %.15g to %.15g",
                             name, text, whole ? "whole number" : "number", min, max);
    *value = parsed;
    return CROWDCUT_OK;
}
