/* The parts from which a study's report is put together. */
#pragma once

#include "plots/study/maps.h"
#include "reports/article/article.h"

/* Adds a paragraph for each level, and a note on how sure they are. */
void answer_describe(article *page, const summary *study, const study_case *group);

/* Adds a table with a row for each case and level. */
void answer_tabulate(article *page, const summary *study);

/* Adds a heading, a table of the best `most` configurations at each level, and notes on
 * the failures and on what the source assumed. */
void ranking_tabulate(article *page, const summary *study, const study_case *group, guint most);

/* Adds a note on what overhead is, and at which prices. */
void ranking_explain(article *page, const summary *study);

/* The JSON for page/player.js. Leaves out the cases that would make the page too large. NULL if
 * that is all of them. The caller releases the text with g_free. */
char *player_json(const GPtrArray *filmed, int jobs, size_t *included);
