#include "harness/live/engine/frame_log.h"

#include <sys/stat.h>

#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

enum { BLOCK = 128 }; /* frames between two collections */

struct frame_log {
    comm *comm;
    bool prices_pairs;
    size_t filled;
    log_row rows[BLOCK];
    crowdcut_interval since_call;

    /* On rank 0. */
    frame headers[BLOCK]; /* without agents */
    bool called[BLOCK];
    double operations[BLOCK];
    timeline *timeline;
    uint64_t checksum;
    char *path;
    FILE *file;
};

char *frame_log_path(const char *folder)
{
    return g_build_filename(folder, "log", NULL);
}

int64_t frame_log_frames(const char *folder)
{
    g_autofree char *path = frame_log_path(folder);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return 0;
    log_row last = {.frame = -1};
    struct stat log;
    const off_t size = sizeof last;
    const bool found = fstat(fileno(file), &log) == 0 && log.st_size >= size &&
                       fseeko(file, (log.st_size / size - 1) * size, SEEK_SET) == 0 &&
                       fread(&last, sizeof last, 1, file) == 1;
    fclose(file);
    return found ? last.frame + 1 : 0;
}

crowdcut_status frame_log_create(const timeline_config *config, const choice *choice,
                                 double ticks_per_frame, const char *folder, comm *comm,
                                 frame_log **out, crowdcut_error *err)
{
    frame_log *self = *out = g_new0(frame_log, 1);
    self->comm = comm;
    self->prices_pairs = config->costs.pair > 0;
    if (comm->rank > 0)
        return CROWDCUT_OK;
    self->timeline = timeline_create(config);
    timeline_charge_rebuilds(self->timeline, choice, ticks_per_frame);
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

frame_score log_rows_score(const log_row *rows, int ranks, rank_counts *counts, int64_t *neighbours)
{
    frame_score score = {.counts = counts, .neighbours = neighbours};
    int holders = 0;
    for (int r = 0; r < ranks; r++) {
        counts[r] = rows[r].counts;
        if (neighbours)
            neighbours[r] = rows[r].neighbours;
        score.migrations += rows[r].migrations;
        score.handovers += rows[r].handovers;
        score.subscriptions += rows[r].subscriptions;
        score.cut += rows[r].border;
        score.pieces += (double)rows[r].pieces;
        holders += rows[r].pieces > 0;
    }
    score.cut /= 2;
    score.pieces /= MAX(holders, 1);
    return score;
}

static crowdcut_status write_block(frame_log *self, crowdcut_error *err)
{
    const size_t ranks = (size_t)self->comm->ranks;
    const log_row *by_rank = (const void *)self->comm->in.at;
    g_autofree log_row *rows = g_new(log_row, ranks);
    g_autofree rank_counts *counts = g_new(rank_counts, ranks);
    g_autofree int64_t *neighbours = self->prices_pairs ? g_new(int64_t, ranks) : NULL;
    for (size_t f = 0; f < self->filled; f++) {
        for (size_t r = 0; r < ranks; r++) {
            rows[r] = by_rank[r * self->filled + f];
            self->checksum += rows[r].checksum;
        }
        fwrite(rows, sizeof *rows, ranks, self->file);
        frame_score score = log_rows_score(rows, (int)ranks, counts, neighbours);
        score.called = self->called[f];
        score.operations = self->operations[f];
        timeline_add(self->timeline, &self->headers[f], &score);
    }
    return fflush(self->file) == 0 && !ferror(self->file) ? CROWDCUT_OK
                                                          : fail_write(self->path, err);
}

crowdcut_status frame_log_flush(frame_log *self, crowdcut_error *err)
{
    buffer_append(&self->comm->out[0], self->rows, self->filled * sizeof *self->rows);
    comm_gather(self->comm, CHANNEL_OUTPUT);
    if (self->file)
        TRY(write_block(self, err));
    self->filled = 0;
    return CROWDCUT_OK;
}

crowdcut_status frame_log_add(frame_log *self, const frame *frame, const ownership *owned,
                              const log_row *own, crowdcut_error *err)
{
    self->headers[self->filled] = (struct frame){.index = frame->index,
                                                 .time_s = frame->time_s,
                                                 .ticks = frame->ticks,
                                                 .between = frame->between};
    self->called[self->filled] = owned->called;
    self->operations[self->filled] = owned->operations;
    self->rows[self->filled++] = *own;
    return self->filled == BLOCK ? frame_log_flush(self, err) : CROWDCUT_OK;
}

crowdcut_status frame_log_since_call(frame_log *self, const crowdcut_interval **out,
                                     crowdcut_error *err)
{
    TRY(frame_log_flush(self, err));
    if (self->timeline)
        self->since_call = *timeline_since_call(self->timeline);
    MPI_Bcast(&self->since_call, sizeof self->since_call, MPI_BYTE, 0, MPI_COMM_WORLD);
    *out = &self->since_call;
    return CROWDCUT_OK;
}

void frame_log_finish(frame_log *self, run_result *run)
{
    run->checksum = self->checksum;
    timeline_finish(self->timeline, run);
}
