#include "harness/workers/worker.h"

#include <inttypes.h>
#include <stdio.h>

#include "harness/catalogue.h"
#include "harness/cli/options.h"
#include "harness/mpi_session.h"
#include "harness/replay/replay.h"
#include "harness/workers/journal.h"
#include "harness/workers/prefetch.h"
#include "partitioners/core/status.h"
#include "plots/film.h"
#include "scenarios/given.h"
#include "scenarios/partition/file.h"
#include "scenarios/traces/single.h"

typedef struct player {
    const batch *batch;
    batch_watch *watch;
    source_options options;
    source *source;
    prefetch *ahead; /* if there is a core to spare */
    int64_t frames;
    replay *replay;
    film **films;           /* by run, where one is filmed */
    csv_writer assignments; /* if its file is open */
    partition_writer partition;
} player;

static crowdcut_status open_for(const player *self, const batch_run *run, source **out,
                                crowdcut_error *err)
{
    source_options options = self->options;
    options.threads = self->batch->terms.threads;
    options.seed = run->seed;
    options.ranks = run->ranks;
    options.sector_size = run->sector_size;
    options.view = run->view;
    options.has_view = true;
    return source_open(self->batch->source, &options, out, err);
}

static crowdcut_status add_run(player *self, size_t r, const source *world, crowdcut_error *err)
{
    const batch *batch = self->batch;
    const batch_run *run = &batch->runs[r];
    choice choice;
    TRY(batch_choice(batch, r, &choice, err));
    if (choice.type->needs_mpi)
        TRY(mpi_start(err));
    source_info info = world->info;
    info.frames = self->frames;
    replay_add(
        self->replay, &info,
        &(replay_plan){&choice, run->ranks, run->seed, batch->terms.costs, batch->terms.step_s});
    self->films[r] = run->filmed ? film_create(self->frames) : NULL;
    return CROWDCUT_OK;
}

static crowdcut_status set_up(player *self, crowdcut_error *err)
{
    const batch *batch = self->batch;
    TRY(catalogue_load_plugins(batch->settings, err));
    TRY(options_for_source(batch->settings, &self->options, err));
    choice first; /* a batch's runs agree in this */
    TRY(batch_choice(batch, 0, &first, err));
    given_choose_frames(&first, &self->options);
    TRY(open_for(self, batch->runs, &self->source, err));
    const stretch *part = &batch->terms.stretch;
    self->frames = part->frames ? part->frames : self->source->info.frames;

    /* Only the world differs between the runs, and a source is the way to it. */
    g_autoptr(source) other = NULL;
    for (size_t r = 0; r < batch->run_count; r++) {
        const batch_run *run = &batch->runs[r];
        if (r > 0 && (run->sector_size != run[-1].sector_size || run->view != run[-1].view)) {
            g_clear_pointer(&other, source_close);
            TRY(open_for(self, run, &other, err));
        }
        TRY(add_run(self, r, other ? other : self->source, err));
    }
    return CROWDCUT_OK;
}

static void write_assignments(player *self, const scene *shown)
{
    csv_writer *csv = &self->assignments;
    const source *source = self->source;
    for (size_t i = 0; i < shown->frame->count; i++) {
        const uint64_t id = shown->frame->id[i];
        const char *label = source->id_label ? source->id_label(source, id) : NULL;
        csv_integer(csv, (uint64_t)shown->frame->index);
        if (label)
            csv_text(csv, label);
        else
            csv_integer(csv, id);
        csv_integer(csv, (uint64_t)shown->agent_rank[i]);
        csv_end_row(csv);
    }
}

/* Whether any run is still going. */
static bool observe(player *self, const frame *now)
{
    bool going = false;
    for (size_t r = 0; r < self->batch->run_count; r++) {
        if (replay_failure(self->replay, r))
            continue;
        going = true;
        const bool filmed = self->films[r] && film_wants(self->films[r], now->index);
        if (!filmed && !self->assignments.file)
            continue;
        const scene shown = replay_scene(self->replay, r, self->source->info.ground);
        if (filmed)
            film_add(self->films[r], &shown);
        if (self->assignments.file)
            write_assignments(self, &shown);
    }
    return going;
}

