/* Packs films into the JSON that page/player.js plays. */
#pragma once

#include "plots/study/maps.h"

/* Leaves out the cases that would make the page too large. NULL if that is all of them. The
 * caller releases the text with g_free. */
char *player_json(const GPtrArray *filmed, int jobs, size_t *included);
