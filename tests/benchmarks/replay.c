/* Replaying a .trace through one sector partitioner, decoding included, beside the plain recount
 * and beside a bare pass over the positions in memory. Usage: bench_replay [SOURCE...] */
#include <stdio.h>
#include <time.h>

#include "harness/replay/replay.h"
#include "partitioners/core/costs.h"
#include "partitioners/core/simd.h"
#include "partitioners/core/status.h"
#include "scenarios/traces/native/trace.h"
#include "scenarios/traces/single.h"
#include "tests/support/recount.h"
#include "tests/support/scratch.h"

enum { RANKS = 8, DURATION_S = 120 };

typedef struct timings {
    double positions, replay_s, recount_s, bare_s;
} timings;

static double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

VECTORISED static uint32_t bare_pass(const frame *frame)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < frame->count; i++)
        sum += (uint32_t)frame->x[i] ^ (uint32_t)frame->y[i];
    return sum;
}

static crowdcut_status time_baselines(replay *played, const frame *now, recount **plain,
                                      timings *sum, crowdcut_error *err)
{
    const scene shown = replay_scene(played, 0, NULL);
    *plain = *plain ? *plain : recount_create(shown.grid, RANKS, 0);
    rank_counts counts[RANKS];
    const double start_s = now_s();
    recount_frame(*plain, now, shown.sector_owner, NULL, counts);
    const double middle_s = now_s();
    volatile const uint32_t kept = bare_pass(now);
    (void)kept;
    sum->bare_s += now_s() - middle_s;
    sum->recount_s += middle_s - start_s;
    sum->positions += (double)now->count;
    if (memcmp(counts, shown.counts, sizeof counts) != 0)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the recount disagrees");
    return CROWDCUT_OK;
}

/* The baselines get a pass of their own, so that they do not empty the replay's caches. */
static crowdcut_status play(const char *trace, bool baselines, timings *sum, crowdcut_error *err)
{
    const double start_s = now_s();
    g_autoptr(source) from = NULL;
    choice kmeans;
    TRY(source_open(trace, &(source_options){.threads = 1}, &from, err));
    TRY(choice_parse("kmeans", NULL, 0, &kmeans, err));
    replay *played = replay_create(NULL);
    replay_add(played, &from->info, &(replay_plan){&kmeans, RANKS, 1, COSTS_WALKSIM, 0});
    recount *plain = NULL;
    const frame *now = NULL;
    crowdcut_status status = CROWDCUT_OK;
    while (status == CROWDCUT_OK && (status = source_next(from, &now, err)) == CROWDCUT_OK && now) {
        status = replay_advance(played, now, err);
        if (baselines && status == CROWDCUT_OK)
            status = time_baselines(played, now, &plain, sum, err);
    }
    g_clear_pointer(&plain, recount_destroy);
    replay_destroy(played);
    if (!baselines)
        sum->replay_s = now_s() - start_s;
    return status;
}

static crowdcut_status measure(const char *name, crowdcut_error *err)
{
    const char *trace = scratch_path("bench.trace");
    g_autoptr(source) from = NULL;
    TRY(source_open_once(name, &(source_options){.seed = 1, .duration_s = DURATION_S}, &from, err));
    TRY(trace_write(from, NULL, trace, err));
    timings sum = {0};
    TRY(play(trace, false, &sum, err));
    TRY(play(trace, true, &sum, err));
    const double ns = 1e9 / sum.positions;
    printf("%-11s replay %5.2f ns a position: %4.1fx as fast as the recount (%5.2f ns), %3.0fx a "
           "bare pass (%.2f ns)\n",
           name, sum.replay_s * ns, sum.recount_s / sum.replay_s, sum.recount_s * ns,
           sum.replay_s / sum.bare_s, sum.bare_s * ns);
    return CROWDCUT_OK;
}

int main(int argc, char **argv)
{
    static char *const usual[] = {"chaos", "evacuation", "corridor", "station", NULL};
    crowdcut_error err;
    for (char *const *name = argc > 1 ? argv + 1 : usual; *name; name++)
        if (measure(*name, &err) != CROWDCUT_OK) {
            fprintf(stderr, "%s\n", err.message);
            return 1;
        }
    return 0;
}
