/* The verdicts in words: what casts doubt on them, a sentence for each kind of simulator, and the
 * reasons. */
#include <math.h>

#include "metrics/statistics/pick.h"
#include "partitioners/core/level.h"
#include "reports/study/sections.h"

enum { MOST_NAMED = 4, MOST_ANSWERED = 6 };

static double overhead_of(const configuration *one)
{
    return one->value[METRIC_OVERHEAD].mean;
}

static const char *number(double value, int decimals)
{
    g_autofree char *text = words_number(value, decimals);
    return g_intern_string(text);
}

/* "a, b and c". Of many, the first few. */
static const char *listed(const GPtrArray *names, guint most)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const guint shown = names->len > most ? most - 1 : names->len;
    for (guint i = 0; i < shown; i++)
        g_string_append_printf(text, "%s%s",
                               i == 0               ? ""
                               : i + 1 < names->len ? ", "
                                                    : " and ",
                               (const char *)names->pdata[i]);
    if (shown < names->len)
        g_string_append_printf(text, " and %u more", names->len - shown);
    return g_intern_string(text->str);
}

const char *answer_close_rivals(const study_case *group, crowdcut_level level)
{
    const configuration *leader = group->verdicts[level].leader;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < group->configurations->len; i++) {
        const configuration *one = group->configurations->pdata[i];
        if (one != leader && !one->failure && one->runs->level == level &&
            (one->mark[METRIC_OVERHEAD] == MARK_CLOSE || overhead_of(one) == overhead_of(leader)))
            g_ptr_array_add(names, (char *)one->label);
    }
    return names->len ? listed(names, MOST_NAMED) : NULL;
}

double answer_time_saved(const verdict *found)
{
    if (!found->runner_up)
        return NAN;
    return 100 * (1 - (1 + overhead_of(found->leader)) / (1 + overhead_of(found->runner_up)));
}

const char *answer_price_range(price_range range)
{
    const char *low = number(range.low, WORDS_THREE_DIGITS);
    const char *high = number(range.high, WORDS_THREE_DIGITS);
    if (range.low > 0)
        return isinf(range.high) ? interned("above %s", low) : interned("%s to %s", low, high);
    return isinf(range.high) ? NULL : range.high > 0 ? interned("below %s", high) : "0 only";
}

static void warn_of_failures(article *page, const summary *study)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const char *reason = NULL;
    size_t failed = 0;
    for (guint i = 0; i < study->configurations->len; i++) {
        const configuration *one = study->configurations->pdata[i];
        failed += one->failures;
        reason = reason ? reason : one->failure;
        if (one->failure && !g_ptr_array_find_with_equal_func(names, one->label, g_str_equal, NULL))
            g_ptr_array_add(names, (char *)one->label);
    }
    if (failed)
        article_add(page, BLOCK_WARNING,
                    "%zu of %zu runs failed, so %s could not compete%s. The first reason: %s",
                    failed, study->results->run_count, listed(names, MOST_NAMED),
                    study->cases->len > 1 ? " everywhere" : "", reason);
}

void answer_warn(article *page, const summary *study)
{
    const results *all = study->results;
    g_autoptr(GPtrArray) still = g_ptr_array_new();
    for (size_t s = 0; s < all->source_count; s++) {
        const char *name = source_title(all->sources[s].name);
        for (const char *const *caveat = all->sources[s].caveats; caveat && *caveat; caveat++)
            article_add(page, BLOCK_WARNING, "%s%s",
                        all->source_count > 1 ? interned("%s: ", name) : "", *caveat);
        if (all->sources[s].frames < 2)
            g_ptr_array_add(still, (char *)name);
    }
    if (still->len)
        article_add(page, BLOCK_WARNING,
                    "No verdict on %s: a single frame shows no movement, and so not what a "
                    "partitioner costs. If a run wrote a file for each step, give their folder.",
                    listed(still, MOST_NAMED));
    warn_of_failures(page, study);
}

/* Of a job that grows with the ranks, the largest. */
static GPtrArray *comparable_cases(const GPtrArray *series, crowdcut_level level)
{
    GPtrArray *cases = g_ptr_array_new();
    for (guint c = 0; c < series->len; c++)
        if (((const study_case *)series->pdata[c])->verdicts[level].leader)
            g_ptr_array_add(cases, series->pdata[c]);
    if (cases->len > 1 && !series_is_strong_scaling(series, level))
        g_ptr_array_remove_range(cases, 0, cases->len - 1);
    return cases;
}

static void say_pick(article *page, const summary *study, const GPtrArray *cases,
                     crowdcut_level level)
{
    const study_case *group = series_pick(cases, level);
    const verdict *found = &group->verdicts[level];
    const char *name = found->leader->label, *rivals = answer_close_rivals(group, level);
    const double speed_up = configuration_speed_up(found->leader).mean;
    const char *ranks = interned("on %d rank%s", group->ranks, group->ranks == 1 ? "" : "s");
    g_autoptr(GString) text = g_string_new(NULL);
    if (speed_up < 1 && group->ranks > 1)
        g_string_printf(text, "stay on one rank. %s%s%s is slower %s",
                        found->runner_up ? "Even the best, " : "", name,
                        found->runner_up ? "," : "", ranks);
    else if (!found->runner_up)
        g_string_printf(text, "%s has no rival here, and %s it is", name, ranks);
    else if (rivals)
        g_string_printf(text, "%s is not clearly ahead of %s. It is, %s,", name, rivals, ranks);
    else
        g_string_printf(text, "use %s %s. It is", name, ranks);
    if (speed_up < 1 && group->ranks > 1)
        g_string_append_printf(text, ", with a predicted speed-up of %s",
                               number(speed_up, WORDS_THREE_DIGITS));
    else
        g_string_append_printf(
            text, " predicted to run %s times as fast as on one rank, an efficiency of %s%%",
            number(speed_up, WORDS_THREE_DIGITS),
            number(100 * speed_up / group->ranks, WORDS_THREE_DIGITS));
    if (!group->source)
        g_string_append_printf(text, " (geometric mean over %s)", group->name);
    const double idle = found->leader->value[METRIC_EMPTY_RANKS].mean;
    if (idle >= 0.5)
        g_string_append_printf(text, ". On average, %s of the %d ranks have no agents",
                               number(idle, 1), group->ranks);
    const bool named = group->source && study->series->len > 1;
    article_answer(page,
                   interned("%s%sIf %s (level %s):", named ? group->name : "", named ? ". " : "",
                            words_level(level), level_name(level)),
                   "%s.", text->str);
}