static crowdcut_status write_partition(player *self, const frame *now, crowdcut_error *err)
{
    const ownership *owned = self->assignments.file ? replay_ownership(self->replay, 0) : NULL;
    if (!owned || !owned->level->owns_space)
        return CROWDCUT_OK;
    return partition_write(&self->partition, self->batch->assignments, owned, now->index, err);
}

static crowdcut_status play_frames(player *self, crowdcut_error *err)
{
    const int64_t first = self->batch->terms.stretch.first;
    double start_s = 0;
    for (int64_t done = 0; done < first + self->frames;) {
        const frame *next = NULL;
        TRY(self->ahead ? prefetch_next(self->ahead, &next, err)
                        : source_next(self->source, &next, err));
        self->watch->progress = (double)done / (double)(first + self->frames);
        if (!next)
            break;
        done += !next->between;
        if (done <= first)
            continue;
        start_s = next->index == first ? next->time_s : start_s;
        frame now = *next;
        now.index -= first;
        now.time_s -= start_s;
        TRY(replay_advance(self->replay, &now, err));
        if (now.between)
            continue;
        if (!observe(self, &now))
            break;
        TRY(write_partition(self, &now, err));
    }
    return CROWDCUT_OK;
}

/* A fault in the source is the failure of all its runs. */
static crowdcut_status store_runs(player *self, const char *source_fault, double elapsed_s,
                                  crowdcut_error *err)
{
    const batch *batch = self->batch;
    g_autofree run_result *outcomes = g_new0(run_result, batch->run_count);
    journal_note note = journal_note_here(elapsed_s);
    for (size_t r = 0; r < batch->run_count; r++) {
        outcomes[r].failure = source_fault;
        if (!source_fault)
            replay_finish(self->replay, r, &outcomes[r]);
        note.shared_s -= outcomes[r].partition_s;
    }
    for (size_t r = 0; r < batch->run_count; r++) {
        g_autofree char *film_path = journal_film_path(batch->journal, batch->runs[r].number);
        if (self->films[r] && !outcomes[r].failure)
            TRY(film_save(self->films[r], film_path, err));
        TRY(journal_store(batch->journal, batch->runs[r].number, &outcomes[r], &note, err));
    }
    return CROWDCUT_OK;
}

static crowdcut_status play(player *self, crowdcut_error *err)
{
    if (*self->batch->assignments) {
        TRY(csv_open(&self->assignments, self->batch->assignments, ASSIGNMENTS_NAME, err));
        fputs("frame,id,rank\n", self->assignments.file);
    }
    crowdcut_error fault;
    const gint64 start_us = g_get_monotonic_time();
    crowdcut_status status = set_up(self, &fault);
    /* Assignments ask the source for the ids' spelling. */
    if (status == CROWDCUT_OK && self->batch->terms.threads > 1 && !self->assignments.file)
        self->ahead = prefetch_start(self->source);
    if (status == CROWDCUT_OK)
        status = play_frames(self, &fault);
    prefetch_stop(self->ahead);
    TRY(partition_close(&self->partition, err));
    if (self->assignments.file)
        TRY(csv_close(&self->assignments, err));
    if (status == CROWDCUT_ERR_SYSTEM)
        return crowdcut_fail(err, status, "%s", fault.message);
    return store_runs(self, status == CROWDCUT_OK ? NULL : fault.message,
                      (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC, err);
}

crowdcut_status play_batch(const batch *batch, batch_watch *watch, crowdcut_error *err)
{
    player self = {.batch = batch,
                   .watch = watch,
                   .replay = replay_create(&watch->active),
                   .films = g_new0(film *, batch->run_count)};
    const crowdcut_status status = play(&self, err);
    for (size_t r = 0; r < batch->run_count; r++)
        g_clear_pointer(&self.films[r], film_destroy);
    g_free(self.films);
    replay_destroy(self.replay);
    source_close(self.source);
    return status;
}
