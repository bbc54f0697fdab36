#include "harness/benchmark/cases.h"

#include <math.h>

#include "harness/catalogue.h"
#include "harness/study/passes.h"
#include "partitioners/core/status.h"
#include "partitioners/levels/level.h"

/* The default, both ends, and two more on average, which go to those who might win. */
enum { RUNS_PER_PEER = 5 };
/* A leader is repeated on all seeds if its overhead is within this factor of the best. */
static const double CLOSE = 1.25;

static void destroy_field(void *self)
{
    search_destroy(((field *)self)->search);
    g_free(self);
}

benchmark benchmark_create(study *study, pool *pool)
{
    return (benchmark){study, evaluator_create(study, pool),
                       g_ptr_array_new_with_free_func(destroy_field),
                       .cases = g_array_new(FALSE, FALSE, sizeof(benchmark_case))};
}

void benchmark_clear(benchmark *self)
{
    evaluator_clear(&self->evaluator);
    g_array_unref(self->cases);
    g_ptr_array_unref(self->fields);
}

/* Lists the peers but the subject, and those of them that are the thesis's. */
static crowdcut_status list_peers(const settings *settings, const GPtrArray *subjects,
                                  GPtrArray *peers, GPtrArray *of_thesis, crowdcut_error *err)
{
    g_autoptr(GPtrArray) thesis = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) own_types = g_ptr_array_new();
    catalogue_expand(settings, "thesis", thesis);
    choice each;
    for (guint s = 0; s < subjects->len; s++) {
        TRY(catalogue_parse(settings, subjects->pdata[s], &each, err));
        g_ptr_array_add(own_types, (void *)each.type);
    }
    TRY(catalogue_list(settings, settings->against, peers, err));
    for (guint p = peers->len; p-- > 0;) {
        TRY(catalogue_parse(settings, peers->pdata[p], &each, err));
        if (g_ptr_array_find(own_types, each.type, NULL))
            g_ptr_array_remove_index(peers, p);
        else if (g_ptr_array_find_with_equal_func(thesis, each.type->name, g_str_equal, NULL))
            g_ptr_array_insert(of_thesis, 0, peers->pdata[p]);
    }
    return CROWDCUT_OK;
}

/* Sectors play no part at level regions, so one size is enough there. */
static bool repeats_regions(const study *study, size_t source)
{
    const study_source *own = study_source_at(study, source);
    for (size_t s = 0; s < source; s++)
        if (g_str_equal(study_source_at(study, s)->opens_as, own->opens_as) &&
            study_source_at(study, s)->world.view == own->world.view &&
            g_str_equal(study_costs_name(study, s), study_costs_name(study, source)))
            return true;
    return false;
}

/* Adds nothing unless a subject and some peer both work at the level. */
static crowdcut_status add_field(benchmark *self, run_request request, field added,
                                 const GPtrArray *subjects, const GPtrArray *peers,
                                 crowdcut_error *err)
{
    space_bounds bounds = {subjects, 1U << added.level, .intervals_only = true,
                           .spares_costly = self->spares_costly, .source = request.source};
    g_autoptr(GArray) own = NULL;
    g_autoptr(GArray) space = NULL;
    TRY(space_create(self->study, &bounds, &own, err));
    bounds.partitioners = peers;
    TRY(space_create(self->study, &bounds, &space, err));
    if (own->len == 0 || space->len == 0)
        return CROWDCUT_OK;
    added.search =
        search_create(self->study, g_array_ref(space), request, RUNS_PER_PEER * space->len);
    added.search->thorough = true;
    const field *kept = g_memdup2(&added, sizeof added);
    g_ptr_array_add(self->fields, (void *)kept);
    for (guint s = 0; s < own->len; s++) {
        const benchmark_case made = {
            kept, .subject_text = g_intern_string(g_array_index(own, branch, s).partitioner)};
        g_array_append_val(self->cases, made);
    }
    return CROWDCUT_OK;
}

