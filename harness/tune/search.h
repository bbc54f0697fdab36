/* Monte Carlo tree search over a space of settings: UCT (Kocsis and Szepesvari, 2006) for the least
 * cost, where a node is worth its best leaf so far, since leaves are not noisy. */
#pragma once

#include "harness/tune/space.h"

typedef struct trial {
    leaf leaf;
    double overhead; /* NAN while it is pending; INFINITY if its run failed */
} trial;

/* Fills in the overhead of trials[0..count). Setting *enough ends the search. */
typedef crowdcut_status (*search_evaluate)(void *context, trial *trials, guint count, bool *enough,
                                           crowdcut_error *err);

/* Appends at most `budget` distinct trials, in rounds whose sizes depend on the budget alone. The
 * first ones are each branch's defaults. */
crowdcut_status search_space(const GArray *space, uint64_t seed, guint budget,
                             search_evaluate evaluate, void *context, GArray *trials,
                             crowdcut_error *err);