static const char *overhead_text(const configuration *one)
{
    const estimate overhead = one->value[METRIC_OVERHEAD];
    return interned("%s%s%%", number(100 * overhead.mean, 1),
                    isnan(overhead.margin) ? ""
                                           : interned("±%s", number(100 * overhead.margin, 1)));
}

static void say_lead(GString *out, const verdict *found)
{
    const configuration *leader = found->leader;
    const double saved = answer_time_saved(found);
    g_string_append_printf(out, "%s has an overhead of %s", leader->label, overhead_text(leader));
    if (saved > 0)
        g_string_append_printf(out, " against %s for %s, which makes its ticks %s%s%% shorter",
                               overhead_text(found->runner_up), found->runner_up->label,
                               saved < 0.1 ? "under " : "", number(fmax(saved, 0.1), 1));
    g_string_append(out, found->evidence == EVIDENCE_SIGNIFICANT
                             ? "; its lead over every rival is significant."
                             : ".");

    double total = 0;
    for (metric part = METRIC_FIRST_PART; part <= METRIC_LAST_PART; part++)
        total += fmax(leader->value[part].mean, 0);
    if (total > 0)
        g_string_append_printf(out, " Its largest cost is %s (%.0f%% of the overhead).",
                               words_part(found->main_part),
                               100 * leader->value[found->main_part].mean / total);
    if (!leader->members && leader->value[METRIC_CALLS].mean <= 1)
        g_string_append(
            out,
            " It was called only once, so this scores its first partition and not how it adapts.");
}

const char *answer_prices(const summary *study, const GPtrArray *cases, crowdcut_level level)
{
    g_autoptr(GPtrArray) ranges = g_ptr_array_new();
    for (const price_info *price = price_infos; price->name; price++) {
        const char *range =
            answer_price_range(series_price_range(cases, level, study->results, price));
        if (range)
            g_ptr_array_add(ranges, (char *)interned("%s %s (here %s)", price->name, range,
                                                     number(price_of(study->results, price),
                                                            WORDS_THREE_DIGITS)));
    }
    if (ranges->len == 0)
        return "No single price changes this pick.";
    return interned("The pick holds at these prices, in agent steps and each varied alone: %s.",
                    listed(ranges, G_MAXUINT));
}

static void say_reasons(article *page, const summary *study, const GPtrArray *cases,
                        crowdcut_level level)
{
    const study_case *group = series_pick(cases, level);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s, at level %s, ", group->source ? "For" : "Over", group->title,
                    level_name(level));
    say_lead(text, &group->verdicts[level]);
    if (cases->len > 1)
        g_string_append_printf(
            text, " More ranks %s %d: a doubling pays while it shortens ticks by %.0f%% or more.",
            group == cases->pdata[cases->len - 1] ? "still pay at" : "stop paying beyond",
            group->ranks, 100 * (1 - PAYING_DOUBLING));
    if (cases->len > 1 || group->verdicts[level].runner_up)
        g_string_append_printf(text, " %s", answer_prices(study, cases, level));
    article_add(page, BLOCK_TEXT, "%s", text->str);
}

GPtrArray *answer_series(const summary *study)
{
    GPtrArray *answered = g_ptr_array_new();
    if (study->overall)
        g_ptr_array_add(answered, study->overall);
    for (guint s = 0; !study->overall && s < MIN(study->series->len, MOST_ANSWERED); s++)
        g_ptr_array_add(answered, study->series->pdata[s]);
    return answered;
}

static void for_each_pick(article *page, const summary *study,
                          void (*say)(article *, const summary *, const GPtrArray *,
                                      crowdcut_level))
{
    g_autoptr(GPtrArray) answered = answer_series(study);
    for (guint s = 0; s < answered->len; s++)
        for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++) {
            g_autoptr(GPtrArray) cases = comparable_cases(answered->pdata[s], level);
            if (cases->len)
                say(page, study, cases, level);
        }
}

void answer_state(article *page, const summary *study)
{
    for_each_pick(page, study, say_pick);
    if (!study->overall && study->series->len > MOST_ANSWERED)
        article_add(page, BLOCK_NOTE, "The tables have the other %u sources.",
                    study->series->len - MOST_ANSWERED);
}

static void note_evidence(article *page, const summary *study)
{
    for (guint c = 0; c < study->cases->len; c++)
        for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++) {
            const verdict *found = &((const study_case *)study->cases->pdata[c])->verdicts[level];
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

void answer_justify(article *page, const summary *study)
{
    for_each_pick(page, study, say_reasons);
    note_evidence(page, study);
    bool assumed = false;
    for (size_t s = 0; s < study->results->source_count; s++)
        assumed = assumed || study->results->sources[s].view_assumed;
    if (assumed)
        article_add(page, BLOCK_NOTE,
                    "The view radius is assumed, and the halo depends on it; --view sets yours.");
}
