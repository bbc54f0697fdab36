#include "harness/benchmark/scoreboard.h"

#include <math.h>

#include "partitioners/core/status.h"
#include "scenarios/io/csv.h"

/* Keeps the ratio of two overheads near zero from saying much. */
static const double CUSHION = 0.01;

static const char *const FIELD_NAMES[FIELDS] = {
    [FIELD_ALL] = "the best peer",
    [FIELD_THESIS] = "the best of the thesis's five",
    [FIELD_SECTORS] = "the best sector peer, at level sectors",
};

/* The subject and the best peer on one source and rank count. */
typedef struct duel {
    const match *match;
    const contender *subject, *peer;
    double ratio;
} duel;

static GArray *list_duels(const GPtrArray *matches, int profile, field which)
{
    GArray *duels = g_array_new(FALSE, FALSE, sizeof(duel));
    for (guint m = 0; m < matches->len; m++) {
        const match *played = matches->pdata[m];
        for (guint r = 0; r < played->ranks->len; r++) {
            const int ranks = (int)g_array_index(played->ranks, double, r);
            duel found = {played, match_best(played, ranks, profile, which, true),
                          match_best(played, ranks, profile, which, false), NAN};
            if (!found.subject || !found.peer)
                continue;
            found.ratio = (contender_overhead(found.peer, profile) + CUSHION) /
                          (contender_overhead(found.subject, profile) + CUSHION);
            g_array_append_val(duels, found);
        }
    }
    return duels;
}

static char *short_name(const match *played)
{
    return g_path_get_basename(played->name);
}

static void write_duels(const GArray *duels, int profile, const char *title, article *out)
{
    article_add(out, BLOCK_HEADING, "%s", title);
    table *shown = article_table(out, title);
    table_add_column(shown, "source", 0);
    table_add_column(shown, "ranks", 0);
    table_add_column(shown, "overhead %", 1);
    table_add_column(shown, "peer's %", 1);
    table_add_column(shown, "ratio", 2);
    table_add_column(shown, "peer", 0);
    for (guint d = 0; d < duels->len; d++) {
        const duel *each = &g_array_index(duels, duel, d);
        g_autofree char *name = short_name(each->match);
        table_add_text(shown, "%s", name);
        table_add_number(shown, each->subject->ranks, NAN);
        table_add_number(shown, 100 * contender_overhead(each->subject, profile), NAN);
        table_add_number(shown, 100 * contender_overhead(each->peer, profile), NAN);
        table_add_number(shown, each->ratio, NAN);
        if (strstr(each->peer->partitioner, ":every="))
            table_add_text(shown, "%s", each->peer->partitioner);
        else
            table_add_text(shown, "%s:every=%d", each->peer->partitioner, each->peer->every);
    }
}

static void add_means(const GArray *duels, const char *costs, field which, table *shown)
{
    const duel *worst = &g_array_index(duels, duel, 0);
    double logarithms = 0;
    for (guint d = 0; d < duels->len; d++) {
        const duel *each = &g_array_index(duels, duel, d);
        logarithms += log(each->ratio);
        worst = each->ratio < worst->ratio ? each : worst;
    }
    g_autofree char *name = short_name(worst->match);
    table_add_text(shown, "%s", costs);
    table_add_text(shown, "%s", FIELD_NAMES[which]);
    table_add_number(shown, exp(logarithms / duels->len), NAN);
    table_add_number(shown, worst->ratio, NAN);
    table_add_text(shown, "%s, %d ranks", name, worst->subject->ranks);
}

void scoreboard_write(const GPtrArray *matches, article *out)
{
    const match *first = matches->pdata[0];
    const char *subject = match_contender(first, 0)->partitioner;
    g_autoptr(article) summary = article_create();
    article_add(summary, BLOCK_HEADING, "Ratios of %s", subject);
    table *means = article_table(summary, "Ratios");
    static const char *const TITLES[] = {"costs", "against", "mean", "worst", "worst on"};
    for (size_t t = 0; t < G_N_ELEMENTS(TITLES); t++)
        table_add_column(means, TITLES[t], 2);
    for (int profile = 0; profile < first->profiles; profile++)
        for (field which = 0; which < FIELDS; which++) {
            g_autoptr(GArray) duels = list_duels(matches, profile, which);
            const char *costs = first->studies[profile]->costs_name;
            g_autofree char *title =
                g_strdup_printf("%s against %s (%s)", subject, FIELD_NAMES[which], costs);
            if (duels->len > 0 && which != FIELD_THESIS)
                write_duels(duels, profile, title, out);
            if (duels->len > 0)
                add_means(duels, costs, which, means);
        }
    article_take(out, summary);
    article_add(
        out, BLOCK_NOTE,
        "A ratio is (peer's overhead + %g) / (subject's + %g), so above 1 the subject wins. "
        "Means of ratios are geometric. Overheads are means over %d %s, and intervals are "
        "in frames.",
        CUSHION, CUSHION, first->seeds, first->seeds == 1 ? "seed" : "seeds");
}

static void save_row(csv_writer *csv, const match *played, const contender *each, int profile)
{
    const overhead_parts *sum = &each->sum[profile];
    const double totals[] = {overhead_total(sum), sum->imbalance, sum->halo, sum->migration};
    csv_text(csv, played->name);
    csv_text(csv, played->studies[profile]->costs_name);
    csv_integer(csv, (uint64_t)each->ranks);
    csv_text(csv, each->partitioner);
    csv_integer(csv, (uint64_t)each->every);
    csv_integer(csv, (uint64_t)each->seeds);
    csv_text(csv, each->failure ? each->failure : "ok");
    for (size_t t = 0; t < G_N_ELEMENTS(totals); t++)
        csv_number(csv, each->failure ? NAN : totals[t] / each->seeds);
    csv_end_row(csv);
}

crowdcut_status scoreboard_save(const GPtrArray *matches, const char *folder, crowdcut_error *err)
{
    static const char *const COLUMNS[] = {"source",
                                          "costs",
                                          "ranks",
                                          "partitioner",
                                          "every",
                                          "seeds",
                                          "status",
                                          "overhead",
                                          "overhead_imbalance",
                                          "overhead_halo",
                                          "overhead_migration"};
    csv_writer csv;
    TRY(csv_open(&csv, folder, "benchmark.csv", err));
    for (size_t c = 0; c < G_N_ELEMENTS(COLUMNS); c++)
        csv_text(&csv, COLUMNS[c]);
    csv_end_row(&csv);
    for (guint m = 0; m < matches->len; m++) {
        const match *played = matches->pdata[m];
        for (int profile = 0; profile < played->profiles; profile++)
            for (guint c = 0; c < played->contenders->len; c++)
                save_row(&csv, played, match_contender(played, c), profile);
    }
    return csv_close(&csv, err);
}
