/* The check of a search's best finds, and of all defaults, on movement that it did not see. */
#pragma once

#include "harness/search/search.h"

typedef enum finalist_role {
    FINALIST_FOUND,
    FINALIST_REFERENCE, /* what the user would run without advice */
    FINALIST_GIVEN,     /* what made the trace */
    FINALIST_DEFAULT,   /* a partitioner at its default settings */
    FINALIST_REPRICED   /* what would have won the search at another price */
} finalist_role;

typedef struct finalist {
    finalist_role role;
    run_request request;
    double searched;   /* its overhead in the search; NAN if it was not part of that */
    evaluation unseen; /* on further seeds of a scenario, or on the rest of a trace; or {0} */
    evaluation whole;  /* on all of a trace; for a scenario, the same as `unseen` */
} finalist;

/* For one rank count. */
typedef struct tuning {
    const search *search;
    GArray *finalists; /* by role, the search's best leading */
} tuning;

/* How much of a trace the search sees; the rest confirms. All of a scenario, and all of a
 * LAMMPS job, whose few settings cannot fit its noise, but must suit its end too. */
stretch tuning_searched_stretch(const study *study);

/* Confirms the finalists of the finished searches. The study's runs from
 * *first_whole on are then theirs on the whole source. *out is an array of tuning, which the caller
 * releases with g_array_unref, even on failure. */
crowdcut_status tuning_confirm(const GPtrArray *searches, evaluator *evaluator, GArray **out,
                               guint *first_whole, crowdcut_error *err);

/* The finalist to recommend: the best on the whole source. A trace's last stretch alone would
 * flatter methods that never adapt, since it grants them a fresh start. */
const finalist *tuning_pick(const tuning *self);

static inline bool finalist_competes(const finalist *self)
{
    return self->role != FINALIST_REFERENCE && self->role != FINALIST_GIVEN;
}

/* Of tunings in ascending order of ranks, the last whose ranks pay. */
const tuning *tuning_last_paying(const tuning *tunings, guint count);

/* The best in that role at the pick's level, or NULL. */
const finalist *tuning_rival(const tuning *self, finalist_role role);

static inline finalist *tuning_finalist(const tuning *self, guint index)
{
    return &g_array_index(self->finalists, finalist, index);
}
