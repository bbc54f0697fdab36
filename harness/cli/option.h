/* An option ties a name to a member of the settings, whose type decides how its text is read. One
 * declaration feeds parsing, help, study files, the manifest and the workers. */
#pragma once

#include "harness/cli/settings.h"

typedef enum option_kind {
    OPTION_SWITCH,
    OPTION_INT, /* an enum too, which takes one of `choices` */
    OPTION_INT64,
    OPTION_REAL,
    OPTION_TEXT,
    OPTION_NUMBERS,
    OPTION_WORDS
} option_kind;

/* clang-format off */
#define FIELD(member)                                                                             \
    .offset = offsetof(settings, member),                                                         \
    .kind = _Generic((settings){0}.member,                                                        \
        bool: OPTION_SWITCH, int: OPTION_INT, unsigned: OPTION_INT, int64_t: OPTION_INT64,        \
        uint64_t: OPTION_INT64, double: OPTION_REAL, const char *: OPTION_TEXT,                   \
        number_list: OPTION_NUMBERS, word_list: OPTION_WORDS)
/* clang-format on */

/* One without a name takes over the shared option with that FIELD, and may give it another
 * argument, help or range. */
typedef struct option_spec {
    const char *name;
    size_t offset;
    option_kind kind;
    char letter;          /* 0 for none */
    const char *argument; /* its name in the help; NULL for a switch */
    const char *help;
    double min, max;
    bool whole;                 /* for a list of numbers */
    const char *const *choices; /* ends with NULL */
    bool repeats;               /* given again, it adds to a comma-separated list */
    bool names_files;
    bool incidental; /* it changes no result, so manifests leave it out */
    bool lasting;    /* incidental, yet study files may hold it, and --resume recalls it */
} option_spec;

typedef struct option_group {
    const char *title;
    const option_spec *options; /* ends with {0} */
} option_group;

/* Reads the text into the option's member, and notes that the option was given. */
crowdcut_status option_parse(const option_spec *self, const char *text, settings *into,
                             crowdcut_error *err);

/* The text that option_parse would read as the member's value: "" for a switch that is on, and NULL
 * for a zero that nobody asked for. Release with g_free. */
char *option_format(const option_spec *self, const settings *from);
