/* The units that files and users name. */
#pragma once

#include "partitioners/crowdcut.h"

typedef struct length_unit {
    const char *name;
    const char *spellings; /* in lower case, each between two bars */
    double per_metre;      /* 1 for a unit that is not converted */
    const char *becomes;   /* what positions are in afterwards */
} length_unit;

/* NULL if the spelling, in any letter case, is unknown. */
const length_unit *length_unit_named(const char *spelling);
crowdcut_status length_unit_of_option(const char *spelling, const length_unit **out,
                                      crowdcut_error *err);
bool length_unit_is_degrees(const length_unit *unit);

/* How many of a unit of time make a second; NAN if it is unknown. */
double time_units_per_second(const char *spelling);

/* Where a word, in any letter case, stands in a list such as "|a|b|"; -1 if it is not there. */
int place_in_list(const char *list, const char *word);
