/* A gnuplot script with its data, and the drawing of many at once. */
#pragma once

#include <glib.h>

#include "partitioners/crowdcut.h"

typedef struct figure {
    char *name;          /* of its files, without an ending */
    int width, height;   /* in pixels of the SVG; the PNG is half as large again */
    bool wide;           /* it needs the page's whole width */
    bool animated;       /* it becomes a GIF and nothing else */
    GString *script;     /* follows preamble.gp, which names the two below `data` and `picture` */
    GString *data;       /* text */
    GPtrArray *pictures; /* GBytes, each a PNG */
} figure;

/* `name` may be any text, and is reduced to a safe file name. The caller owns the figure. */
figure *figure_create(const char *name, int width, int height);
void figure_destroy(figure *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(figure, figure_destroy)

/* Appends to the script. Users' text must pass through figure_quote. */
void figure_print(figure *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Appends `before`, then any text as a gnuplot string, shortened to `longest` characters. */
void figure_quote(figure *self, const char *before, const char *text, int longest);

/* Fails, with the remedy, unless gnuplot is installed. */
crowdcut_status figures_check(crowdcut_error *err);

/* Writes the figures' files to `folder`, which is made if need be, and draws each as SVG and PNG
 * with up to `jobs` processes. Figures of the same name are renamed. */
crowdcut_status figures_draw(const GPtrArray *figures, const char *folder, bool pdf, int jobs,
                             crowdcut_error *err);
