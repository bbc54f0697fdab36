/* The search under `tune` and `benchmark`. It looks for the configuration with the least overhead
 * by Monte Carlo tree search: UCT (Kocsis and Szepesvari, 2006), where a node is worth its best
 * leaf so far, since leaves are not noisy. */
#pragma once

#include "harness/search/evaluation.h"
#include "harness/search/space.h"

enum { SEARCH_LEADERS = 3 };

/* A configuration that the search has tried. */
typedef struct trial {
    leaf leaf;
    run_request request;
    evaluation outcome;
    double overhead; /* NAN while it is pending; INFINITY if its run failed */
} trial;

/* For one case: a source, a rank count and prices. */
typedef struct search {
    study *study;
    GArray *space;
    run_request request; /* what all its runs share */
    guint budget;        /* of configurations; the first round and `thorough` may exceed it */
    bool thorough; /* for a space of intervals: tries both ends, and the leader's whole branch */
    GArray *tried; /* of trial; the first are the branches' defaults, in order */
    uint64_t random;
} search;

/* Takes over the space. */
search *search_create(study *study, GArray *space, run_request request, guint budget);
void search_destroy(void *self);

/* The searches take their rounds together, and so share passes over the movement. A round's size
 * depends on the budget alone. None starts after `seconds`, unless that is 0. */
crowdcut_status search_run(const GPtrArray *searches, evaluator *evaluator, const char *name,
                           double seconds, crowdcut_error *err);

/* The best configuration of each of the best branches, since the neighbours of the winner are no
 * real choice. Gives how many there are. */
guint search_leaders(const search *self, const trial **leaders, guint most);

static inline trial *search_tried(const search *self, guint index)
{
    return &g_array_index(self->tried, trial, index);
}
