/* Everything that is made from results for people to read. */
#pragma once

#include "metrics/results.h"

typedef struct publish_options {
    bool plots;   /* without them, there is no report.html either */
    bool pdf;     /* plots as PDF too */
    bool animate; /* a GIF for each source */
    int jobs;     /* how many gnuplot processes may run at once */
} publish_options;

/* Writes summary.csv, the Markdown and LaTeX tables, plots/ and report.html into `folder`. */
crowdcut_status publish(const results *results, const publish_options *options, const char *folder,
                        crowdcut_error *err);

/* The tables and the answer for a terminal. The caller releases the text with g_free. */
char *publish_terminal(const results *results, bool colour);
