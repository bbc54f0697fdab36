#include "plots/chart.h"

#include <math.h>

#include "plots/palette.h"
#include "plots/words.h"

enum {
    WIDTH = 600,
    TITLE_HEIGHT = 45,
    LINES_HEIGHT = 260,
    AXIS_HEIGHT = 54,
    BAR_HEIGHT = 26,
    KEY_ROW_HEIGHT = 16,
    LETTER_WIDTH = 9,
    LONGEST_TITLE = 70,
    LONGEST_LABEL = 40,
    MOST_TICKS = 10
};

typedef struct series {
    char *label;
    int style;
    int block; /* in the data file; -1 while it has no points */
    bool has_margins;
} series;

typedef struct span {
    double low, high;
} span;

struct chart {
    chart_options options; /* without its text */
    figure *figure;
    GArray *series;
    GArray *ticks; /* the distinct x, until there are too many */
    int blocks, bars;
    span x, y;
};

static void widen(span *range, double low, double high)
{
    *range = (span){fmin(range->low, low), fmax(range->high, high)};
}

static void set_text(figure *out, const char *command, const char *text, const char *place)
{
    if (!text)
        return;
    figure_quote(out, command, text, LONGEST_TITLE);
    figure_print(out, "%s\n", place);
}

chart *chart_begin(const chart_options *options)
{
    chart *self = g_new(chart, 1);
    *self = (chart){
        .options = {.kind = options->kind, .log_x = options->log_x, .log_y = options->log_y},
        .figure = figure_create(options->name, WIDTH, 0),
        .series = g_array_new(false, false, sizeof(series)),
        .ticks = g_array_new(false, false, sizeof(double)),
        .x = options->x_end > 0 ? (span){0, options->x_end} : (span){INFINITY, -INFINITY},
        .y = {INFINITY, -INFINITY}};
    /* gnuplot would centre a title on the axes, which long labels push to the edge. */
    set_text(self->figure, "set title ' '\nset label ", options->title,
             " center at screen 0.5, 1 - 24.0 / height");
    set_text(self->figure, "set xlabel ", options->x_label, "");
    set_text(self->figure, "set ylabel ", options->y_label, "");
    g_string_append(self->figure->data, options->kind == CHART_BARS
                                            ? "# bar, margin, 0, and where each part ends\n"
                                            : "# x, y, margin; a block for each series\n");
    return self;
}

void chart_series(chart *self, const char *label, int style)
{
    const series added = {words_shorten(label, LONGEST_LABEL), style, -1, false};
    g_array_append_val(self->series, added);
}

static series *series_at(const chart *self, guint index)
{
    return &g_array_index(self->series, series, index);
}

static void note_tick(chart *self, double x)
{
    for (guint i = 0; i < self->ticks->len; i++)
        if (g_array_index(self->ticks, double, i) == x)
            return;
    if (self->ticks->len <= MOST_TICKS)
        g_array_append_val(self->ticks, x);
}

void chart_point(chart *self, double x, double y, double margin)
{
    if (!isfinite(x) || !isfinite(y) || (self->options.log_x && x <= 0) ||
        (self->options.log_y && y <= 0))
        return;
    series *line = series_at(self, self->series->len - 1);
    if (line->block < 0) {
        g_string_append_printf(self->figure->data, "%s# %s\n", self->blocks ? "\n\n" : "",
                               line->label);
        line->block = self->blocks++;
    }
    margin = margin > 0 ? margin : 0;
    line->has_margins = line->has_margins || margin > 0;
    g_string_append_printf(self->figure->data, "%.9g %.6g %.4g\n", x, y, margin);
    widen(&self->x, x, x);
    /* The band of a few seeds can be far taller than the curves, and is cut off. */
    widen(&self->y, y, y + (self->options.kind == CHART_CURVES ? 0 : margin));
    note_tick(self, x);
}

