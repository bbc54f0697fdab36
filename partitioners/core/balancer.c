#include "partitioners/core/balancer.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "partitioners/core/relabel.h"
#include "partitioners/core/simd.h"
#include "partitioners/core/status.h"

struct balancer {
    choice choice;
    crowdcut_setup setup;
    scale scale;
    void *state;
    int64_t calls;
    double seconds;

    /* What items hold beyond the frame or the census. */
    VECTOR(double) position[CROWDCUT_MAX_AXES];
    VECTOR(int64_t) load, ones;
    VECTOR(uint64_t) sector_ids;
    VECTOR(int) sector_numbers, previous_owner;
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

crowdcut_status balancer_create(const balancer_config *config, balancer **out, crowdcut_error *err)
{
    *out = NULL;
    if (config->ranks < 1 || config->ranks > CROWDCUT_MAX_RANKS)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "ranks is %d; choose from 1 to %d",
                             config->ranks, CROWDCUT_MAX_RANKS);
    const crowdcut_partitioner_type *type = config->choice->type;
    balancer *self = calloc(1, sizeof *self);
    void *state = calloc(1, type->state_size + 1);
    if (!self || !state) {
        free(self);
        free(state);
        return fail_memory(err);
    }
    self->choice = *config->choice;
    self->scale = config->grid->scale;
    self->state = state;
    self->setup = (crowdcut_setup){
        .level = self->choice.level,
        .ranks = config->ranks,
        .seed = config->seed,
        .interval_ticks =
            choice_every(&self->choice, config->ticks_per_frame) * config->ticks_per_frame,
        .costs = config->costs,
        .sectors = &config->grid->sectors,
        .params = self->choice.params,
        .path = self->choice.path,
        .trigger = self->choice.trigger,
        .unit_load = 1,
        .context = type->context,
    };
    crowdcut_error said = {0};
    const double start = thread_seconds();
    const crowdcut_status status = blame(
        self, type->start ? type->start(state, &self->setup, &said) : CROWDCUT_OK, &said, err);
    self->seconds = thread_seconds() - start;
    if (status == CROWDCUT_OK)
        *out = self;
    else
        balancer_destroy(self);
    return status;
}

void balancer_destroy(balancer *self)
{
    if (!self)
        return;
    if (self->choice.type->stop)
        self->choice.type->stop(self->state);
    free(self->state);
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        free(self->position[a].at);
    free(self->load.at);
    free(self->ones.at);
    free(self->sector_ids.at);
    free(self->sector_numbers.at);
    free(self->previous_owner.at);
    free(self);
}

double balancer_seconds(const balancer *self)
{
    return self->seconds;
}

bool balancer_triggered(const choice *choice, int64_t frame_index, const int64_t *rank_load,
                        int ranks)
{
    if (frame_index == 0 || choice->trigger < 0)
        return true;
    int64_t total = 0;
    int64_t most = 0;
    for (int r = 0; r < ranks; r++) {
        total += rank_load[r];
        most = rank_load[r] > most ? rank_load[r] : most;
    }
    return total > 0 && (double)(most * ranks - total) / (double)total > choice->trigger;
}

static crowdcut_status check_ranks(const crowdcut_call *call, const int *owner, crowdcut_error *err)
{
    const int ranks = call->setup->ranks;
    for (int i = 0; i < call->items.count; i++)
        if (owner[i] < 0 || owner[i] >= ranks)
            return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER,
                                 "gave %s %llu the rank %d in frame %lld; ranks go from 0 to %d",
                                 call->census ? "sector" : "agent",
                                 (unsigned long long)call->items.id[i], owner[i],
                                 (long long)call->frame, ranks - 1);
    return CROWDCUT_OK;
}

static crowdcut_status dispatch(balancer *self, crowdcut_call call, int *owner, crowdcut_error *err)
{
    call.setup = &self->setup;
    call.box = self->setup.sectors->box;
    call.number = self->calls++;
    crowdcut_error said = {0};
    const double start = thread_seconds();
    crowdcut_status status = self->choice.type->assign(self->state, &call, owner, &said);
    if (status == CROWDCUT_OK)
        status = check_ranks(&call, owner, &said);
    if (status == CROWDCUT_OK && self->choice.type->from_scratch && call.number > 0)
        status = relabel(&call.items, self->setup.ranks, owner, &said);
    self->seconds += thread_seconds() - start;
    return blame(self, status, &said, err);
}

static bool number_sectors(balancer *self, size_t count)
{
    if (!VECTOR_RESIZE(self->sector_ids, count) || !VECTOR_RESIZE(self->sector_numbers, count) ||
        !VECTOR_RESIZE(self->previous_owner, count))
        return false;
    for (size_t s = 0; s < count; s++) {
        self->sector_ids.at[s] = s;
        self->sector_numbers.at[s] = (int)s;
        self->previous_owner.at[s] = CROWDCUT_NONE;
    }
    return true;
}

crowdcut_status balancer_call_sectors(balancer *self, int64_t frame_index, double tick,
                                      const crowdcut_census *census, int *owner,
                                      crowdcut_error *err)
{
    const crowdcut_sectors *sectors = self->setup.sectors;
    if (self->calls > 0)
        memcpy(self->previous_owner.at, owner, (size_t)sectors->count * sizeof *owner);
    else if (!number_sectors(self, (size_t)sectors->count))
        return fail_memory(err);
    const crowdcut_items items = {.count = sectors->count,
                                  .id = self->sector_ids.at,
                                  .position = {sectors->x, sectors->y, sectors->z},
                                  .load = census->load,
                                  .agents = census->agents,
                                  .sector = self->sector_numbers.at,
                                  .previous = self->previous_owner.at};
    return dispatch(
        self, (crowdcut_call){.frame = frame_index, .tick = tick, .items = items, .census = census},
        owner, err);
}

VECTORISED static void to_lengths(size_t count, const int32_t *restrict coordinate, double origin,
                                  double per_unit, double *restrict length)
{
    for (size_t i = 0; i < count; i++)
        length[i] = origin + coordinate[i] / per_unit;
}

crowdcut_status balancer_call_agents(balancer *self, const frame *frame, double tick,
                                     const int *sector, const int *previous, int *rank,
                                     crowdcut_error *err)
{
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
    const crowdcut_items items = {
        .count = (int)count,
        .id = frame->id,
        .position = {self->position[0].at, self->position[1].at, self->position[2].at},
        .load = frame->weight ? self->load.at : self->ones.at,
        .agents = self->ones.at,
        .sector = sector,
        .previous = previous,
        .recorded = frame->rank};
    return dispatch(self, (crowdcut_call){.frame = frame->index, .tick = tick, .items = items},
                    rank, err);
}
