#include "harness/live/engine/engine.h"

#include <sys/resource.h>

#include "harness/live/engine/caller.h"
#include "harness/live/engine/logbook.h"
#include "harness/live/pictures.h"
#include "harness/workers/journal.h"
#include "partitioners/core/status.h"

typedef struct engine {
    const job *job;
    post post;
    source *source;
    grid *grid;
    homes homes;
    directory *directory;
    holding held;
    caller *caller;
    logbook *logbook;
    parcel halo;
    double pieces;
} engine;

static crowdcut_status open_world(engine *self, crowdcut_error *err)
{
    /* The job says how many frames there are, which spares the ranks a pass over a trace. */
    source_options options = self->job->options;
    options.duration_s = 0;
    TRY(source_open(self->job->batch.source, &options, &self->source, err));
    TRY(grid_create(&self->source->info.world, self->source->info.scale, &self->grid, err));
    if (self->job->terms.sync == SYNC_NEIGHBOURS &&
        MAX(self->grid->x.reach, self->grid->y.reach) > 1)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "a view of %g reaches past the neighbours of a sector of %g; choose "
                             "--sync partial, or a larger --sector-size",
                             self->grid->sectors.view,
                             MIN(self->grid->sectors.width, self->grid->sectors.height));
    return homes_init(&self->homes, self->grid, self->job->choice.level, self->post.ranks, err);
}

static crowdcut_status open_mover(engine *self, crowdcut_error *err)
{
    const source_info *info = &self->source->info;
    if (info->reach) {
        self->held.mover = mover_for_trace(self->source, &self->post, &self->homes);
        return CROWDCUT_OK;
    }
    return mover_for_crowd(self->job->batch.source, &self->job->options, info, self->post.rank,
                           &self->homes, &self->held.mover, err);
}

static crowdcut_status set_up(engine *self, crowdcut_error *err)
{
    const job *job = self->job;
    post *post = &self->post;
    TRY(open_world(self, err));
    TRY(open_mover(self, err));
    self->directory = directory_create(self->grid, self->homes.owner, job->terms.sync, post);
    TRY(holding_init(&self->held, self->held.mover, &self->homes, self->directory, post,
                     job->terms.agent_bytes, err));
    const source_info *info = &self->source->info;
    const batch_terms *terms = &job->batch.terms;
    const balancer_config balancing = {&job->choice,      self->grid,   post->ranks,
                                       job->options.seed, terms->costs, info->ticks_per_frame};
    TRY(caller_create(&balancing, &self->homes, post, &self->caller, err));
    const timeline_config timing = {post->ranks, terms->costs, job->frames, info->frame_dt_s,
                                    terms->step_s};
    return logbook_create(&timing, job->batch.journal, post, &self->logbook, err);
}

static void tear_down(engine *self)
{
    logbook_destroy(self->logbook);
    caller_destroy(self->caller);
    holding_release(&self->held);
    directory_destroy(self->directory);
    homes_release(&self->homes);
    grid_destroy(self->grid);
    source_close(self->source);
    g_free(self->halo.bytes);
    post_release(&self->post);
}

/* Spends processor time, not wall time, so that ranks that share a core slow each other down. */
static void work_for(double seconds)
{
    if (seconds <= 0)
        return;
    const double end_s = post_cpu_seconds() + seconds;
    while (post_cpu_seconds() < end_s)
        continue;
}

static crowdcut_status move(engine *self, crowdcut_error *err)
{
    mover *mover = self->held.mover;
    post_enter(&self->post, PHASE_AGENTS);
    TRY(mover->advance(mover, &self->halo, err));
    work_for(self->job->terms.agent_work_s * (double)self->held.load * mover->frame.ticks);
    post_enter(&self->post, PHASE_SYNCHRONISATION);
    return holding_follow_moves(&self->held, err);
}

