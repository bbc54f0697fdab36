/* Which ranks hold and which want each sector. Ranks announce their changes to all, so each works
 * out by itself whom to send halo to and whom to expect it from. A rank holds the sectors that it
 * owns, or at level agents those that it has agents in. */
#pragma once

#include "harness/live/engine/post.h"
#include "harness/live/terms.h"
#include "metrics/results.h"
#include "partitioners/core/tracker.h"

typedef struct directory directory;

/* `owner` is by sector, and NULL at level agents. The caller owns the directory, which borrows the
 * pointers. */
directory *directory_create(const grid *grid, const int *owner, sync_mode sync, post *post);
void directory_destroy(directory *self);

/* Takes every list of changes to this rank's agents. */
void directory_follow(directory *self, const tracked_frame *tracked);
void directory_note_handover(directory *self, int sector);

/* Collective. Brings subscriptions up to date, then sends the positions of this rank's agents to
 * their subscribers. Puts those received in `halo`, and fills all counts but the load. */
void directory_synchronise(directory *self, const tracked_frame *tracked, parcel *halo,
                           rank_counts *counts);

/* By sector, how many ranks get this rank's agents in it. */
const int *directory_subscribers(const directory *self);

/* As pieces_per_rank. Only for rank 0. */
double directory_pieces(const directory *self);
