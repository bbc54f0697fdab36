/* The parts from which a study's report is put together. */
#pragma once

#include "metrics/statistics/pick.h"
#include "metrics/statistics/summary.h"
#include "reports/article/article.h"

#define REASONS_HEADING "What the answer rests on"

/* ---- answer.c. Its texts last as long as the program. ---- */

/* The series that the answer is about: the overall one, or else those of the first sources. The
 * caller releases the array. */
GPtrArray *answer_series(const summary *study);

/* A lower one is printed as 0.0%, and has no largest cost. */
static const double LEAST_SHOWN_OVERHEAD = 0.0005;

/* What must be known before the answer: assumed values that decide it, sources of one frame, and
 * failed runs. */
void answer_warn(article *page, const summary *study);
/* For each level, the partitioner and rank count to use, and what they gain. */
void answer_state(article *page, const summary *study);
/* For each level, the size of the lead, how sure it is, and the prices at which it holds. */
void answer_justify(article *page, const summary *study);

/* The cases of a series among which the pick at a level is made: of a job that grows with the
 * ranks, the largest. The caller releases the array. */
GPtrArray *answer_cases(const GPtrArray *series, crowdcut_level level);
/* The kind of simulator, and then the advice for it without a full stop. `close` may be NULL. */
const char *answer_lead(crowdcut_level level);
const char *answer_advise(const char *name, int count, double speed_up, bool rivalled,
                          const char *close);
/* A sentence on where more ranks stop paying; NULL for a single case that pays. */
const char *answer_ranks(const GPtrArray *cases, crowdcut_level level);
/* Whether a leader is worth its ranks. */
bool answer_pays(const configuration *leader);
/* Those that are not clearly behind the leader; NULL for none. */
const char *answer_close_rivals(const study_case *group, crowdcut_level level);
/* How much shorter the leader's ticks are than the runner-up's, in percent. */
double answer_time_saved(const verdict *found);

/* ---- overview.c. Each adds a heading and a table, if it has a row. ---- */

void overview_leaders(article *page, const summary *study);
void overview_scaling(article *page, const summary *study, const GPtrArray *series);

/* ---- ranking.c ---- */

/* A heading, the best `most` configurations at each level, and notes on the failures and the
 * source. The counts get a table of their own, or if `brief` the main ones stand by the times,
 * and the notes that a terminal has shown already are left out. */
void ranking_tabulate(article *page, const summary *study, const study_case *group, guint most,
                      bool brief);

/* The columns level and partitioner. */
void ranking_add_names(table *rows);
/* Tick time, speed-up, efficiency and overhead. Without a study, the tick time is left out. */
void ranking_add_time_columns(table *rows, const summary *study);
void ranking_add_times(table *rows, const summary *study, const configuration *one, mark shown);

/* ---- prices.c ---- */

/* A note on what the times stand on. */
void prices_explain(article *page, const summary *study);
/* A table of the prices that decide a series' picks, if any do. */
void prices_of_picks(article *page, const summary *study, const GPtrArray *series);
/* A heading and a table, with a row for the leader of each case and level. */
void prices_of_cases(article *page, const summary *study);
