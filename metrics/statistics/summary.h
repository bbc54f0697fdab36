/* Results with their seeds taken together, and sorted into groups that can be compared. */
#pragma once

#include <glib.h>

#include "metrics/results.h"
#include "metrics/statistics/estimate.h"

/* How a mean compares with the others of its contest and level. */
typedef enum standing {
    STANDING_BEHIND, /* or nobody stands out */
    STANDING_CLOSE,  /* tested against the lowest, and not significantly above it */
    STANDING_LOWEST
} standing;

/* A partitioner with all its settings on one source: the runs that differ only in their seed. */
typedef struct entrant {
    const run_result *runs;
    size_t run_count, failures;
    size_t samples;      /* the finished runs, or 1 if they are identical */
    const char *failure; /* the first reason, or NULL; an entrant with one cannot win */

    const char *label;  /* tells it from the others in its contest, and is alike in all contests */
    const char *family; /* the partitioner without its swept parameters */
    int family_index;   /* these two count from 0 in order of appearance, over all contests */
    int variant;        /* within the family */

    estimate value[METRIC_COUNT]; /* over the finished runs */
    standing standing[METRIC_COUNT];
    double p_value;     /* of its overhead against the leader's, corrected; NAN if untested */
    GPtrArray *members; /* in the overall contest, the entrants that it is the mean of */
} entrant;

typedef enum evidence {
    EVIDENCE_NONE,        /* no rival, one seed, or identical replicates */
    EVIDENCE_UNDECIDED,   /* some rival is not significantly worse */
    EVIDENCE_SIGNIFICANT, /* every rival is */
} evidence;

/* Who has the lowest overhead at one level. */
typedef struct verdict {
    const entrant *leader, *runner_up; /* NULL if too few finished */
    evidence evidence;
    size_t close_rivals;
    double p_value;               /* the highest among the rivals */
    metric main_part;             /* of the leader's overhead */
    double price_low, price_high; /* the migration prices at which it leads; up to INFINITY */
} verdict;

/* The entrants that face the same problem: one source, rank count and view radius. */
typedef struct contest {
    const char *title;
    const source_result *source; /* NULL for the overall contest */
    GPtrArray *entrants;         /* by level, then by overhead, with the failed ones last */
    verdict verdicts[CROWDCUT_LEVEL_COUNT];
} contest;

typedef struct summary {
    const results *results;
    GPtrArray *entrants; /* in the order of the runs */
    GPtrArray *contests;
    contest *overall; /* geometric means; NULL unless several contests have the same entrants */
    bool sweeps_view, sweeps_sector_size;
    GStringChunk *strings;
} summary;

/* `study` must outlive the summary. */
summary *summary_create(const results *study);
void summary_destroy(summary *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(summary, summary_destroy)

/* The first entrant of a contest with a source, which tells its ranks and view. */
static inline const run_result *contest_run(const contest *self)
{
    return ((const entrant *)self->entrants->pdata[0])->runs;
}

/* What a source is called in a sentence or a title. */
const char *source_title(const char *name);

/* Writes a metric of each finished run to `values`, and returns how many there are. */
size_t entrant_values(const entrant *self, metric which, double *values);

/* ---- For the other files of this folder ---- */

entrant *entrant_create(const run_result *runs, size_t count);
void entrant_destroy(void *self);
const char *summary_print(summary *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
const source_result *results_source(const results *study, const run_result *run);
