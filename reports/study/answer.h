/* A contest's verdicts, put into words. */
#pragma once

#include "reports/article/article.h"

/* Adds a paragraph for each level, and a note on how sure they are. */
void answer_describe(article *page, const summary *study, const contest *group);

/* Adds a table with a row for each contest and level. */
void answer_tabulate(article *page, const summary *study);
