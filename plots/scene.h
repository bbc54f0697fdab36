/* A frame as one run has distributed it, which is what maps are drawn from. */
#pragma once

#include "metrics/results.h"
#include "scenarios/source.h"

/* Borrows everything. On a live rank, the frame holds only that rank's agents. */
typedef struct scene {
    const grid *grid;
    const ground *ground; /* NULL for open ground */
    const frame *frame;
    int ranks;
    const int *agent_rank;     /* by index in the frame */
    const int *sector_owner;   /* NULL at level agents */
    const int *subscribers;    /* how many ranks subscribe to each sector; may be NULL */
    const rank_counts *counts; /* for each rank; may be NULL */
    int64_t migrations;        /* since frame 0 */
} scene;
