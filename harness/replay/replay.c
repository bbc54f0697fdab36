#include "harness/replay/replay.h"

#include <glib.h>

#include "metrics/scoring/neighbours.h"
#include "partitioners/core/status.h"

/* The movement as seen on one grid. */
typedef struct viewpoint {
    double sector_size, view;
    grid *grid;
    tracking needs;   /* of all its runs */
    tracker *tracker; /* from the first frame */
    tracked_frame tracked;
    GArray *neighbours; /* of int, for each agent, if a run prices pairs */
} viewpoint;

typedef struct run {
    viewpoint *viewpoint;
    int ranks;
    bool learns;
    driver *driver;
    scorer *scorer;
    timeline *timeline;
    frame_score score;
    int64_t *neighbours; /* by rank, if it prices pairs */
    char *failure;
} run;

struct replay {
    GPtrArray *viewpoints, *runs;
    uint64_t checksum;
    volatile int *active;
    int unwatched;
    int *agent_rank, *subscribers; /* of the latest scene */
};

static void destroy_viewpoint(void *data)
{
    viewpoint *self = data;
    g_clear_pointer(&self->neighbours, g_array_unref);
    tracker_destroy(self->tracker);
    grid_destroy(self->grid);
    g_free(self);
}

replay *replay_create(volatile int *active)
{
    replay *self = g_new0(replay, 1);
    self->viewpoints = g_ptr_array_new_with_free_func(destroy_viewpoint);
    self->runs = g_ptr_array_new_with_free_func(g_free);
    self->active = active ? active : &self->unwatched;
    *self->active = CROWDCUT_NONE;
    return self;
}

void replay_destroy(replay *self)
{
    if (!self)
        return;
    for (guint r = 0; r < self->runs->len; r++) {
        const run *each = self->runs->pdata[r];
        *self->active = (int)r;
        driver_destroy(each->driver);
        *self->active = CROWDCUT_NONE;
        if (each->scorer)
            each->scorer->destroy(each->scorer);
        timeline_destroy(each->timeline);
        g_free(each->neighbours);
        g_free(each->failure);
    }
    g_ptr_array_unref(self->runs);
    g_ptr_array_unref(self->viewpoints);
    g_free(self->agent_rank);
    g_free(self->subscribers);
    g_free(self);
}

static crowdcut_status find_viewpoint(replay *self, const source_info *info, viewpoint **out,
                                      crowdcut_error *err)
{
    for (guint v = 0; v < self->viewpoints->len; v++) {
        *out = self->viewpoints->pdata[v];
        if ((*out)->sector_size == info->world.sector_size && (*out)->view == info->world.view)
            return CROWDCUT_OK;
    }
    viewpoint *added = *out = g_new(viewpoint, 1);
    *added = (viewpoint){.sector_size = info->world.sector_size, .view = info->world.view};
    const crowdcut_status status = grid_create(&info->world, info->scale, &added->grid, err);
    if (status == CROWDCUT_OK)
        g_ptr_array_add(self->viewpoints, added);
    else
        destroy_viewpoint(added);
    return status;
}

static crowdcut_status start_run(replay *self, run *added, const source_info *info,
                                 const replay_plan *plan, crowdcut_error *err)
{
    TRY(find_viewpoint(self, info, &added->viewpoint, err));
    const grid *grid = added->viewpoint->grid;
    const level *level = level_of(plan->choice->level);
    added->viewpoint->needs |= level->to_call | level->to_count_halo;
    const balancer_config balancing = {plan->choice,     grid,        plan->ranks,
                                       plan->seed,       plan->costs, info->ticks_per_frame,
                                       info->weight_unit};
    TRY(driver_create(&balancing, NULL, &added->driver, err));
    added->ranks = plan->ranks;
    added->learns = plan->choice->type->learns;
    added->scorer = scorer_create(driver_ownership(added->driver));
    added->timeline =
        timeline_create(&(timeline_config){plan->ranks, plan->costs, info->frames, info->frame_dt_s,
                                           plan->step_s, plan->choice->level, info->weight_unit});
    timeline_charge_rebuilds(added->timeline, plan->choice, info->ticks_per_frame);
    if (plan->costs.pair > 0) {
        added->neighbours = g_new(int64_t, (gsize)plan->ranks);
        if (!added->viewpoint->neighbours)
            added->viewpoint->neighbours = g_array_new(FALSE, FALSE, sizeof(int));
    }
    return CROWDCUT_OK;
}

