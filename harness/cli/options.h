/* The options that several commands share. */
#pragma once

#include "harness/cli/settings.h"
#include "reports/publish.h"
#include "scenarios/source.h"

extern const option_group movement_options; /* --seed, --duration, --agents, the world, the clock */
extern const option_group trace_options;    /* how to read a foreign trace */
extern const option_group run_options;      /* -p, --ranks, --every, --costs, --plugin */
extern const option_group study_options;    /* --seeds, --step, --timeout, --resume */
extern const option_group output_options;   /* --out, --force, the plots */
extern const option_group jobs_options;     /* --jobs */

/* From movement_options, trace_options and jobs_options. Of a list of sector sizes or views it
 * takes the first. *out borrows from the settings. */
crowdcut_status options_for_source(const settings *settings, source_options *out,
                                   crowdcut_error *err);

/* --jobs, or else the number of cores that this process may use. */
crowdcut_status options_jobs(const settings *settings, int *jobs, crowdcut_error *err);

/* Appends the values of --sector-size or --view to an array of double. */
crowdcut_status options_lengths(const settings *settings, const char *name, GArray *lengths,
                                crowdcut_error *err);

/* For a command that would use only the first of a list. */
crowdcut_status options_check_single(const settings *settings, const char *name,
                                     crowdcut_error *err);

/* From output_options and jobs_options. */
crowdcut_status options_for_publishing(const settings *settings, publish_options *out,
                                       crowdcut_error *err);
