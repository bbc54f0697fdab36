/* The search for one rank count, and the check of its best finds on movement that it did not see.
 */
#pragma once

#include "harness/tune/search.h"
#include "harness/workers/pool.h"

enum { TUNING_PICKS = 3, TUNING_FINALISTS = TUNING_PICKS + 2 };

typedef enum finalist_role {
    FINALIST_FOUND,
    FINALIST_DEFAULT, /* the best partitioner at its default settings */
    FINALIST_THESIS   /* peschlow as the thesis ran it; only for reference */
} finalist_role;

typedef struct finalist {
    finalist_role role;
    run_result settings;
    double searched;  /* its overhead in the search; NAN if it was not part of that */
    double confirmed; /* the mean on the unseen movement; INFINITY if a run failed */
    double whole;     /* likewise on all of a trace; for a scenario, the same as `confirmed` */
    double mean_load;
} finalist;

typedef struct tuning {
    int ranks;
    guint first_run, searched_runs; /* in the study */
    int finalist_count;
    finalist finalists[TUNING_FINALISTS]; /* those found come first, the search's best leading */
} tuning;

typedef struct tuning_terms {
    study *study;
    pool *pool;
    const GArray *space;
    guint budget;
    guint seeds;    /* on which to confirm */
    double seconds; /* 0 for no limit */
} tuning_terms;

/* How much of a trace the search sees; the rest confirms. All of a scenario. */
stretch tuning_searched_stretch(const study *study);

crowdcut_status tuning_search(const tuning_terms *terms, int ranks, tuning *out,
                              crowdcut_error *err);

/* Confirms the finalists of all tunings. The study's runs from *first_whole on are then the
 * finalists' on the whole source. */
crowdcut_status tuning_confirm(const tuning_terms *terms, tuning *tunings, guint count,
                               guint *first_whole, crowdcut_error *err);

/* The finalist to recommend: the best on the whole source. A trace's last stretch alone would
 * flatter methods that never adapt, since it grants them a fresh start. */
const finalist *tuning_pick(const tuning *self);
