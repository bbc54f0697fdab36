#pragma once

typedef struct builtin_scenario {
    const char *name, *xml;
} builtin_scenario;

/* Ends with {0}. */
const builtin_scenario *scenario_builtins(void);
