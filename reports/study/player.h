/* Packs films into the JSON that page/player.js plays. */
#pragma once

#include <jansson.h>

#include "plots/study/maps.h"

/* Takes an array of case_films, and the case to start with, or NULL. To keep the page small, it
 * packs the leaders first, with fewer snapshots if need be, and says what it leaves out. It may
 * halve the films. The caller releases the text with g_free. */
char *player_json(const GPtrArray *filmed, const study_case *first, int jobs);

/* The same for one film, as show() in player.js takes it. The caller owns the object. */
json_t *player_single(const film *movie, const char *label);
