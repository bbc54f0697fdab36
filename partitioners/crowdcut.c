/* The interface for simulators: replay's pipeline, fed one frame at a time by the caller. */
#include "partitioners/crowdcut.h"

#include <math.h>
#include <stdlib.h>

#include "partitioners/core/costs.h"
#include "partitioners/core/driver.h"
#include "partitioners/core/intake.h"
#include "partitioners/core/status.h"

struct crowdcut_partitioner {
    crowdcut_world world;
    grid *grid;
    intake intake;
    frame frame;
    tracker *tracker;
    driver *driver;
    bool broken;

    VECTOR(int) placed, rank, slot_rank, cell_owner;
    VECTOR(crowdcut_move) moves;
};

const char *crowdcut_version(void)
{
    return CROWDCUT_VERSION;
}

static crowdcut_costs costs_of(const crowdcut_config *config)
{
    return config->costs ? *config->costs : (crowdcut_costs)COSTS_WALKSIM;
}

static crowdcut_status check_config(const crowdcut_config *config, crowdcut_error *err)
{
    if (!config->partitioner && !config->type)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "name a partitioner, such as \"lookahead\"");
    const crowdcut_costs costs = costs_of(config);
    const double values[] = {costs.halo,    costs.migration,        costs.sector,   costs.message,
                             costs.call,    costs.subscription,     costs.handover, costs.pair,
                             costs.rebuild, config->ticks_per_frame};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        if (!(values[i] >= 0 && isfinite(values[i])))
            return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                                 "a price or ticks_per_frame is %g; choose 0 or more", values[i]);
    return config->type ? fail_within(err, choice_check_type(config->type, err), "the type")
                        : CROWDCUT_OK;
}

static crowdcut_status set_up(crowdcut_partitioner *self, const crowdcut_config *config,
                              crowdcut_error *err)
{
    TRY(check_config(config, err));
    choice choice;
    TRY(choice_parse(config->partitioner ? config->partitioner : config->type->name, &config->type,
                     config->type ? 1 : 0, &choice, err));
    TRY(grid_create(&config->world, intake_scale(&config->world), &self->grid, err));
    self->world = config->world;
    self->world.cells = NULL;
    self->frame =
        (frame){.time_s = NAN, .ticks = config->ticks_per_frame > 0 ? config->ticks_per_frame : 1};

    TRY(tracker_create(self->grid, level_of(choice.level)->to_call, &self->tracker, err));
    const balancer_config balancing = {.choice = &choice,
                                       .grid = self->grid,
                                       .ranks = config->ranks,
                                       .seed = config->seed,
                                       .costs = costs_of(config),
                                       .ticks_per_frame = self->frame.ticks};
    return driver_create(&balancing, NULL, &self->driver, err);
}

crowdcut_status crowdcut_partitioner_create(const crowdcut_config *config,
                                            crowdcut_partitioner **out, crowdcut_error *err)
{
    *out = calloc(1, sizeof **out);
    const crowdcut_status status = *out ? set_up(*out, config, err) : fail_memory(err);
    if (status != CROWDCUT_OK) {
        crowdcut_partitioner_destroy(*out);
        *out = NULL;
    }
    return status;
}

void crowdcut_partitioner_destroy(crowdcut_partitioner *self)
{
    if (!self)
        return;
    driver_destroy(self->driver);
    tracker_destroy(self->tracker);
    grid_destroy(self->grid);
    intake_release(&self->intake);
    free(self->placed.at);
    free(self->rank.at);
    free(self->slot_rank.at);
    free(self->cell_owner.at);
    free(self->moves.at);
    free(self);
}

static bool list_ranks_and_moves(crowdcut_partitioner *self, const tracked_frame *tracked,
                                 const ownership *owned, const int *present)
{
    if (!VECTOR_RESIZE(self->placed, self->frame.count) ||
        !VECTOR_RESIZE(self->rank, self->frame.count) ||
        !VECTOR_RESIZE(self->slot_rank, tracked->slot_count))
        return false;
    for (size_t c = 0; c < tracked->change_count; c++)
        if (tracked->changes[c].from == CROWDCUT_NONE)
            self->slot_rank.at[tracked->changes[c].slot] = CROWDCUT_NONE;
    owned->level->place(owned, tracked, self->placed.at);
    self->moves.count = 0;
    for (size_t i = 0; i < self->frame.count; i++) {
        int *kept = &self->slot_rank.at[tracked->slot[i]];
        const crowdcut_move move = {intake_index(&self->intake, i), present ? present[i] : *kept,
                                    self->placed.at[i]};
        *kept = self->rank.at[move.agent] = move.to;
        if (move.from != move.to && move.from != CROWDCUT_NONE && !VECTOR_PUSH(self->moves, move))
            return false;
    }
    return true;
}

static bool list_cell_owners(crowdcut_partitioner *self, const int *sector_owner)
{
    const crowdcut_sectors *sectors = &self->grid->sectors;
    const size_t cells = (size_t)sectors->columns * (size_t)sectors->rows * (size_t)sectors->layers;
    if (!VECTOR_RESIZE(self->cell_owner, cells))
        return false;
    for (size_t c = 0; c < cells; c++)
        self->cell_owner.at[c] = sectors->of_cell[c] == CROWDCUT_NONE
                                     ? CROWDCUT_NONE
                                     : sector_owner[sectors->of_cell[c]];
    return true;
}

crowdcut_status crowdcut_partitioner_assign(crowdcut_partitioner *self,
                                            const crowdcut_agents *agents, crowdcut_assignment *out,
                                            crowdcut_error *err)
{
    if (self->broken)
        return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER,
                             "an earlier frame failed halfway; create a new partitioner");
    TRY(intake_frame(&self->intake, &self->world, agents, &self->frame, err));
    const ownership *owned = driver_ownership(self->driver);
    const int *present = NULL;
    intake *taken = &self->intake;
    TRY(intake_indices(taken, agents, agents->rank, "rank", owned->ranks, &taken->rank, &present,
                       err));
    TRY(intake_indices(taken, agents, agents->sector, "sector", self->grid->sectors.count,
                       &taken->sector, &self->frame.sector, err));

    self->broken = true;
    tracked_frame tracked;
    TRY(tracker_advance(self->tracker, &self->frame, &tracked, err));
    TRY(driver_advance(self->driver, &tracked, present, err));
    if (!list_ranks_and_moves(self, &tracked, owned, present) ||
        (owned->called && owned->sector_owner && !self->grid->sectors.graph &&
         !list_cell_owners(self, owned->sector_owner)))
        return fail_memory(err);
    self->broken = false;

    self->frame.index++;
    *out = (crowdcut_assignment){.rank = self->rank.at,
                                 .moves = self->moves.at,
                                 .move_count = self->moves.count,
                                 .cell_owner = self->cell_owner.at,
                                 .sector_owner = owned->sector_owner,
                                 .boxes = owned->regions ? owned->regions->boxes : NULL,
                                 .cuts = owned->regions ? owned->regions->cuts : NULL};
    return CROWDCUT_OK;
}
