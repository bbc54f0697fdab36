/* Counts of agents for pairs of sectors, few of which are not zero. */
#pragma once

#include "partitioners/crowdcut.h"

typedef struct pairs pairs;

/* NULL if memory ran out. */
pairs *pairs_create(int sectors);
void pairs_destroy(pairs *self);

/* Gives the pair's new count, or -1 if memory ran out. */
int pairs_add(pairs *self, int row, int sector, int agents);

void pairs_clear(pairs *self);

/* The pairs that are not zero. They last until this is called again. */
crowdcut_status pairs_rows(pairs *self, crowdcut_rows *out, crowdcut_error *err);
