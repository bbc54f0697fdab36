/* A case as tables, with a row for each configuration. */
#include <math.h>

#include "partitioners/levels/level.h"
#include "plots/study/charts.h"
#include "reports/study/sections.h"

enum { MOST_FAILURES = 8, MOST_PARTS_BESIDE_COUNTS = 4 };

static const struct count_column {
    metric which;
    int decimals;
    const char *unit, *help;
    bool brief;
} count_columns[] = {
    {METRIC_MIGRATIONS, 0, "agents", "changes of rank in the whole run", true},
    {METRIC_HALO, 1, "agents", "copies of foreign agents on all ranks together, in a mean frame",
     true},
    {METRIC_CUT, 1, "pairs", "neighbouring sectors or roads with different owners, in a mean frame",
     false},
    {METRIC_SUBSCRIBED, 1, "sectors",
     "foreign sectors in a rank's sight; compare only within a level", false},
    {METRIC_PAIRS_MAX, 0, "pairs", "agents in sight of each other on the rank that has most",
     false},
    {METRIC_DEVIATION, 1, "%", "a rank's mean distance from the mean load", false},
    {METRIC_EMPTY_RANKS, 1, "ranks", "those without any agent, in a mean frame", false},
    {METRIC_MESSAGES, 1, "ranks", "the senders to the rank that has most", false},
    {METRIC_HANDOVERS, 0, "sectors", "changes of owner in the whole run", false},
    {METRIC_PIECES, 1, "a rank", "connected groups of sectors", false},
};

void ranking_add_names(table *rows)
{
    table_describe(table_add_column(rows, "level", 0), NULL,
                   "what a rank owns; only rows of one level compete");
    table_add_column(rows, "partitioner", 0);
}

void ranking_add_time_columns(table *rows, const summary *study)
{
    if (study)
        table_describe(table_add_column(rows, "tick", WORDS_THREE_DIGITS),
                       study->results->agent_us > 0 ? "ms" : "agent steps",
                       "the predicted time of one step of the simulator");
    table_describe(table_add_column(rows, "speed-up", 2), NULL,
                   "how many times as fast as one rank");
    table_describe(table_add_column(rows, "efficiency", 1), "%",
                   "the speed-up over the number of ranks");
    table_describe(table_add_column(rows, "overhead", 1), "%",
                   "how much longer ticks take than with even load and free communication");
}

void ranking_add_times(table *rows, const summary *study, const configuration *one, mark shown)
{
    const estimate overhead = one->value[METRIC_OVERHEAD];
    const double steps = one->value[METRIC_MEAN_WORK].mean * (1 + overhead.mean);
    if (study)
        table_add_number(
            rows, study->results->agent_us > 0 ? steps * study->results->agent_us / 1000 : steps,
            NAN);
    table_add_number(rows, configuration_speed_up(one).mean, NAN);
    table_add_number(rows, 100 / (1 + overhead.mean), NAN);
    table_add_number(rows, 100 * overhead.mean, 100 * overhead.margin)->mark = shown;
}

/* A table's rows, and the metrics in its last columns. */
typedef struct ranking {
    const summary *study;
    const study_case *group;
    GPtrArray *listed;
    bool brief;
    table *rows;
    metric metrics[METRIC_COUNT];
    size_t metric_count;
} ranking;

static void add_part_columns(ranking *self)
{
    for (metric part = METRIC_FIRST_PART; part <= METRIC_LAST_PART; part++) {
        if (!comparison_is_priced(self->study, part))
            continue;
        /* Geometric means of the parts do not add up. */
        const char *sign = !self->group->source                ? ""
                           : part == METRIC_OVERHEAD_IMBALANCE ? "= "
                                                               : "+ ";
        table_describe(table_add_column(self->rows, interned("%s%s", sign, words_part(part)), 1),
                       "%", words_part_help(part));
        self->metrics[self->metric_count++] = part;
    }
}

static void add_count_columns(ranking *self)
{
    for (const struct count_column *c = count_columns;
         c < count_columns + G_N_ELEMENTS(count_columns); c++) {
        bool applies = false;
        for (guint i = 0; i < self->listed->len; i++)
            applies = applies ||
                      !isnan(((const configuration *)self->listed->pdata[i])->value[c->which].mean);
        /* On roads, the cut is what the field counts. */
        const bool roads = self->group->source && self->group->source->on_graph;
        if (!applies || (self->brief && !c->brief && !(roads && c->which == METRIC_CUT)))
            continue;
        g_autofree char *title = g_strdelimit(g_strdup(metric_infos[c->which].name), "_", ' ');
        table_describe(table_add_column(self->rows, title, c->decimals), c->unit, c->help);
        self->metrics[self->metric_count++] = c->which;
    }
}

