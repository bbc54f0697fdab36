/* The distributed simulation, after Thiel's thesis (sections 3.2, 4.1.2 and 4.6). In each frame a
 * rank moves its agents, joins in rebalancing if that is due, migrates, exchanges the halo, and
 * logs what it really held, sent and received. It shares no counting with replay, so that their
 * agreement proves something. */
#include "harness/live/call_log.h"
#include "harness/live/engine/frame_log.h"
#include "harness/live/engine/local_agents.h"
#include "harness/live/job.h"
#include "harness/live/pictures.h"
#include "harness/live/watch/watch.h"
#include "harness/workers/journal.h"
#include "partitioners/calls/driver.h"
#include "partitioners/core/status.h"

typedef struct engine {
    const job *job;
    comm comm;
    source *source;
    grid *grid;
    driver *driver;
    ownership *owned;
    halo *halo;
    local_agents local;
    frame_log *log;
    call_log *calls;    /* NULL unless the check needs it */
    watch *watch;       /* NULL without --watch */
    int64_t migrations; /* away from this rank so far */
    bool ended;
} engine;

static crowdcut_status open_world(engine *self, crowdcut_error *err)
{
    /* The job says how many frames there are, which spares the ranks a pass over a trace. */
    source_options options = self->job->options;
    options.duration_s = 0;
    TRY(source_open(self->job->batch.source, &options, &self->source, err));
    TRY(grid_create(&self->source->info.world, self->source->info.scale, &self->grid, err));
    const job *job = self->job;
    const balancer_config balancing = {&job->choice,
                                       self->grid,
                                       self->comm.ranks,
                                       job->options.seed,
                                       job->batch.terms.costs,
                                       self->source->info.ticks_per_frame,
                                       self->source->info.weight_unit};
    TRY(driver_create(&balancing, &self->comm.library, &self->driver, err));
    self->owned = driver_ownership(self->driver);
    return CROWDCUT_OK;
}

static crowdcut_status open_mover(engine *self, crowdcut_error *err)
{
    const source_info *info = &self->source->info;
    if (info->reach) {
        self->local.mover = mover_for_trace(self->source, &self->comm, self->owned);
        return CROWDCUT_OK;
    }
    return mover_for_crowd(self->job->batch.source, &self->job->options, info, self->comm.rank,
                           self->owned, &self->local.mover, err);
}

static crowdcut_status set_up(engine *self, crowdcut_error *err)
{
    const job *job = self->job;
    comm *comm = &self->comm;
    TRY(comm_init(comm, err));
    TRY(open_world(self, err));
    TRY(open_mover(self, err));
    TRY(halo_create(self->owned, &job->terms, comm, &self->halo, err));
    TRY(local_init(&self->local, self->local.mover, self->owned, self->halo, job->terms.agent_bytes,
                   err));
    const source_info *info = &self->source->info;
    if (job->terms.check && call_log_is_needed(&job->choice))
        TRY(call_log_create(job->batch.journal, comm->rank, &self->calls, err));
    if (job->terms.watch)
        TRY(watch_create(job, info->weight_unit, comm, &self->watch, err));
    const batch_terms *terms = &job->batch.terms;
    const timeline_config timing = {comm->ranks,      terms->costs,  job->frames,
                                    info->frame_dt_s, terms->step_s, job->choice.level,
                                    info->weight_unit};
    return frame_log_create(&timing, &job->choice, info->ticks_per_frame, job->batch.journal, comm,
                            &self->log, err);
}

static void tear_down(engine *self)
{
    watch_destroy(self->watch);
    call_log_destroy(self->calls);
    frame_log_destroy(self->log);
    local_release(&self->local);
    halo_destroy(self->halo);
    driver_destroy(self->driver);
    grid_destroy(self->grid);
    source_close(self->source);
    comm_release(&self->comm);
}

/* Spends processor time, not wall time, so that ranks that share a core slow each other down. */
static void work_for(double seconds)
{
    if (seconds <= 0)
        return;
    const double end_s = thread_cpu_seconds() + seconds;
    while (thread_cpu_seconds() < end_s)
        continue;
}

static crowdcut_status move(engine *self, crowdcut_error *err)
{
    mover *mover = self->local.mover;
    comm_enter(&self->comm, PHASE_AGENTS);
    TRY(mover->advance(mover, &self->halo->positions, err));
    const double load = (double)self->local.load / self->source->info.weight_unit;
    work_for(self->job->terms.agent_work_s * load * mover->frame.ticks);
    comm_enter(&self->comm, PHASE_SYNCHRONISATION);
    return local_follow_moves(&self->local, err);
}

