#include "reports/study/report.h"

#include "partitioners/core/status.h"
#include "plots/study/cast.h"
#include "plots/study/comparison.h"
#include "plots/study/sweep.h"
#include "reports/study/answer.h"
#include "reports/study/player.h"
#include "reports/study/standings.h"

enum {
    TERMINAL_ROWS = 15, /* these two are for each level of a contest */
    REPORT_ROWS = 250,
    MOST_DETAILED = 20, /* contests with bars, curves over time and maps */
    MOST_SWEEPS = 60
};

/* The contest that the answer is about; NULL if there are no runs. */
static const contest *headline(const summary *study)
{
    for (guint c = 0; !study->overall && c < study->contests->len; c++) {
        const contest *group = study->contests->pdata[c];
        const verdict *found = group->verdicts;
        if (found[CROWDCUT_LEVEL_SECTORS].leader || found[CROWDCUT_LEVEL_AGENTS].leader ||
            c + 1 == study->contests->len)
            return group;
    }
    return study->overall;
}

static bool has_seeds(const summary *study)
{
    return study->entrants->len < study->results->run_count;
}

void report_for_terminal(document *doc, const summary *study)
{
    if (!headline(study))
        return;
    for (guint c = 0; c < study->contests->len; c++)
        standings_tabulate(doc, study, study->contests->pdata[c], TERMINAL_ROWS);
    if (study->overall)
        standings_tabulate(doc, study, study->overall, TERMINAL_ROWS);
    if (study->entrants->len > study->contests->len || has_seeds(study))
        document_add(doc, BLOCK_NOTE, "* lowest at its level%s",
                     has_seeds(study) ? "; ~ not significantly higher; ± 95% confidence interval"
                                      : "");
    standings_explain(doc, study);
    answer_describe(doc, study, headline(study));
}

static void add_charts(document *doc, const summary *study, const contest *group)
{
    static const struct {
        metric which;
        const char *caption;
    } timelines[] = {
        {METRIC_IMBALANCE, "How far the busiest rank is above the mean; the others wait for it."},
        {METRIC_MIGRATIONS, "Agents that change rank."},
        {METRIC_HALO, "Agents that ranks must be sent because their own agents see them."},
        {METRIC_SUBSCRIBED, "Foreign sectors in sight; compare only within a level."}};
    document_figure(doc, comparison_overhead(study, group), "The overhead and its parts.");
    for (size_t i = 0; i < G_N_ELEMENTS(timelines); i++)
        document_figure(doc, comparison_timeline(study, group, timelines[i].which),
                        timelines[i].caption);
}

static crowdcut_status add_maps(document *doc, const summary *study, const screening *show,
                                bool animate, crowdcut_error *err)
{
    figure *plot = NULL;
    g_autofree char *name = cast_figure_name(study, show->contest, "maps");
    TRY(maps_sheet(show, name, &plot, err));
    document_figure(doc, plot,
                    "Sectors and a sample of the agents, coloured by rank, for the first seed. "
                    "Darker sectors are subscribed to by another rank.");
    if (!animate)
        return CROWDCUT_OK;
    g_autofree char *animation_name = cast_figure_name(study, show->contest, "animation");
    TRY(maps_animation(show, animation_name, &plot, err));
    document_figure(doc, plot, "The best and the worst in motion:");
    return CROWDCUT_OK;
}

static guint add_sweeps(document *doc, const summary *study, const contest *group)
{
    g_autoptr(GPtrArray) plots = sweep_figures(study, group);
    for (guint i = 0; i < plots->len; i++)
        document_figure(doc, plots->pdata[i],
                        "At each point, the best of whatever else is swept for that partitioner.");
    return plots->len;
}

