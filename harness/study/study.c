#include "harness/study/study.h"

#include <math.h>
#include <stdio.h>

#include "harness/catalogue.h"
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/planned/planned.h"
#include "harness/simulator.h"
#include "harness/study/inputs.h"
#include "partitioners/core/status.h"
#include "partitioners/geometry/grid.h"
#include "scenarios/given.h"
#include "scenarios/io/file.h"
#include "scenarios/scenario.h"
#include "scenarios/traces/single.h"

static const char *keep(const study *self, const char *text)
{
    return g_string_chunk_insert_const(self->strings, text);
}

static const char *usual_costs(const settings *asked)
{
    return simulator_of(asked) ? simulator_of(asked)->costs : profile_presets()->name;
}

static crowdcut_status load_profile(const settings *asked, const char *name, cost_profile *out,
                                    crowdcut_error *err)
{
    if (g_hash_table_contains(asked->inputs->paths, name) || profile_is_file(name))
        return profile_load(settings_locate(asked, name), out, err);
    g_autofree char *prices = g_strjoin(",", usual_costs(asked), name, NULL);
    return profile_parse(prices, out, err);
}

static crowdcut_status load_costs(study *self, crowdcut_error *err)
{
    const settings *asked = self->settings;
    self->costs_name = keep(self, asked->costs ? asked->costs : usual_costs(asked));
    return load_profile(asked, self->costs_name, &self->profile, err);
}

crowdcut_status study_create(settings *settings, const char *journal, study **out,
                             crowdcut_error *err)
{
    study *self = *out = g_new(study, 1);
    *self = (study){
        .settings = settings,
        .sources = g_array_new(FALSE, FALSE, sizeof(study_source)),
        .source_results = g_array_new(FALSE, FALSE, sizeof(source_result)),
        .runs = g_array_new(FALSE, FALSE, sizeof(run_result)),
        .states = g_array_new(FALSE, FALSE, sizeof(run_state)),
        .workers = g_ptr_array_new(),
        .strings = g_string_chunk_new(4096),
        .notes = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
        .resolved = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .inputs = inputs_create(),
    };
    self->journal = keep(self, journal);
    if (settings->every.count && settings->intervals.count)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--every and --interval both set the pace of calls; give one of them");
    TRY(options_for_source(settings, &self->options, err));
    TRY(load_costs(self, err));
    TRY(catalogue_load_plugins(settings, err));
    for (size_t p = 0; p < settings->plugins.count; p++)
        inputs_watch(self->inputs, settings_locate(settings, settings->plugins.at[p]));
    return file_make_folder(journal, err);
}

void study_destroy(study *self)
{
    if (!self)
        return;
    g_array_unref(self->sources);
    g_array_unref(self->source_results);
    g_array_unref(self->runs);
    g_array_unref(self->states);
    g_ptr_array_unref(self->workers);
    g_string_chunk_free(self->strings);
    g_ptr_array_unref(self->notes);
    g_clear_pointer(&self->steps, g_mapped_file_unref);
    g_hash_table_unref(self->resolved);
    g_hash_table_unref(self->inputs);
    g_free(self);
}

static bool is_file_name(const char *name)
{
    for (const builtin_scenario *builtin = scenario_builtins(); builtin->name; builtin++)
        if (g_str_equal(builtin->name, name))
            return false;
    return !g_str_equal(name, "-");
}

crowdcut_status study_import(study *self, const char *name, const settings *own,
                             const char **opens_as, crowdcut_error *err)
{
    g_autofree char *scratch = g_strdup_printf("%s/%u.trace", self->journal, self->sources->len);
    const char *path = is_file_name(name) ? settings_locate(self->settings, name) : name;
    if (!g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(name, G_FILE_TEST_EXISTS) &&
        !strpbrk(name, "./"))
        path = name; /* a study file's folder in front would hide a mistyped scenario */
    source_options options;
    TRY(options_for_source(own, &options, err));
    TRY(source_import(path, &options, scratch, opens_as, err));
    *opens_as = keep(self, *opens_as);
    return CROWDCUT_OK;
}

