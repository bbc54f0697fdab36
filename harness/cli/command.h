/* A command of the program. harness/commands/NAME.c defines `const command NAME_command`, and the
 * build lists it. */
#pragma once

#include "harness/cli/option.h"

typedef enum exit_code {
    EXIT_DONE,
    EXIT_FAILED, /* bad input, or a failed run */
    EXIT_USAGE,
    EXIT_DIFFERENCE
} exit_code;

enum { COMMAND_MAX_OPTION_GROUPS = 8 };

typedef struct command {
    const char *name;
    const char *arguments; /* for the usage line: "[SOURCE...]" */
    const char *summary;
    const char *examples; /* shown after the options; may be NULL */
    size_t min_arguments, max_arguments;
    const option_group *options[COMMAND_MAX_OPTION_GROUPS];
    exit_code (*run)(settings *settings);
} command;

/* Prints the message of a failure, and gives the exit code for the status. */
exit_code command_finish(crowdcut_status status, const crowdcut_error *err);

/* Reads the words after the command's name, at argv[1]. Prints help or a usage error, and exits,
 * where they call for it. */
settings command_parse(const command *self, int argc, char **argv);

/* An array of option_spec, which the caller owns. */
GArray *command_options(const command *self);

/* Finds the option, or else refuses the name as that of no `kind`, and suggests another. */
crowdcut_status command_option(const command *self, const char *kind, const char *name,
                               option_spec *out, crowdcut_error *err);
