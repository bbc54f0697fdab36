/* Everything that is made from results for people to read. */
#pragma once

#include "metrics/results.h"

typedef struct publish_options {
    bool plots;   /* without them, there is no report.html either */
    bool pdf;     /* plots as PDF too */
    bool animate; /* a GIF for each source */
    int jobs;     /* how many gnuplot processes may run at once */

    /* A command's own blocks (see article/article.h), before and after the answer. Either may be
     * NULL. Publishing empties them. */
    struct article *opening, *sections;
    const char *title; /* of the page; NULL to name the sources */
    bool answered;     /* the opening says what to use, so the report picks nothing itself */
} publish_options;

/* Fails if what publishing needs is not installed, which is best known before a long study. */
crowdcut_status publish_check(const publish_options *options, crowdcut_error *err);

/* Writes summary.csv, tables.md, tables.tex, plots/ and report.html into `folder`. A study without
 * runs gives the command's own blocks alone. */
crowdcut_status publish(const results *study, const publish_options *options, const char *folder,
                        crowdcut_error *err);

/* The tables and the answer for a terminal. The caller releases the text with g_free. */
char *publish_terminal(const results *study, bool colour);
