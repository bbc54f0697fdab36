#include "reports/study/report.h"

#include "partitioners/core/status.h"
#include "plots/study/charts.h"
#include "reports/study/player.h"
#include "reports/study/sections.h"

enum {
    TERMINAL_ROWS = 15, /* these two are for each level of a case */
    REPORT_ROWS = 250,
    PAGE_ROWS = 750,    /* for each level, shared by all cases */
    MOST_DETAILED = 20, /* cases with bars, curves over time and maps */
    MOST_SWEPT = 40     /* cases with plots along swept axes */
};

static bool has_seeds(const summary *study)
{
    return study->configurations->len < study->results->run_count;
}

static bool has_leaders(const summary *study)
{
    for (guint c = 0; c < study->cases->len; c++)
        if (case_has_leader(study->cases->pdata[c]))
            return true;
    return false;
}

static void add_scaling(article *page, const summary *study)
{
    g_autoptr(GPtrArray) answered = answer_series(study);
    for (guint s = 0; s < answered->len; s++)
        overview_scaling(page, study, answered->pdata[s]);
}

void report_for_terminal(article *page, const summary *study)
{
    if (study->cases->len == 0)
        return;
    for (guint c = 0; c < study->cases->len; c++)
        ranking_tabulate(page, study, study->cases->pdata[c], TERMINAL_ROWS, true);
    for (guint c = 0; study->overall && c < study->overall->len; c++)
        ranking_tabulate(page, study, study->overall->pdata[c], TERMINAL_ROWS, true);
    add_scaling(page, study);
    if (has_leaders(study)) {
        article_add(page, BLOCK_HEADING, REASONS_HEADING);
        answer_justify(page, study);
    }
    prices_explain(page, study);
    answer_warn(page, study);
    answer_state(page, study);
}

static void add_charts(article *page, const summary *study, const study_case *group)
{
    static const struct {
        metric which;
        const char *caption;
    } timelines[] = {
        {METRIC_IMBALANCE, "How far the busiest rank is above the mean; the others wait for it."},
        {METRIC_MIGRATIONS, "Changes of rank, added up; the steeper, the more a tick costs."},
        {METRIC_HALO, "Agents that ranks must be sent because their own agents see them."},
        {METRIC_SUBSCRIBED, "Foreign sectors in sight; compare only within a level."}};
    g_autoptr(GPtrArray) shown = selection_choose(group, MOST_LINES);
    g_autofree char *choice =
        g_strdup_printf(" Shows %u of the %u, the best of each partitioner first.", shown->len,
                        group->configurations->len);
    article_figure(page, comparison_overhead(study, group), "The overhead and its parts.");
    for (size_t i = 0; i < G_N_ELEMENTS(timelines); i++) {
        g_autofree char *caption = g_strconcat(
            timelines[i].caption, has_seeds(study) ? " Bands are 95% confidence intervals." : "",
            shown->len < group->configurations->len ? choice : "", NULL);
        article_figure(page, comparison_timeline(study, group, timelines[i].which), caption);
    }
}

static crowdcut_status add_maps(article *page, const summary *study, const case_films *show,
                                bool animate, crowdcut_error *err)
{
    figure *plot = NULL;
    g_autofree char *name = case_figure_name(study, show->group, "maps");
    TRY(maps_sheet(show, name, &plot, err));
    const film *first = show->films->pdata[0];
    const guint rows = MIN(show->films->len, MAPS_MOST_ROWS);
    const guint all = show->group->configurations->len;
    g_autoptr(GString) caption = g_string_new(
        "What the ranks own, and a sample of the agents, coloured by rank, for the first seed.");
    if (first->header.dimensions == 3)
        g_string_append(caption, " Each map has x-z at the top left, y-z beside it and x-y below.");
    else if (first->tracks[FILM_CELL]->len)
        g_string_append(caption, " Darker sectors are in sight of another rank's agents.");
    if (first->header.sampling > 1)
        g_string_append_printf(caption, " One sector in %d is shown.", first->header.sampling);
    if (rows < all)
        g_string_append_printf(
            caption, " Shows %u of the %u settings, the best of each level first.", rows, all);
    article_figure(page, plot, caption->str);
    if (!animate)
        return CROWDCUT_OK;
    g_autofree char *animation_name = case_figure_name(study, show->group, "animation");
    TRY(maps_animation(show, animation_name, &plot, err));
    article_figure(page, plot, "The best and the worst in motion.");
    return CROWDCUT_OK;
}

static void add_sweeps(article *page, const summary *study)
{
    g_autoptr(GPtrArray) plots = g_ptr_array_new();
    for (guint c = 0; c < MIN(study->cases->len, MOST_SWEPT); c++)
        g_ptr_array_extend_and_steal(plots, sweep_figures(study, study->cases->pdata[c]));
    if (plots->len)
        article_add(page, BLOCK_HEADING, "Sweeps");
    for (guint i = 0; i < plots->len; i++)
        article_figure(page, plots->pdata[i],
                       "At each point, the best of whatever else is swept for that partitioner.");
}

/* What there is to show of one case. */
typedef struct section {
    article *page;
    case_films *show; /* NULL without films */
    crowdcut_status status;
    crowdcut_error error;
} section;

