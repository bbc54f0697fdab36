/* Takes rows in any order and gives them back frame by frame. They wait in a temporary file, as
 * sorted runs, so that memory does not grow with their number. */
#pragma once

#include "partitioners/crowdcut.h"
#include "scenarios/traces/foreign/row.h"

typedef struct spool spool;

spool *spool_create(void);
void spool_destroy(spool *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(spool, spool_destroy)

crowdcut_status spool_add(spool *self, const row *rows, size_t count, crowdcut_error *err);

/* Lets the frames be taken again from the first. */
void spool_rewind(spool *self);

/* Ends the adding. Replaces `rows` by those of the lowest stamp left, or by none at the end. */
crowdcut_status spool_take_frame(spool *self, GArray *rows, crowdcut_error *err);