crowdcut_status study_add_source(study *self, const char *name, crowdcut_error *err)
{
    const char *opens_as = NULL;
    const settings own = settings_for_source(self->settings, name);
    TRY(study_import(self, name, &own, &opens_as, err));
    TRY(study_add_opened(self, name, opens_as, &own, err));
    notes_print(own.sources.count > 1 ? name : NULL,
                study_source_result_at(self, self->sources->len - 1)->notes);
    return CROWDCUT_OK;
}

crowdcut_status study_add_opened(study *self, const char *name, const char *opens_as,
                                 const settings *own, crowdcut_error *err)
{
    source_options options;
    TRY(options_for_source(own, &options, err));
    if (is_file_name(opens_as))
        inputs_watch(self->inputs, opens_as);
    g_autoptr(source) opened = NULL;
    TRY(source_open(opens_as, &options, &opened, err));

    const source_info *info = &opened->info;
    char **notes = g_strdupv((char **)info->notes);
    g_ptr_array_add(self->notes, notes);
    study_source added = {.opens_as = keep(self, opens_as),
                          .format = keep(self, info->format),
                          .world = info->world,
                          .peak_agents = info->peak_agents,
                          .seeded = info->seeded,
                          .grows_with_ranks = info->grows_with_ranks,
                          .ticks_assumed = info->ticks_assumed,
                          .is_trace = info->reach != NULL,
                          .adds_frames = info->adds_frames,
                          .has_weights = info->has_weights,
                          .recorded_ranks = info->recorded_ranks,
                          .settings = *own};
    if (own->costs && !g_str_equal(own->costs, self->costs_name)) {
        added.own_costs = own->costs;
        TRY(load_profile(own, own->costs, &added.own_profile, err));
    }
    added.on_graph = added.world.graph != NULL;
    added.world.cells = NULL;
    added.world.graph = NULL;
    const source_result result = {keep(self, name),          info->frames,
                                  info->frame_dt_s,          info->ticks_per_frame,
                                  info->view_assumed,        .on_graph = added.on_graph,
                                  .recorded = !info->seeded, .notes = (const char *const *)notes};
    TRY(given_lacks_rank_0(opened, &added.lacks_rank_0, err));
    g_array_append_val(self->sources, added);
    g_array_append_val(self->source_results, result);
    return CROWDCUT_OK;
}

crowdcut_status study_imply_simulator(study *self, crowdcut_error *err)
{
    settings *asked = self->settings;
    bool implied = self->sources->len > 0 && !word_list_has(asked->given, "simulator") &&
                   g_hash_table_size(asked->inputs->pins) == 0;
    for (guint s = 0; s < self->sources->len; s++)
        implied &= g_str_equal(study_source_at(self, s)->format, "lammps");
    if (!implied)
        return CROWDCUT_OK;
    asked->simulator = SIMULATOR_LAMMPS;
    for (guint s = 0; s < self->sources->len; s++)
        g_array_index(self->sources, study_source, s).settings.simulator = SIMULATOR_LAMMPS;
    return load_costs(self, err);
}

void study_add_caveat(study *self, size_t source, const char *text)
{
    source_result *result = &g_array_index(self->source_results, source_result, source);
    g_autoptr(GStrvBuilder) longer = g_strv_builder_new();
    if (result->caveats)
        g_strv_builder_addv(longer, (const char **)result->caveats);
    g_strv_builder_add(longer, text);
    char **caveats = g_strv_builder_end(longer);
    g_ptr_array_add(self->notes, caveats);
    result->caveats = (const char *const *)caveats;
}

