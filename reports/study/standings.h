/* A contest as a table. */
#pragma once

#include "reports/article/article.h"

/* Adds a heading, a table of the best `most` entrants at each level, and notes on
 * the failures and on what the source assumed. */
void standings_tabulate(article *page, const summary *study, const contest *group, guint most);

/* Adds a note on what overhead is, and at which prices. */
void standings_explain(article *page, const summary *study);
