/* Checks a live run's log, and its pictures, against a replay in this one process. */
#include <inttypes.h>

#include "harness/live/call_log.h"
#include "harness/live/engine/frame_log.h"
#include "harness/live/job.h"
#include "harness/live/pictures.h"
#include "harness/replay/replay.h"
#include "harness/workers/journal.h"
#include "partitioners/core/status.h"
#include "plots/film.h"
#include "scenarios/io/file.h"

typedef struct audit {
    const job *job;
    int ranks;
    source *source;
    replay *replay;
    film *film;
    FILE *log;
    log_row *rows; /* of the present frame */
    const frame *now;
    crowdcut_error *difference;
    int64_t frames;
    choice choice;
} audit;

static bool has_differed(const audit *self)
{
    return self->difference->message[0] != '\0';
}

static void differ(const audit *self, int rank, const char *what)
{
    if (has_differed(self))
        return;
    g_autofree char *where = rank < 0 ? g_strdup("all ranks") : g_strdup_printf("rank %d", rank);
    const char *unit = self->now->between                        ? "a frame added before frame"
                       : self->source->info.ticks_per_frame == 1 ? "tick"
                                                                 : "frame";
    crowdcut_fail(self->difference, CROWDCUT_ERR_INPUT, "%s %" PRId64 ", %s: %s", unit,
                  self->now->index, where, what);
}

static void compare_count(const audit *self, int rank, const char *name, int64_t live,
                          int64_t replayed)
{
    if (live == replayed)
        return;
    g_autofree char *what =
        g_strdup_printf("%s is %" PRId64 " live and %" PRId64 " in replay", name, live, replayed);
    differ(self, rank, what);
}

static int first_rank_with_wrong_checksum(const audit *self)
{
    const scene shot = replay_scene(self->replay, 0, NULL);
    const frame *all = self->now;
    g_autofree uint64_t *checksums = g_new0(uint64_t, (gsize)self->ranks);
    for (size_t i = 0; i < all->count; i++) {
        const uint32_t weight = frame_weight(all, i);
        const frame one = {.index = all->index,
                           .count = 1,
                           .id = &all->id[i],
                           .position = {&all->x[i], &all->y[i], all->z ? &all->z[i] : NULL},
                           .weight = &weight};
        checksums[shot.agent_rank[i]] += frame_checksum(&one);
    }
    for (int r = 0; r < self->ranks; r++)
        if (checksums[r] != self->rows[r].checksum)
            return r;
    return CROWDCUT_NONE;
}

/* Replay knows the halo only as `partial` has it. */
static void compare_halos(const audit *self, const frame_score *live, const frame_score *replayed)
{
    for (int r = 0; r < self->ranks; r++) {
        const rank_counts *counts = &live->counts[r];
        const rank_counts *expected = &replayed->counts[r];
        compare_count(self, r, "the number of subscribed sectors", counts->subscribed,
                      expected->subscribed);
        compare_count(self, r, "the halo", counts->halo, expected->halo);
        compare_count(self, r, "the number of halo senders", counts->messages, expected->messages);
    }
    compare_count(self, CROWDCUT_NONE, "the number of new subscriptions", live->subscriptions,
                  replayed->subscriptions);
}

/* Causes come before their effects, so that the first difference is the telling one. */
static void compare_counts(const audit *self)
{
    const frame_score *replayed = replay_score(self->replay, 0);
    g_autofree rank_counts *counts = g_new(rank_counts, (gsize)self->ranks);
    const frame_score live = log_rows_score(self->rows, self->ranks, counts, NULL);
    uint64_t checksum = 0;
    for (int r = 0; r < self->ranks; r++) {
        compare_count(self, r, "the load", counts[r].load, replayed->counts[r].load);
        checksum += self->rows[r].checksum;
    }
    if (checksum != frame_checksum(self->now))
        differ(self, first_rank_with_wrong_checksum(self),
               "the movement's checksum is not the serial one");
    const int all = CROWDCUT_NONE;
    compare_count(self, all, "the number of handovers", live.handovers, replayed->handovers);
    compare_count(self, all, "the number of migrations", live.migrations, replayed->migrations);
    compare_count(self, all, "the cut", live.cut, replayed->cut);
    if (live.pieces != replayed->pieces)
        differ(self, all, "the number of pieces is not replay's");
    if (self->job->terms.sync == SYNC_PARTIAL)
        compare_halos(self, &live, replayed);
    for (int r = 0; replayed->neighbours && r < self->ranks; r++)
        compare_count(self, r, "the sum of neighbours", self->rows[r].neighbours,
                      replayed->neighbours[r]);
}

