#include "harness/cli/command.h"

#include <argp.h>
#include <stdio.h>
#include <string.h>

#include "harness/cli/options.h"
#include "partitioners/core/status.h"
#include "scenarios/traces/series.h"

enum { FIRST_LONG_KEY = 256 };

typedef struct parsing {
    const command *command;
    GArray *specs;
    GPtrArray *arguments;
    settings settings;
} parsing;

exit_code command_finish(crowdcut_status status, const crowdcut_error *err)
{
    if (status == CROWDCUT_OK)
        return EXIT_DONE;
    fflush(stdout);
    fprintf(stderr, "crowdcut: %s\n", err->message);
    return status == CROWDCUT_ERR_PARAM ? EXIT_USAGE : EXIT_FAILED;
}

static int key_of(const option_spec *spec, guint position)
{
    return spec->letter ? spec->letter : FIRST_LONG_KEY + (int)position;
}

static option_spec complete(const option_spec *own)
{
    for (const option_group *const *group = shared_options; *group && !own->name; group++)
        for (const option_spec *shared = (*group)->options; shared->name; shared++)
            if (shared->offset == own->offset) {
                option_spec spec = *shared;
                spec.argument = own->argument ? own->argument : spec.argument;
                spec.help = own->help ? own->help : spec.help;
                spec.min = own->min != 0 ? own->min : spec.min;
                spec.max = own->max != 0 ? own->max : spec.max;
                return spec;
            }
    return *own;
}

/* Also gives argp the options, under their groups' titles. */
static GArray *list_options(const command *self, GArray *for_argp)
{
    GArray *specs = g_array_new(FALSE, FALSE, sizeof(option_spec));
    for (size_t g = 0; g < COMMAND_MAX_OPTION_GROUPS && self->options[g]; g++) {
        g_array_append_vals(for_argp, &(struct argp_option){.doc = self->options[g]->title}, 1);
        for (const option_spec *own = self->options[g]->options; own->offset; own++) {
            const option_spec spec = complete(own);
            const struct argp_option option = {spec.name, key_of(&spec, specs->len), spec.argument,
                                               .doc = spec.help};
            g_array_append_val(for_argp, option);
            g_array_append_val(specs, spec);
        }
    }
    return specs;
}

GArray *command_options(const command *self)
{
    g_autoptr(GArray) unused = g_array_new(FALSE, FALSE, sizeof(struct argp_option));
    return list_options(self, unused);
}

crowdcut_status command_option(const command *self, const char *kind, const char *name,
                               option_spec *out, crowdcut_error *err)
{
    g_autoptr(GArray) specs = command_options(self);
    g_autofree const char **known = g_new(const char *, specs->len);
    for (guint i = 0; i < specs->len; i++) {
        *out = g_array_index(specs, option_spec, i);
        if (g_str_equal(known[i] = out->name, name))
            return CROWDCUT_OK;
    }
    return fail_unknown(err, kind, name, known, specs->len);
}

static void store(settings *settings, const option_spec *spec, const char *argument)
{
    g_autofree char *before = spec->repeats ? option_format(spec, settings) : NULL;
    g_autofree char *text = before ? g_strjoin(",", before, argument, NULL) : g_strdup(argument);
    crowdcut_error err;
    if (option_parse(spec, text ? text : "", settings, &err) != CROWDCUT_OK)
        exit((int)command_finish(CROWDCUT_ERR_PARAM, &err));
}

/* Refuses an unknown option before argp does, which would not name the nearest known one. */
static void suggest_option(const parsing *self, const char *word)
{
    if (!g_str_has_prefix(word, "--"))
        return;
    g_autofree char *name = g_strndup(word + 2, strcspn(word + 2, "="));
    for (guint i = 0; i < self->specs->len; i++)
        if (g_str_has_prefix(g_array_index(self->specs, option_spec, i).name, name))
            return;
    crowdcut_error err;
    option_spec none;
    if (!g_str_has_prefix("help", name) && !g_str_has_prefix("usage", name))
        exit((int)command_finish(command_option(self->command, "option", name, &none, &err), &err));
}

/* The files of a series count as one source. */
static void take_arguments(parsing *self, const struct argp_state *state)
{
    const command *command = self->command;
    bool reads_traces = false;
    for (size_t g = 0; g < COMMAND_MAX_OPTION_GROUPS; g++)
        reads_traces |= command->options[g] == &trace_options;
    g_ptr_array_add(self->arguments, NULL);
    const char *const *typed = (const char *const *)self->arguments->pdata;
    g_auto(GStrv) words =
        reads_traces ? series_group(typed, &self->settings.source) : g_strdupv((char **)typed);
    const size_t count = g_strv_length(words);
    if (count > command->max_arguments)
        argp_error(state, "one argument too many: '%s'%s", words[command->max_arguments],
                   reads_traces ? ", which makes no single trace with the first" : "");
    if (count < command->min_arguments)
        argp_error(state, "give %s", command->arguments);
    self->settings.sources = word_list_copy((const char *const *)words, count);
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    parsing *self = state->input;
    if (key == ARGP_KEY_ARG) {
        g_ptr_array_add(self->arguments, argument);
        return 0;
    }
    if (key == ARGP_KEY_END)
        take_arguments(self, state);
    for (guint i = 0; i < self->specs->len; i++)
        if (key_of(&g_array_index(self->specs, option_spec, i), i) == key) {
            store(&self->settings, &g_array_index(self->specs, option_spec, i), argument);
            return 0;
        }
    return ARGP_ERR_UNKNOWN;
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

settings command_parse(const command *self, int argc, char **argv)
{
    g_autoptr(GArray) declared = g_array_new(TRUE, TRUE, sizeof(struct argp_option));
    g_autoptr(GArray) specs = list_options(self, declared);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    parsing state = {self, specs, arguments, settings_start(self->name)};
    g_autofree char *line = quote_command_line(argv);
    state.settings.command_line = g_intern_string(line);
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
