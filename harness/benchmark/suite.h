/* Named sets of cases, so that figures from different hands can be compared. A suite's version
 * rises with any change to its inputs, to its prices or to how its peers are tuned. */
#pragma once

#include "harness/cli/settings.h"

typedef struct suite {
    const char *name;
    int version;
    const char *const *sources; /* as inputs.h takes them; ends with NULL */
    number_list ranks;
    bool spares_costly; /* see space_bounds */
} suite;

/* By a name such as "quick" or "quick-1"; NULL if there is none. */
const suite *suite_find(const char *name);

/* "quick-1", followed by any options that make it something else. Release it with g_free. */
char *suite_title(const suite *self, const settings *settings);
