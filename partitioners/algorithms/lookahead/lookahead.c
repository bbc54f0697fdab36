/* Lookahead minimises the overhead itself, at the prices that it is given. docs/lookahead.md states
 * the objective, and leads through these files. */
#include <math.h>

#include "partitioners/algorithms/lookahead/pairs.h"
#include "partitioners/algorithms/lookahead/planner.h"
#include "partitioners/algorithms/lookahead/regions/tiler.h"
#include "partitioners/core/archive.h"
#include "partitioners/core/status.h"

enum { FORESIGHT, STALENESS, EFFORT };

static const crowdcut_param lookahead_params[] = {
    [FORESIGHT] = {"foresight", CROWDCUT_PARAM_REAL, 1, 0, 1, NULL,
                   "how much of the movement seen is extrapolated; 0 shows what that is worth"},
    [STALENESS] = {"staleness", CROWDCUT_PARAM_REAL, 0.03, 0, 10, NULL,
                   "share by which overhead may grow between plans; more saves time"},
    [EFFORT] = {"effort", CROWDCUT_PARAM_REAL, 1, 0.01, 1000, NULL,
                "scales how often it plans; more lowers the overhead, less saves time"},
    {0},
};

typedef struct lookahead {
    planner planner;
    tiler tiler;
    struct {
        double called_at, least_interval;
    } clock;
} lookahead;

static crowdcut_status lookahead_start(void *state, const crowdcut_setup *setup,
                                       crowdcut_error *err)
{
    lookahead *self = state;
    self->planner.foresight = self->tiler.foresight = (float)setup->params[FORESIGHT];
    self->planner.pace.staleness = setup->params[STALENESS];
    self->planner.pace.effort = self->tiler.effort = (float)setup->params[EFFORT];
    return setup->level == CROWDCUT_LEVEL_REGIONS ? CROWDCUT_OK
                                                  : planner_start(&self->planner, setup, err);
}

/* `cuts` is NULL at the levels without them. */
static crowdcut_status lookahead_cut(void *state, const crowdcut_call *given, crowdcut_cut *cuts,
                                     int *owner, crowdcut_error *err)
{
    lookahead *self = state;
    crowdcut_setup setup = *given->setup;
    crowdcut_call call = *given;
    call.setup = &setup;
    if (setup.ranks == 1) {
        crowdcut_rest(&setup, INFINITY);
        return CROWDCUT_OK;
    }
    /* Frames between those of a sparse trace allow calls closer together than the setup says. */
    if (call.number > 0)
        setup.interval_ticks =
            fmin(self->clock.least_interval, fmax(1, call.tick - self->clock.called_at));
    self->clock.least_interval = setup.interval_ticks;
    self->clock.called_at = call.tick;
    SCOPED_ARENA(memory);
    if (setup.costs.pair > 0)
        TRY(add_pairs_to_loads(&call, &setup, &memory, err));
    return cuts ? tiler_cut(&self->tiler, &call, cuts, owner, err)
                : planner_assign(&self->planner, &call, owner, err);
}

static crowdcut_status lookahead_assign(void *state, const crowdcut_call *call, int *owner,
                                        crowdcut_error *err)
{
    return lookahead_cut(state, call, NULL, owner, err);
}

static crowdcut_status lookahead_checkpoint(void *state, const crowdcut_setup *setup,
                                            crowdcut_archive *archive, crowdcut_error *err)
{
    (void)setup, (void)err;
    lookahead *self = state;
    ARCHIVE(archive, self->clock);
    tiler_checkpoint(&self->tiler, archive);
    planner_checkpoint(&self->planner, archive);
    return CROWDCUT_OK;
}

static void lookahead_stop(void *state)
{
    tiler_stop(&((lookahead *)state)->tiler);
    planner_stop(&((lookahead *)state)->planner);
}

const crowdcut_partitioner_type crowdcut_lookahead = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "lookahead",
    .summary = "plans ranks along a forecast of the movement, for the given prices",
    .params = lookahead_params,
    .default_level = CROWDCUT_LEVEL_AGENTS,
    .interval_ticks = {1, 1, 1},
    .uses_costs = true,
    .works_in_3d = true,
    .works_without_grid = true,
    .state_size = sizeof(lookahead),
    .start = lookahead_start,
    .assign = lookahead_assign,
    .cut = lookahead_cut,
    .distribution = CROWDCUT_DISTRIBUTED_AT_REGIONS,
    .checkpoint = lookahead_checkpoint,
    .stop = lookahead_stop,
};
