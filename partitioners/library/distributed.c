/* The interface for simulators on MPI ranks.
 *
 * Ghosts follow from the boxes, which every rank knows. For a halo of sectors, ranks meet at a
 * directory: each tells rank (sector mod ranks) which sectors it has agents in and which it sees,
 * and that rank tells the holders who wants them. */
#include <math.h>
#include <stdlib.h>

#include "partitioners/core/status.h"
#include "partitioners/distributed/communicator.h"
#include "partitioners/library/partitioner.h"

typedef struct interest {
    int sector, rank;
    bool holds; /* besides seeing it */
} interest;

typedef struct moved_agent {
    uint64_t id;
    double position[CROWDCUT_MAX_AXES];
    uint32_t weight;
    int sector;
} moved_agent;

struct distributed {
    communicator comm;
    intake intake; /* of the agents after their migration */
    frame frame;

    tracker *tracker; /* of what they see */
    VECTOR(interest) interests;
    pairs *wanted_by; /* by sector, the ranks */
    ghost_list ghosts;
    VECTOR(size_t) agent;
    VECTOR(int) to;
    VECTOR(double) shift[CROWDCUT_MAX_AXES];
};

static crowdcut_status create(const crowdcut_config *config, const communicator *comm,
                              crowdcut_partitioner **out, crowdcut_error *err)
{
    distributed *parallel = calloc(1, sizeof *parallel);
    crowdcut_partitioner *self = parallel ? calloc(1, sizeof *self) : NULL;
    if (!(*out = self)) {
        free(parallel);
        return fail_memory(err);
    }
    parallel->comm = *comm;
    self->distributed = parallel;
    self->comm = &parallel->comm;
    if (config->ranks != 0 && config->ranks != comm->ranks)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "ranks is %d, but the communicator has %d; leave it 0", config->ranks,
                             comm->ranks);
    return CROWDCUT_OK;
}

crowdcut_status crowdcut_mpi_create(const crowdcut_config *config, MPI_Comm mpi,
                                    crowdcut_partitioner **out, crowdcut_error *err)
{
    *out = NULL;
    communicator comm;
    crowdcut_status status = communicator_init(&comm, mpi, err);
    if (status == CROWDCUT_OK)
        status = communicator_agree(&comm, create(config, &comm, out, err), err);
    crowdcut_config whole = *config;
    whole.ranks = comm.ranks;
    if (status == CROWDCUT_OK)
        status = communicator_agree(&comm, partitioner_set_up(*out, &whole, err), err);
    if (status == CROWDCUT_OK)
        return CROWDCUT_OK;
    if (*out)
        crowdcut_partitioner_destroy(*out);
    else
        communicator_release(&comm);
    *out = NULL;
    return status;
}

void distributed_destroy(distributed *self)
{
    if (!self)
        return;
    communicator_release(&self->comm);
    intake_release(&self->intake);
    tracker_destroy(self->tracker);
    free(self->interests.at);
    pairs_destroy(self->wanted_by);
    free(self->ghosts.at);
    free(self->agent.at);
    free(self->to.at);
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        free(self->shift[a].at);
    free(self);
}

static crowdcut_status require_ranks(const crowdcut_partitioner *self, crowdcut_error *err)
{
    return self->comm ? CROWDCUT_OK
                      : crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                                      "this needs a partitioner from crowdcut_mpi_create");
}

crowdcut_status crowdcut_mpi_exchange(crowdcut_partitioner *self, crowdcut_records records,
                                      const int *to, crowdcut_records *received,
                                      crowdcut_error *err)
{
    TRY(require_ranks(self, err));
    TRY(communicator_exchange(self->comm, CROWDCUT_OK, to, &records, err));
    *received = records;
    return CROWDCUT_OK;
}

/* ---- Following a migration ---- */

