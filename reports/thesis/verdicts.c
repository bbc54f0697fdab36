#include "reports/thesis/finding.h"

#include <math.h>

#include "partitioners/core/status.h"
#include "scenarios/io/csv.h"

enum { MOST_QUOTED = 5 };

static const char *const RULING_NAMES[RULINGS] = {
    [RULING_HOLDS] = "holds", [RULING_UNCLEAR] = "unclear", [RULING_FAILS] = "does not hold"};

static const expectation *expectation_at(const finding *self, guint index)
{
    return &g_array_index(self->expectations, expectation, index);
}

static guint count_ruled(const finding *self, ruling which)
{
    guint count = 0;
    for (guint e = 0; e < self->expectations->len; e++)
        count += expectation_at(self, e)->ruling == which;
    return count;
}

void verdicts_tabulate(article *page, const GPtrArray *findings)
{
    static const char *const titles[] = {"no.", "finding", "verdict", "for", "open", "against"};
    guint counts[RULINGS] = {0};
    for (guint f = 0; f < findings->len; f++)
        counts[((const finding *)findings->pdata[f])->ruling]++;
    article_add(page, BLOCK_ANSWER,
                "Of %u findings in Thiel's thesis, %u hold%s here, %u do%s not, and %u %s unclear.",
                findings->len, counts[RULING_HOLDS], counts[RULING_HOLDS] == 1 ? "s" : "",
                counts[RULING_FAILS], counts[RULING_FAILS] == 1 ? "es" : "", counts[RULING_UNCLEAR],
                counts[RULING_UNCLEAR] == 1 ? "is" : "are");
    table *grid = article_table(page, "The thesis's findings");
    for (size_t t = 0; t < G_N_ELEMENTS(titles); t++)
        table_describe(table_add_column(grid, titles[t], 0), t < 3 ? NULL : "tests", NULL);
    for (guint f = 0; f < findings->len; f++) {
        const finding *one = findings->pdata[f];
        table_add_number(grid, f + 1, NAN);
        table_add_text(grid, "%s", one->claim);
        table_add_text(grid, "%s", RULING_NAMES[one->ruling]);
        for (ruling which = 0; which < RULINGS; which++)
            table_add_number(grid, count_ruled(one, which), NAN);
    }
    article_add(page, BLOCK_NOTE,
                "The counts are comparisons, each a paired t test over the seeds with Holm's "
                "correction. A finding holds if all are significantly for it, and does not if one "
                "is significantly against it.");
}

static void append_side(GString *text, const seed_series *side)
{
    g_autofree char *mean = words_number(series_estimate(side).mean, WORDS_THREE_DIGITS);
    g_string_append_printf(text, "%s %s", side->name ? side->name : "the limit of", mean);
}

static void append_expectation(GString *text, const expectation *one)
{
    g_string_append_printf(text, "%s, ", one->place);
    append_side(text, one->low.name ? &one->low : &one->high);
    g_string_append(text, " against ");
    append_side(text, one->low.name ? &one->high : &one->low);
    if (one->p_value > 0)
        g_string_append_printf(text, one->p_value < 0.001 ? " (p < 0.001)" : " (p = %.2g)",
                               one->p_value);
}

static int by_p_value(const void *a, const void *b)
{
    const double difference =
        (*(const expectation *const *)a)->p_value - (*(const expectation *const *)b)->p_value;
    return (difference > 0) - (difference < 0);
}

/* Of many, those against a finding are quoted from the surest, and those for it from the least. */
static void append_evidence(GString *text, const finding *one, ruling which)
{
    static const char *const openings[RULINGS] = {
        [RULING_HOLDS] = "For it", [RULING_UNCLEAR] = "Open", [RULING_FAILS] = "Against it"};
    g_autoptr(GPtrArray) deciding = g_ptr_array_new();
    for (guint e = 0; e < one->expectations->len; e++)
        if (expectation_at(one, e)->ruling == which)
            g_ptr_array_add(deciding, (void *)expectation_at(one, e));
    if (deciding->len == 0)
        return;
    const guint left_out = deciding->len - MIN(deciding->len, MOST_QUOTED);
    if (left_out > 0)
        g_ptr_array_sort(deciding, by_p_value);
    g_ptr_array_remove_range(deciding, which == RULING_HOLDS ? 0 : deciding->len - left_out,
                             left_out);
    for (guint e = 0; e < deciding->len; e++) {
        g_string_append_printf(text, e ? "; " : " %s: ", openings[which]);
        append_expectation(text, deciding->pdata[e]);
    }
    g_string_append_printf(text, left_out ? "; and %u more." : ".", left_out);
}

void verdicts_explain(article *page, const GPtrArray *findings)
{
    article_add(page, BLOCK_HEADING, "The evidence");
    for (guint f = 0; f < findings->len; f++) {
        const finding *one = findings->pdata[f];
        g_autoptr(GString) text = g_string_new(one->criterion);
        for (ruling which = RULINGS; which-- > 0;)
            if (which == one->ruling || one->expectations->len <= MOST_QUOTED)
                append_evidence(text, one, which);
        article_add(page, BLOCK_TEXT, "(%u) %s (§%s): %s. %s", f + 1, one->claim, one->section,
                    RULING_NAMES[one->ruling], text->str);
    }
    article_add(page, BLOCK_NOTE, "findings.csv lists every comparison.");
}

static void write_side(csv_writer *csv, const seed_series *side)
{
    const estimate value = series_estimate(side);
    csv_text(csv, side->name ? side->name : "limit");
    csv_number(csv, value.mean);
    csv_number(csv, value.margin);
}

crowdcut_status verdicts_write_csv(const GPtrArray *findings, const char *folder,
                                   crowdcut_error *err)
{
    csv_writer csv;
    TRY(csv_open(&csv, folder, "findings.csv", err));
    fputs("finding,verdict,place,expected_lower,lower_mean,lower_margin,expected_higher,"
          "higher_mean,higher_margin,p_value,comparison\n",
          csv.file);
    for (guint f = 0; f < findings->len; f++) {
        const finding *one = findings->pdata[f];
        for (guint e = 0; e < one->expectations->len; e++) {
            const expectation *expected = expectation_at(one, e);
            csv_text(&csv, one->claim);
            csv_text(&csv, RULING_NAMES[one->ruling]);
            csv_text(&csv, expected->place);
            write_side(&csv, &expected->low);
            write_side(&csv, &expected->high);
            csv_number(&csv, expected->p_value);
            csv_text(&csv, RULING_NAMES[expected->ruling]);
            csv_end_row(&csv);
        }
    }
    return csv_close(&csv, err);
}
