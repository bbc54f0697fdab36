#include "harness/cli/progress.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#include "harness/mpi_session.h"

enum { REDRAW_US = 100000, BAR_WIDTH = 30 };

/* mpirun gives its processes a terminal even where its own output goes to a file. */
static bool is_terminal(int descriptor)
{
    return isatty(descriptor) && mpi_launched_size() == 0 &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool terminal_has_colour(void)
{
    return is_terminal(STDOUT_FILENO) && !g_getenv("NO_COLOR");
}

progress progress_start(const char *label)
{
    return (progress){label, is_terminal(STDERR_FILENO), g_get_monotonic_time(), 0};
}

bool progress_is_due(const progress *self)
{
    return self->on_terminal && g_get_monotonic_time() - self->shown_us >= REDRAW_US;
}

void progress_show(progress *self, double fraction)
{
    self->shown_us = g_get_monotonic_time();
    fraction = CLAMP(fraction, 0, 1);
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < fraction * BAR_WIDTH ? '#' : '.';
    fprintf(stderr, "\r%s [%s] %3.0f%%  %.0f s\033[K", self->label, bar, 100 * fraction,
            (double)(self->shown_us - self->start_us) / G_USEC_PER_SEC);
}

void progress_end(const progress *self)
{
    if (self->shown_us)
        fputs("\r\033[K", stderr);
}
