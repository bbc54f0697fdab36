#include "partitioners/calls/balancer.h"

#include <stdlib.h>
#include <time.h>

#include "partitioners/calls/relabel.h"
#include "partitioners/calls/rounds.h"
#include "partitioners/core/costs.h"
#include "partitioners/core/simd.h"
#include "partitioners/core/status.h"

struct balancer {
    choice choice;
    crowdcut_setup setup;
    scale scale;
    void *state;
    struct crowdcut_rounds rounds;
    double seconds;

    /* What items hold beyond the frame. */
    VECTOR(double) position[CROWDCUT_MAX_AXES];
    VECTOR(int64_t) load, ones;
};

static double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Whatever an algorithm says, or fails to say, the message names it. */
static crowdcut_status blame(const balancer *self, crowdcut_status status,
                             const crowdcut_error *said, crowdcut_error *err)
{
    if (status == CROWDCUT_OK)
        return status;
    return crowdcut_fail(err, status, "%s: %.*s", self->choice.type->name, CROWDCUT_MESSAGE_SIZE,
                         said->message[0] ? said->message : "failed without a message");
}

static size_t state_size(const crowdcut_partitioner_type *type, int ranks)
{
    return type->state_size + type->state_size_per_rank * (size_t)ranks;
}

crowdcut_status balancer_create(const balancer_config *config, communicator *comm, balancer **out,
                                crowdcut_error *err)
{
    const crowdcut_partitioner_type *type = config->choice->type;
    balancer *self = *out = calloc(1, sizeof *self);
    const bool made = self && (self->state = calloc(1, state_size(type, config->ranks) + 1));
    TRY(communicator_agree(comm, made ? CROWDCUT_OK : fail_memory(err), err));
    const double weight_unit = config->weight_unit > 0 ? config->weight_unit : 1;
    self->choice = *config->choice;
    self->rounds = (struct crowdcut_rounds){comm, config->grid, .rest_ticks = -1};
    self->scale = config->grid->scale;
    self->setup = (crowdcut_setup){
        .level = self->choice.level,
        .ranks = config->ranks,
        .seed = config->seed,
        .interval_ticks = choice_interval(&self->choice, config->ticks_per_frame),
        .costs = costs_scaled(&config->costs, weight_unit),
        .sectors = &config->grid->sectors,
        .params = self->choice.params,
        .path = self->choice.path,
        .trigger = self->choice.trigger,
        .weight_unit = weight_unit,
        .context = type->context,
        .mpi_comm = comm ? &comm->mpi : NULL,
        .rounds = &self->rounds,
    };
    crowdcut_error said = {0};
    const double start = thread_seconds();
    const crowdcut_status status =
        blame(self, type->start ? type->start(self->state, &self->setup, &said) : CROWDCUT_OK,
              &said, err);
    self->seconds = thread_seconds() - start;
    return status;
}

void balancer_destroy(balancer *self)
{
    if (!self)
        return;
    if (self->state && self->choice.type->stop)
        self->choice.type->stop(self->state);
    free(self->state);
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        free(self->position[a].at);
    free(self->load.at);
    free(self->ones.at);
    free(self);
}

double balancer_seconds(const balancer *self)
{
    return self->seconds;
}

static crowdcut_status check_ranks(const crowdcut_call *call, const int *owner, crowdcut_error *err)
{
    const int ranks = call->setup->ranks;
    for (int i = 0; i < call->items.count; i++)
        if (owner[i] < 0 || owner[i] >= ranks)
            return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER,
                                 "gave %s %llu the rank %d in frame %lld; ranks go from 0 to %d",
                                 level_of(call->setup->level)->item,
                                 (unsigned long long)call->items.id[i], owner[i],
                                 (long long)call->frame, ranks - 1);
    return CROWDCUT_OK;
}

/* Sums the ranks' work, and their failures with it, which saves a round when there are none. */
static crowdcut_status end_algorithm(balancer *self, const crowdcut_call *call,
                                     crowdcut_status status, crowdcut_error *said)
{
    int64_t sums[] = {status != CROWDCUT_OK, call->items.count, self->rounds.operations};
    communicator_reduce(self->rounds.comm, MPI_SUM, MPI_INT64_T, sums, 3);
    self->rounds.items = sums[1];
    self->rounds.operations = sums[2];
    return sums[0] > 0 ? communicator_agree(self->rounds.comm, status, said) : CROWDCUT_OK;
}

double balancer_rest_ticks(const balancer *self)
{
    return self->rounds.rest_ticks;
}

double balancer_operations(const balancer *self)
{
    return rounds_operations(&self->rounds, &self->setup, self->choice.type,
                             choice_is_distributed(&self->choice));
}

crowdcut_status balancer_checkpoint(balancer *self, crowdcut_archive *archive, crowdcut_error *err)
{
    const crowdcut_partitioner_type *type = self->choice.type;
    if (!type->checkpoint && type->stop)
        return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER,
                             "%s cannot be saved; give its type a `checkpoint` function",
                             type->name);
    if (!type->checkpoint)
        crowdcut_archive_bytes(archive, self->state, state_size(type, self->setup.ranks));
    crowdcut_error said = {0};
    return blame(self,
                 type->checkpoint ? type->checkpoint(self->state, &self->setup, archive, &said)
                                  : CROWDCUT_OK,
                 &said, err);
}

