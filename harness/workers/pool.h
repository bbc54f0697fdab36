/* The places where batches can run: this machine's cores and, under mpirun, the other processes. */
#pragma once

#include "harness/workers/batch.h"

typedef struct pool pool;

/* In the first process, gives the pool, which the caller owns even on failure. Any other works for
 * that one until it is dismissed, and then gets NULL. */
crowdcut_status pool_open(const settings *settings, pool **out, crowdcut_error *err);

/* Accepts NULL. */
void pool_close(pool *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pool, pool_close)

/* Slots are numbered from 0. Those below pool_local_size share this machine's cores. */
int pool_size(const pool *self);
int pool_local_size(const pool *self);

/* What the batches in those slots may take together: half of the memory that was free, or with
 * --jobs any amount. */
double pool_local_bytes(const pool *self);

/* The slot must be idle. */
void pool_submit(pool *self, int slot, const batch *batch);

/* Waits a moment. Gives a slot that has become idle, and its outcome, or else CROWDCUT_NONE. */
int pool_poll(pool *self, batch_outcome *outcome);

/* How far a busy slot has come, from 0 to 1. */
double pool_progress(const pool *self, int slot);

/* Ends every batch that still runs. */
void pool_cancel(pool *self);

/* Dismisses the other processes and ends MPI, after which it is safe to fork on any network. Only
 * this machine's slots remain. */
void pool_dismiss(pool *self);