static crowdcut_status take_arrivals(crowdcut_partitioner *self, const moved_agent *moved,
                                     size_t count, crowdcut_error *err)
{
    SCOPED_ARENA(scratch);
    uint64_t *id = ARENA_NEW(&scratch, uint64_t, count);
    double *position = ARENA_NEW(&scratch, double, CROWDCUT_MAX_AXES *count);
    uint32_t *weight = ARENA_NEW(&scratch, uint32_t, count);
    int *sector = ARENA_NEW(&scratch, int, count);
    if (scratch.failed)
        return fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        id[i] = moved[i].id;
        weight[i] = moved[i].weight;
        sector[i] = moved[i].sector;
        for (size_t a = 0; a < CROWDCUT_MAX_AXES; a++)
            position[a * count + i] = moved[i].position[a];
    }
    const crowdcut_agents agents = {.count = count,
                                    .id = id,
                                    .x = position,
                                    .y = position + count,
                                    .z = world_dimensions(&self->world) == 3 ? position + 2 * count
                                                                             : NULL,
                                    .weight = weight,
                                    .sector = self->grid->sectors.graph ? sector : NULL};
    distributed *parallel = self->distributed;
    TRY(partitioner_take_frame(self, &parallel->intake, &agents, &parallel->frame, err));
    tracked_frame tracked;
    return tracker_advance(self->tracker, &parallel->frame, &tracked, err);
}

crowdcut_status distributed_follow_migration(crowdcut_partitioner *self,
                                             const crowdcut_agents *agents, crowdcut_error *err)
{
    SCOPED_ARENA(scratch);
    moved_agent *moved = ARENA_NEW(&scratch, moved_agent, agents->count);
    for (size_t i = 0; moved && i < agents->count; i++)
        moved[i] = (moved_agent){agents->id[i],
                                 {agents->x[i], agents->y[i], agents->z ? agents->z[i] : 0},
                                 agents->weight ? agents->weight[i] : 1,
                                 agents->sector ? agents->sector[i] : CROWDCUT_NONE};
    crowdcut_records records = {agents->count, sizeof *moved, moved};
    TRY(communicator_exchange(self->comm, moved ? CROWDCUT_OK : fail_memory(err), self->rank.at,
                              &records, err));
    return communicator_agree(self->comm, take_arrivals(self, records.bytes, records.count, err),
                              err);
}

/* ---- The halo's plan ---- */

static bool plan_copy(distributed *self, size_t agent, int to, const double *shift)
{
    bool planned =
        VECTOR_PUSH(self->agent, intake_index(&self->intake, agent)) && VECTOR_PUSH(self->to, to);
    for (int a = 0; planned && a < CROWDCUT_MAX_AXES; a++)
        planned = VECTOR_PUSH(self->shift[a], shift[a]);
    return planned;
}

static crowdcut_status plan_ghosts(distributed *self, const regions *tiling,
                                   const crowdcut_agents *agents, crowdcut_error *err)
{
    const double *const given[] = {agents->x, agents->y, agents->z};
    const scale *scale = &tiling->grid->scale;
    for (size_t i = 0; i < self->frame.count; i++) {
        const coordinates position = frame_coordinates(&self->frame, i);
        if (regions_rank_at(tiling, position) != self->comm.rank)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "the agent with the id %llu is outside the box of rank %d; plan "
                                 "the halo after `assign` and the migration",
                                 (unsigned long long)self->frame.id[i], self->comm.rank);
        if (!regions_ghosts(tiling, position, self->comm.rank, &self->ghosts))
            return fail_memory(err);
        for (const ghost *image = self->ghosts.at; image < self->ghosts.at + self->ghosts.count;
             image++) {
            double shift[CROWDCUT_MAX_AXES] = {0};
            for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
                if (!tiling->grid->axis[a].periodic)
                    continue;
                /* The caller's position may lie whole periods from the one in the frame. */
                const double period = tiling->box.high[a] - tiling->box.low[a];
                const double inside =
                    scale->origin[a] + regions_wrap(tiling, a, position.along[a]) / scale->per_unit;
                shift[a] =
                    period * (image->periods[a] +
                              round((inside - given[a][intake_index(&self->intake, i)]) / period));
            }
            if (!plan_copy(self, i, image->rank, shift))
                return fail_memory(err);
        }
    }
    return CROWDCUT_OK;
}

static bool address(distributed *self, int to, interest message)
{
    return VECTOR_PUSH(self->to, to) && VECTOR_PUSH(self->interests, message);
}

