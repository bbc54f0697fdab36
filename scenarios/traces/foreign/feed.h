/* A reading's frames, taken and sorted on another thread while the caller stores earlier ones. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

typedef struct feed feed;

feed *feed_start(reading *from);
void feed_stop(feed *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(feed, feed_stop)

/* As reading_take_frame. *rows lasts until the next call. None may follow the end or a failure. */
crowdcut_status feed_take(feed *self, GArray **rows, double *stamp, crowdcut_error *err);
