/* Cost profiles: by name, as a list of prices, or in a file. */
#pragma once

#include <jansson.h>

#include "partitioners/crowdcut.h"

typedef struct cost_profile {
    crowdcut_costs costs;
    double agent_us; /* the time of an agent step; 0 if unknown */
} cost_profile;

typedef struct named_profile {
    const char *name, *summary;
    crowdcut_costs costs;
} named_profile;

/* The default comes first. Ends with {0}. */
const named_profile *profile_presets(void);

/* Whether --costs with this text means a file. */
bool profile_is_file(const char *text);

/* Takes "heavy", "halo=0.1,migration=50" or "heavy,call=20". Prices that it leaves out are the
 * named profile's, or the default's. With agent=, those that it gives are in microseconds,
 * except rebuild. */
crowdcut_status profile_parse(const char *text, cost_profile *out, crowdcut_error *err);

crowdcut_status profile_load(const char *path, cost_profile *out, crowdcut_error *err);

/* `details` are further members for the file, such as the quality of a fit. It may be NULL. */
crowdcut_status profile_save(const cost_profile *profile, json_t *details, const char *path,
                             crowdcut_error *err);

/* The prices in agent steps, as a new JSON object. */
json_t *profile_prices(const crowdcut_costs *costs);
