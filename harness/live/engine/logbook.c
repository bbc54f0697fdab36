#include "harness/live/engine/logbook.h"

#include "partitioners/core/status.h"
#include "scenarios/traces/files.h"

enum { PAGE = 128 }; /* frames between two collections */

struct logbook {
    post *post;
    int64_t frames;
    size_t filled;
    log_row rows[PAGE];

    /* On rank 0. */
    frame moments[PAGE]; /* without agents */
    frame_score scores[PAGE];
    timeline *timeline;
    uint64_t checksum;
    char *path;
    FILE *file;
};

char *logbook_path(const char *folder)
{
    return g_build_filename(folder, "log", NULL);
}

crowdcut_status logbook_create(const timeline_config *config, const char *folder, post *post,
                               logbook **out, crowdcut_error *err)
{
    logbook *self = *out = g_new0(logbook, 1);
    self->post = post;
    self->frames = config->frames;
    if (post->rank > 0)
        return CROWDCUT_OK;
    self->timeline = timeline_create(config);
    self->path = logbook_path(folder);
    self->file = fopen(self->path, "wbe");
    return self->file ? CROWDCUT_OK : fail_write(self->path, err);
}

void logbook_destroy(logbook *self)
{
    if (!self)
        return;
    timeline_destroy(self->timeline);
    g_clear_pointer(&self->file, fclose);
    g_free(self->path);
    g_free(self);
}

static crowdcut_status enter_page(logbook *self, crowdcut_error *err)
{
    const log_row *rows = (const void *)self->post->in.bytes;
    g_autofree rank_counts *counts = g_new(rank_counts, (gsize)self->post->ranks);
    for (size_t f = 0; f < self->filled; f++) {
        frame_score score = self->scores[f];
        score.counts = counts;
        for (size_t r = 0; r < (size_t)self->post->ranks; r++) {
            const log_row *row = &rows[r * self->filled + f];
            counts[r] = row->counts;
            score.migrations += row->migrations;
            self->checksum += row->checksum;
            fwrite(row, sizeof *row, 1, self->file);
        }
        timeline_add(self->timeline, &self->moments[f], &score);
    }
    return fflush(self->file) == 0 && !ferror(self->file) ? CROWDCUT_OK
                                                          : fail_write(self->path, err);
}

crowdcut_status logbook_add(logbook *self, const frame *frame, const frame_score *common,
                            const log_row *own, crowdcut_error *err)
{
    self->moments[self->filled] =
        (struct frame){.index = frame->index, .time_s = frame->time_s, .ticks = frame->ticks};
    self->scores[self->filled] = *common;
    self->rows[self->filled++] = *own;
    if (self->filled < PAGE && frame->index + 1 < self->frames)
        return CROWDCUT_OK;
    const size_t size = self->filled * sizeof *own;
    memcpy(parcel_extend(&self->post->out[0], size), self->rows, size);
    post_gather(self->post, CHANNEL_OUTPUT);
    if (self->file)
        TRY(enter_page(self, err));
    self->filled = 0;
    return CROWDCUT_OK;
}

void logbook_finish(logbook *self, run_result *run)
{
    run->checksum = self->checksum;
    timeline_finish(self->timeline, run);
}
