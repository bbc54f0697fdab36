/* The outcome of each call in a live run, for an algorithm whose result depends on which rank holds
 * which agents. Replay cannot repeat such a result, so the check follows the recorded one. */
#pragma once

#include "harness/live/engine/comm.h"
#include "partitioners/calls/balancer.h"

typedef struct call_log call_log;

bool call_log_is_needed(const choice *choice);

/* Opens the log in that folder, for writing on rank 0 or for reading. The caller owns *out, even on
 * failure. */
crowdcut_status call_log_create(const char *folder, int rank, call_log **out, crowdcut_error *err);
crowdcut_status call_log_open(const char *folder, call_log **out, crowdcut_error *err);
void call_log_destroy(call_log *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(call_log, call_log_destroy)

/* Collective. Takes each call, before the agents migrate. */
crowdcut_status call_log_add(call_log *self, const ownership *owned, const tracked_frame *tracked,
                             comm *comm, crowdcut_error *err);

/* The same choice, but with an algorithm that answers from the log, which must outlive it. */
choice call_log_choice(call_log *self, const choice *original);
