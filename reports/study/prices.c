/* The prices that the times stand on, and over which of them a pick holds. */
#include <math.h>

#include "partitioners/levels/level.h"
#include "reports/study/sections.h"

#define UNIT "agent steps"

static bool decides(price_range range)
{
    return range.low > 0 || !isinf(range.high);
}

static char *three_digits(double value)
{
    const double unit = value > 1000 && isfinite(value) ? pow(10, floor(log10(value)) - 2) : 0;
    return words_number(unit > 0 ? unit * round(value / unit) : value, WORDS_THREE_DIGITS);
}

static void add_range(table *rows, price_range range)
{
    g_autofree char *low = three_digits(range.low);
    g_autofree char *high = three_digits(range.high);
    const char *text = range.high > 0 ? interned("below %s", high) : "0 only";
    if (isinf(range.high))
        text = range.low > 0 ? interned("above %s", low) : "any";
    else if (range.low > 0)
        text = interned("%s to %s", low, high);
    /* It sorts by the upper end, and without one by the lower. */
    table_add_text(rows, "%s", text)->value =
        isinf(range.high) ? 1e30 / fmax(range.low, 1e-8) : range.high;
}

/* A lone setting on a rank count that pays was not picked over anything. */
static bool is_choice(const GPtrArray *cases, crowdcut_level level)
{
    if (cases->len != 1)
        return cases->len > 1;
    const verdict *found = &((const study_case *)cases->pdata[0])->verdicts[level];
    return found->runner_up || !answer_pays(found->leader);
}

static table *start_picks(article *page, const GPtrArray *series, const bool *picked)
{
    const char *name = ((const study_case *)series->pdata[0])->name;
    article_add(page, BLOCK_TEXT,
                "The advice for %s holds at these prices, each varied alone:", name);
    table *rows =
        article_table(page, interned("The prices at which the advice for %s holds", name));
    table_add_column(rows, "price", 0);
    table_add_column(rows, "paid for", 0);
    table_describe(table_add_column(rows, "here", WORDS_THREE_DIGITS), UNIT, NULL);
    for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++)
        if (picked[level])
            table_describe(table_add_column(rows, interned("level %s", level_name(level)), 0), UNIT,
                           NULL);
    return rows;
}

void prices_of_picks(article *page, const summary *study, const GPtrArray *series)
{
    table *rows = NULL;
    for (const price_info *price = price_infos; price->name; price++) {
        if (!price_can_vary(study->results, price))
            continue;
        price_range ranges[CROWDCUT_LEVEL_COUNT] = {0};
        bool picked[CROWDCUT_LEVEL_COUNT], matters = false;
        for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++) {
            g_autoptr(GPtrArray) cases = answer_cases(series, level);
            picked[level] = is_choice(cases, level);
            if (picked[level])
                ranges[level] = series_price_range(cases, level, study->results, price);
            matters = matters || (picked[level] && decides(ranges[level]));
        }
        if (!matters)
            continue;
        rows = rows ? rows : start_picks(page, series, picked);
        table_add_text(rows, "%s", price->name);
        table_add_text(rows, "%s", price->paid_for);
        table_add_number(rows, price_of(study->results, price), NAN);
        for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++)
            if (picked[level])
                add_range(rows, ranges[level]);
    }
}

static table *start_cases(article *page, const summary *study)
{
    static const char title[] = "The prices at which each stays the best";
    article_add(page, BLOCK_HEADING, title);
    table *rows = article_table(page, title);
    table_add_column(rows, "case", 0);
    ranking_add_names(rows);
    for (const price_info *price = price_infos; price->name; price++)
        if (price_can_vary(study->results, price))
            table_describe(table_add_column(rows, price->name, 0),
                           g_str_equal(price->name, "rebuild") ? "ticks" : UNIT,
                           interned("the price of %s; %.6g here", price->paid_for,
                                    price_of(study->results, price)));
    return rows;
}

void prices_of_cases(article *page, const summary *study)
{
    table *rows = NULL;
    for (guint c = 0; c < study->cases->len; c++)
        for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++) {
            study_case *group = study->cases->pdata[c];
            const verdict *found = &group->verdicts[level];
            if (!found->runner_up)
                continue;
            rows = rows ? rows : start_cases(page, study);
            table_add_text(rows, "%s", group->title);
            table_add_text(rows, "%s", level_name(level));
            table_add_text(rows, "%s",
                           answer_pays(found->leader) ? found->leader->label : "none: one rank");
            g_autoptr(GPtrArray) alone = g_ptr_array_new();
            g_ptr_array_add(alone, group);
            for (const price_info *price = price_infos; price->name; price++)
                if (price_can_vary(study->results, price))
                    add_range(rows, series_price_range(alone, level, study->results, price));
        }
}

void prices_explain(article *page, const summary *study)
{
    const results *all = study->results;
    g_autoptr(GString) paid = g_string_new(NULL);
    for (const price_info *price = price_infos; price->name; price++)
        if (price_of(all, price) > 0)
            g_string_append_printf(paid, "%.4g for %s; ", price_of(all, price), price->paid_for);
    if (all->costs.pair > 0)
        g_string_append_printf(paid, "%.3g for two agents in sight of each other, each tick; ",
                               all->costs.pair);
    article_add(page, BLOCK_NOTE,
                "Times are modelled from counts, not measured. A tick is one step of the "
                "simulator, and an agent step the time that one agent takes in it. The prices (%s) "
                "are, in agent steps: %sall else is free. --costs sets yours.",
                all->costs_name, paid->str);
}
