/* The options that several commands share. */
#pragma once

#include "harness/cli/option.h"
#include "reports/publish.h"

extern const option_group movement_options; /* --seed, --duration, --agents, the world, the clock */
extern const option_group trace_options;    /* how to read a foreign trace */
extern const option_group run_options;      /* -p, --ranks, --every, --costs, --plugin */
extern const option_group study_options;    /* --seeds, --step, --timeout, --resume */
extern const option_group output_options;   /* --out, --force, the plots */
extern const option_group jobs_options;     /* --jobs */
extern const option_group live_options;     /* --sync, --no-check, --frames */
extern const option_group agent_options;    /* --agent-work, --agent-bytes */

/* All of the above, which is all that workers are told. Ends with NULL. */
extern const option_group *const shared_options[];

extern const char *const sync_names[SYNC_MODE_COUNT + 1];

/* From movement_options, trace_options and jobs_options. Of a list of sector sizes or views it
 * takes the first. */
crowdcut_status options_for_source(const settings *settings, source_options *out,
                                   crowdcut_error *err);

/* --jobs, or else the number of cores that this process may use. */
int options_jobs(const settings *settings);

/* For a command that would use only the first of a list. */
crowdcut_status options_check_single(const settings *settings, const char *name, number_list list,
                                     crowdcut_error *err);

/* From output_options and jobs_options. */
crowdcut_status options_for_publishing(const settings *settings, publish_options *out,
                                       crowdcut_error *err);
