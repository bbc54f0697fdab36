#include "reports/regression/account.h"

#include <math.h>

static const char *const OUTCOME_NAMES[GATE_OUTCOMES] = {
    [GATE_SAME] = "unchanged", [GATE_MOVED] = "moved within tolerance",
    [GATE_WORSE] = "worse",    [GATE_INCOMPARABLE] = "cannot be compared",
    [GATE_FAILED] = "failed",  [GATE_MISSING] = "missing"};

static char *describe_value(metric which, double value)
{
    const metric_info *info = &metric_infos[which];
    return g_strdup_printf("%.*g%s", info->is_count ? 10 : 5, value * words_factor(which),
                           info->is_fraction ? "%" : "");
}

static char *describe_change(double before, double now)
{
    return before == 0 ? g_strdup("from 0")
                       : g_strdup_printf("%+.2f%%", 100 * (now - before) / fabs(before));
}

static void add_row(table *grid, const gate_case *one, metric which, gate_outcome outcome)
{
    const double values[] = {one->before[which], one->now[which]};
    table_add_text(grid, "%s", one->source);
    table_add_text(grid, "%s", one->setting);
    table_add_text(grid, "%s", metric_infos[which].name);
    for (size_t v = 0; v < G_N_ELEMENTS(values); v++) {
        g_autofree char *text = describe_value(which, values[v]);
        table_add_text(grid, "%s", text);
    }
    g_autofree char *change = describe_change(values[0], values[1]);
    table_add_text(grid, "%s", change);
    table_add_text(grid, "%s", outcome == GATE_WORSE ? "WORSE" : "ok");
}

static table *begin_table(article *page)
{
    static const char *const titles[] = {"source", "run", "metric", "old", "new", "change", "gate"};
    article_add(page, BLOCK_HEADING, "Metrics that moved");
    table *grid = article_table(page, "Metrics that moved");
    for (size_t t = 0; t < G_N_ELEMENTS(titles); t++)
        table_add_column(grid, titles[t], 0)->numeric = t >= 3 && t < 6;
    return grid;
}

static void tabulate_moves(article *page, const gate *judged)
{
    table *grid = NULL;
    for (guint c = 0; c < judged->cases->len; c++)
        for (int m = 0; m < TOLERANCE_METRICS; m++) {
            const gate_case *one = judged->cases->pdata[c];
            const gate_outcome outcome = gate_metric(judged, one, (metric)m);
            if (outcome == GATE_SAME)
                continue;
            grid = grid ? grid : begin_table(page);
            add_row(grid, one, (metric)m, outcome);
        }
}

/* A changed movement concerns a whole source, and is said once for it. */
static void add_remarks(article *page, const gate *judged)
{
    g_autoptr(GHashTable) changed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint c = 0; c < judged->cases->len; c++) {
        const gate_case *one = judged->cases->pdata[c];
        if (one->outcome == GATE_INCOMPARABLE) {
            if (g_hash_table_add(changed, one->source))
                article_add(page, BLOCK_TEXT, "%s cannot be compared with the baseline: %s.",
                            one->source, one->remark);
        } else if (one->remark) {
            const bool lost = one->outcome > GATE_WORSE;
            article_add(page, BLOCK_TEXT, "%s, %s: %s%s%s.", one->source, one->setting,
                        lost ? OUTCOME_NAMES[one->outcome] : "", lost ? ": " : "", one->remark);
        }
    }
    for (guint n = 0; n < judged->notes->len; n++)
        article_add(page, BLOCK_TEXT, "%s", (const char *)judged->notes->pdata[n]);
}

void account_describe(article *page, const gate *judged, bool passed)
{
    tabulate_moves(page, judged);
    add_remarks(page, judged);
    g_autoptr(GString) counts = g_string_new(NULL);
    for (int outcome = GATE_OUTCOMES - 1; outcome >= 0; outcome--)
        if (judged->counts[outcome])
            g_string_append_printf(counts, "%s%zu %s", counts->len ? ", " : "",
                                   judged->counts[outcome], OUTCOME_NAMES[outcome]);
    article_add(page, BLOCK_ANSWER, "The check %s. Of %u case%s: %s.", passed ? "passes" : "fails",
                judged->cases->len, judged->cases->len == 1 ? "" : "s", counts->str);
}

static char *list_moves(const gate *judged, const gate_case *one, gate_outcome least)
{
    GString *text = g_string_new(one->remark);
    for (int m = 0; m < TOLERANCE_METRICS; m++) {
        if (gate_metric(judged, one, (metric)m) < least)
            continue;
        g_autofree char *before = describe_value((metric)m, one->before[m]);
        g_autofree char *now = describe_value((metric)m, one->now[m]);
        g_string_append_printf(text, "%s%s went from %s to %s", text->len ? "; " : "",
                               metric_infos[m].name, before, now);
    }
    return g_string_free(text, FALSE);
}

static void append_case(GString *xml, const gate *judged, const gate_case *one)
{
    g_autofree char *moves = list_moves(judged, one, GATE_MOVED);
    g_autofree char *faults = list_moves(judged, one, GATE_WORSE);
    append_markup(xml, "    <testcase classname=\"%s\" name=\"%s\">", one->source, one->setting);
    if (one->outcome >= GATE_WORSE)
        append_markup(xml, "<failure type=\"%s\" message=\"%s\">%s</failure>",
                      OUTCOME_NAMES[one->outcome], faults, moves);
    else if (*moves)
        append_markup(xml, "<system-out>%s</system-out>", moves);
    g_string_append(xml, "</testcase>\n");
}

char *account_junit(const gate *judged)
{
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    g_string_append_printf(
        xml, "  <testsuite name=\"crowdcut check\" tests=\"%u\" failures=\"%zu\" errors=\"0\">\n",
        judged->cases->len, gate_count_from(judged, GATE_WORSE));
    for (guint c = 0; c < judged->cases->len; c++)
        append_case(xml, judged, judged->cases->pdata[c]);
    g_string_append(xml, "    <system-out>");
    for (guint n = 0; n < judged->notes->len; n++)
        append_markup(xml, "%s\n", (const char *)judged->notes->pdata[n]);
    return g_string_free(g_string_append(xml, "</system-out>\n  </testsuite>\n</testsuites>\n"),
                         FALSE);
}
