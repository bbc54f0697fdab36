/* Tables with a row for the leader of each case and level. */
#include <math.h>

#include "partitioners/levels/level.h"
#include "reports/study/sections.h"

static void start_row(table *rows, const study_case *group, crowdcut_level level)
{
    table_add_text(rows, "%s", group->title);
    table_add_text(rows, "%s", level_name(level));
    table_add_text(rows, "%s", group->verdicts[level].leader->label);
}

static table *start_table(article *page, const char *title)
{
    article_add(page, BLOCK_HEADING, "%s", title);
    table *rows = article_table(page, title);
    table_add_column(rows, "case", 0);
    ranking_add_names(rows);
    return rows;
}

void overview_leaders(article *page, const summary *study)
{
    table *rows = start_table(page, "The best in each case");
    ranking_add_time_columns(rows, NULL);
    table_add_column(rows, "largest cost", 0);
    table_add_column(rows, "runner-up", 0);
    table_describe(table_add_column(rows, "time saved", 1), "%",
                   "how much shorter its ticks are than the runner-up's");
    table_describe(
        table_add_column(rows, "not clearly ahead of", 0), NULL,
        "the rivals that are not significantly slower, or where untested, by less than 1%");
    for (guint c = 0; c < study->cases->len; c++)
        for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++) {
            const study_case *group = study->cases->pdata[c];
            const verdict *found = &group->verdicts[level];
            if (!found->leader)
                continue;
            const char *rivals = answer_close_rivals(group, level);
            start_row(rows, group, level);
            ranking_add_times(rows, NULL, found->leader, MARK_NONE);
            table_add_text(rows, "%s",
                           found->leader->value[METRIC_OVERHEAD].mean >= LEAST_SHOWN_OVERHEAD
                               ? words_part(found->main_part)
                               : "–");
            table_add_text(rows, "%s", found->runner_up ? found->runner_up->label : "–");
            table_add_number(rows, answer_time_saved(found), NAN);
            table_add_text(rows, "%s",
                           rivals                             ? rivals
                           : !found->runner_up                ? "–"
                           : found->evidence == EVIDENCE_NONE ? "untested"
                                                              : "none");
        }
}

void overview_scaling(article *page, const summary *study, const GPtrArray *series)
{
    const study_case *first = series->pdata[0];
    const summary *timed = first->source ? study : NULL;
    table *rows = NULL;
    for (crowdcut_level level = 0; series->len > 1 && level < CROWDCUT_LEVEL_COUNT; level++)
        for (guint c = 0; c < series->len; c++) {
            const study_case *group = series->pdata[c];
            const configuration *leader = group->verdicts[level].leader;
            if (!leader)
                continue;
            if (!rows) {
                article_add(page, BLOCK_HEADING, "How many ranks for %s", first->name);
                rows = article_table(page,
                                     interned("The best at each rank count for %s", first->name));
                table_describe(table_add_column(rows, "ranks", 0), NULL,
                               "MPI processes; the last count that pays is marked");
                ranking_add_names(rows);
                ranking_add_time_columns(rows, timed);
            }
            const bool picked = series_is_strong_scaling(series, level) &&
                                series_pick(series, level) == group && answer_pays(leader);
            table_add_number(rows, group->ranks, NAN)->mark = picked ? MARK_BEST : MARK_NONE;
            table_add_text(rows, "%s", level_name(level));
            table_add_text(rows, "%s", leader->label);
            ranking_add_times(rows, timed, leader, MARK_NONE);
        }
}