void replay_add(replay *self, const source_info *info, const replay_plan *plan)
{
    run *added = g_new0(run, 1);
    crowdcut_error err;
    *self->active = (int)self->runs->len;
    if (start_run(self, added, info, plan, &err) != CROWDCUT_OK)
        added->failure = g_strdup(err.message);
    *self->active = CROWDCUT_NONE;
    g_ptr_array_add(self->runs, added);
}

static void sum_neighbours(run *self)
{
    const viewpoint *seen = self->viewpoint;
    const ownership *owned = driver_ownership(self->driver);
    g_autofree int *rank = g_new(int, seen->neighbours->len);
    owned->level->place(owned, &seen->tracked, rank);
    memset(self->neighbours, 0, (size_t)self->ranks * sizeof *self->neighbours);
    for (guint i = 0; i < seen->neighbours->len; i++)
        self->neighbours[rank[i]] += g_array_index(seen->neighbours, int, i);
    self->score.neighbours = self->neighbours;
}

static crowdcut_status advance_run(run *self, crowdcut_error *err)
{
    const viewpoint *seen = self->viewpoint;
    if (self->learns && driver_is_due(self->driver, seen->tracked.frame))
        driver_ownership(self->driver)->last = timeline_since_call(self->timeline);
    TRY(driver_advance(self->driver, &seen->tracked, NULL, err));
    TRY(self->scorer->advance(self->scorer, &seen->tracked, &self->score, err));
    self->score.operations = driver_ownership(self->driver)->operations;
    if (self->neighbours)
        sum_neighbours(self);
    timeline_add(self->timeline, seen->tracked.frame, &self->score);
    return CROWDCUT_OK;
}

crowdcut_status replay_advance(replay *self, const frame *frame, crowdcut_error *err)
{
    self->checksum += frame_checksum(frame);
    for (guint v = 0; v < self->viewpoints->len; v++) {
        viewpoint *each = self->viewpoints->pdata[v];
        if (!each->tracker)
            TRY(tracker_create(each->grid, each->needs, &each->tracker, err));
        TRY(tracker_advance(each->tracker, frame, &each->tracked, err));
        if (each->neighbours)
            neighbours_count(
                each->grid, frame,
                (int *)(void *)g_array_set_size(each->neighbours, (guint)frame->count)->data);
    }
    for (guint r = 0; r < self->runs->len; r++) {
        run *each = self->runs->pdata[r];
        crowdcut_error reason;
        *self->active = (int)r;
        if (!each->failure && advance_run(each, &reason) != CROWDCUT_OK)
            each->failure = g_strdup(reason.message);
    }
    *self->active = CROWDCUT_NONE;
    return CROWDCUT_OK;
}

static run *run_at(const replay *self, size_t number)
{
    return self->runs->pdata[number];
}

const char *replay_failure(const replay *self, size_t run)
{
    return run_at(self, run)->failure;
}

const ownership *replay_ownership(const replay *self, size_t run)
{
    return driver_ownership(run_at(self, run)->driver);
}

const frame_score *replay_score(const replay *self, size_t run)
{
    return &run_at(self, run)->score;
}

scene replay_scene(replay *self, size_t run, const ground *ground)
{
    const struct run *shown = run_at(self, run);
    const tracked_frame *tracked = &shown->viewpoint->tracked;
    const grid *grid = shown->viewpoint->grid;
    self->agent_rank = g_renew(int, self->agent_rank, tracked->frame->count);
    const ownership *owned = driver_ownership(shown->driver);
    owned->level->place(owned, tracked, self->agent_rank);
    self->subscribers = g_renew(int, self->subscribers, (gsize)grid->sectors.count);
    for (int s = 0; s < grid->sectors.count; s++)
        self->subscribers[s] = shown->scorer->subscribers(shown->scorer, s);
    return (scene){.grid = grid,
                   .ground = ground,
                   .frame = tracked->frame,
                   .ranks = shown->ranks,
                   .agent_rank = self->agent_rank,
                   .sector_owner = owned->sector_owner,
                   .boxes = owned->regions ? owned->regions->boxes : NULL,
                   .subscribers = self->subscribers,
                   .counts = shown->score.counts,
                   .migrations = timeline_migrations(shown->timeline)};
}

void replay_finish(replay *self, size_t run, run_result *out)
{
    const struct run *finished = run_at(self, run);
    out->failure = finished->failure;
    if (finished->failure)
        return;
    out->checksum = self->checksum;
    out->partition_s = driver_seconds(finished->driver);
    timeline_finish(finished->timeline, out);
}
