#include "partitioners/core/level.h"

#include <string.h>

#include "partitioners/core/status.h"

crowdcut_status level_parse(const char *name, crowdcut_level *level, crowdcut_error *err)
{
    const char *names[CROWDCUT_LEVEL_COUNT];
    for (*level = 0; *level < CROWDCUT_LEVEL_COUNT; ++*level) {
        names[*level] = level_name(*level);
        if (strcmp(name, names[*level]) == 0)
            return CROWDCUT_OK;
    }
    return fail_unknown(err, "level", name, names, CROWDCUT_LEVEL_COUNT);
}
