/* Which runs a study has, how they are dealt into batches, and how they come back. */
#include <criterion/criterion.h>
#include <unistd.h>

#include "harness/study/plan.h"
#include "harness/workers/prefetch.h"
#include "scenarios/traces/single.h"
#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/walk.h"

Test(study, lists_multiply_but_a_partitioners_own_keys_hold)
{
    g_autoptr(study) made =
        compare_study("groups --ranks 2,4,2 --interval 30,60 --linger 5 --seeds 3 --seed 7 "
                      "-p kmeans,qhull:every=4:linger=0");
    cr_assert_eq(made->runs->len, 2 * (2 + 1) * 3);
    for (guint r = 0; r < made->runs->len; r++) {
        const run_result *run = study_run_at(made, r);
        const bool own = g_str_equal(run->algorithm, "qhull");
        cr_expect_eq(run->seed, 7 + r % 3);
        cr_expect_eq(run->every, own ? 4 : run->interval);
        cr_expect_eq(run->linger, own ? 0 : 5);
    }
}

Test(study, each_missing_run_is_in_one_batch_on_one_movement)
{
    for (int slots = 1; slots < 40; slots *= 3) {
        g_autoptr(study) made =
            compare_study("groups weak --ranks 2,3 --seeds 2 -p thesis --every 1,2,3,4,5,6");
        for (guint r = 0; r < made->runs->len; r += 7)
            study_state_at(made, r)->done = true;
        GQueue *batches = plan_batches(made, slots);
        for (const GList *each = batches->head; each; each = each->next) {
            const planned_batch *batch = each->data;
            const run_result *first = study_run_at(made, planned_run(batch, 0));
            cr_expect_leq(batch->runs->len, 48);
            cr_expect(!each->prev || ((planned_batch *)each->prev->data)->effort >= batch->effort);
            for (guint i = 0; i < batch->runs->len; i++) {
                const run_result *run = study_run_at(made, planned_run(batch, i));
                cr_expect(run->source == first->source && run->seed == first->seed);
                cr_expect(run->ranks == first->ranks || g_str_equal(run->source, "groups"));
                cr_expect_not(study_state_at(made, planned_run(batch, i))->done);
                study_state_at(made, planned_run(batch, i))->done = true;
            }
        }
        g_queue_free_full(batches, planned_batch_destroy);
        for (guint r = 0; r < made->runs->len; r++)
            cr_expect(study_state_at(made, r)->done, "run %u on %d slots", r, slots);
    }
}

Test(study, a_run_comes_back_from_the_journal_only_if_it_is_whole)
{
    g_autoptr(study) made = compare_study("groups -p static --ranks 2,3,4");
    const run_result stored = {.value[METRIC_HALO] = 2.5, .steps = (step[2]){0}, .step_count = 2};
    for (size_t run = 0; run < 2; run++)
        cr_assert_eq(journal_store(made->journal, run, &stored, &(journal_note){0}, NULL),
                     CROWDCUT_OK);
    g_autofree char *path = g_build_filename(made->journal, "1.run", NULL);
    gsize size = 0;
    g_autofree char *bytes = NULL;
    cr_assert(g_file_get_contents(path, &bytes, &size, NULL) &&
              truncate(path, (off_t)size - 1) == 0);
    cr_expect(study_collect(made, 0) && !study_collect(made, 1) && !study_collect(made, 2));
    cr_expect_eq(study_run_at(made, 0)->value[METRIC_HALO], 2.5);
}

Test(study, prefetching_gives_the_same_frames_and_stops_at_any_time)
{
    const source_options options = {.agents = 1500, .duration_s = 8};
    for (int64_t wanted = 0; wanted < 1000; wanted = 3 * wanted + 1) {
        g_autoptr(source) plain = walk_open("groups", options);
        g_autoptr(source) twin = walk_open("groups", options);
        prefetch *ahead = prefetch_start(twin);
        for (int64_t f = 0; f < wanted; f++) {
            const frame *expected = walk_next(plain);
            const frame *got = NULL;
            cr_assert_eq(prefetch_next(ahead, &got, NULL), CROWDCUT_OK);
            cr_assert(expected ? got && got->index == f &&
                                     frame_checksum(got) == frame_checksum(expected)
                               : !got);
        }
        prefetch_stop(ahead);
    }
}

static crowdcut_status break_after_one(source *self, const frame **out, crowdcut_error *err)
{
    static const frame empty = {0};
    *out = &empty;
    return self->info.frames++ ? crowdcut_fail(err, CROWDCUT_ERR_INPUT, "damaged") : CROWDCUT_OK;
}

Test(study, prefetching_fails_where_the_source_does)
{
    source broken = {.next = break_after_one};
    prefetch *ahead = prefetch_start(&broken);
    const frame *got = NULL;
    crowdcut_error err;
    cr_expect(prefetch_next(ahead, &got, &err) == CROWDCUT_OK && got);
    cr_expect_eq(prefetch_next(ahead, &got, &err), CROWDCUT_ERR_INPUT);
    cr_expect_str_eq(err.message, "damaged");
    prefetch_stop(ahead);
}