/* The subject's own level comes first, and cannot be left out. */
crowdcut_status benchmark_add_cases(benchmark *self, size_t source, int ranks, crowdcut_error *err)
{
    const study *study = self->study;
    g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) peers = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) of_thesis = g_ptr_array_new();
    TRY(catalogue_list(study->settings, study->settings->subject, subjects, err));
    TRY(list_peers(study->settings, subjects, peers, of_thesis, err));
    choice subject;
    TRY(catalogue_parse(study->settings, subjects->pdata[0], &subject, err));
    const run_request request = {source, .ranks = ranks, .view = NAN,
                                 .seed = study_source_at(study, source)->settings.source.seed};
    for (int l = 0; l < CROWDCUT_LEVEL_COUNT; l++) {
        const crowdcut_level level =
            (crowdcut_level)(((int)subject.level + l) % CROWDCUT_LEVEL_COUNT);
        if (level == CROWDCUT_LEVEL_REGIONS && repeats_regions(study, source))
            continue;
        const guint before = self->cases->len;
        TRY(add_field(self, request, (field){.level = level}, subjects, peers, err));
        if (l == 0 && self->cases->len == before &&
            study_check_choice(study, source, &subject, NULL) == CROWDCUT_OK)
            return crowdcut_fail(
                err, CROWDCUT_ERR_PARAM,
                "--against names no other partitioner that works at the subject's "
                "level, %s; add one from crowdcut list, or give the subject a :level=",
                level_name(subject.level));
    }
    return add_field(self, request, (field){.level = CROWDCUT_LEVEL_SECTORS, .of_thesis = true},
                     subjects, of_thesis, err);
}

static crowdcut_status add_leaders(evaluator *evaluator, field *peers, crowdcut_error *err)
{
    const trial *leaders[SEARCH_LEADERS];
    const guint found = search_leaders(peers->search, leaders, SEARCH_LEADERS);
    for (guint l = 0; l < found && leaders[l]->overhead <= CLOSE * leaders[0]->overhead; l++)
        TRY(evaluator_add(evaluator, leaders[l]->request, (guint)evaluator->study->settings->seeds,
                          &peers->leaders[peers->leader_count++], err));
    return CROWDCUT_OK;
}

static void add_contender(GArray *contenders, const evaluation *each, contender_role role)
{
    const contender added = {evaluation_run(each), evaluation_value(each, 0, METRIC_OVERHEAD),
                             role};
    if (!added.run->failure)
        g_array_append_val(contenders, added);
}

/* The subjects against each peer at its best interval, on the first seed. */
static crowdcut_status test_assumptions(benchmark *self, size_t source, crowdcut_error *err)
{
    g_autoptr(GArray) contenders = g_array_new(FALSE, FALSE, sizeof(contender));
    const benchmark_case *cases = (const void *)self->cases->data;
    for (guint c = 0; c < self->cases->len; c++) {
        const search *peers = cases[c].field->search;
        if (peers->request.source != source || cases[c].field->of_thesis)
            continue;
        add_contender(contenders, &cases[c].subject, CONTENDER_SUBJECT);
        if (c > 0 && cases[c].field == cases[c - 1].field)
            continue;
        g_autofree const trial **tuned = g_new(const trial *, peers->space->len);
        const guint found = search_leaders(peers, tuned, peers->space->len);
        for (guint t = 0; t < found; t++)
            add_contender(contenders, &tuned[t]->outcome, CONTENDER_PEER);
    }
    return sensitivity_test_assumptions(self->study, source, contenders, self->evaluator.pool, err);
}

/* The subject's runs are always made anew. */
crowdcut_status benchmark_run(benchmark *self, store *store, crowdcut_error *err)
{
    for (guint c = 0; c < self->cases->len; c++) {
        benchmark_case *each = &g_array_index(self->cases, benchmark_case, c);
        run_request request = each->field->search->request;
        request.partitioner = each->subject_text;
        TRY(evaluator_add(&self->evaluator, request, (guint)self->study->settings->seeds,
                          &each->subject, err));
    }
    self->subject_runs = self->study->runs->len;
    TRY(evaluator_run(&self->evaluator, "the subject", err));
    self->evaluator.store = store;
    g_autoptr(GPtrArray) searches = g_ptr_array_new();
    for (guint f = 0; f < self->fields->len; f++)
        g_ptr_array_add(searches, ((field *)self->fields->pdata[f])->search);
    TRY(search_run(searches, &self->evaluator, "tuning the peers", 0, err));
    for (guint f = 0; f < self->fields->len; f++)
        TRY(add_leaders(&self->evaluator, self->fields->pdata[f], err));
    TRY(evaluator_run(&self->evaluator, "the best peers", err));
    for (size_t source = 0; source < self->study->sources->len; source++)
        TRY(test_assumptions(self, source, err));
    return CROWDCUT_OK;
}

const evaluation *field_best(const field *self)
{
    const evaluation *best = NULL;
    for (const evaluation *each = self->leaders; each < self->leaders + self->leader_count; each++)
        if (evaluation_overhead(each) < (best ? evaluation_overhead(best) : INFINITY))
            best = each;
    return best;
}

double benchmark_ratio(double peer, double subject)
{
    return (peer + CUSHION) / (subject + CUSHION);
}
