/* crowdcut benchmark: one partitioner against the best of its tuned peers. */
#include "harness/benchmark/inputs.h"
#include "harness/benchmark/ratios.h"
#include "harness/benchmark/suite.h"
#include "harness/catalogue.h"
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/results/campaign.h"
#include "harness/study/matrix.h"
#include "partitioners/core/status.h"
#include "reports/run_tables.h"
#include "reports/thesis/published.h"

extern const command benchmark_command;

/* A terminal gets all cases up to this many, and else the worst. */
enum { MOST_LISTED = 40, WORST_LISTED = 8 };

/* Gives the first suite among the sources, or NULL. */
static const suite *set_defaults(settings *settings)
{
    if (settings->sources.count == 0)
        settings->sources = word_list_of("quick");
    const suite *named = NULL;
    for (size_t s = 0; s < settings->sources.count && !named; s++)
        named = suite_find(settings->sources.at[s]);
    settings->subject = settings->subject ? settings->subject : "lookahead";
    settings->against = settings->against ? settings->against : "all";
    settings->seeds = settings->seeds ? settings->seeds : named ? 1 : 3;
    settings->step_s = 1e9; /* nothing shows a run over time */
    if (settings->ranks.count == 0)
        settings->ranks = named ? named->ranks : number_list_copy((const double[]){8, 32}, 2);
    return named;
}

/* Each of the five scenarios gets the options that follow `thesis`. */
static crowdcut_status add_argument(study *study, const char *word, const store *store,
                                    crowdcut_error *err)
{
    const suite *named = suite_find(word);
    for (size_t s = 0; named && named->sources[s]; s++)
        TRY(inputs_add_priced(study, named->sources[s], true, store, err));
    const bool all = g_regex_match_simple("^thesis($|:[a-z-]+=)", word, G_REGEX_RAW, 0);
    for (int test = 0; all && test < THESIS_TESTS; test++) {
        g_autofree char *one = g_strconcat(thesis_test_names[test], word + strlen("thesis"), NULL);
        TRY(inputs_add_priced(study, one, false, store, err));
    }
    return named || all ? CROWDCUT_OK : inputs_add_priced(study, word, false, store, err);
}

/* All is set up before any run, so that a fault in the last source shows at once. A subject that
 * cannot work in some worlds is judged on the others, and `unfit` lists those. */
static crowdcut_status set_up(benchmark *self, const store *store, GString *unfit,
                              crowdcut_error *err)
{
    study *study = self->study;
    settings *settings = study->settings;
    g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func(g_free);
    choice subject;
    TRY(catalogue_list(settings, settings->subject, subjects, err));
    TRY(catalogue_parse(settings, subjects->pdata[0], &subject, err));
    for (size_t s = 0; s < settings->sources.count; s++)
        TRY(add_argument(study, settings->sources.at[s], store, err));
    const number_list ranks = matrix_ranks(settings);
    for (guint s = 0; s < study->sources->len; s++) {
        for (size_t r = 0; r < ranks.count; r++)
            TRY(benchmark_add_cases(self, s, (int)ranks.at[r], err));
        const char *text = study_source_result_at(study, s)->name;
        if (study_source_result_at(study, s)->frames < 2)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "%s has a single frame, which shows no movement; if a run wrote a "
                                 "file for each step, give their folder",
                                 text);
        if (!study_source_at(study, s)->earlier_twins &&
            study_check_choice(study, s, &subject, NULL) != CROWDCUT_OK)
            g_string_append_printf(unfit, "%s%.*s", unfit->len ? ", " : "", (int)strcspn(text, ":"),
                                   text);
    }
    return self->cases->len ? CROWDCUT_OK : study_check_choice(study, 0, &subject, err);
}

static void describe(const benchmark *done, const char *suite, const GString *unfit, bool in_full,
                     article *out)
{
    const settings *settings = done->study->settings;
    for (guint s = 0; s < done->study->sources->len; s++) {
        const source_result *source = study_source_result_at(done->study, s);
        for (const char *const *caveat = source->caveats; caveat && *caveat; caveat++)
            article_add(out, BLOCK_WARNING, "%s%s",
                        done->study->sources->len > 1 ? interned("%s: ", source->name) : "",
                        *caveat);
    }
    article_add(out, BLOCK_TEXT, "%s on %s%s, with %d seed%s.", settings->subject,
                suite ? "the suite " : "the sources given", suite ? suite : "", settings->seeds,
                settings->seeds == 1 ? "" : "s");
    if (unfit->len > 0)
        article_add(out, BLOCK_WARNING,
                    "These are left out, since the subject does not declare that it works in three "
                    "dimensions or without a grid: %s.",
                    unfit->str);
    if (!in_full && done->cases->len <= MOST_LISTED)
        ratios_list(done, out);
    ratios_summarise(done, out);
    if (done->cases->len > MOST_LISTED)
        ratios_list_worst(done, WORST_LISTED, out);
    rivals_write(done, in_full && !settings->no_plots, out);
    if (in_full)
        ratios_list(done, out);
}