static crowdcut_status migrate(engine *self, const call_outcome *call, int64_t *migrations,
                               crowdcut_error *err)
{
    const int *owner = self->homes.owner;
    if (!owner && !call->called)
        return CROWDCUT_OK;
    post_enter(&self->post, PHASE_MIGRATION);
    for (size_t h = 0; h < call->handover_count; h++)
        directory_note_handover(self->directory, call->handovers[h].sector);
    const destinations where = {owner ? owner : call->rank, owner != NULL, call->called};
    return holding_migrate(&self->held, where, migrations, err);
}

/* Sort-last: each rank draws its own share, and a reduction lays the images over each other. */
static crowdcut_status draw(engine *self, crowdcut_error *err)
{
    post *post = &self->post;
    const frame *own = self->held.tracked.frame;
    g_autofree int *agent_rank = g_new(int, own->count);
    for (size_t i = 0; i < own->count; i++)
        agent_rank[i] = post->rank;
    const scene shot = {.grid = self->grid,
                        .ground = self->source->info.ground,
                        .frame = own,
                        .ranks = post->ranks,
                        .agent_rank = agent_rank,
                        .sector_owner = self->homes.owner,
                        .subscribers = directory_subscribers(self->directory)};
    g_autoptr(raster) image = picture_draw(&shot, post->rank);
    post_reduce_max(post, CHANNEL_OUTPUT, image->keys, image->width * image->height);
    return post->rank ? CROWDCUT_OK : picture_save(image, &self->job->terms, own->index, err);
}

static crowdcut_status record(engine *self, const call_outcome *call, log_row *row,
                              crowdcut_error *err)
{
    post_enter(&self->post, PHASE_OUTPUT);
    const frame *own = self->held.tracked.frame;
    const bool first = own->index == 0;
    if (self->post.rank == 0 && (first || call->handover_count > 0 || call->rank))
        self->pieces = directory_pieces(self->directory);
    const frame_score common = {.handovers = first ? 0 : (int64_t)call->handover_count,
                                .called = call->called,
                                .pieces = self->pieces};
    row->counts.load = self->held.load;
    row->checksum = frame_checksum(own);
    TRY(logbook_add(self->logbook, own, &common, row, err));
    return picture_is_due(&self->job->terms, own->index) ? draw(self, err) : CROWDCUT_OK;
}

static crowdcut_status advance(engine *self, crowdcut_error *err)
{
    call_outcome call;
    log_row row = {0};
    TRY(move(self, err));
    TRY(caller_advance(self->caller, &self->held, &call, err));
    TRY(migrate(self, &call, &row.migrations, err));
    post_enter(&self->post, PHASE_SYNCHRONISATION);
    directory_synchronise(self->directory, &self->held.tracked, &self->halo, &row.counts);
    return record(self, &call, &row, err);
}

static crowdcut_status finish(engine *self, rank_usage *usage, crowdcut_error *err)
{
    post *post = &self->post;
    post_enter(post, PHASE_WAITING);
    struct rusage used;
    getrusage(RUSAGE_SELF, &used);
    post->usage.peak_memory_bytes = used.ru_maxrss * 1024;
    MPI_Gather(&post->usage, sizeof *usage, MPI_BYTE, usage, sizeof *usage, MPI_BYTE, 0,
               MPI_COMM_WORLD);
    if (post->rank > 0)
        return CROWDCUT_OK;
    run_result run = {.partition_s = caller_seconds(self->caller)};
    logbook_finish(self->logbook, &run);
    const journal_note note = journal_note_here(0);
    return journal_store(self->job->batch.journal, 0, &run, &note, err);
}

static crowdcut_status run(engine *self, rank_usage *usage, crowdcut_error *err)
{
    TRY(set_up(self, err));
    TRY(advance(self, err));
    post_end_start(&self->post);
    for (int64_t index = 1; index < self->job->frames; index++)
        TRY(advance(self, err));
    return finish(self, usage, err);
}

crowdcut_status engine_run(const job *job, rank_usage *usage, crowdcut_error *err)
{
    engine self = {.job = job};
    post_init(&self.post);
    const crowdcut_status status = run(&self, usage, err);
    tear_down(&self);
    return status;
}
