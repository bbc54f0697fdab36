/* The levels as users spell them. */
#pragma once

#include "partitioners/crowdcut.h"

static inline const char *level_name(crowdcut_level level)
{
    return level == CROWDCUT_LEVEL_AGENTS ? "agents" : "sectors";
}

crowdcut_status level_parse(const char *name, crowdcut_level *level, crowdcut_error *err);
