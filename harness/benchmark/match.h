/* One source's part of a benchmark: the subject as it comes, against peers whose intervals are
 * tuned with hindsight for each rank count and cost profile. */
#pragma once

#include "harness/study/study.h"
#include "harness/workers/pool.h"
#include "partitioners/core/costs.h"

enum { MATCH_MAX_PROFILES = 2 };

/* Whom the subject is compared with. */
typedef enum field { FIELD_ALL, FIELD_THESIS, FIELD_SECTORS, FIELDS } field;

/* A partitioner at one interval and rank count. */
typedef struct contender {
    const char *partitioner;
    int ranks, every;
    bool is_subject, uses_costs;
    bool in_field[FIELDS];
    int seeds; /* that it has run with */
    const char *failure;
    overhead_parts sum[MATCH_MAX_PROFILES]; /* over those seeds */
    bool is_called_up;                      /* for the next round */
    guint run[MATCH_MAX_PROFILES];          /* in that round */
} contender;

typedef struct match {
    char *name;
    int profiles, seeds;
    study *studies[MATCH_MAX_PROFILES]; /* each with its own settings */
    GArray *ranks;                      /* of double */
    GArray *contenders;
} match;

/* `argument` names a source, and may add options of its own as in "run.xml:view=20". Only this
 * match uses the folder `journal`. The caller owns *out, even on failure. */
crowdcut_status match_create(const settings *shared, const char *argument, const char *journal,
                             match **out, crowdcut_error *err);
void match_destroy(match *self);

crowdcut_status match_play(match *self, pool *pool, crowdcut_error *err);

/* The subject's entry in a field, or the best peer there. NULL if there is none that finished. */
const contender *match_best(const match *self, int ranks, int profile, field which, bool subject);

/* The mean over its seeds. */
double contender_overhead(const contender *self, int profile);

static inline contender *match_contender(const match *self, guint index)
{
    return &g_array_index(self->contenders, contender, index);
}
