#include "harness/cli/command.h"

#include <argp.h>
#include <stdio.h>
#include <string.h>

#include "partitioners/core/status.h"

enum { FIRST_LONG_KEY = 256 };

typedef struct parsing {
    const command *command;
    GPtrArray *specs;
    settings *settings;
} parsing;

exit_code command_finish(crowdcut_status status, const crowdcut_error *err)
{
    if (status == CROWDCUT_OK)
        return EXIT_DONE;
    fflush(stdout);
    fprintf(stderr, "crowdcut: %s\n", err->message);
    return status == CROWDCUT_ERR_PARAM ? EXIT_USAGE : EXIT_FAILED;
}

const option_spec *command_option(const command *self, const char *name)
{
    for (size_t g = 0; g < COMMAND_MAX_OPTION_GROUPS && self->options[g]; g++)
        for (const option_spec *spec = self->options[g]->options; spec->name; spec++)
            if (g_str_equal(spec->name, name))
                return spec;
    return NULL;
}

crowdcut_status command_fail_unknown(const command *self, const char *kind, const char *name,
                                     crowdcut_error *err)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t g = 0; g < COMMAND_MAX_OPTION_GROUPS && self->options[g]; g++)
        for (const option_spec *spec = self->options[g]->options; spec->name; spec++)
            g_ptr_array_add(known, (void *)spec->name);
    return fail_unknown(err, kind, name, (const char *const *)known->pdata, known->len);
}

static int key_of(const option_spec *spec, guint position)
{
    return spec->letter ? spec->letter : FIRST_LONG_KEY + (int)position;
}

static void store(settings *settings, const option_spec *spec, const char *argument)
{
    const char *before = spec->repeats ? settings_text(settings, spec->name) : NULL;
    g_autofree char *joined = before ? g_strjoin(",", before, argument, NULL) : NULL;
    settings_set(settings, spec->name, joined ? joined : argument ? argument : "");
}

/* Refuses an unknown option before argp does, which would not name the nearest known one. */
static void suggest_option(const parsing *self, const char *word)
{
    if (!g_str_has_prefix(word, "--"))
        return;
    g_autofree char *name = g_strndup(word + 2, strcspn(word + 2, "="));
    for (guint i = 0; i < self->specs->len; i++)
        if (g_str_has_prefix(((const option_spec *)self->specs->pdata[i])->name, name))
            return;
    crowdcut_error err;
    if (!g_str_has_prefix("help", name) && !g_str_has_prefix("usage", name))
        exit((int)command_finish(command_fail_unknown(self->command, "option", name, &err), &err));
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    const parsing *self = state->input;
    if (key == ARGP_KEY_ARG) {
        if (state->arg_num >= self->command->max_arguments)
            argp_error(state, "one argument too many: '%s'", argument);
        g_ptr_array_add(self->settings->arguments, g_strdup(argument));
        return 0;
    }
    if (key == ARGP_KEY_END && state->arg_num < self->command->min_arguments)
        argp_error(state, "give %s", self->command->arguments);
    for (guint i = 0; i < self->specs->len; i++)
        if (key_of(self->specs->pdata[i], i) == key) {
            store(self->settings, self->specs->pdata[i], argument);
            return 0;
        }
    return ARGP_ERR_UNKNOWN;
}

static GArray *declare_options(const command *self, GPtrArray *specs)
{
    GArray *declared = g_array_new(TRUE, TRUE, sizeof(struct argp_option));
    for (size_t g = 0; g < COMMAND_MAX_OPTION_GROUPS && self->options[g]; g++) {
        const struct argp_option title = {.doc = self->options[g]->title};
        g_array_append_val(declared, title);
        for (const option_spec *spec = self->options[g]->options; spec->name; spec++) {
            const struct argp_option option = {spec->name, key_of(spec, specs->len), spec->argument,
                                               .doc = spec->help};
            g_array_append_val(declared, option);
            g_ptr_array_add(specs, (void *)spec);
        }
    }
    return declared;
}

static char *quote_command_line(char **argv)
{
    GString *line = g_string_new("crowdcut");
    for (char **word = argv + 1; *word; word++) {
        const char *plain = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./,:=+";
        const bool is_plain = **word && strspn(*word, plain) == strlen(*word);
        g_autofree char *quoted = is_plain ? g_strdup(*word) : g_shell_quote(*word);
        g_string_append_printf(line, " %s", quoted);
    }
    return g_string_free(line, FALSE);
}

settings *command_parse(const command *self, int argc, char **argv)
{
    g_autoptr(GPtrArray) specs = g_ptr_array_new();
    g_autoptr(GArray) declared = declare_options(self, specs);
    parsing state = {self, specs, settings_create(self->name)};
    state.settings->command_line = quote_command_line(argv);
    for (int i = 2; i < argc && !g_str_equal(argv[i], "--"); i++)
        suggest_option(&state, argv[i]);

    /* argp reorders the words, and takes the program's name from the first. */
    g_autofree char **words = g_memdup2(argv + 1, (size_t)argc * sizeof *argv);
    g_autofree char *name = words[0] = g_strconcat("crowdcut ", self->name, NULL);
    g_autofree char *doc = g_strconcat(self->summary, "\v", self->examples, NULL);
    const struct argp parser = {(void *)declared->data, parse_option, self->arguments, .doc = doc};
    argp_err_exit_status = EXIT_USAGE;
    argp_parse(&parser, argc - 1, words, 0, NULL, &state);
    return state.settings;
}
