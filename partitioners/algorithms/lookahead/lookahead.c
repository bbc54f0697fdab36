/* Lookahead minimises the overhead itself, at the prices that it is given. docs/lookahead.md states
 * the objective, and leads through these files. */
#include <math.h>

#include "partitioners/algorithms/lookahead/planner.h"
#include "partitioners/core/archive.h"
#include "partitioners/core/rounds.h"

enum { FORESIGHT, EFFORT };

static const crowdcut_param lookahead_params[] = {
    [FORESIGHT] = {"foresight", CROWDCUT_PARAM_REAL, 1, 0, 1, NULL,
                   "how much of the movement seen is extrapolated; 0 shows what that is worth"},
    [EFFORT] = {"effort", CROWDCUT_PARAM_REAL, 1, 0.01, 1000, NULL,
                "scales how often it plans; more lowers the overhead, less saves time"},
    {0},
};

typedef struct lookahead {
    planner planner;
    struct {
        double called_at, least_interval;
    } clock;
} lookahead;

static crowdcut_status lookahead_start(void *state, const crowdcut_setup *setup,
                                       crowdcut_error *err)
{
    lookahead *self = state;
    self->planner.foresight = (float)setup->params[FORESIGHT];
    self->planner.effort = (float)setup->params[EFFORT];
    return planner_start(&self->planner, setup, err);
}

/* Frames between those of a sparse trace allow calls closer together than the setup says. */
static crowdcut_call with_true_interval(lookahead *self, const crowdcut_call *call, crowdcut_setup *setup)
{
    const double since = call->tick - self->clock.called_at;
    self->clock.least_interval = call->number == 0 ? call->setup->interval_ticks : fmin(self->clock.least_interval, fmax(1, since));
    self->clock.called_at = call->tick;
    *setup = *call->setup;
    setup->interval_ticks = self->clock.least_interval;
    crowdcut_call timed = *call;
    timed.setup = setup;
    return timed;
}

static crowdcut_status lookahead_assign(void *state, const crowdcut_call *call, int *owner,
                                        crowdcut_error *err)
{
    lookahead *self = state;
    crowdcut_setup setup;
    const crowdcut_call timed = with_true_interval(self, call, &setup);
    if (setup.ranks > 1)
        return planner_assign(&self->planner, &timed, owner, err);
    crowdcut_rest(call->setup, INFINITY);
    return CROWDCUT_OK;
}

static crowdcut_status lookahead_checkpoint(void *state, const crowdcut_setup *setup,
                                            crowdcut_archive *archive, crowdcut_error *err)
{
    (void)setup, (void)err;
    lookahead *self = state;
    ARCHIVE(archive, self->clock);
    planner_checkpoint(&self->planner, archive);
    return CROWDCUT_OK;
}

static void lookahead_stop(void *state)
{
    planner_stop(&((lookahead *)state)->planner);
}

const crowdcut_partitioner_type crowdcut_lookahead = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "lookahead",
    .summary = "plans ranks along a forecast of the movement, for the given prices",
    .params = lookahead_params,
    .default_level = CROWDCUT_LEVEL_AGENTS,
    .interval_ticks = {1, 1},
    .uses_costs = true,
    .works_in_3d = true,
    .works_without_grid = true,
    .state_size = sizeof(lookahead),
    .start = lookahead_start,
    .assign = lookahead_assign,
    .checkpoint = lookahead_checkpoint,
    .stop = lookahead_stop,
};
