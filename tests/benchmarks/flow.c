/* Flow, density and speed of a pedestrian stream, recorded or simulated.
 * Usage: bench_flow SOURCE 'X0 Y0 X1 Y1 of a line' 'X0 Y0 X1 Y1 of a box' [SEED] */
#include "tests/support/flow.h"

#include <glib.h>
#include <stdio.h>

static void read_four(char *text, double *numbers)
{
    for (int i = 0; i < 4; i++)
        numbers[i] = g_ascii_strtod(text, &text);
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        fprintf(stderr, "usage: bench_flow SOURCE LINE BOX [SEED]\n");
        return 2;
    }
    flow_setup where;
    read_four(argv[2], where.line);
    read_four(argv[3], where.area);
    const source_options options = {.seed = argc > 4 ? g_ascii_strtoull(argv[4], NULL, 10) : 1};
    source *stream = NULL;
    crowdcut_error err;
    if (source_open(argv[1], &options, &stream, &err) != CROWDCUT_OK) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    const flow found = flow_measure(stream, where);
    source_close(stream);
    g_autofree char *name = g_path_get_basename(argv[1]);
    printf("%-30s %.2f /m/s  thirds %.2f %.2f %.2f  %.2f /m2  %.2f m/s  gap %.2f m  overlapping "
           "%.1f%%\n",
           name, found.per_metre_s, found.thirds[0], found.thirds[1], found.thirds[2],
           found.density, found.speed, found.gap, 100 * found.overlapping);
    return 0;
}
