#include "harness/live/engine/frame_log.h"

#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

enum { BLOCK = 128 }; /* frames between two collections */

struct frame_log {
    comm *comm;
    int64_t frames;
    size_t filled;
    log_row rows[BLOCK];

    /* On rank 0. */
    frame headers[BLOCK]; /* without agents */
    frame_score scores[BLOCK];
    timeline *timeline;
    uint64_t checksum;
    char *path;
    FILE *file;
};

char *frame_log_path(const char *folder)
{
    return g_build_filename(folder, "log", NULL);
}

crowdcut_status frame_log_create(const timeline_config *config, const char *folder, comm *comm,
                                 frame_log **out, crowdcut_error *err)
{
    frame_log *self = *out = g_new0(frame_log, 1);
    self->comm = comm;
    self->frames = config->frames;
    if (comm->rank > 0)
        return CROWDCUT_OK;
    self->timeline = timeline_create(config);
    self->path = frame_log_path(folder);
    self->file = fopen(self->path, "wbe");
    return self->file ? CROWDCUT_OK : fail_write(self->path, err);
}

void frame_log_destroy(frame_log *self)
{
    if (!self)
        return;
    timeline_destroy(self->timeline);
    g_clear_pointer(&self->file, fclose);
    g_free(self->path);
    g_free(self);
}

static crowdcut_status write_block(frame_log *self, crowdcut_error *err)
{
    const log_row *rows = (const void *)self->comm->in.at;
    g_autofree rank_counts *counts = g_new(rank_counts, (gsize)self->comm->ranks);
    for (size_t f = 0; f < self->filled; f++) {
        frame_score score = self->scores[f];
        score.counts = counts;
        for (size_t r = 0; r < (size_t)self->comm->ranks; r++) {
            const log_row *row = &rows[r * self->filled + f];
            counts[r] = row->counts;
            score.migrations += row->migrations;
            self->checksum += row->checksum;
            fwrite(row, sizeof *row, 1, self->file);
        }
        timeline_add(self->timeline, &self->headers[f], &score);
    }
    return fflush(self->file) == 0 && !ferror(self->file) ? CROWDCUT_OK
                                                          : fail_write(self->path, err);
}

crowdcut_status frame_log_add(frame_log *self, const frame *frame, const frame_score *common,
                              const log_row *own, crowdcut_error *err)
{
    self->headers[self->filled] =
        (struct frame){.index = frame->index, .time_s = frame->time_s, .ticks = frame->ticks};
    self->scores[self->filled] = *common;
    self->rows[self->filled++] = *own;
    if (self->filled < BLOCK && frame->index + 1 < self->frames)
        return CROWDCUT_OK;
    buffer_append(&self->comm->out[0], self->rows, self->filled * sizeof *own);
    comm_gather(self->comm, CHANNEL_OUTPUT);
    if (self->file)
        TRY(write_block(self, err));
    self->filled = 0;
    return CROWDCUT_OK;
}

void frame_log_finish(frame_log *self, run_result *run)
{
    run->checksum = self->checksum;
    timeline_finish(self->timeline, run);
}
