/* One run's handle of Zoltan (Devine et al., 2002), on one process or on all ranks. Zoltan's
 * objects are the items. An id is the item's index, and then on several ranks its rank. */
#pragma once

#include <zoltan.h>

#include "partitioners/crowdcut.h"

/* Comes first in each Zoltan partitioner's state. */
typedef struct zoltan_session {
    struct Zoltan_Struct *handle;
    const crowdcut_call *call; /* during zoltan_partition */
    char seed[16];
    bool hides_empty; /* sectors, which then follow the cuts that Zoltan keeps */
    int object_count, dimensions, rank;
    float empty_weight;
} zoltan_session;

typedef struct zoltan_setting {
    const char *name;
    double value;
} zoltan_setting;

/* `settings` ends with {0}. Fails unless MPI runs. */
crowdcut_status zoltan_start(zoltan_session *self, const crowdcut_setup *setup, const char *method,
                             const zoltan_setting *settings, crowdcut_error *err);

/* Settings belong to the handle, so these may be changed between calls. */
bool zoltan_set(zoltan_session *self, const char *name, double value);
bool zoltan_set_text(zoltan_session *self, const char *name, const char *value);

/* 2 unless the items differ in z, so that a flat crowd is cut alike in either kind of world. */
int zoltan_dimensions(const crowdcut_call *call);

/* Fills extent[] with how far the items spread along each axis. */
void zoltan_extent(const crowdcut_call *call, double *extent);

/* Saves and restores the cuts that RCB keeps. */
crowdcut_status zoltan_checkpoint_cuts(zoltan_session *self, crowdcut_archive *archive,
                                       crowdcut_error *err);

/* These fit crowdcut_partitioner_type. The first is for a method that remembers nothing. */
crowdcut_status zoltan_checkpoint(void *session, const crowdcut_setup *setup,
                                  crowdcut_archive *archive, crowdcut_error *err);
crowdcut_status zoltan_partition(void *session, const crowdcut_call *call, int *owner,
                                 crowdcut_error *err);
void zoltan_stop(void *session);