static crowdcut_status list_interests(distributed *self, const grid *grid, tracked_frame *tracked,
                                      crowdcut_error *err)
{
    const int sectors = grid->sectors.count;
    if (!self->tracker)
        TRY(tracker_create(grid, TRACK_SECTORS | TRACK_CENSUS, &self->tracker, err));
    TRY(tracker_advance(self->tracker, &self->frame, tracked, err));
    crowdcut_rows sees;
    TRY(pairs_rows(tracked->census->sees, &sees, err));
    SCOPED_ARENA(scratch);
    bool *seen = ARENA_NEW(&scratch, bool, sectors);
    if (!seen || (!self->wanted_by && !(self->wanted_by = pairs_create(sectors))))
        return fail_memory(err);
    for (int e = 0; e < sees.start[sectors]; e++)
        seen[sees.sector[e]] = true;
    for (int s = 0; s < sectors; s++) {
        const bool holds = tracked->census->agents[s] > 0;
        if ((holds || seen[s]) &&
            !address(self, s % self->comm.ranks, (interest){s, self->comm.rank, holds}))
            return fail_memory(err);
    }
    return CROWDCUT_OK;
}

/* Sends the interests listed, and notes those that come in `wanted_by`, as rows. */
static crowdcut_status send_interests(distributed *self, crowdcut_status status,
                                      crowdcut_records *came, crowdcut_rows *wanted_by,
                                      crowdcut_error *err)
{
    *came = (crowdcut_records){self->interests.count, sizeof(interest), self->interests.at};
    TRY(communicator_exchange(&self->comm, status, self->to.at, came, err));
    self->interests.count = self->to.count = 0;
    pairs_clear(self->wanted_by);
    const interest *each = came->bytes;
    for (size_t i = 0; i < came->count; i++)
        if (pairs_add(self->wanted_by, each[i].sector, each[i].rank, 1) < 0)
            return fail_memory(err);
    return pairs_rows(self->wanted_by, wanted_by, err);
}

static crowdcut_status plan_sectors(distributed *self, crowdcut_status status, const grid *grid,
                                    crowdcut_error *err)
{
    tracked_frame tracked = {0};
    crowdcut_records came = {0};
    crowdcut_rows wanted_by = {0};
    self->interests.count = 0;
    if (status == CROWDCUT_OK)
        status = list_interests(self, grid, &tracked, err);
    status = send_interests(self, status, &came, &wanted_by, err);
    const interest *each = came.bytes;
    for (size_t i = 0; status == CROWDCUT_OK && i < came.count; i++)
        for (int e = wanted_by.start[each[i].sector];
             each[i].holds && e < wanted_by.start[each[i].sector + 1]; e++)
            if (wanted_by.sector[e] != each[i].rank &&
                !address(self, each[i].rank,
                         (interest){.sector = each[i].sector, .rank = wanted_by.sector[e]}))
                status = fail_memory(err);
    TRY(send_interests(self, status, &came, &wanted_by, err));
    for (size_t i = 0; i < self->frame.count; i++)
        for (int e = wanted_by.start[tracked.sector[i]]; e < wanted_by.start[tracked.sector[i] + 1];
             e++)
            if (!plan_copy(self, i, wanted_by.sector[e], (const double[CROWDCUT_MAX_AXES]){0}))
                return fail_memory(err);
    return CROWDCUT_OK;
}

crowdcut_status crowdcut_mpi_plan_halo(crowdcut_partitioner *self, const crowdcut_agents *agents,
                                       crowdcut_halo_plan *out, crowdcut_error *err)
{
    TRY(require_ranks(self, err));
    if (self->frame.index == 0 || self->broken)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "plan the halo after an `assign` that succeeded");
    distributed *parallel = self->distributed;
    const ownership *owned = driver_ownership(self->driver);
    parallel->agent.count = parallel->to.count = 0;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        parallel->shift[a].count = 0;
    crowdcut_status status =
        partitioner_take_frame(self, &parallel->intake, agents, &parallel->frame, err);
    if (owned->level->halo != HALO_OF_GHOSTS)
        status = plan_sectors(parallel, status, self->grid, err);
    else if (status == CROWDCUT_OK)
        status = plan_ghosts(parallel, owned->regions, agents, err);
    TRY(communicator_agree(self->comm, status, err));
    *out = (crowdcut_halo_plan){
        .count = parallel->agent.count,
        .agent = parallel->agent.at,
        .to = parallel->to.at,
        .shift = {parallel->shift[0].at, parallel->shift[1].at, parallel->shift[2].at}};
    return CROWDCUT_OK;
}
