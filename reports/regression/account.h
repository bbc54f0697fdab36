/* What a gate found, for people and for CI systems. */
#pragma once

#include "reports/article/article.h"
#include "reports/regression/gate.h"

/* Each metric that moved, each case that could not be compared, the notes and the conclusion. */
void account_describe(article *page, const gate *judged, bool passed);

/* JUnit XML with a test for each case. The caller releases it with g_free. */
char *account_junit(const gate *judged);
