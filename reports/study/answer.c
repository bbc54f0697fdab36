/* The verdicts in words: what casts doubt on them, a sentence for each kind of simulator, and the
 * reasons. */
#include <math.h>

#include "metrics/statistics/pick.h"
#include "partitioners/levels/level.h"
#include "reports/study/sections.h"

enum { MOST_NAMED = 4, MOST_ANSWERED = 6 };

/* Where no test can tell, ticks that are shorter by less than this make no clear lead. */
static const double CLEAR_LEAD = 0.01;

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

static double time_saved(const configuration *leader, const configuration *rival)
{
    return 1 - (1 + overhead_of(leader)) / (1 + overhead_of(rival));
}

const char *answer_close_rivals(const study_case *group, crowdcut_level level)
{
    const configuration *leader = group->verdicts[level].leader;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < group->configurations->len; i++) {
        const configuration *one = group->configurations->pdata[i];
        const bool close = isnan(one->p_value) ? time_saved(leader, one) < CLEAR_LEAD
                                               : one->p_value >= SIGNIFICANCE_LEVEL;
        if (one != leader && configuration_competes(one) && one->runs->level == level && close)
            g_ptr_array_add(names, (char *)one->label);
    }
    return names->len ? listed(names, MOST_NAMED) : NULL;
}