static void add_table(article *page, ranking self, const char *title, bool times, bool counts)
{
    const summary *timed = self.group->source ? self.study : NULL;
    self.rows = article_table(page, title);
    ranking_add_names(self.rows);
    if (times) {
        ranking_add_time_columns(self.rows, timed);
        add_part_columns(&self);
    }
    if (counts)
        add_count_columns(&self);
    for (guint i = 0; i < self.listed->len; i++) {
        const configuration *one = self.listed->pdata[i];
        table_add_text(self.rows, "%s", level_name(one->runs->level));
        g_autoptr(GString) name = g_string_new(one->label);
        g_string_replace(name, interned(":level=%s", level_name(one->runs->level)), "", 1);
        table_add_text(self.rows, "%s%s", name->str, one->failure ? " (failed)" : "");
        if (times)
            ranking_add_times(self.rows, timed, one, one->mark[METRIC_OVERHEAD]);
        for (const metric *m = self.metrics; m < self.metrics + self.metric_count; m++)
            table_add_number(self.rows, words_factor(*m) * one->value[*m].mean,
                             words_factor(*m) * one->value[*m].margin)
                ->mark = one->mark[*m];
    }
}

static void note_failures(article *page, const study_case *group)
{
    guint failed = 0;
    for (guint i = 0; i < group->configurations->len; i++) {
        const configuration *one = group->configurations->pdata[i];
        if (!one->failure || ++failed > MOST_FAILURES)
            continue;
        if (one->run_count == 1)
            article_add(page, BLOCK_TEXT, "%s failed: %s", one->label, one->failure);
        else
            article_add(page, BLOCK_TEXT, "%s failed on %zu of %zu seeds: %s", one->label,
                        one->failures, one->run_count, one->failure);
    }
    if (failed > MOST_FAILURES)
        article_add(page, BLOCK_TEXT, "%u more failed; runs.csv has the reasons.",
                    failed - MOST_FAILURES);
}

/* For a table without that column. */
static void note_empty_ranks(article *page, const GPtrArray *listed)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < listed->len; i++) {
        const configuration *one = listed->pdata[i];
        if (one->value[METRIC_EMPTY_RANKS].mean >= 0.05)
            g_string_append_printf(text, "%s%s %.1f", text->len ? ", " : "", one->label,
                                   one->value[METRIC_EMPTY_RANKS].mean);
    }
    if (text->len)
        article_add(page, BLOCK_NOTE, "Ranks without agents, in a mean frame: %s.", text->str);
}

static void note_source(article *page, const summary *study, const study_case *group, bool brief)
{
    const source_result *origin = group->source;
    const run_result *run = case_run(group);
    double sector_size = NAN;
    for (guint i = 0; i < group->configurations->len; i++) {
        const run_result *each = ((const configuration *)group->configurations->pdata[i])->runs;
        sector_size = level_has_sectors(each->level) ? each->sector_size : sector_size;
    }
    g_autoptr(GString) facts = g_string_new(NULL);
    g_autofree char *frames = words_number((double)origin->frames, 0);
    g_string_printf(facts, "Frames: %s, of %.6g tick%s each; view radius %.6g%s", frames,
                    origin->ticks_per_frame, origin->ticks_per_frame == 1 ? "" : "s", run->view,
                    origin->view_assumed ? " (assumed)" : "");
    if (!study->sweeps_sector_size && !origin->on_graph && !isnan(sector_size))
        g_string_append_printf(facts, "; sector size %.6g", sector_size);
    article_add(page, BLOCK_NOTE, "%s.", facts->str);
    for (const char *const *note = origin->notes; !brief && note && *note; note++)
        article_add(page, BLOCK_NOTE, "Note: %s.", *note);
}

void ranking_tabulate(article *page, const summary *study, const study_case *group, guint most,
                      bool brief)
{
    const char *title = interned("%s%s", group->source ? "" : "Over ", group->title);
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    guint at_level[CROWDCUT_LEVEL_COUNT] = {0};
    for (guint i = 0; i < group->configurations->len; i++) {
        configuration *one = group->configurations->pdata[i];
        if (at_level[one->runs->level]++ < most)
            g_ptr_array_add(listed, one);
    }
    const ranking self = {study, group, .listed = listed, .brief = brief};
    int parts = 0;
    for (metric part = METRIC_FIRST_PART; part <= METRIC_LAST_PART; part++)
        parts += comparison_is_priced(study, part);
    const bool together = brief && parts <= MOST_PARTS_BESIDE_COUNTS;
    article_add(page, BLOCK_HEADING, "%s", title);
    add_table(page, self, title, true, together);
    if (!together)
        add_table(page, self, interned("%s: counts", title), false, true);
    if (brief)
        note_empty_ranks(page, listed);
    if (listed->len < group->configurations->len)
        article_add(page, BLOCK_NOTE, "These are the best %u of %u%s.", listed->len,
                    group->configurations->len, group->source ? "; summary.csv has all" : "");
    note_failures(page, group);
    if (group->source)
        note_source(page, study, group, brief);
    else
        article_add(page, BLOCK_NOTE,
                    "For the partitioners that ran on all: percentages are geometric means, "
                    "migrations and other events are totals, and the rest are plain means.");
}
