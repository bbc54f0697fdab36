/* The HTTP server behind --watch. It runs in threads of its own beside rank 0, and the two meet
 * only in these functions, none of which waits for a browser. */
#pragma once

#include <jansson.h>

#include "plots/film.h"

typedef struct watch_server watch_server;

/* Listens on a free port of loopback. The caller owns *out, even on failure. */
crowdcut_status watch_server_start(const char *label, bool paused, watch_server **out,
                                   crowdcut_error *err);
/* Accepts NULL. An open page gets a moment to fetch the last snapshot. */
void watch_server_stop(watch_server *self);

/* With the secret that every request needs. */
const char *watch_server_address(const watch_server *self);

typedef enum watch_order { WATCH_RUN, WATCH_STEP, WATCH_HOLD, WATCH_STOP } watch_order;

/* What the pages have asked for. A step is given once. */
watch_order watch_server_order(watch_server *self);

/* Whether a page has the latest snapshot, and waits for the next. */
bool watch_server_is_awaited(watch_server *self);

/* Takes over both. `facts` is an object, to which the film is added when a page fetches it. */
void watch_server_publish(watch_server *self, film *snapshots, json_t *facts);
