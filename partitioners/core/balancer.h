/* A running algorithm: the rules for when to call it, what it is shown, and the checks and the
 * relabelling that follow. Replay, the library's users and the live engine all call through it. */
#pragma once

#include "partitioners/core/choice.h"
#include "partitioners/core/grid.h"

typedef struct balancer_config {
    const choice *choice; /* copied */
    const grid *grid;     /* must outlive the balancer */
    int ranks;
    uint64_t seed;
    crowdcut_costs costs;
    double ticks_per_frame;
} balancer_config;

typedef struct balancer balancer;

crowdcut_status balancer_create(const balancer_config *config, balancer **out, crowdcut_error *err);
void balancer_destroy(balancer *self);

/* Whether a due call is made, given each rank's load as it would be without the call. */
bool balancer_triggered(const choice *choice, int64_t frame_index, const int64_t *rank_load,
                        int ranks);

/* `tick` is the sum of the ticks of frames 1 up to this one. owner[] holds each sector's rank
 * before and after, all 0 before the first call. */
crowdcut_status balancer_call_sectors(balancer *self, int64_t frame_index, double tick,
                                      const crowdcut_census *census, int *owner,
                                      crowdcut_error *err);

/* The arrays go by index in the frame. previous[] is CROWDCUT_NONE for a newcomer; rank[] holds
 * where each agent would be without the call, and receives the result. */
crowdcut_status balancer_call_agents(balancer *self, const frame *frame, double tick,
                                     const int *sector, const int *previous, int *rank,
                                     crowdcut_error *err);

/* The calling thread's processor time in the algorithm's start, its calls and the relabelling. */
double balancer_seconds(const balancer *self);
