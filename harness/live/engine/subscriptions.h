/* The halo exchange by publish and subscribe (Thiel 2013, section 4.1.2). Every rank keeps a copy
 * of which ranks hold and which want each sector. It holds those that it owns, or at level agents
 * those that it has agents in. In each frame the ranks allgather their changes to these two flags,
 * which are few. Each then knows its senders and receivers without asking, and sends every
 * subscriber one message with the positions in all the sectors that it wants. */
#pragma once

#include "harness/live/engine/comm.h"
#include "harness/live/terms.h"
#include "metrics/results.h"
#include "partitioners/core/level.h"

typedef struct subscriptions subscriptions;

/* The caller owns the subscriptions, which borrow the pointers. */
subscriptions *subscriptions_create(const ownership *owned, sync_mode sync, comm *comm);
void subscriptions_destroy(subscriptions *self);

/* Takes every list of changes to this rank's agents. */
void subscriptions_follow(subscriptions *self, const tracked_frame *tracked);
/* Call this after each call of the algorithm. Gives how many sectors changed their owner. */
int subscriptions_follow_call(subscriptions *self);

/* Collective. Brings subscriptions up to date, then sends the positions of this rank's agents to
 * their subscribers. Puts those received in `halo`, and fills all counts but the load. */
void subscriptions_exchange_halo(subscriptions *self, const tracked_frame *tracked, buffer *halo,
                                 rank_counts *counts);

/* By sector, how many ranks get this rank's agents in it. */
const int *subscriptions_subscribers(const subscriptions *self);

/* As pieces_per_rank. Only for rank 0. */
double subscriptions_pieces(const subscriptions *self);
