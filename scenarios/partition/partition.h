/* Who owns which sector or box from which frame, apart from any one run: a sector goes by its name
 * or its place, so a partition carries over to another day's trace, and to and from other tools. */
#pragma once

#include <glib.h>

#include "partitioners/crowdcut.h"

typedef struct partition_row {
    int64_t frame, line;
    int rank;
    const char *sector; /* its name, or NULL */
    crowdcut_box box;
} partition_row;

typedef struct partition {
    GArray *rows; /* in order of frame, from 0 */
    GStringChunk *names;
    int axes; /* of the boxes; 0 without them */
    guint applied;
    GHashTable *numbers; /* the run's sectors by name, from 1 */
} partition;

partition *partition_create(void);
void partition_destroy(partition *self); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(partition, partition_destroy)

static inline partition_row *partition_row_at(const partition *self, guint row)
{
    return &g_array_index(self->rows, partition_row, row);
}

/* Adds a sector with its name, which on a grid is its number, and there with its box too. */
void partition_add_sector(partition *self, const crowdcut_sectors *sectors, int sector,
                          int64_t frame, int rank);

/* As a type's `assign` and `cut`: these put the rows up to the call's frame in force. */
crowdcut_status partition_assign(partition *self, const crowdcut_call *call, int *owner,
                                 crowdcut_error *err);
crowdcut_status partition_cut(partition *self, const crowdcut_call *call, crowdcut_cut *cuts,
                              int *owner, crowdcut_error *err);

/* Gives each sector whose owner is CROWDCUT_NONE that of the fewest steps away, or else rank 0. */
void partition_spread(const crowdcut_sectors *sectors, int *owner);
