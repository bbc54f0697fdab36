#include "reports/study/sections.h"

#include <math.h>

#include "partitioners/core/level.h"

static double overhead_of(const configuration *one)
{
    return one->value[METRIC_OVERHEAD].mean;
}

/* How much shorter the leader's ticks are than the runner-up's, in percent. */
static double lead_of(const verdict *found)
{
    return 100 * (1 - (1 + overhead_of(found->leader)) / (1 + overhead_of(found->runner_up)));
}

static void say_number(GString *out, const char *before, double value, int decimals)
{
    g_autofree char *number = words_number(value, decimals);
    g_string_append_printf(out, "%s%s", before, number);
}

static void say_overhead(GString *out, const char *before, const configuration *one)
{
    const estimate overhead = one->value[METRIC_OVERHEAD];
    say_number(out, before, 100 * overhead.mean, 1);
    if (!isnan(overhead.margin))
        say_number(out, "±", 100 * overhead.margin, 1);
    g_string_append_c(out, '%');
}

static void say_prices(GString *out, const verdict *found)
{
    const bool from = found->price_low > 0, to = isfinite(found->price_high);
    if (!from && !to)
        g_string_append(out, "any");
    if (from)
        say_number(out, to ? "" : "above ", found->price_low, WORDS_THREE_DIGITS);
    if (to)
        say_number(out, from ? " to " : "below ", found->price_high, WORDS_THREE_DIGITS);
}

static bool is_draw(const verdict *found)
{
    return found->runner_up && overhead_of(found->leader) == overhead_of(found->runner_up);
}

static void say_lead(GString *out, const verdict *found)
{
    const char *leader = found->leader->label;
    if (!found->runner_up || is_draw(found)) {
        if (found->runner_up)
            g_string_append_printf(out, "%s and %s share the lowest overhead,", leader,
                                   found->runner_up->label);
        else
            g_string_append_printf(out, "%s has an overhead of", leader);
        say_overhead(out, " ", found->leader);
    } else if (found->evidence == EVIDENCE_UNDECIDED) {
        g_string_append_printf(out, "there is no clear winner: %s has the lowest mean overhead",
                               leader);
        say_overhead(out, ", ", found->leader);
        say_overhead(out, " against ", found->runner_up);
        g_string_append_printf(out, " for %s, but is not significantly ahead of %zu rival%s",
                               found->runner_up->label, found->close_rivals,
                               found->close_rivals == 1 ? "" : "s");
    } else {
        g_string_append_printf(out, "%s %s the lowest overhead", leader,
                               found->evidence == EVIDENCE_SIGNIFICANT ? "wins with" : "has");
        say_overhead(out, ", ", found->leader);
        say_overhead(out, " against ", found->runner_up);
        g_string_append_printf(out, " for %s, which makes its ticks", found->runner_up->label);
        say_number(out, lead_of(found) < 0.1 ? " under " : " ", fmax(lead_of(found), 0.1), 1);
        g_string_append(out, "% shorter");
    }
    g_string_append_c(out, '.');
}

static void say_cost(GString *out, const verdict *found, double price)
{
    double total = 0;
    for (metric part = METRIC_OVERHEAD_IMBALANCE; part <= METRIC_OVERHEAD_CALL; part++)
        total += found->leader->value[part].mean;
    if (total > 0)
        g_string_append_printf(out, " Its largest cost is %s (%.0f%% of the overhead).",
                               words_part(found->main_part),
                               100 * found->leader->value[found->main_part].mean / total);
    if (!found->runner_up || is_draw(found))
        return;
    if (found->price_low == 0 && isinf(found->price_high)) {
        g_string_append(out, " It stays ahead at any migration price.");
        return;
    }
    g_string_append(out, " It stays ahead at migration prices ");
    g_string_append(out, found->price_low > 0 && isfinite(found->price_high) ? "from " : "");
    say_prices(out, found);
    say_number(out, " agent steps (here ", price, WORDS_THREE_DIGITS);
    g_string_append(out, ").");
}

static void describe_levels(article *page, const summary *study, const study_case *group)
{
    bool finished = false;
    for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++) {
        const verdict *found = &group->verdicts[level];
        if (!found->leader)
            continue;
        finished = true;
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "%s %s, at level %s, ", group->source ? "For" : "Over", group->title,
                        level_name(level));
        say_lead(text, found);
        say_cost(text, found, study->results->costs.migration);
        article_add(page, BLOCK_ANSWER, "%s", text->str);
    }
    if (!finished)
        article_add(page, BLOCK_ANSWER, "No partitioner finished all its runs on %s.",
                    group->title);
}

static void note_evidence(article *page, const study_case *group)
{
    for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++) {
        const verdict *found = &group->verdicts[level];
        if (!found->runner_up || found->evidence != EVIDENCE_NONE)
            continue;
        article_add(page, BLOCK_NOTE, "%s",
                    found->leader->run_count == 1
                        ? "With one seed, a lead may be chance; --seeds 10 tests it."
                        : "Runs that are the same for every seed count as one sample, so no "
                          "significance is claimed between them.");
        return;
    }
}

static void note_assumed_views(article *page, const results *study)
{
    for (size_t i = 0; i < study->source_count; i++) {
        if (!study->sources[i].view_assumed)
            continue;
        article_add(page, BLOCK_NOTE,
                    "The view radius is assumed, and the halo depends on it; --view sets yours.");
        return;
    }
}

void answer_describe(article *page, const summary *study, const study_case *group)
{
    describe_levels(page, study, group);
    note_evidence(page, group);
    note_assumed_views(page, study->results);
}

static void add_verdict(table *rows, const study_case *group, crowdcut_level level)
{
    static const char *const evidence_words[] = {
        [EVIDENCE_NONE] = "untested", [EVIDENCE_UNDECIDED] = "no", [EVIDENCE_SIGNIFICANT] = "yes"};
    const verdict *found = &group->verdicts[level];
    const estimate overhead = found->leader->value[METRIC_OVERHEAD];
    g_autoptr(GString) prices = g_string_new(found->runner_up ? "" : "–");
    if (found->runner_up)
        say_prices(prices, found);
    table_add_text(rows, "%s", group->title);
    table_add_text(rows, "%s", level_name(level));
    table_add_text(rows, "%s", found->leader->label);
    table_add_number(rows, 100 * overhead.mean, 100 * overhead.margin);
    table_add_text(rows, "%s", overhead.mean > 0 ? words_part(found->main_part) : "–");
    table_add_text(rows, "%s", found->runner_up ? found->runner_up->label : "–");
    table_add_number(rows, found->runner_up ? lead_of(found) : NAN, NAN);
    table_add_text(rows, "%s", evidence_words[found->evidence]);
    table_add_text(rows, "%s", prices->str);
}

void answer_tabulate(article *page, const summary *study)
{
    static const char *const titles[] = {
        "case",         "level",        "lowest",
        "overhead %",   "largest cost", "next",
        "time saved %", "significant",  "ahead at migration prices"};
    table *rows = article_table(page, "The lowest overhead in each case");
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        table_add_column(rows, titles[i], 1);
    for (guint c = 0; c < study->cases->len; c++) {
        const study_case *group = study->cases->pdata[c];
        for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++)
            if (group->verdicts[level].leader)
                add_verdict(rows, group, level);
    }
}
