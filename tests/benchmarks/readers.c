/* The two halves of readers.sh that need C.
 *   bench_readers make ROWS   prints a CSV trace of walkers, in order of time
 *   bench_readers read FILE   prints the seconds that opening and decoding a .trace take */
#include <stdio.h>

#include "scenarios/traces/single.h"

enum { WALKERS = 10000 };

static int make(int64_t rows)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    static int place[WALKERS][2];
    static int speed[WALKERS][2];
    puts("frame,id,x,y");
    for (int64_t row = 0; row < rows; row++) {
        const int64_t id = row % WALKERS;
        int *at = place[id];
        for (int axis = 0; axis < 2; axis++) {
            if (row < WALKERS)
                at[axis] = g_rand_int_range(random, 0, 500000);
            const int wished = speed[id][axis] + g_rand_int_range(random, -5, 6);
            speed[id][axis] = CLAMP(wished, -50, 50);
            at[axis] = ABS(at[axis] + speed[id][axis]);
        }
        printf("%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT ",%d.%03d,%d.%03d\n", row / WALKERS, id,
               at[0] / 1000, at[0] % 1000, at[1] / 1000, at[1] % 1000);
    }
    return 0;
}

static int read_trace(const char *path)
{
    const int64_t start_us = g_get_monotonic_time();
    crowdcut_error err;
    g_autoptr(source) trace = NULL;
    crowdcut_status status = source_open(path, &(source_options){0}, &trace, &err);
    for (const frame *next = &(frame){0}; status == CROWDCUT_OK && next;)
        status = source_next(trace, &next, &err);
    if (status == CROWDCUT_OK)
        printf("%.6f\n", (double)(g_get_monotonic_time() - start_us) / 1e6);
    else
        fprintf(stderr, "%s\n", err.message);
    return status != CROWDCUT_OK;
}

int main(int argc, char **argv)
{
    if (argc == 3 && g_str_equal(argv[1], "make"))
        return make(g_ascii_strtoll(argv[2], NULL, 10));
    if (argc == 3 && g_str_equal(argv[1], "read"))
        return read_trace(argv[2]);
    fputs("usage: bench_readers make ROWS | read FILE.trace\n", stderr);
    return 2;
}
