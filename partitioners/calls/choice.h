/* A partitioner with its settings, as read from "name:key=value:key=value". */
#pragma once

#include "partitioners/crowdcut.h"

enum { CHOICE_PATH_SIZE = 4096, CHOICE_MAX_EVERY = 1000000000 };

typedef struct choice {
    const crowdcut_partitioner_type *type;
    crowdcut_level level;
    int every;      /* frames between calls; 0 for the type's own interval */
    double trigger; /* the imbalance above which a due call is made; negative for any */
    double params[CROWDCUT_MAX_PARAMS];
    char path[CHOICE_PATH_SIZE];
    double interval;                /* ticks between calls, in place of `every`; 0 for none */
    double linger;                  /* ticks for which a subscription outlasts sight */
    bool level_typed, linger_typed; /* the text named these keys */
    bool param_typed[CROWDCUT_MAX_PARAMS];
} choice;

/* Checks that a type from outside the library is usable. */
crowdcut_status choice_check_type(const crowdcut_partitioner_type *type, crowdcut_error *err);

/* The name is looked up in `extras`, then among the built-ins. */
crowdcut_status choice_parse(const char *text, const crowdcut_partitioner_type *const *extras,
                             size_t extra_count, choice *out, crowdcut_error *err);

/* Frames between calls, at least one. */
int choice_every(const choice *self, double ticks_per_frame);

/* Ticks between calls. */
double choice_interval(const choice *self, double ticks_per_frame);

/* Whether its algorithm can work in such a world. */
crowdcut_status choice_check_world(const choice *self, int dimensions, bool is_graph,
                                   crowdcut_error *err);

int choice_param_count(const crowdcut_partitioner_type *type);
