/* Runs with their seeds taken together, and the cases within which they can be compared. */
#pragma once

#include <glib.h>

#include "metrics/results.h"
#include "metrics/statistics/estimate.h"

/* How a mean compares with the others of its case and level. */
typedef enum mark {
    MARK_NONE,  /* or nobody stands out */
    MARK_CLOSE, /* tested against the lowest, and not significantly above it */
    MARK_BEST
} mark;

/* A partitioner with all its settings on one source: the runs that differ only in their seed. */
typedef struct configuration {
    const run_result *runs;
    size_t run_count, failures;
    size_t samples;      /* the finished runs, or 1 if they are identical */
    const char *failure; /* the first reason, or NULL; a configuration with one cannot win */

    const char *label;  /* tells it from the others in its case, and is alike in all cases */
    const char *family; /* the partitioner without its swept parameters */
    int family_index;   /* these two count from 0 in order of appearance, over all cases */
    int variant;        /* within the family */

    estimate value[METRIC_COUNT]; /* over the finished runs */
    mark mark[METRIC_COUNT];
    double p_value;     /* of its overhead against the leader's, corrected; NAN if untested */
    GPtrArray *members; /* in the overall case, the configurations that it is the mean of */
} configuration;

typedef enum evidence {
    EVIDENCE_NONE,        /* no rival, one seed, or identical replicates */
    EVIDENCE_UNDECIDED,   /* some rival is not significantly worse */
    EVIDENCE_SIGNIFICANT, /* every rival is */
} evidence;

/* Who has the lowest overhead at one level. */
typedef struct verdict {
    const configuration *leader, *runner_up; /* NULL if too few finished, or nothing moves */
    evidence evidence;
    metric main_part; /* of the leader's overhead */
} verdict;

/* The configurations that face the same problem: one source, rank count and view radius. */
typedef struct study_case {
    const char *name;  /* "station", or "5 sources" */
    const char *title; /* the name with the rank count */
    int ranks;
    const source_result *source; /* NULL for the overall case */
    GPtrArray *configurations;   /* by level, then by overhead; those that do not compete last */
    verdict verdicts[CROWDCUT_LEVEL_COUNT];
} study_case;

/* Borrows the runs, unless it gets members. */
configuration *configuration_create(const run_result *runs, size_t count);
void configuration_destroy(void *self);
study_case *study_case_create(const char *name, int ranks, const source_result *origin);
void study_case_destroy(void *self);
bool case_has_leader(const study_case *self);

/* Sorts the configurations, and sets their marks and the case's verdicts. A single frame shows
 * no movement, and gets none. */
void case_judge(study_case *self);

/* The first configuration of a case with a source, which tells its ranks and view. */
static inline const run_result *case_run(const study_case *self)
{
    return ((const configuration *)self->configurations->pdata[0])->runs;
}

static inline bool configuration_competes(const configuration *self)
{
    return !self->failure && !self->runs->hindsight;
}

/* The time on one rank over that on the configuration's ranks, with a first-order margin. */
static inline estimate configuration_speed_up(const configuration *self)
{
    const estimate overhead = self->value[METRIC_OVERHEAD];
    const double mean = self->runs->ranks / (1 + overhead.mean);
    return (estimate){mean, mean * overhead.margin / (1 + overhead.mean)};
}

/* What a source is called in a sentence or a title: its file's name. */
const char *source_title(const char *name);

/* Writes a metric of each finished run to `values`, and returns how many there are. */
size_t configuration_values(const configuration *self, metric which, double *values);

const source_result *results_source(const results *study, const run_result *run);

/* Formats a label, which lasts as long as the program. */
const char *interned(const char *format, ...) G_GNUC_PRINTF(1, 2);