static crowdcut_status add_contests(document *doc, const summary *study,
                                    const publish_options *options, GPtrArray *screenings,
                                    crowdcut_error *err)
{
    guint sweeps = 0;
    for (guint c = 0; c < study->contests->len; c++) {
        const contest *group = study->contests->pdata[c];
        standings_tabulate(doc, study, group, REPORT_ROWS);
        if (study->overall)
            answer_describe_briefly(doc, study, group);
        if (options->plots && sweeps < MOST_SWEEPS)
            sweeps += add_sweeps(doc, study, group);
        if (options->plots && c == MOST_DETAILED)
            document_add(doc, BLOCK_NOTE,
                         "From here on, cases have no plots of their own; compare one alone to "
                         "get them.");
        if (!options->plots || c >= MOST_DETAILED)
            continue;
        add_charts(doc, study, group);
        screening *show = NULL;
        TRY(screening_load(group, &show, err));
        if (show) {
            g_ptr_array_add(screenings, show);
            TRY(add_maps(doc, study, show, options->animate, err));
        }
    }
    return CROWDCUT_OK;
}

static void add_overview(document *doc, const summary *study, bool plots)
{
    document_add(doc, BLOCK_HEADING, "The lowest overhead in each case");
    answer_tabulate(doc, study);
    standings_tabulate(doc, study, study->overall, REPORT_ROWS);
    if (!plots)
        return;
    document_figure(doc, comparison_overhead(study, study->overall),
                    "The geometric mean of the tick time, as overhead.");
    document_figure(doc, comparison_profile(study),
                    "How often each comes within a factor of the best. Higher is better, and a "
                    "failed run never counts.");
}

static void add_player(document *doc, const GPtrArray *screenings)
{
    g_autofree char *json = player_json(screenings);
    if (!json)
        return;
    document_add(doc, BLOCK_HEADING, "Side by side");
    document_add(doc, BLOCK_PLAYER, "%s", json);
    document_add(doc, BLOCK_NOTE,
                 "Colours are ranks. Darker sectors are subscribed to by another rank, and ringed "
                 "agents have changed rank since the picture before. The bars are the ranks' "
                 "loads, with a line at the mean.");
}

static void add_guide(document *doc, const summary *study)
{
    static const char *const paragraphs[] = {
        "An overhead of 40% means that ticks take 40% longer than with even load and free "
        "communication. It adds up what waiting for the busiest rank (imbalance), copying the "
        "agents in sight of another rank (halo) and moving agents between ranks (migration) cost "
        "at the prices below. An agent step is the time that one agent takes for one tick.",
        "At level sectors, ranks own regions, and an agent runs where it stands. At level agents, "
        "ranks own agents wherever they are. Compare within the level that your simulator can do.",
        "In every column, lower is better. Bold marks the lowest at a level. Migrations and "
        "handovers (of sectors) are totals. The rest are means over time: halo in agents on all "
        "ranks together, subscribed in sectors a rank, deviation as a rank's distance from the "
        "mean load, messages as the senders to the rank that has most, and pieces as connected "
        "regions a rank."};
    document_add(doc, BLOCK_HEADING, "How to read this");
    for (size_t i = 0; i < G_N_ELEMENTS(paragraphs); i++)
        document_add(doc, BLOCK_TEXT, "%s", paragraphs[i]);
    if (has_seeds(study))
        document_add(doc, BLOCK_TEXT,
                     "Numbers are means over the seeds. A ±, an error bar or a band is the 95%% "
                     "confidence interval. Italics mark what is not significantly above the "
                     "lowest, by paired t tests with Holm's correction.");
    standings_explain(doc, study);
}

crowdcut_status report_in_full(document *doc, const summary *study, const publish_options *options,
                               crowdcut_error *err)
{
    document_take(doc, options->opening);
    if (headline(study))
        answer_describe(doc, study, headline(study));
    document_take(doc, options->sections);
    if (study->overall)
        add_overview(doc, study, options->plots);

    g_autoptr(document) details = document_create();
    g_autoptr(GPtrArray) screenings =
        g_ptr_array_new_with_free_func((GDestroyNotify)screening_destroy);
    TRY(add_contests(details, study, options, screenings, err));
    if (!study->overall)
        document_take(doc, details);
    add_player(doc, screenings);
    document_take(doc, details);

    if (headline(study))
        add_guide(doc, study);
    document_add(doc, BLOCK_HEADING, "Made by");
    document_add(doc, BLOCK_CODE, "%s", study->results->command);
    document_add(doc, BLOCK_NOTE, "crowdcut %s", CROWDCUT_VERSION);
    return CROWDCUT_OK;
}
