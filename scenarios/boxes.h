/* Recovers the boxes of a simulator that owns regions, from the ranks that it gave its agents. */
#pragma once

#include "partitioners/crowdcut.h"

/* `rank` has a valid rank for each item. `cuts` and `owner` are as for a type's `cut`. Fails if the
 * ranks' agents do not stand in boxes. */
crowdcut_status boxes_recover(const crowdcut_call *call, const int *rank, crowdcut_cut *cuts,
                              int *owner, crowdcut_error *err);
