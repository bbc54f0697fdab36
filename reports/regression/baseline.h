/* The rows of a runs.csv, read back. */
#pragma once

#include <glib.h>

#include "metrics/results.h"

typedef struct baseline {
    GArray *runs; /* of run_result, without level, timings and steps; a metric it lacks is NAN */
    GStringChunk *strings;
} baseline;

/* Also takes the file as a spreadsheet saves it. The caller owns *out, even on failure. */
crowdcut_status baseline_load(const char *path, baseline **out, crowdcut_error *err);
void baseline_destroy(baseline *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(baseline, baseline_destroy)

static inline const run_result *baseline_run_at(const baseline *self, size_t run)
{
    return &g_array_index(self->runs, run_result, run);
}
