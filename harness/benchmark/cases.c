#include "harness/benchmark/cases.h"

#include <math.h>

#include "harness/catalogue.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/study/matrix.h"
#include "partitioners/core/level.h"
#include "partitioners/core/status.h"

/* The default, both ends, and three more on average, which go to those who might win. */
enum { RUNS_PER_PEER = 6 };
/* A leader is repeated on all seeds if its overhead is within this factor of the best. */
static const double CLOSE = 1.25;

static crowdcut_status set_own_option(settings *own, const char *pair, crowdcut_error *err)
{
    g_auto(GStrv) words = g_strsplit(pair, "=", 2);
    static const command of_source = {.options = {&movement_options, &trace_options}};
    option_spec spec;
    TRY(command_option(&of_source, "option of a source", words[0], &spec, err));
    return option_parse(&spec, words[1], own, err);
}

/* A colon starts an option only before "key=", so that others may stand in a file's name. */
static crowdcut_status read_argument(benchmark_source *self, settings *own, const char *argument,
                                     crowdcut_error *err)
{
    const bool is_file = g_file_test(argument, G_FILE_TEST_EXISTS);
    g_auto(GStrv) words = g_regex_split_simple(is_file ? "(?!)" : ":(?=[a-z-]+=)", argument, 0, 0);
    self->name = g_strdup(words[0] ? words[0] : "");
    for (guint w = 1; w < g_strv_length(words); w++)
        TRY(set_own_option(own, words[w], err));
    return CROWDCUT_OK;
}

/* The second profile reads the trace that the first has imported. */
static crowdcut_status add_study(benchmark_source *self, settings *own, const char *journal,
                                 crowdcut_error *err)
{
    g_autofree char *folder = g_strdup_printf("%s/%u", journal, self->studies->len);
    study *added = NULL;
    const crowdcut_status status = study_create(own, folder, &added, err);
    g_ptr_array_add(self->studies, added);
    TRY(status);
    if (self->studies->len == 1)
        return study_add_source(added, self->name, err);
    const char *imported = study_source_at(self->studies->pdata[0], 0)->opens_as;
    return study_add_opened(added, self->name, imported, own, err);
}

static crowdcut_status add_studies(benchmark_source *self, const char *journal, crowdcut_error *err)
{
    settings *second = &self->settings[1];
    *second = self->settings[0];
    TRY(add_study(self, self->settings, journal, err));
    if (second->costs)
        return CROWDCUT_OK;
    second->costs = profile_presets()[1].name;
    return add_study(self, second, journal, err);
}

/* Lists the peers but the subject, and those of them that are the thesis's. */
static crowdcut_status list_peers(const settings *own, const crowdcut_partitioner_type *subject,
                                  GPtrArray *peers, GPtrArray *of_thesis, crowdcut_error *err)
{
    g_autoptr(GPtrArray) thesis = g_ptr_array_new_with_free_func(g_free);
    catalogue_expand(own, "thesis", thesis);
    TRY(catalogue_list(own, own->against, peers, err));
    for (guint p = peers->len; p-- > 0;) {
        choice peer;
        TRY(catalogue_parse(own, peers->pdata[p], &peer, err));
        if (peer.type == subject)
            g_ptr_array_remove_index(peers, p);
        else if (g_ptr_array_find_with_equal_func(thesis, peer.type->name, g_str_equal, NULL))
            g_ptr_array_insert(of_thesis, 0, peers->pdata[p]);
    }
    return CROWDCUT_OK;
}

/* Adds nothing unless the subject and some peer both work at the level. */
static crowdcut_status add_case(benchmark_source *self, study *study, int ranks,
                                crowdcut_level level, const GPtrArray *peers, const char *name,
                                crowdcut_error *err)
{
    g_autoptr(GPtrArray) subject = g_ptr_array_new();
    g_ptr_array_add(subject, (void *)study->settings->subject);
    g_autoptr(GArray) own = NULL;
    g_autoptr(GArray) space = NULL;
    TRY(space_create(study, &(space_bounds){subject, 1U << level, .intervals_only = true}, &own,
                     err));
    TRY(space_create(study, &(space_bounds){peers, 1U << level, .intervals_only = true}, &space,
                     err));
    if (own->len == 0 || space->len == 0)
        return CROWDCUT_OK;
    const run_request request = {.ranks = ranks,
                                 .sector_size = study->options.sector_size,
                                 .view = study->options.has_view ? study->options.view : NAN,
                                 .seed = study->options.seed};
    search *added = search_create(study, g_array_ref(space), request, RUNS_PER_PEER * space->len);
    added->thorough = true;
    g_ptr_array_add(self->searches, added);
    const benchmark_case made = {self->name, name, added,
                                 .subject_text =
                                     g_intern_string(g_array_index(own, branch, 0).partitioner)};
    g_array_append_val(self->cases, made);
    return CROWDCUT_OK;
}

