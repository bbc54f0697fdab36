/* Sources, and the runs to make on them, with their outcomes once they are known. */
#pragma once

#include "harness/workers/batch.h"
#include "harness/workers/journal.h"
#include "metrics/profile.h"
#include "partitioners/calls/choice.h"
#include "scenarios/source.h"

enum { STUDY_MAX_RUNS = 1000000, STUDY_FILMS_PER_SOURCE = 48 };

typedef struct study_source {
    const char *opens_as; /* the name for source_open */
    const char *format;
    crowdcut_world world; /* with the first sector size and view, without cells or graph */
    int64_t peak_agents;
    bool seeded, grows_with_ranks, ticks_assumed;
    bool is_trace, on_graph;
    bool has_weights, adds_frames;
    int recorded_ranks;
    bool lacks_rank_0;
    settings settings;     /* the study's, with what holds for this source alone */
    const char *own_costs; /* if those differ in --costs; else NULL */
    cost_profile own_profile;
    size_t earlier_twins; /* just before it, that differ in prices alone; the caller may set it */
} study_source;

/* A run to add. `every` or `interval` paces a partitioner whose text has neither; zero leaves that
 * to its type, and `sector_size` to the source. */
typedef struct run_request {
    size_t source;
    const char *partitioner; /* with one value for each key */
    int ranks, every;
    double interval, sector_size;
    double view; /* NAN for the source's own */
    uint64_t seed;
    stretch stretch;
    bool filmed;
} run_request;

typedef struct run_state {
    size_t source;
    stretch stretch;
    bool filmed, done;
    double shared_s; /* see journal_note */
} run_state;

/* Read the members freely; change them only through the functions. */
typedef struct study {
    settings *settings; /* borrowed */
    source_options options;
    const char *costs_name;
    cost_profile profile;
    const char *journal;     /* the folder for imported traces and finished runs */
    const char *assignments; /* the folder for assignments.csv, or NULL; the caller may set it */

    GArray *sources, *source_results; /* of study_source and of source_result, in step */
    GArray *runs, *states;            /* of run_result and of run_state, in step */
    GPtrArray *workers;               /* each host and processor that made a run */

    GStringChunk *strings;
    GPtrArray *notes;
    GMappedFile *steps;
    GHashTable *resolved; /* sector sizes and views already checked */
    GHashTable *inputs;   /* see inputs.h */
} study;

/* Loads the plug-ins and the cost profile. `journal` is a folder that is made if need be, that all
 * workers can reach, and that only this study uses. The caller owns *out, even on failure. */
crowdcut_status study_create(settings *settings, const char *journal, study **out,
                             crowdcut_error *err);
void study_destroy(study *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(study, study_destroy)

/* Reads a foreign trace, checks any source, and prints its notes. Sources are numbered from 0. */
crowdcut_status study_add_source(study *self, const char *name, crowdcut_error *err);

/* The first half of that, under settings of the source's own. *opens_as lasts as the study does. */
crowdcut_status study_import(study *self, const char *name, const settings *own,
                             const char **opens_as, crowdcut_error *err);

/* Adds a source that has been read, under settings of its own, and prints nothing. */
crowdcut_status study_add_opened(study *self, const char *name, const char *opens_as,
                                 const settings *own, crowdcut_error *err);

/* Call between the sources and the runs. If all are LAMMPS dumps, that is the simulator. */
crowdcut_status study_imply_simulator(study *self, crowdcut_error *err);

/* A sentence that the answer must give before all else. */
void study_add_caveat(study *self, size_t source, const char *text);

/* Checks the request and resolves its defaults. Runs are numbered from 0. */
crowdcut_status study_add_run(study *self, const run_request *request, crowdcut_error *err);

/* The request that would make the run again. */
run_request study_request_of(const study *self, size_t run);

/* As catalogue_list, but sets and the default leave out what cannot work in the source's world. */
crowdcut_status study_list_partitioners(const study *self, size_t source, const char *list,
                                        GPtrArray *texts, crowdcut_error *err);

/* Whether the choice can work in the source's world. */
crowdcut_status study_check_choice(const study *self, size_t source, const choice *choice,
                                   crowdcut_error *err);

/* Whether the run is done, after looking for it in the journal. Its steps stay there. */
bool study_collect(study *self, size_t run);

/* Call once, when all runs are done. Gives those from `first` on their steps, as a mapped file,
 * since a large study's would not fit in memory. */
crowdcut_status study_load_steps(study *self, size_t first, crowdcut_error *err);

/* Borrows from the study, until something is added to it. */
results study_results(const study *self);

static inline run_result *study_run_at(const study *self, size_t run)
{
    return &g_array_index(self->runs, run_result, run);
}

static inline run_state *study_state_at(const study *self, size_t run)
{
    return &g_array_index(self->states, run_state, run);
}

static inline const study_source *study_source_at(const study *self, size_t source)
{
    return &g_array_index(self->sources, study_source, source);
}

static inline const source_result *study_source_result_at(const study *self, size_t source)
{
    return &g_array_index(self->source_results, source_result, source);
}

static inline const crowdcut_costs *study_costs(const study *self, size_t source)
{
    const study_source *origin = study_source_at(self, source);
    return origin->own_costs ? &origin->own_profile.costs : &self->profile.costs;
}

static inline const char *study_costs_name(const study *self, size_t source)
{
    const char *own = study_source_at(self, source)->own_costs;
    return own ? own : self->costs_name;
}

/* Counts the runs that failed, and prints the first few reasons to standard error. */
size_t study_report_failures(const study *self);