static crowdcut_status write_results(const benchmark *done, publish_options publishing,
                                     const char *staging, crowdcut_error *err)
{
    results own = study_results(done->study);
    own.run_count = done->subject_runs;
    TRY(run_tables_write_runs(&own, staging, "runs.csv", err));
    TRY(ratios_save(done, staging, err));
    own.run_count = own.source_count = 0;
    publishing.title = interned("Benchmark of %s", done->study->settings->subject);
    publishing.answered = true;
    return publish(&own, &publishing, staging, err);
}

static crowdcut_status work(campaign *campaign, crowdcut_error *err)
{
    settings *settings = campaign->settings;
    const suite *named = set_defaults(settings);
    g_autofree char *suite = named ? suite_title(named, settings) : NULL;
    publish_options publishing;
    TRY(options_for_publishing(settings, &publishing, err));
    TRY(study_create(settings, campaign->folder->work, &campaign->study, err));
    g_autoptr(store) store = NULL;
    TRY(store_open(settings, campaign->folder->work, &store, err));
    g_auto(benchmark) self = benchmark_create(campaign->study, campaign->pool);
    self.spares_costly = named && named->spares_costly;
    g_autoptr(GString) unfit = g_string_new(NULL);
    TRY(set_up(&self, store, unfit, err));
    TRY(campaign_begin(campaign, false, err));
    json_object_set_new(campaign->manifest, "suite", suite ? json_string(suite) : json_null());
    TRY(benchmark_run(&self, store, err));
    pool_dismiss(campaign->pool);

    g_autoptr(article) brief = article_create();
    g_autoptr(article) page = publishing.opening = article_create();
    describe(&self, suite, unfit, false, brief);
    describe(&self, suite, unfit, true, page);
    article_add(brief, BLOCK_NOTE, "%u of the peers' %u runs came from %s.", store_recalled(store),
                self.study->runs->len - self.subject_runs, store_folder(store));
    g_autofree char *text = article_terminal(brief, terminal_has_colour());
    TRY(write_results(&self, publishing, campaign->folder->staging, err));
    return campaign_end(campaign, text, publishing.plots, err);
}

static exit_code run(settings *settings)
{
    return campaign_run(&benchmark_command, settings, work);
}

static const option_group benchmark_options = {
    "Benchmark:",
    (const option_spec[]){
        {"subject", FIELD(subject), 'p', "NAME:KEY=VALUE",
         .help = "the partitioner under test (lookahead); slack=0.05/0.1 sweeps a parameter"},
        {"against", FIELD(against), .argument = "NAME,...",
         .help = "its peers, as for compare's -p (all)", .repeats = true},
        {FIELD(plugins)},
        {FIELD(ranks), .help = "rank counts (the suite's, or 8,32)"},
        {FIELD(seeds), .max = 1000,
         .help = "for the subject and the leading peers (3; in a suite, 1)"},
        {FIELD(costs),
         .help =
             "one profile, as for compare (walksim and heavy; for a suite or a dump, lammps too)"},
        {"store", FIELD(store), .argument = "DIR", .incidental = true,
         .help = "keeps the peers' runs there, for all builds of this version (in your cache, for "
                 "this build)"},
        {FIELD(out), .help = "the results folder"},
        {FIELD(force)},
        {FIELD(no_plots)},
        {FIELD(pdf)},
        {0},
    },
};

const command benchmark_command = {
    .name = "benchmark",
    .arguments = "[SUITE|SOURCE[:OPTION=VALUE...]...]",
    .summary = "Tests one partitioner against the best of its tuned peers.",
    .examples =
        "The suites are `quick`, the default, and `full`. The source `thesis` stands for the five "
        "scenarios. An option after a colon holds for that source alone. Peers run at the "
        "subject's "
        "levels: at their own interval, on every frame, never again, and the better ones at "
        "further "
        "intervals. Their runs are stored, so a second benchmark makes only the subject's.\n\n"
        "Examples:\n"
        "  crowdcut benchmark quick --plugin mine.so -p mine:slack=0.05/0.1\n"
        "  crowdcut benchmark thesis run.xml.gz:sector-size=25:view=20",
    .max_arguments = SIZE_MAX,
    .options = {&benchmark_options, &movement_options, &trace_options, &jobs_options},
    .run = run,
};