/* Pictures show subscriptions, which replay knows only as `partial` has them. */
static crowdcut_status compare_picture(const audit *self, crowdcut_error *err)
{
    const live_terms *terms = &self->job->terms;
    const int64_t index = self->now->index;
    const bool filmed = self->film && !self->now->between && film_wants(self->film, index);
    const bool pictured = terms->sync == SYNC_PARTIAL && picture_is_due(terms, self->now);
    if (!filmed && !pictured)
        return CROWDCUT_OK;
    const scene shot = replay_scene(self->replay, 0, self->source->info.ground);
    if (filmed)
        film_add(self->film, &shot);
    if (!pictured)
        return CROWDCUT_OK;
    g_autoptr(raster) image = picture_draw(&shot, CROWDCUT_NONE);
    bool equal = false;
    TRY(picture_equals_saved(image, terms, index, &equal, err));
    if (!equal)
        differ(self, CROWDCUT_NONE, "the picture is not replay's");
    return CROWDCUT_OK;
}

static crowdcut_status audit_frames(audit *self, crowdcut_error *err)
{
    const batch *batch = &self->job->batch;
    const size_t ranks = (size_t)self->ranks;
    TRY(source_open(batch->source, &self->job->options, &self->source, err));
    replay_add(self->replay, &self->source->info,
               &(replay_plan){&self->choice, self->ranks, batch->runs->seed, batch->terms.costs,
                              batch->terms.step_s});
    for (int64_t frames = 0; frames < self->frames && !has_differed(self);
         frames += !self->now->between) {
        TRY(source_next(self->source, &self->now, err));
        if (!self->now || fread(self->rows, sizeof *self->rows, ranks, self->log) != ranks)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the source or the log ends early");
        TRY(replay_advance(self->replay, self->now, err));
        if (replay_failure(self->replay, 0))
            return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER, "in replay, %s",
                                 replay_failure(self->replay, 0));
        compare_counts(self);
        TRY(compare_picture(self, err));
    }
    g_autofree char *film_path = journal_film_path(batch->journal, 0);
    return self->film && !has_differed(self) ? film_save(self->film, film_path, err) : CROWDCUT_OK;
}

crowdcut_status audit_job(const job *job, job_record *record, crowdcut_error *err)
{
    const batch_run *run = job->batch.runs;
    g_autoptr(call_log) calls = NULL;
    if (record->followed_calls)
        TRY(call_log_open(job->batch.journal, &calls, err));
    g_autofree char *log_path = frame_log_path(job->batch.journal);
    FILE *log = fopen(log_path, "rbe");
    if (!log)
        return fail_read(log_path, err);
    g_autofree log_row *rows = g_new(log_row, (gsize)run->ranks);
    g_autoptr(film) film = run->filmed ? film_create(record->frames) : NULL;
    audit self = {.job = job,
                  .ranks = run->ranks,
                  .replay = replay_create(NULL),
                  .film = film,
                  .log = log,
                  .rows = rows,
                  .difference = &record->difference,
                  .frames = record->frames,
                  .choice = calls ? call_log_choice(calls, &job->choice) : job->choice};
    const crowdcut_status status = audit_frames(&self, err);
    replay_destroy(self.replay);
    source_close(self.source);
    fclose(log);
    return status;
}
