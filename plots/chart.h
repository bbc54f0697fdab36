/* Line charts and stacked bars from plain numbers. All text may be the user's, and is copied. */
#pragma once

#include "plots/figure.h"

typedef enum chart_kind {
    CHART_CURVES, /* many points, with margins as a band */
    CHART_POINTS, /* a few marked points, with margins as error bars and ticks at their x */
    CHART_STEPS,  /* each y holds until the next x */
    CHART_BARS    /* horizontal, with one series for each stacked part */
} chart_kind;

typedef struct chart_options {
    chart_kind kind;
    const char *name; /* for its files */
    const char *title, *x_label, *y_label;
    bool log_x, log_y; /* a linear y axis includes 0 */
    double x_end;      /* if above 0, a linear x axis of lines spans at least from 0 to here */
} chart_options;

typedef struct chart chart;

chart *chart_begin(const chart_options *options);

/* Starts a series. Its style, any number from 0, gives it the same colour, dash and marker in
 * every chart. Styles that are PALETTE_SIZE apart share the colour. */
void chart_series(chart *self, const char *label, int style);

/* Adds to the latest series, in ascending order of x. A margin of NAN draws none. Points that the
 * axes cannot show are left out. */
void chart_point(chart *self, double x, double y, double margin);

/* Adds a bar under the others, once all series are there: a value for each, and the sum's margin.
 */
void chart_bar(chart *self, const char *label, const double *values, double margin);

/* Adds a line of text that heads the bars to come. */
void chart_bar_heading(chart *self, const char *text);

/* Ends the chart. The caller owns the figure, which is NULL if there is nothing to show. */
figure *chart_finish(chart *self);
