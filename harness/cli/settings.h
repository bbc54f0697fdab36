/* What the user asked for, as text by option name. One table of options feeds parsing, help, study
 * files and the manifest. */
#pragma once

#include <glib.h>

#include "partitioners/crowdcut.h"

typedef struct option_spec {
    const char *name;
    char letter;          /* 0 for none */
    const char *argument; /* its name in the help; NULL for a switch */
    const char *help;
    bool repeats; /* given again, it adds to a comma-separated list */
    bool names_files;
    bool incidental; /* it changes no result, so manifests leave it out */
    bool lasting;    /* incidental, yet study files may hold it, and --resume recalls it */
} option_spec;

typedef struct option_group {
    const char *title;
    const option_spec *options; /* ends with {0} */
} option_group;

typedef struct settings {
    const char *command_name;
    char *command_line;    /* quoted for a shell */
    GPtrArray *arguments;  /* the words that are no options, owned */
    GHashTable *values;    /* option name to text, both owned; a switch that is on holds "" */
    GHashTable *locations; /* a file's name as typed to where it is, if a study file moved it */
    char *base;            /* the folder of other relative names; NULL for the working folder */
} settings;

settings *settings_create(const char *command_name);
settings *settings_copy(const settings *self);
void settings_destroy(settings *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(settings, settings_destroy)

/* Copies both strings. A NULL value removes the option. */
void settings_set(settings *self, const char *name, const char *value);
void settings_set_number(settings *self, const char *name, double value);

/* Sets the option unless it was given. */
void settings_set_default(settings *self, const char *name, const char *value);

/* NULL if the option was not given. */
const char *settings_text(const settings *self, const char *name);
bool settings_has(const settings *self, const char *name);

/* These leave *value alone if the option was not given. */
crowdcut_status settings_real(const settings *self, const char *name, double min, double max,
                              double *value, crowdcut_error *err);
crowdcut_status settings_integer(const settings *self, const char *name, int64_t min, int64_t max,
                                 int64_t *value, crowdcut_error *err);

/* Appends the numbers of a comma-separated list to `values`, an array of double. */
crowdcut_status settings_list(const settings *self, const char *name, double min, double max,
                              bool whole, GArray *values, crowdcut_error *err);

/* The words of a comma-separated option; none if it was not given. Release with g_strfreev. */
char **settings_words(const settings *self, const char *name);

/* Where the input file is that the user called `name`. The path belongs to the settings, whose
 * `locations` thereby list every input. */
const char *settings_locate(const settings *self, const char *name);
void settings_place(const settings *self, const char *name, const char *path);
