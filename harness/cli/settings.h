/* What the user asked for, parsed and checked. Zero stands for an option that was not given; the
 * table in options.c names and explains each member. Settings are copied by value: their texts and
 * lists last as long as the process. */
#pragma once

#include <glib.h>

#include "scenarios/source.h"

typedef struct number_list {
    size_t count;
    const double *at;
} number_list;

typedef struct word_list {
    size_t count;
    const char *const *at;
} word_list;

typedef enum sync_mode { SYNC_PARTIAL, SYNC_NEIGHBOURS, SYNC_FULL, SYNC_MODE_COUNT } sync_mode;

typedef enum simulator_id {
    SIMULATOR_ANY,
    SIMULATOR_WALKSIM,
    SIMULATOR_LAMMPS,
    SIMULATOR_COUNT
} simulator_id;

/* What a trace was replayed with for a results folder of version 1. It is also read as then: in two
 * dimensions, verbatim, and without frames between its own. */
typedef struct pinned_defaults {
    double ticks_per_frame, view, sector_size;
} pinned_defaults;

/* Where the input files are. It thereby lists every input, for the manifest. */
typedef struct input_locations {
    GHashTable *paths;   /* by the name as typed */
    const char *base;    /* the folder of relative names; NULL for the working folder */
    GHashTable *pins;    /* a trace's name to its pinned_defaults */
    GHashTable *imports; /* a pilot run's path to its name for source_open */
} input_locations;

typedef struct settings {
    const char *command_name;
    const char *command_line; /* quoted for a shell */
    word_list sources;        /* the words that are no options */

    source_options source; /* options_for_source completes it from the next line */
    number_list sector_sizes, views, world;

    simulator_id simulator;
    const char *partitioners, *costs;
    number_list ranks, every, intervals;
    double linger;
    word_list plugins;
    int seeds, jobs;
    double step_s, timeout_s;

    const char *out;
    bool force, resume, no_plots, pdf, animate;

    /* live and calibrate */
    sync_mode sync;
    bool no_check, watch, paused;
    const char *pictures;
    int64_t picture_every, agent_bytes, halo_bytes, sector_bytes;
    double agent_work_us;

    /* Of one command each. */
    const char *study_file, *level, *subject, *against, *tolerance, *junit, *markdown, *store;
    bool dry_run, assignments, update, quick, json, brick;
    int runs;
    double seconds;
    word_list parts;

    input_locations *inputs; /* shared by all copies */
    word_list given;         /* the names of the options that came from the user */
} settings;

/* With no option given. */
settings settings_start(const char *command_name);

/* Each copies what it is given. */
number_list number_list_of(double number);
number_list number_list_copy(const double *numbers, size_t count);
word_list word_list_of(const char *word);
word_list word_list_copy(const char *const *words, size_t count);
word_list word_list_plus(word_list list, const char *word);

bool word_list_has(word_list list, const char *word);

/* Where the input file is that the user called `name`. */
const char *settings_locate(const settings *self, const char *name);
void settings_place(const settings *self, const char *name, const char *path);

void settings_pin(const settings *self, const char *source, pinned_defaults pinned);

/* A copy in which what is pinned for that source stands in for the options not given. */
settings settings_for_source(const settings *self, const char *source);

/* The paths of the sources, and of all that has been located. The caller owns the array. */
GPtrArray *settings_input_files(const settings *self);
