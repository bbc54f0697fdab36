/* Renames the parts of a fresh partition so that as many agents as possible keep their rank. */
#pragma once

#include "partitioners/crowdcut.h"

/* Fills label_of[] with the rank of each part. */
crowdcut_status relabel_parts(const crowdcut_items *items, int ranks, const int *part,
                              int *label_of, crowdcut_error *err);

/* owner[] holds each item's part, and receives its rank. */
crowdcut_status relabel(const crowdcut_items *items, int ranks, int *owner, crowdcut_error *err);
