/* One pass over a pilot run, with the work of its agents in some of the frames. */
#pragma once

#include <glib.h>

#include "harness/planned/peak.h"
#include "scenarios/source.h"

typedef struct pilot {
    source *source;
    grid *grid;
    crowdcut_costs costs; /* in agent steps */
    int ranks;

    /* The latest frame, and if it is a sample, the ticks of the phase that it stands for. */
    const frame *frame;
    int phase;
    float sample_ticks; /* else 0 */
    GArray *work;       /* of float, by agent */

    double pending_ticks;
    phases ticks, squares; /* sums over the samples */
    GArray *neighbours;
} pilot;

/* `name` is as for source_open. Needs a pilot_close, even if it fails. */
crowdcut_status pilot_open(pilot *self, const char *name, const source_options *options,
                           const crowdcut_setup *setup, crowdcut_error *err);
void pilot_close(pilot *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pilot, pilot_close)

/* Leaves `frame` NULL after the last. */
crowdcut_status pilot_advance(pilot *self, crowdcut_error *err);

/* Turns a sum over the samples, each by its ticks, into a mean. */
void pilot_average(const pilot *self, phases *sum);

peak_model pilot_peak_model(const pilot *self);

/* Whether two sources have the same agents in the same places, for as long as both last. */
crowdcut_status pilot_is_same_run(source *first, source *second, bool *same, crowdcut_error *err);