/* A source's default for the one may depend on the other, so only the source can tell. */
static crowdcut_status resolve_lengths(study *self, const run_request *request, run_result *run,
                                       crowdcut_error *err)
{
    g_autofree char *key =
        g_strdup_printf("%zu %a %a", request->source, request->sector_size, request->view);
    const crowdcut_world *world = g_hash_table_lookup(self->resolved, key);
    if (!world) {
        source_options options;
        TRY(options_for_source(&study_source_at(self, request->source)->settings, &options, err));
        options.sector_size = request->sector_size > 0 ? request->sector_size : options.sector_size;
        options.has_view |= !isnan(request->view);
        options.view = isnan(request->view) ? options.view : request->view;
        g_autoptr(source) opened = NULL;
        TRY(source_open(study_source_at(self, request->source)->opens_as, &options, &opened, err));
        grid *checked = NULL;
        TRY(grid_create(&opened->info.world, opened->info.scale, &checked, err));
        grid_destroy(checked);
        world = g_memdup2(&opened->info.world, sizeof *world);
        g_hash_table_insert(self->resolved, g_steal_pointer(&key), (void *)world);
    }
    run->sector_size = world->sector_size;
    run->view = world->view;
    return CROWDCUT_OK;
}

crowdcut_status study_check_choice(const study *self, size_t source, const choice *choice,
                                   crowdcut_error *err)
{
    const study_source *origin = study_source_at(self, source);
    return choice_check_world(choice, world_dimensions(&origin->world), origin->on_graph, err);
}

crowdcut_status study_list_partitioners(const study *self, size_t source, const char *list,
                                        GPtrArray *texts, crowdcut_error *err)
{
    TRY(catalogue_list(self->settings, list, texts, err));
    crowdcut_status status = CROWDCUT_OK;
    for (guint t = texts->len; t-- > 0;) {
        choice chosen;
        TRY(catalogue_parse(self->settings, texts->pdata[t], &chosen, err));
        g_autofree char *name = g_regex_escape_string(chosen.type->name, -1);
        g_autofree char *named = g_strdup_printf("(^|,)\\s*%s\\s*([:,]|$)", name);
        if (list && g_regex_match_simple(named, list, G_REGEX_RAW, 0))
            TRY(study_check_choice(self, source, &chosen, err));
        else if ((status = study_check_choice(self, source, &chosen, err)) != CROWDCUT_OK)
            g_ptr_array_remove_index(texts, t);
    }
    return texts->len > 0 ? CROWDCUT_OK : status;
}

crowdcut_status study_add_run(study *self, const run_request *request, crowdcut_error *err)
{
    if (self->runs->len == STUDY_MAX_RUNS)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "the study has over %d runs; shorten its lists, or split it",
                             STUDY_MAX_RUNS);
    choice choice;
    TRY(catalogue_parse(self->settings, request->partitioner, &choice, err));
    inputs_watch(self->inputs, choice.path);
    TRY(study_check_choice(self, request->source, &choice, err));
    if (choice.every == 0 && choice.interval == 0) {
        choice.every = request->every;
        choice.interval = request->interval;
    }
    const source_result *source = study_source_result_at(self, request->source);
    g_autofree char *params = catalogue_describe(&choice, request->partitioner);
    run_result run = {.source = source->name,
                      .partitioner = keep(self, request->partitioner),
                      .algorithm = choice.type->name,
                      .params = keep(self, params),
                      .level = choice.level,
                      .ranks = request->ranks,
                      .every = choice_every(&choice, source->ticks_per_frame),
                      .interval = choice.interval,
                      .linger = choice.linger_typed ? choice.linger : self->settings->linger,
                      .seed = request->seed};
    TRY(resolve_lengths(self, request, &run, err));
    if (planned_needs_pilot(choice.type))
        TRY(pilots_prepare(self, request, &choice, &run.hindsight, err));
    const run_state state = {request->source, request->stretch, .filmed = request->filmed};
    g_array_append_val(self->runs, run);
    g_array_append_val(self->states, state);
    return CROWDCUT_OK;
}

