/* CPU time on one core to open a scenario or .trace and to go through its frames.
 * Usage: bench_crowd [SOURCE [AGENTS [SECONDS]]] */
#include <glib.h>
#include <stdio.h>
#include <time.h>

#include "partitioners/core/status.h"
#include "scenarios/scenario.h"

static crowdcut_status measure(const char *name, const source_options *options, crowdcut_error *err)
{
    const clock_t start = clock();
    source *scenario = NULL;
    TRY(source_open(name, options, &scenario, err));
    double steps = 0;
    const frame *now = NULL;
    crowdcut_status status;
    while ((status = source_next(scenario, &now, err)) == CROWDCUT_OK && now)
        steps += (double)now->count;
    source_close(scenario);
    TRY(status);
    const double elapsed_s = (double)(clock() - start) / CLOCKS_PER_SEC;
    printf("%-12s %8.1f million agent steps %7.2f s %7.2f ns a step\n", name, steps / 1e6,
           elapsed_s, elapsed_s / steps * 1e9);
    return CROWDCUT_OK;
}

int main(int argc, char **argv)
{
    const source_options options = {.seed = 1,
                                    .threads = 1,
                                    .agents = argc > 2 ? g_ascii_strtoll(argv[2], NULL, 10) : 0,
                                    .duration_s = argc > 3 ? g_ascii_strtod(argv[3], NULL) : 0};
    const builtin_scenario chosen[] = {{.name = argv[1]}, {0}};
    for (const builtin_scenario *each = argc > 1 ? chosen : scenario_builtins(); each->name;
         each++) {
        crowdcut_error err;
        if (measure(each->name, &options, &err) != CROWDCUT_OK) {
            fprintf(stderr, "%s\n", err.message);
            return 1;
        }
    }
    return 0;
}
