/* Renames the parts of a fresh partition so that as many agents as possible keep their rank. With a
 * communicator, the items are this rank's agents, and the functions are collective. */
#pragma once

#include "partitioners/distributed/label_counts.h"

/* Fills label_of[] with the rank of each part. */
crowdcut_status relabel_parts(const crowdcut_items *items, int ranks, communicator *comm,
                              const int *part, int *label_of, crowdcut_error *err);

/* owner[] holds each item's part, and receives its rank. */
crowdcut_status relabel_items(const crowdcut_items *items, int ranks, communicator *comm,
                              int *owner, crowdcut_error *err);

/* The same for an algorithm that sees all items. */
static inline crowdcut_status relabel(const crowdcut_items *items, int ranks, int *owner,
                                      crowdcut_error *err)
{
    return relabel_items(items, ranks, NULL, owner, err);
}
