/* Numbers that users type. */
#pragma once

#include "partitioners/crowdcut.h"

/* Reads the value of the setting `name`, in any locale, and names the range if it is outside. */
crowdcut_status number_parse(const char *name, const char *text, double min, double max, bool whole,
                             double *value, crowdcut_error *err);