run_request study_request_of(const study *self, size_t run)
{
    const run_result *made = study_run_at(self, run);
    const run_state *state = study_state_at(self, run);
    return (run_request){.source = state->source,
                         .partitioner = made->partitioner,
                         .ranks = made->ranks,
                         .every = self->settings->every.count ? made->every : 0,
                         .interval = made->interval,
                         .sector_size = made->sector_size,
                         .view = made->view,
                         .seed = made->seed,
                         .stretch = state->stretch};
}

bool study_collect(study *self, size_t run)
{
    run_state *state = study_state_at(self, run);
    run_result *result = study_run_at(self, run);
    journal_note note;
    g_autoptr(GBytes) outcome =
        state->done ? NULL : journal_fetch(self->journal, run, result, &note);
    if (!outcome)
        return state->done;
    result->failure = result->failure ? keep(self, result->failure) : NULL;
    result->steps = NULL;
    result->step_count = 0;
    const char *worker = keep(self, note.worker);
    if (*worker && !g_ptr_array_find(self->workers, worker, NULL))
        g_ptr_array_add(self->workers, (void *)worker);
    g_autofree char *film_path = journal_film_path(self->journal, run);
    if (state->filmed && !result->failure && g_file_test(film_path, G_FILE_TEST_EXISTS))
        result->film_path = keep(self, film_path);
    state->shared_s = note.shared_s;
    state->done = true;
    return true;
}

static crowdcut_status gather_steps(study *self, size_t first, const char *path,
                                    crowdcut_error *err)
{
    FILE *file = fopen(path, "wbe");
    if (!file)
        return fail_write(path, err);
    for (size_t r = first; r < self->runs->len; r++) {
        run_result stored;
        g_autoptr(GBytes) outcome = journal_fetch(self->journal, r, &stored, &(journal_note){0});
        if (!outcome) {
            fclose(file);
            return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "a finished run has gone from %s",
                                 self->journal);
        }
        study_run_at(self, r)->step_count = stored.step_count;
        fwrite(stored.steps, sizeof(step), stored.step_count, file);
    }
    return close_written(file, path, err);
}

crowdcut_status study_load_steps(study *self, size_t first, crowdcut_error *err)
{
    g_autofree char *path = g_build_filename(self->journal, "steps", NULL);
    TRY(gather_steps(self, first, path, err));
    g_autoptr(GError) error = NULL;
    self->steps = g_mapped_file_new(path, FALSE, &error);
    if (!self->steps)
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "%s", error->message);
    const step *next = (const void *)g_mapped_file_get_contents(self->steps);
    for (size_t r = first; next && r < self->runs->len; r++) {
        study_run_at(self, r)->steps = next;
        next += study_run_at(self, r)->step_count;
    }
    return CROWDCUT_OK;
}

results study_results(const study *self)
{
    return (results){.command = self->settings->command_line,
                     .costs_name = self->costs_name,
                     .costs = self->profile.costs,
                     .agent_us = self->profile.agent_us,
                     .sources = (const void *)self->source_results->data,
                     .source_count = self->source_results->len,
                     .runs = (const void *)self->runs->data,
                     .run_count = self->runs->len};
}

size_t study_report_failures(const study *self)
{
    enum { SHOWN = 5 };
    size_t failed = 0;
    fflush(stdout);
    for (guint r = 0; r < self->runs->len; r++) {
        const run_result *run = study_run_at(self, r);
        if (run->failure && ++failed <= SHOWN)
            fprintf(stderr, "crowdcut: %s failed on %s with %d ranks: %s\n", run->partitioner,
                    run->source, run->ranks, run->failure);
    }
    if (failed > SHOWN)
        fprintf(stderr, "crowdcut: %zu runs failed in all; the column status has the reasons\n",
                failed);
    return failed;
}