crowdcut_status balancer_assign(balancer *self, crowdcut_call *call, int *owner,
                                crowdcut_error *err)
{
    call->setup = &self->setup;
    call->box = self->setup.sectors->box;
    self->rounds = (struct crowdcut_rounds){self->rounds.comm, self->rounds.grid, .rest_ticks = -1};
    crowdcut_error said = {0};
    const double start = thread_seconds();
    crowdcut_status status = self->choice.type->assign(self->state, call, owner, &said);
    if (status == CROWDCUT_OK)
        status = check_ranks(call, owner, &said);
    status = end_algorithm(self, call, status, &said);
    if (status == CROWDCUT_OK && self->choice.type->from_scratch)
        status = relabel_items(&call->items, self->setup.ranks, self->rounds.comm, owner, &said);
    self->seconds += thread_seconds() - start;
    return blame(self, status, &said, err);
}

static crowdcut_status relabel_boxes(communicator *comm, const crowdcut_items *items,
                                     const frame *frame, regions *tiling, crowdcut_error *err)
{
    SCOPED_ARENA(scratch);
    int *part = ARENA_NEW(&scratch, int, frame->count);
    int *label_of = ARENA_NEW(&scratch, int, tiling->ranks);
    TRY(communicator_agree(comm, scratch.failed ? fail_memory(err) : CROWDCUT_OK, err));
    for (size_t i = 0; i < frame->count; i++)
        part[i] = regions_rank_at(tiling, frame_coordinates(frame, i));
    TRY(relabel_parts(items, tiling->ranks, comm, part, label_of, err));
    for (int p = 0; p < tiling->ranks; p++)
        tiling->owner[p] = label_of[tiling->owner[p]];
    return regions_adopt(tiling, err);
}

crowdcut_status balancer_cut(balancer *self, crowdcut_call *call, const frame *frame,
                             regions *tiling, crowdcut_error *err)
{
    call->setup = &self->setup;
    call->box = tiling->box;
    for (int a = 0; a < self->setup.sectors->dimensions; a++)
        for (size_t i = 0; self->setup.sectors->periodic[a] && i < frame->count; i++)
            self->position[a].at[i] =
                self->scale.origin[a] +
                regions_wrap(tiling, a, frame->position[a][i]) / self->scale.per_unit;
    self->rounds = (struct crowdcut_rounds){self->rounds.comm, self->rounds.grid, .rest_ticks = -1};
    crowdcut_error said = {0};
    const double start = thread_seconds();
    crowdcut_status status =
        self->choice.type->cut(self->state, call, tiling->cuts, tiling->owner, &said);
    if (status == CROWDCUT_OK)
        status = regions_adopt(tiling, &said);
    status = end_algorithm(self, call, status, &said);
    if (status == CROWDCUT_OK && self->choice.type->from_scratch)
        status = relabel_boxes(self->rounds.comm, &call->items, frame, tiling, &said);
    self->seconds += thread_seconds() - start;
    return blame(self, status, &said, err);
}

VECTORISED static void to_lengths(size_t count, const int32_t *restrict coordinate, double origin,
                                  double per_unit, double *restrict length)
{
    for (size_t i = 0; i < count; i++)
        length[i] = origin + coordinate[i] / per_unit;
}

static crowdcut_status show_agents(balancer *self, const agent_table *agents, crowdcut_items *out,
                                   crowdcut_error *err)
{
    const frame *frame = &agents->frame;
    const size_t count = frame->count;
    const size_t weights = frame->weight ? count : 0;
    if (!VECTOR_RESIZE(self->load, weights) || !VECTOR_RESERVE(self->ones, count))
        return fail_memory(err);
    for (int a = 0; a < self->setup.sectors->dimensions; a++) {
        if (!VECTOR_RESIZE(self->position[a], count))
            return fail_memory(err);
        to_lengths(count, frame->position[a], self->scale.origin[a], self->scale.per_unit,
                   self->position[a].at);
    }
    while (self->ones.count < count)
        self->ones.at[self->ones.count++] = 1;
    for (size_t i = 0; i < weights; i++)
        self->load.at[i] = frame->weight[i];
    *out = (crowdcut_items){
        .count = (int)count,
        .id = frame->id,
        .position = {self->position[0].at, self->position[1].at, self->position[2].at},
        .load = frame->weight ? self->load.at : self->ones.at,
        .agents = self->ones.at,
        .sector = agents->sector,
        .previous = agents->previous,
        .recorded = frame->rank};
    return CROWDCUT_OK;
}

crowdcut_status balancer_show_agents(balancer *self, crowdcut_status status,
                                     const agent_table *agents, crowdcut_items *out,
                                     crowdcut_error *err)
{
    return communicator_agree(self->rounds.comm,
                              status == CROWDCUT_OK ? show_agents(self, agents, out, err) : status,
                              err);
}
