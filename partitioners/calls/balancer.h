/* A running algorithm: its state, and the checks and the relabelling that follow each call. */
#pragma once

#include "partitioners/calls/choice.h"
#include "partitioners/levels/level.h"

typedef struct balancer_config {
    const choice *choice; /* copied */
    const grid *grid;     /* must outlive the balancer */
    int ranks;
    uint64_t seed;
    crowdcut_costs costs;
    double ticks_per_frame;
    double weight_unit; /* the load of an agent of weight 1; 0 means 1 */
} balancer_config;

/* Whether each MPI rank runs the algorithm, on its own agents. */
static inline bool choice_is_distributed(const choice *self)
{
    if (self->type->distribution == CROWDCUT_DISTRIBUTED_AT_REGIONS)
        return self->level == CROWDCUT_LEVEL_REGIONS;
    return self->type->distribution != CROWDCUT_GATHERED &&
           !(level_of(self->level)->to_call & TRACK_CENSUS);
}

/* With `comm`, the algorithm runs distributed, and its calls are collective. The caller owns *out,
 * even on failure. */
crowdcut_status balancer_create(const balancer_config *config, communicator *comm, balancer **out,
                                crowdcut_error *err);
void balancer_destroy(balancer *self);

/* The agents as items, which borrow from both. Takes the status so far as a collective does. */
crowdcut_status balancer_show_agents(balancer *self, crowdcut_status status,
                                     const agent_table *agents, crowdcut_items *out,
                                     crowdcut_error *err);

/* Completes the call, and makes it. owner[] holds each item's rank before and after. */
crowdcut_status balancer_assign(balancer *self, crowdcut_call *call, int *owner,
                                crowdcut_error *err);

/* The same for an algorithm that returns cuts. The call's items are the frame's agents. */
crowdcut_status balancer_cut(balancer *self, crowdcut_call *call, const frame *frame,
                             regions *tiling, crowdcut_error *err);

/* What the latest call would take on the slowest of the ranks, in operations, from the work and the
 * rounds counted. It is the same whether the ranks are real or replayed. */
double balancer_operations(const balancer *self);

/* What the latest call gave to crowdcut_rest; negative if nothing. */
double balancer_rest_ticks(const balancer *self);

crowdcut_status balancer_checkpoint(balancer *self, crowdcut_archive *archive, crowdcut_error *err);

/* The calling thread's processor time in the algorithm's start, its calls and the relabelling. */
double balancer_seconds(const balancer *self);