double answer_time_saved(const verdict *found)
{
    return found->runner_up ? 100 * time_saved(found->leader, found->runner_up) : NAN;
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

static void warn_of_hindsight(article *page, const summary *study)
{
    for (guint i = 0; i < study->configurations->len; i++) {
        const run_result *run = ((const configuration *)study->configurations->pdata[i])->runs;
        if (!run->hindsight)
            continue;
        article_add(page, BLOCK_WARNING,
                    "Scores marked as hindsight do not compete: %s was planned on the very "
                    "movement that it is scored on. To see what the plan is worth, score another "
                    "run of the simulation with %s:from=PILOT.",
                    run->algorithm, run->algorithm);
        return;
    }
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
    warn_of_hindsight(page, study);
}

GPtrArray *answer_cases(const GPtrArray *series, crowdcut_level level)
{
    GPtrArray *cases = g_ptr_array_new();
    for (guint c = 0; c < series->len; c++)
        if (((const study_case *)series->pdata[c])->verdicts[level].leader)
            g_ptr_array_add(cases, series->pdata[c]);
    if (cases->len > 1 && !series_is_strong_scaling(series, level))
        g_ptr_array_remove_range(cases, 0, cases->len - 1);
    return cases;
}

bool answer_pays(const configuration *leader)
{
    return ranks_pay(leader->runs->ranks, configuration_speed_up(leader).mean);
}

const char *answer_advise(const char *name, int count, double speed_up, bool rivalled,
                          const char *close)
{
    const char *factor = number(speed_up, WORDS_THREE_DIGITS);
    const char *ranks = interned("on %d rank%s", count, count == 1 ? "" : "s");
    if (!ranks_pay(count, speed_up))
        return interned("stay on one rank. %s is %s %s, with a predicted speed-up of %s",
                        rivalled ? interned("Even the best, %s,", name) : name,
                        speed_up < 1 ? "slower" : "hardly faster", ranks, factor);
    const char *gain =
        interned("is predicted to run %s times as fast as on one rank, an efficiency of %s%%",
                 factor, number(100 * speed_up / count, WORDS_THREE_DIGITS));
    if (!rivalled)
        return interned("%s has no rival here, and %s it %s", name, ranks, gain);
    return interned("use %s %s%s%s. It %s", name, ranks,
                    close ? ", though it is not clearly ahead of " : "", close ? close : "", gain);
}

const char *answer_lead(crowdcut_level level)
{
    return interned("If %s (level %s):", words_level(level), level_name(level));
}

const char *answer_ranks(const GPtrArray *cases, crowdcut_level level)
{
    const study_case *group = series_pick(cases, level);
    const bool pays = answer_pays(group->verdicts[level].leader);
    if (cases->len == 1 && pays)
        return NULL;
    return interned("More ranks %s %d: a doubling pays while it shortens ticks by %.0f%% or more.",
                    pays && group == cases->pdata[cases->len - 1] ? "still pay at"
                                                                  : "stop paying beyond",
                    pays ? group->ranks : 1, 100 * (1 - PAYING_DOUBLING));
}

static const char *describe_mean(const study_case *overall, crowdcut_level level)
{
    const GPtrArray *members = overall->verdicts[level].leader->members;
    const configuration *worst = members->pdata[0];
    for (guint m = 1; m < members->len; m++)
        if (overhead_of(members->pdata[m]) > overhead_of(worst))
            worst = members->pdata[m];
    return interned(" (geometric mean over %s; at worst %s times, on %s)", overall->name,
                    number(configuration_speed_up(worst).mean, WORDS_THREE_DIGITS),
                    source_title(worst->runs->source));
}

static void say_pick(article *page, const summary *study, const GPtrArray *cases,
                     crowdcut_level level)
{
    const study_case *group = series_pick(cases, level);
    const verdict *found = &group->verdicts[level];
    const double idle = found->leader->value[METRIC_EMPTY_RANKS].mean;
    const bool named = group->source && study->series->len > 1;
    article_answer(page,
                   named ? interned("%s. %s", group->name, answer_lead(level)) : answer_lead(level),
                   "%s%s.%s",
                   answer_advise(found->leader->label, group->ranks,
                                 configuration_speed_up(found->leader).mean, found->runner_up,
                                 answer_close_rivals(group, level)),
                   group->source ? "" : describe_mean(group, level),
                   idle < 0.5 ? ""
                              : interned(" On average, %s of the %d ranks have no agents.",
                                         number(idle, 1), group->ranks));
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
    if (total > 0 && leader->value[METRIC_OVERHEAD].mean >= LEAST_SHOWN_OVERHEAD)
        g_string_append_printf(out, " Its largest cost is %s (%.0f%% of the overhead).",
                               words_part(found->main_part),
                               100 * leader->value[found->main_part].mean / total);
    if (!leader->members && leader->value[METRIC_CALLS].mean <= 1)
        g_string_append(out, " It was called only once, so its first partition stayed.");
}

static void say_reasons(article *page, G_GNUC_UNUSED const summary *study, const GPtrArray *cases,
                        crowdcut_level level)
{
    const study_case *group = series_pick(cases, level);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s, at level %s, ", group->source ? "For" : "Over", group->title,
                    level_name(level));
    say_lead(text, &group->verdicts[level]);
    const char *ranks = answer_ranks(cases, level);
    article_add(page, BLOCK_TEXT, "%s%s%s", text->str, ranks ? " " : "", ranks ? ranks : "");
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
            g_autoptr(GPtrArray) cases = answer_cases(answered->pdata[s], level);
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
            const study_case *group = study->cases->pdata[c];
            const verdict *found = &group->verdicts[level];
            if (!found->runner_up || found->evidence != EVIDENCE_NONE)
                continue;
            article_add(page, BLOCK_NOTE, "%s",
                        group->source->recorded
                            ? "A trace is one run, so a small lead may not last in the next."
                        : found->leader->run_count == 1
                            ? "With one seed, a lead may be chance; --seeds 10 tests it."
                            : "Runs that are the same for every seed count as one sample, so no "
                              "significance is claimed between them.");
            return;
        }
}

void answer_justify(article *page, const summary *study)
{
    for_each_pick(page, study, say_reasons);
    g_autoptr(GPtrArray) answered = answer_series(study);
    for (guint s = 0; s < answered->len; s++)
        prices_of_picks(page, study, answered->pdata[s]);
    note_evidence(page, study);
    bool assumed = false;
    for (size_t s = 0; s < study->results->source_count; s++)
        assumed = assumed || study->results->sources[s].view_assumed;
    if (assumed)
        article_add(page, BLOCK_NOTE,
                    "The view radius is assumed, and the halo depends on it; --view sets yours.");
}
