#include "harness/benchmark/inputs.h"

#include <unistd.h>

#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "partitioners/core/number.h"
#include "partitioners/core/status.h"
#include "scenarios/io/file.h"
#include "scenarios/synthetic/synthetic.h"
#include "scenarios/traces/native/trace.h"
#include "scenarios/traces/single.h"
#include "scenarios/traces/thinned.h"

/* These apply when a movement is opened, so sources that differ in them alone share it. */
#define OPENING_KEYS "costs|sector-size|view"

enum { MOST_SYNTHETIC_AGENTS = 1000000, FEWEST_SYNTHETIC_AGENTS = 100 };

/* The first prices all that the later ones do; see evaluation.h. */
static const char *const PROFILES[] = {"lammps", "walksim", "heavy", NULL};

typedef struct input {
    const char *name;
    settings own;
    double thin;
    source *(*make)(const source_options *options); /* for a synthetic one */
} input;

static crowdcut_status set_option(input *self, const char *pair, crowdcut_error *err)
{
    g_auto(GStrv) words = g_strsplit(pair, "=", 2);
    static const command of_source = {.options = {&movement_options, &trace_options}};
    if (g_str_equal(words[0], "thin"))
        return number_parse("thin", words[1], 1, 1e9, true, &self->thin, err);
    if (g_str_equal(words[0], "costs")) {
        self->own.costs = g_intern_string(words[1]);
        return CROWDCUT_OK;
    }
    option_spec spec;
    TRY(command_option(&of_source, "option of a source", words[0], &spec, err));
    if (spec.kind == OPTION_NUMBERS) /* or it would add to the shared list */
        *(number_list *)(void *)((char *)&self->own + spec.offset) = (number_list){0};
    return option_parse(&spec, words[1], &self->own, err);
}

/* A colon starts an option only before "key=", so that others may stand in a file's name. */
static crowdcut_status parse(const settings *shared, const char *text, input *out,
                             crowdcut_error *err)
{
    static const struct {
        const char *name;
        source *(*make)(const source_options *options);
    } synthetic[] = {{"dam", synthetic_dam},
                     {"drops", synthetic_drops},
                     {"city", synthetic_city},
                     {"town", synthetic_town}};
    g_auto(GStrv) words = g_regex_split_simple(":(?=[a-z-]+=)", text, G_REGEX_RAW, 0);
    *out = (input){g_intern_string(words[0] ? words[0] : ""), .own = *shared};
    for (size_t s = 0; s < G_N_ELEMENTS(synthetic); s++)
        if (g_str_equal(out->name, synthetic[s].name))
            out->make = synthetic[s].make;
    for (guint w = 1; w < g_strv_length(words); w++)
        TRY(set_option(out, words[w], err));
    TRY(options_check_single(&out->own, "sector-size", out->own.sector_sizes, err));
    TRY(options_check_single(&out->own, "view", out->own.views, err));
    const int64_t agents = out->own.source.agents;
    if (out->make && agents && (agents < FEWEST_SYNTHETIC_AGENTS || agents > MOST_SYNTHETIC_AGENTS))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "%s takes from %d to %d agents", out->name,
                             FEWEST_SYNTHETIC_AGENTS, MOST_SYNTHETIC_AGENTS);
    return CROWDCUT_OK;
}

static crowdcut_status write_recording(const input *self, const settings *own, const char *from,
                                       const char *path, crowdcut_error *err)
{
    source_options options;
    TRY(options_for_source(own, &options, err));
    options.own_frames = true;
    g_autoptr(source) movement = self->make ? self->make(&options) : NULL;
    if (!movement)
        TRY(source_open(from, &options, &movement, err));
    movement = thinned_open(movement, MAX((int64_t)self->thin, 1));
    g_autofree char *draft = g_strdup_printf("%s.%d", path, getpid());
    crowdcut_status status = trace_write(movement, NULL, draft, err);
    if (status == CROWDCUT_OK && rename(draft, path) != 0)
        status = fail_write(path, err);
    unlink(draft);
    return status;
}

/* *opens_as is what to record, and becomes the recording. Users' files stay out of the store. */
static crowdcut_status record(study *study, const input *self, const store *store,
                              const char **opens_as, crowdcut_error *err)
{
    settings own = self->own;
    own.sector_sizes = own.views = (number_list){0};
    own.given = (word_list){0};
    json_auto_t *identity = json_real(self->thin);
    g_autofree char *path = NULL;
    if (store && (self->make || !g_file_test(*opens_as, G_FILE_TEST_EXISTS)))
        TRY(store_path(store, self->name, &own, identity, "trace", &path, err));
    else
        path = g_strdup_printf("%s/%u-recorded.trace", study->journal, study->sources->len);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        TRY(write_recording(self, &own, *opens_as, path, err));
    *opens_as = g_intern_string(path);
    return CROWDCUT_OK;
}

char *inputs_without(const char *text, const char *keys)
{
    g_autofree char *pattern = g_strdup_printf(":(%s)=.*?(?=:[a-z-]+=|$)", keys);
    g_autoptr(GRegex) options = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(options, text, -1, 0, "", 0, NULL);
}

static const char *find_movement(const study *study, const char *text)
{
    g_autofree char *wanted = inputs_without(text, OPENING_KEYS);
    for (guint s = 0; s < study->sources->len; s++) {
        g_autofree char *other =
            inputs_without(study_source_result_at(study, s)->name, OPENING_KEYS);
        if (g_str_equal(other, wanted))
            return study_source_at(study, s)->opens_as;
    }
    return NULL;
}

crowdcut_status inputs_add(study *study, const char *text, const store *store, crowdcut_error *err)
{
    input self;
    TRY(parse(study->settings, text, &self, err));
    const char *known = find_movement(study, text);
    const char *opens_as = known;
    if (!known && !self.make)
        TRY(study_import(study, self.name, &self.own, &opens_as, err));
    const bool is_file = opens_as && g_file_test(opens_as, G_FILE_TEST_EXISTS);
    if (!known && (self.make || self.thin > 0))
        TRY(record(study, &self, store, &opens_as, err));
    if (self.make || self.thin > 0) { /* the recording has these applied */
        self.own.source.agents = 0;
        self.own.source.duration_s = self.own.source.ticks_per_frame = self.own.source.frame_dt_s =
            0;
    }
    TRY(study_add_opened(study, text, opens_as, &self.own, err));
    if (!known && is_file)
        notes_print(study->settings->sources.count > 1 ? self.name : NULL,
                    study_source_result_at(study, study->sources->len - 1)->notes);
    return CROWDCUT_OK;
}

crowdcut_status inputs_add_priced(study *study, const char *text, bool in_suite, const store *store,
                                  crowdcut_error *err)
{
    input parsed;
    TRY(parse(study->settings, text, &parsed, err));
    if (parsed.own.costs)
        return inputs_add(study, text, store, err);
    const guint first = study->sources->len;
    for (const char *const *costs = PROFILES + !in_suite; *costs; costs++) {
        g_autofree char *priced = g_strconcat(text, ":costs=", *costs, NULL);
        TRY(inputs_add(study, priced, store, err));
        const guint added = study->sources->len - 1;
        g_array_index(study->sources, study_source, added).earlier_twins = added - first;
    }
    if (in_suite || !g_str_equal(study_source_at(study, first)->format, "lammps"))
        return CROWDCUT_OK;
    g_autofree char *priced = g_strconcat(text, ":costs=lammps", NULL);
    return inputs_add(study, priced, store, err);
}
