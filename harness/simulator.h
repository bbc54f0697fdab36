/* The simulators that crowdcut knows, and what each can do. */
#pragma once

#include "harness/cli/settings.h"

typedef struct simulator {
    const char *title;
    crowdcut_level level;     /* for each partitioner that has it, and is given no other */
    const char *partitioners; /* as for -p */
    const char *costs;        /* a preset */
    const char *untuned;      /* the partitioner that it runs without advice */
} simulator;

/* For --simulator. Ends with NULL. */
extern const char *const simulator_names[SIMULATOR_COUNT + 1];

/* NULL for SIMULATOR_ANY. */
const simulator *simulator_of(const settings *settings);
