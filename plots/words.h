/* How text, numbers and metrics are put to people. The caller releases results with g_free. */
#pragma once

#include "metrics/metric.h"
#include "partitioners/crowdcut.h"

enum { WORDS_THREE_DIGITS = -1 };

/* Valid UTF-8 on one line, without control characters. */
char *words_clean(const char *text);

/* The same, with the middle left out if there are more than `longest` characters. */
char *words_shorten(const char *text, int longest);

/* With `decimals` places or WORDS_THREE_DIGITS, and thousands set apart: "12,345.6". */
char *words_number(double value, int decimals);

/* These three are not to be released. */
/* What a part of the overhead pays for: "migration". */
const char *words_part(metric part);
const char *words_part_help(metric part);
/* The simulators that a level stands for, as a clause: "your ranks own agents". */
const char *words_level(crowdcut_level level);

/* 100 for a metric that is shown in percent, else 1. */
double words_factor(metric which);
