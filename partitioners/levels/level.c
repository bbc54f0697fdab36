#include "partitioners/levels/level.h"

#include <string.h>

#include "partitioners/core/status.h"

static const level *const levels[CROWDCUT_LEVEL_COUNT] = {
    [CROWDCUT_LEVEL_SECTORS] = &level_sectors,
    [CROWDCUT_LEVEL_AGENTS] = &level_agents,
    [CROWDCUT_LEVEL_REGIONS] = &level_regions,
};

const level *level_of(crowdcut_level id)
{
    return levels[id];
}

crowdcut_status level_parse(const char *name, crowdcut_level *id, crowdcut_error *err)
{
    const char *names[CROWDCUT_LEVEL_COUNT];
    for (*id = 0; *id < CROWDCUT_LEVEL_COUNT; ++*id) {
        names[*id] = level_name(*id);
        if (strcmp(name, names[*id]) == 0)
            return CROWDCUT_OK;
    }
    return fail_unknown(err, "level", name, names, CROWDCUT_LEVEL_COUNT);
}