static crowdcut_status write_section(section *self, const summary *study, guint index,
                                     const publish_options *options)
{
    const study_case *group = study->cases->pdata[index];
    self->page = article_create();
    ranking_tabulate(self->page, study, group,
                     CLAMP(PAGE_ROWS / study->cases->len, TERMINAL_ROWS, REPORT_ROWS), false);
    if (!options->plots)
        return CROWDCUT_OK;

    if (index == MOST_DETAILED)
        article_add(self->page, BLOCK_NOTE,
                    "From here on, cases have fewer plots; compare one alone to get all.");
    if (index < MOST_FILMED_CASES)
        TRY(case_films_load(group, index >= MOST_DETAILED, &self->show, &self->error));
    if (index >= MOST_DETAILED)
        return CROWDCUT_OK;
    add_charts(self->page, study, group);
    return self->show ? add_maps(self->page, study, self->show, options->animate, &self->error)
                      : CROWDCUT_OK;
}

static crowdcut_status add_cases(article *page, const summary *study,
                                 const publish_options *options, GPtrArray *filmed,
                                 crowdcut_error *err)
{
    g_autofree section *sections = g_new0(section, study->cases->len);
#pragma omp parallel for schedule(dynamic) num_threads(CLAMP(options->jobs, 1, MOST_DETAILED))
    for (guint c = 0; c < study->cases->len; c++)
        sections[c].status = write_section(&sections[c], study, c, options);

    crowdcut_status status = CROWDCUT_OK;
    for (guint c = 0; c < study->cases->len; c++) {
        article_take(page, sections[c].page);
        article_destroy(sections[c].page);
        if (sections[c].show)
            g_ptr_array_add(filmed, sections[c].show);
        if (sections[c].status != CROWDCUT_OK)
            status = crowdcut_fail(err, sections[c].status, "%s", sections[c].error.message);
    }
    return status;
}

static void add_overall(article *page, const summary *study, const study_case *group, bool plots)
{
    ranking_tabulate(page, study, group, REPORT_ROWS, false);
    if (!plots)
        return;
    article_figure(page, comparison_overhead(study, group),
                   "The geometric mean of the tick time, as overhead.");
    article_figure(
        page, comparison_profile(study, group),
        "How often each comes within a factor of the best at its level. Higher is better, and a "
        "failed run never counts.");
}

static void add_answer(article *page, const summary *study, bool plots)
{
    answer_state(page, study);
    prices_explain(page, study);
    g_autoptr(GPtrArray) answered = answer_series(study);
    if (plots)
        article_figure(page, comparison_speed_up(study, answered->pdata[0]),
                       "The predicted speed-up. Higher is better.");
}

/* The case that the answer names first, or NULL. */
static const study_case *first_watched(const summary *study)
{
    const study_case *picked = NULL;
    for (crowdcut_level level = 0; !picked && level < CROWDCUT_LEVEL_COUNT; level++)
        picked = series_pick(study->series->pdata[0], level);
    return picked;
}

static void add_player(article *page, const summary *study, const GPtrArray *filmed, int jobs)
{
    if (filmed->len == 0)
        return;
    g_autofree char *json = player_json(filmed, first_watched(study), jobs);
    article_add(page, BLOCK_HEADING, "Side by side");
    article_add(page, BLOCK_PLAYER, "%s", json);
    if (filmed->len < study->cases->len)
        article_add(page, BLOCK_NOTE,
                    "The player has %u of the %u cases; compare another alone to watch it.",
                    filmed->len, study->cases->len);
}

static void add_method(article *page, const summary *study)
{
    article_add(page, BLOCK_HEADING, "Made by");
    article_add(page, BLOCK_CODE, "%s", study->results->command);
    if (has_seeds(study))
        article_add(
            page, BLOCK_NOTE,
            "Numbers are means over the seeds. A ±, an error bar or a band is the 95%% "
            "confidence interval. Leads are tested by paired t tests with Holm's correction.");
    article_add(page, BLOCK_NOTE, "crowdcut %s", CROWDCUT_VERSION);
}

crowdcut_status report_in_full(article *page, const summary *study, const publish_options *options,
                               crowdcut_error *err)
{
    const bool answers = has_leaders(study) && !options->answered;
    answer_warn(page, study);
    article_take(page, options->opening);
    if (answers) {
        add_answer(page, study, options->plots);
        article_add(page, BLOCK_HEADING, REASONS_HEADING);
        answer_justify(page, study);
        add_scaling(page, study);
    }
    article_take(page, options->sections);
    if (answers && study->cases->len > 1) {
        overview_leaders(page, study);
        prices_of_cases(page, study);
    }
    for (guint c = 0; study->overall && c < study->overall->len; c++)
        add_overall(page, study, study->overall->pdata[c], options->plots);
    if (options->plots)
        add_sweeps(page, study);

    g_autoptr(article) details = article_create();
    g_autoptr(GPtrArray) filmed =
        g_ptr_array_new_with_free_func((GDestroyNotify)case_films_destroy);
    TRY(add_cases(details, study, options, filmed, err));
    if (study->cases->len == 1)
        article_take(page, details);
    add_player(page, study, filmed, options->jobs);
    article_take(page, details);
    if (!answers && study->cases->len)
        prices_explain(page, study);
    add_method(page, study);
    return CROWDCUT_OK;
}