static crowdcut_status rebalance(engine *self, int64_t *migrations, crowdcut_error *err)
{
    local_agents *local = &self->local;
    const bool due = driver_is_due(self->driver, local->tracked.frame);
    if (due)
        comm_enter(&self->comm, PHASE_PARTITIONING);
    if (due && self->job->choice.type->learns)
        TRY(frame_log_since_call(self->log, &self->owned->last, err));
    TRY(driver_advance(self->driver, &local->tracked, due ? local_present_ranks(local) : NULL,
                       err));
    comm_charge_library(&self->comm, CHANNEL_PARTITIONING);
    if (self->owned->called && self->calls) {
        comm_enter(&self->comm, PHASE_OUTPUT);
        TRY(call_log_add(self->calls, self->owned, &local->tracked, &self->comm, err));
    }
    if (!self->owned->called && !self->owned->level->owns_space)
        return CROWDCUT_OK;
    comm_enter(&self->comm, PHASE_MIGRATION);
    return local_migrate(local, migrations, err);
}

/* This rank's share, without `agent_rank`. */
static scene own_scene(const engine *self, const log_row *row)
{
    return (scene){.grid = self->grid,
                   .ground = self->source->info.ground,
                   .frame = self->local.tracked.frame,
                   .ranks = self->comm.ranks,
                   .sector_owner = self->owned->sector_owner,
                   .boxes = self->owned->regions ? self->owned->regions->boxes : NULL,
                   .subscribers = self->halo->subscribers,
                   .counts = &row->counts,
                   .migrations = self->migrations};
}

/* Sort-last: each rank draws its own share, and a reduction lays the images over each other. */
static crowdcut_status draw(engine *self, scene shot, crowdcut_error *err)
{
    comm *comm = &self->comm;
    const frame *own = shot.frame;
    g_autofree int *agent_rank = g_new(int, own->count);
    for (size_t i = 0; i < own->count; i++)
        agent_rank[i] = comm->rank;
    shot.agent_rank = agent_rank;
    g_autoptr(raster) image = picture_draw(&shot, comm->rank);
    comm_reduce_max(comm, CHANNEL_OUTPUT, image->keys, image->width * image->height);
    return comm->rank ? CROWDCUT_OK : picture_save(image, &self->job->terms, own->index, err);
}

static crowdcut_status record(engine *self, log_row *row, crowdcut_error *err)
{
    const frame *own = self->local.tracked.frame;
    if (self->job->batch.terms.costs.pair > 0) {
        comm_enter(&self->comm, PHASE_AGENTS);
        row->neighbours = self->halo->count_neighbours(self->halo, own);
    }
    comm_enter(&self->comm, PHASE_OUTPUT);
    row->frame = own->index;
    row->counts.load = self->local.load;
    row->checksum = frame_checksum(own);
    TRY(frame_log_add(self->log, own, self->owned, row, err));
    self->migrations += row->migrations;
    const scene shot = own_scene(self, row);
    if (picture_is_due(&self->job->terms, own))
        TRY(draw(self, shot, err));
    if (!own->between)
        self->ended = (self->watch && !watch_frame(self->watch, &shot)) ||
                      own->index + 1 == self->job->frames;
    return CROWDCUT_OK;
}

static crowdcut_status advance(engine *self, crowdcut_error *err)
{
    log_row row = {0};
    TRY(move(self, err));
    TRY(rebalance(self, &row.migrations, err));
    comm_enter(&self->comm, PHASE_SYNCHRONISATION);
    const halo_source own = local_halo_source(&self->local);
    halo_exchange(self->halo, &own, &row);
    return record(self, &row, err);
}

static crowdcut_status finish(engine *self, job_record *outcome, crowdcut_error *err)
{
    comm *comm = &self->comm;
    comm_end(comm);
    MPI_Gather(&comm->usage, sizeof comm->usage, MPI_BYTE, outcome->usage, sizeof comm->usage,
               MPI_BYTE, 0, MPI_COMM_WORLD);
    if (comm->rank > 0)
        return CROWDCUT_OK;
    outcome->frames = self->local.tracked.frame->index + 1;
    outcome->followed_calls = call_log_is_needed(&self->job->choice);
    run_result run = {.partition_s = driver_seconds(self->driver)};
    frame_log_finish(self->log, &run);
    const journal_note note = journal_note_here(0);
    return journal_store(self->job->batch.journal, 0, &run, &note, err);
}

static crowdcut_status run(engine *self, job_record *outcome, crowdcut_error *err)
{
    TRY(set_up(self, err));
    TRY(advance(self, err));
    comm_end_start(&self->comm);
    while (!self->ended)
        TRY(advance(self, err));
    TRY(frame_log_flush(self->log, err));
    return finish(self, outcome, err);
}

crowdcut_status engine_run(const job *job, job_record *outcome, crowdcut_error *err)
{
    engine self = {.job = job};
    const crowdcut_status status = run(&self, outcome, err);
    tear_down(&self);
    return status;
}