/* The subject's own level comes first, and cannot be left out. */
static crowdcut_status add_cases(benchmark_source *self, study *study, int ranks,
                                 crowdcut_error *err)
{
    choice subject;
    TRY(catalogue_parse(study->settings, study->settings->subject, &subject, err));
    g_autoptr(GPtrArray) peers = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) of_thesis = g_ptr_array_new();
    TRY(list_peers(study->settings, subject.type, peers, of_thesis, err));
    const guint before = self->cases->len;
    TRY(add_case(self, study, ranks, subject.level, peers, "the best peer", err));
    if (self->cases->len == before)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--against names no other partitioner that works at the subject's "
                             "level, %s; add one from crowdcut list, or give the subject a :level=",
                             level_name(subject.level));
    for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++)
        if (level != subject.level)
            TRY(add_case(self, study, ranks, level, peers, "the best peer", err));
    return add_case(self, study, ranks, CROWDCUT_LEVEL_SECTORS, of_thesis,
                    "the best of the thesis's", err);
}

crowdcut_status benchmark_source_create(const settings *shared, const char *argument,
                                        const char *journal, pool *pool, benchmark_source **out,
                                        crowdcut_error *err)
{
    benchmark_source *self = *out = g_new(benchmark_source, 1);
    *self =
        (benchmark_source){.settings = {*shared},
                           .studies = g_ptr_array_new_with_free_func((GDestroyNotify)study_destroy),
                           .searches = g_ptr_array_new_with_free_func(search_destroy),
                           .cases = g_array_new(FALSE, FALSE, sizeof(benchmark_case)),
                           .evaluator = evaluator_create(pool)};
    settings *own = self->settings;
    const number_list ranks = matrix_ranks(own);
    TRY(read_argument(self, own, argument, err));
    TRY(options_check_single(own, "sector-size", own->sector_sizes, err));
    TRY(options_check_single(own, "view", own->views, err));
    TRY(add_studies(self, journal, err));
    for (guint s = 0; s < self->studies->len; s++)
        for (size_t r = 0; r < ranks.count; r++)
            TRY(add_cases(self, self->studies->pdata[s], (int)ranks.at[r], err));
    return CROWDCUT_OK;
}

void benchmark_source_destroy(void *data)
{
    benchmark_source *self = data;
    evaluator_clear(&self->evaluator);
    g_array_unref(self->cases);
    g_ptr_array_unref(self->searches);
    g_ptr_array_unref(self->studies);
    g_free(self->name);
    g_free(self);
}

static crowdcut_status add_finals(benchmark_source *self, benchmark_case *each, crowdcut_error *err)
{
    study *study = each->search->study;
    const guint seeds = (guint)study->settings->seeds;
    run_request request = each->search->request;
    request.partitioner = each->subject_text;
    TRY(evaluator_add(&self->evaluator, study, request, seeds, &each->subject, err));
    const trial *leaders[SEARCH_LEADERS];
    const guint found = search_leaders(each->search, leaders, SEARCH_LEADERS);
    for (guint l = 0; l < found && leaders[l]->overhead <= CLOSE * leaders[0]->overhead; l++)
        TRY(evaluator_add(&self->evaluator, study, leaders[l]->request, seeds,
                          &each->leaders[each->leader_count++], err));
    return CROWDCUT_OK;
}

crowdcut_status benchmark_source_run(benchmark_source *self, crowdcut_error *err)
{
    TRY(search_run(self->searches, &self->evaluator, self->name, 0, err));
    for (guint c = 0; c < self->cases->len; c++)
        TRY(add_finals(self, &g_array_index(self->cases, benchmark_case, c), err));
    return evaluator_run(&self->evaluator, self->name, err);
}
