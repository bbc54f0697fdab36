/* Opens any source for one pass. */
#pragma once

#include <glib.h>

#include "scenarios/source.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(source, source_close)

/* source_import and source_open in one, through a file that vanishes with the source. */
crowdcut_status source_open_once(const char *name, const source_options *options, source **out,
                                 crowdcut_error *err);