void chart_bar(chart *self, const char *label, const double *values, double margin)
{
    figure *out = self->figure;
    margin = margin > 0 ? margin : 0;
    g_string_append_printf(out->data, "%d %.4g 0", ++self->bars, margin);
    double sum = 0;
    for (guint i = 0; i < self->series->len; i++) {
        sum += isfinite(values[i]) ? values[i] : 0;
        g_string_append_printf(out->data, " %.6g", sum);
    }
    g_autofree char *name = words_shorten(label, LONGEST_LABEL);
    g_string_append_printf(out->data, " # %s\n", name);

    /* A tick's label is a format. */
    g_autoptr(GString) tick = g_string_new(name);
    g_string_replace(tick, "%", "%%", 0);
    figure_quote(out, isinf(self->x.high) ? "set ytics (" : "set ytics add (", tick->str,
                 2 * LONGEST_LABEL);
    g_autofree char *total = words_number(sum, WORDS_THREE_DIGITS);
    figure_print(out, " %d)\nset label \"%s\" at %.6g, %d offset 0.7, 0\n", self->bars, total,
                 sum + margin, self->bars);
    widen(&self->x, 0, sum + margin);
}

void chart_bar_heading(chart *self, const char *text)
{
    figure_quote(self->figure, "set label ", text, LONGEST_LABEL);
    figure_print(self->figure, " at 0, %d.15 offset 0.7, 0 textcolor \"#555555\"\n", ++self->bars);
}

/* gnuplot's own choice of margin lets the key touch the axis label. */
static void set_height(const chart *self, int plot_height, bool with_key)
{
    long longest = 0;
    for (guint i = 0; i < self->series->len; i++)
        longest = MAX(longest, g_utf8_strlen(series_at(self, i)->label, -1));
    const int columns = MAX(1, WIDTH / (LETTER_WIDTH * ((int)longest + 6)));
    const int rows = with_key ? ((int)self->series->len + columns - 1) / columns : 0;
    const int below = AXIS_HEIGHT + (rows ? rows * KEY_ROW_HEIGHT + KEY_ROW_HEIGHT / 2 : 0);
    self->figure->height = TITLE_HEIGHT + plot_height + below;
    figure_print(self->figure, "set bmargin at screen %d.0 / height\n", below);
    if (rows)
        figure_print(self->figure, "set key vertical maxrows %d\n", rows);
    else
        figure_print(self->figure, "unset key\n");
}

/* Long labels leave the bars little room, in which gnuplot's own ticks run into each other. */
static double round_step(double least)
{
    const double power = pow(10, ceil(log10(least)));
    return power / (power >= 5 * least ? 5 : power >= 2 * least ? 2 : 1);
}

static void finish_bars(chart *self)
{
    figure *out = self->figure;
    const guint parts = self->series->len;
    set_height(self, BAR_HEIGHT * self->bars + BAR_HEIGHT / 4, parts > 1);
    const double end = self->x.high > 0 ? 1.14 * self->x.high : 1;
    figure_print(out, "set xrange [0:%.6g]\nset xtics %g\nset yrange [%d.6:0.4]\n", end,
                 round_step(end / 5), self->bars);
    figure_print(out, "set grid xtics back linestyle 100\nset style fill solid noborder\n");
    figure_print(out, "set ytics scale 0\nplot");
    for (guint i = 0; i < parts; i++) {
        figure_print(out,
                     " data using %u:1:%u:%u:($1-0.34):($1+0.34) with boxxyerror"
                     " linecolor \"#%06x\"",
                     i + 3, i + 3, i + 4, palette_series(series_at(self, i)->style));
        figure_quote(out, " title ", series_at(self, i)->label, LONGEST_LABEL);
        figure_print(out, ", \\\n    ");
    }
    figure_print(out,
                 " data using %u:1:($2 > 0 ? $2 : NaN) with xerrorbars pointtype -1"
                 " linecolor \"black\" notitle\n",
                 parts + 3);
}

static void set_x_axis(const chart *self)
{
    figure *out = self->figure;
    const bool marked = self->options.kind == CHART_POINTS;
    const span x = self->x;
    if (self->options.log_x) {
        const double pad = x.high > x.low ? pow(x.high / x.low, marked ? 0.04 : 0) : 2;
        figure_print(out, "set logscale x %d\nset xrange [%.9g:%.9g]\n",
                     x.high < 300 * x.low ? 2 : 10, x.low / pad, x.high * pad);
    } else {
        const double pad =
            x.high > x.low ? (x.high - x.low) * (marked ? 0.04 : 0) : fmax(1, fabs(x.low) / 10);
        figure_print(out, "set xrange [%.9g:%.9g]\n", x.low - pad, x.high + pad);
    }
    if (!marked || self->ticks->len > MOST_TICKS)
        return;
    for (guint i = 0; i < self->ticks->len; i++)
        figure_print(out, "%s%.9g", i ? ", " : "unset mxtics\nset xtics (",
                     g_array_index(self->ticks, double, i));
    figure_print(out, ")\n");
}

