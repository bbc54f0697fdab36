/* Arranges what there is to say about a study. */
#pragma once

#include "reports/article/article.h"
#include "reports/publish.h"

/* Every table, and the answer last, where a terminal leaves it in sight. */
void report_for_terminal(article *page, const summary *study);

/* The answer first, then the tables, figures and player as the options ask, and how to read them.
 */
crowdcut_status report_in_full(article *page, const summary *study, const publish_options *options,
                               crowdcut_error *err);
