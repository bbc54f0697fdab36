/* The interface for simulators: replay's pipeline, fed one frame at a time by the caller. */
#include "partitioners/library/partitioner.h"

#include <math.h>
#include <stdlib.h>

#include "partitioners/core/costs.h"
#include "partitioners/core/status.h"
#include "partitioners/distributed/communicator.h"
#include "partitioners/geometry/graph.h"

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
    const double values[] = {
        costs.halo,    costs.migration,    costs.sector,           costs.message,
        costs.call,    costs.subscription, costs.handover,         costs.pair,
        costs.rebuild, costs.operation,    config->ticks_per_frame};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        if (!(values[i] >= 0 && isfinite(values[i])))
            return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                                 "a price or ticks_per_frame is %g; choose 0 or more", values[i]);
    return config->type ? fail_within(err, choice_check_type(config->type, err), "the type")
                        : CROWDCUT_OK;
}

/* Where sectors play no part, they need no size, and take no memory. */
static crowdcut_world world_as_one_sector(const crowdcut_world *world)
{
    crowdcut_world whole = *world;
    const crowdcut_box box = world_box(world);
    whole.cells = NULL;
    whole.graph = NULL;
    whole.sector_size = world->view;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        whole.sector_size = fmax(whole.sector_size, box.high[a] - box.low[a]);
    return whole;
}

static crowdcut_status set_up_world(crowdcut_partitioner *self, const crowdcut_config *config,
                                    crowdcut_error *err)
{
    TRY(check_config(config, err));
    TRY(choice_parse(config->partitioner ? config->partitioner : config->type->name, &config->type,
                     config->type ? 1 : 0, &self->choice, err));
    self->world = config->world;
    TRY(graph_complete_world(&self->world, err));
    if (!level_has_sectors(self->choice.level))
        self->world = world_as_one_sector(&self->world);
    TRY(grid_create(&self->world, intake_scale(&self->world), &self->grid, err));
    self->world.cells = NULL;
    self->world.graph = self->grid->sectors.graph;
    self->frame =
        (frame){.time_s = NAN, .ticks = config->ticks_per_frame > 0 ? config->ticks_per_frame : 1};
    return tracker_create(self->grid, level_of(self->choice.level)->to_call, &self->tracker, err);
}

crowdcut_status partitioner_set_up(crowdcut_partitioner *self, const crowdcut_config *config,
                                   crowdcut_error *err)
{
    TRY(communicator_agree(self->comm, set_up_world(self, config, err), err));
    const balancer_config balancing = {.choice = &self->choice,
                                       .grid = self->grid,
                                       .ranks = config->ranks,
                                       .seed = config->seed,
                                       .costs = costs_of(config),
                                       .ticks_per_frame = self->frame.ticks};
    return driver_create(&balancing, self->comm, &self->driver, err);
}

crowdcut_status crowdcut_partitioner_create(const crowdcut_config *config,
                                            crowdcut_partitioner **out, crowdcut_error *err)
{
    *out = calloc(1, sizeof **out);
    const crowdcut_status status = *out ? partitioner_set_up(*out, config, err) : fail_memory(err);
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
    free(self->checkpoint.saved.at);
    distributed_destroy(self->distributed);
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

crowdcut_status partitioner_take_frame(const crowdcut_partitioner *self, intake *taken,
                                       const crowdcut_agents *agents, frame *out,
                                       crowdcut_error *err)
{
    if (self->comm && agents->count > 0 && !agents->id)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "on MPI ranks, give each agent an id of its own");
    TRY(intake_frame(taken, &self->world, agents, out, err));
    return intake_indices(taken, agents,
                          level_has_sectors(self->choice.level) ? agents->sector : NULL, "sector",
                          self->grid->sectors.count, &taken->sector, &out->sector, err);
}

/* On MPI ranks, an agent is where it is passed in, unless it is a newcomer. */
static crowdcut_status take_present(crowdcut_partitioner *self, const crowdcut_agents *agents,
                                    const int **out, crowdcut_error *err)
{
    index_list *present = &self->intake.rank;
    TRY(intake_indices(&self->intake, agents, agents->rank, "rank",
                       driver_ownership(self->driver)->ranks, present, out, err));
    if (!self->comm)
        return CROWDCUT_OK;
    if (!VECTOR_RESIZE(*present, agents->count))
        return fail_memory(err);
    for (size_t i = 0; i < agents->count; i++)
        present->at[i] =
            agents->rank && present->at[i] == CROWDCUT_NONE ? CROWDCUT_NONE : self->comm->rank;
    *out = present->at;
    return CROWDCUT_OK;
}

static crowdcut_status place_agents(crowdcut_partitioner *self, const int *present,
                                    crowdcut_error *err)
{
    const ownership *owned = driver_ownership(self->driver);
    tracked_frame tracked;
    const crowdcut_status status = tracker_advance(self->tracker, &self->frame, &tracked, err);
    TRY(driver_is_due(self->driver, &self->frame) ? communicator_agree(self->comm, status, err)
                                                  : status);
    TRY(driver_advance(self->driver, &tracked, present, err));
    if (!list_ranks_and_moves(self, &tracked, owned, present) ||
        (owned->called && owned->sector_owner && !self->grid->sectors.graph &&
         !list_cell_owners(self, owned->sector_owner)))
        return fail_memory(err);
    return CROWDCUT_OK;
}

crowdcut_status crowdcut_partitioner_assign(crowdcut_partitioner *self,
                                            const crowdcut_agents *agents, crowdcut_assignment *out,
                                            crowdcut_error *err)
{
    if (self->broken)
        return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER,
                             "an earlier frame failed halfway; create a new partitioner");
    const int *present = NULL;
    crowdcut_status status = partitioner_take_frame(self, &self->intake, agents, &self->frame, err);
    if (status == CROWDCUT_OK)
        status = take_present(self, agents, &present, err);
    TRY(communicator_agree(self->comm, status, err));

    self->broken = true;
    const ownership *owned = driver_ownership(self->driver);
    TRY(communicator_agree(self->comm, place_agents(self, present, err), err));
    /* Else the census would miss where an agent that has just migrated arrives from. */
    if (self->comm && owned->level->to_call & TRACK_CENSUS)
        TRY(distributed_follow_migration(self, agents, err));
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
