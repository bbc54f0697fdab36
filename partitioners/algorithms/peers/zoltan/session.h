/* One run's handle of Zoltan (Devine et al., 2002), on a single process. Zoltan's objects are the
 * items, and their ids are their indices. */
#pragma once

#include <zoltan.h>

#include "partitioners/crowdcut.h"

/* The state of the Zoltan partitioners, and the data of their callbacks. */
typedef struct zoltan_session {
    struct Zoltan_Struct *handle;
    const crowdcut_call *call; /* during zoltan_partition */
    float empty_weight;
    int occupied_at_start;
} zoltan_session;

typedef struct zoltan_setting {
    const char *name;
    double value;
} zoltan_setting;

/* `settings` ends with {0}. Fails unless MPI runs. */
crowdcut_status zoltan_start(zoltan_session *self, const crowdcut_setup *setup, const char *method,
                             const zoltan_setting *settings, crowdcut_error *err);

/* These two fit crowdcut_partitioner_type. */
crowdcut_status zoltan_partition(void *session, const crowdcut_call *call, int *owner,
                                 crowdcut_error *err);
void zoltan_stop(void *session);

/* Zoltan has global state, so any other use of the handle must stand between these. */
void zoltan_lock(void);
void zoltan_unlock(void);