static void set_y_axis(const chart *self)
{
    const span y = self->y;
    if (self->options.log_y)
        figure_print(self->figure, "set logscale y\nset yrange [%.6g:%.6g]\n", y.low / 1.5,
                     y.high * 1.5);
    else
        figure_print(self->figure, "set yrange [%.6g:%.6g]\n", fmin(0, 1.05 * y.low),
                     y.high > 0 ? 1.05 * y.high : 1);
    figure_print(self->figure, "set grid ytics back linestyle 100\n");
}

/* Marked points with margins stand a little apart, or their error bars would hide each other. */
static void plot_series_x(const chart *self, const series *line)
{
    bool margins = false;
    for (guint i = 0; i < self->series->len; i++)
        margins = margins || series_at(self, i)->has_margins;
    const double step =
        self->options.kind == CHART_POINTS && margins ? fmin(0.012, 0.06 / self->blocks) : 0;
    const double share = step * (line->block - (self->blocks - 1) / 2.0);
    figure_print(self->figure, " data index %d using ", line->block);
    if (self->options.log_x)
        figure_print(self->figure, "($1 * %.6g)", pow(self->x.high / self->x.low, share));
    else
        figure_print(self->figure, "($1 + %.6g)", (self->x.high - self->x.low) * share + 0.0);
}

static void plot_margins(const chart *self, const series *line)
{
    plot_series_x(self, line);
    figure_print(self->figure, ":%s linecolor \"#%06x\" notitle, \\\n    ",
                 self->options.kind == CHART_POINTS ? "2:3 with yerrorbars pointtype -1"
                                                    : "($2-$3):($2+$3) with filledcurves",
                 palette_series(line->style));
}

static void plot_line(const chart *self, const series *line)
{
    /* Their numbers share no factor with the palette's, so that combinations do not repeat soon. */
    static const char *const dashes[] = {"solid", "(9,4)",  "(2,3)",        "(12,3,2,3)",
                                         "(5,3)", "(16,5)", "(8,3,2,3,2,3)"};
    static const int markers[] = {7, 5, 9, 13, 11, 6, 4, 8};
    figure *out = self->figure;
    plot_series_x(self, line);
    figure_print(out, ":2 with ");
    if (self->options.kind == CHART_POINTS || self->ticks->len == 1)
        figure_print(out, "linespoints pointtype %d pointsize 0.8",
                     markers[(size_t)line->style % G_N_ELEMENTS(markers)]);
    else
        figure_print(out, self->options.kind == CHART_STEPS ? "steps" : "lines");
    figure_print(out, " linewidth 1.7 dashtype %s linecolor \"#%06x\"",
                 dashes[(size_t)line->style % G_N_ELEMENTS(dashes)], palette_series(line->style));
    figure_quote(out, " title ", line->label, LONGEST_LABEL);
    figure_print(out, line->block + 1 < self->blocks ? ", \\\n    " : "\n");
}

static void finish_lines(chart *self)
{
    set_height(self, LINES_HEIGHT, true);
    set_x_axis(self);
    set_y_axis(self);
    figure_print(self->figure, "set style fill transparent solid 0.12 noborder\nplot");
    for (guint i = 0; i < self->series->len; i++)
        if (series_at(self, i)->has_margins)
            plot_margins(self, series_at(self, i));
    for (guint i = 0; i < self->series->len; i++)
        if (series_at(self, i)->block >= 0)
            plot_line(self, series_at(self, i));
}

figure *chart_finish(chart *self)
{
    figure *out = self->figure;
    if (self->bars && isfinite(self->x.high))
        finish_bars(self);
    else if (self->blocks)
        finish_lines(self);
    else
        g_clear_pointer(&out, figure_destroy);
    for (guint i = 0; i < self->series->len; i++)
        g_free(series_at(self, i)->label);
    g_array_unref(self->series);
    g_array_unref(self->ticks);
    g_free(self);
    return out;
}
