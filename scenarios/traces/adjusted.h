/* A source seen through the user's options for the world, the clock and the ticks. */
#pragma once

#include "scenarios/source.h"

/* Takes over `inner`, even if it fails. */
crowdcut_status adjusted_open(source *inner, const source_options *options, source **out,
                              crowdcut_error *err);

/* Ends an adjusted source after this many frames. */
void adjusted_shorten(source *self, int64_t frames);
