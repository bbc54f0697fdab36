#include "partitioners/calls/driver.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "partitioners/core/archive.h"
#include "partitioners/core/status.h"
#include "partitioners/distributed/communicator.h"

struct driver {
    ownership *owned;
    int every;
    double interval, trigger;
    bool interval_typed;
    double rests_until; /* a tick; negative unless the algorithm asked */
    VECTOR(int) rank;
    int64_t rank_load[];
};

static crowdcut_status set_up(const balancer_config *config, communicator *comm, driver **out,
                              crowdcut_error *err)
{
    *out = NULL;
    if (config->ranks < 1 || config->ranks > CROWDCUT_MAX_RANKS)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "ranks is %d; choose from 1 to %d",
                             config->ranks, CROWDCUT_MAX_RANKS);
    const crowdcut_sectors *sectors = &config->grid->sectors;
    TRY(choice_check_world(config->choice, sectors->dimensions, sectors->graph != NULL, err));
    const level *level = level_of(config->choice->level);
    driver *self = *out = calloc(1, sizeof *self + (size_t)config->ranks * sizeof *self->rank_load);
    if (!self || !(self->owned = calloc(1, level->state_size)))
        return fail_memory(err);
    self->every = choice_every(config->choice, config->ticks_per_frame);
    self->interval = config->choice->interval;
    self->trigger = config->choice->trigger;
    self->interval_typed = config->choice->every > 0 || self->interval > 0;
    self->rests_until = -1;
    *self->owned = (ownership){.level = level,
                               .grid = config->grid,
                               .ranks = config->ranks,
                               .linger_ticks = config->choice->linger,
                               .prices_moves = config->choice->type->uses_costs,
                               .comm = comm,
                               .gathers = comm && !choice_is_distributed(config->choice)};
    return level->start(self->owned, err);
}

crowdcut_status driver_create(const balancer_config *config, communicator *comm, driver **out,
                              crowdcut_error *err)
{
    TRY(communicator_agree(comm, set_up(config, comm, out, err), err));
    ownership *owned = (*out)->owned;
    return owned->gathers && comm->rank > 0
               ? CROWDCUT_OK
               : balancer_create(config, owned->gathers ? NULL : comm, &owned->balancer, err);
}

void driver_destroy(driver *self)
{
    if (!self)
        return;
    if (self->owned) {
        balancer_destroy(self->owned->balancer);
        self->owned->level->stop(self->owned);
    }
    free(self->owned);
    free(self->rank.at);
    free(self);
}

ownership *driver_ownership(const driver *self)
{
    return self->owned;
}

double driver_seconds(const driver *self)
{
    return balancer_seconds(self->owned->balancer);
}

/* With an interval, a call is due on the first frame at or after each multiple of it. */
bool driver_is_due(const driver *self, const frame *next)
{
    if (self->rests_until >= 0) {
        const bool has_rested =
            self->owned->tick + next->ticks + TICK_ROUNDING >= self->rests_until;
        if (!has_rested || !self->interval_typed)
            return has_rested;
    }
    if (self->interval == 0 || next->index == 0)
        return !next->between && next->index % self->every == 0;
    const double before = self->owned->tick + TICK_ROUNDING;
    return floor((before + next->ticks) / self->interval) > floor(before / self->interval);
}

/* As it would be without a call. The ranks of the frame's agents need room. */
static double imbalance(driver *self, const tracked_frame *tracked)
{
    const ownership *owned = self->owned;
    owned->level->place(owned, tracked, self->rank.at);
    memset(self->rank_load, 0, (size_t)owned->ranks * sizeof *self->rank_load);
    for (size_t i = 0; i < tracked->frame->count; i++)
        self->rank_load[self->rank.at[i]] += frame_weight(tracked->frame, i);
    communicator_reduce(owned->comm, MPI_SUM, MPI_INT64_T, self->rank_load, (size_t)owned->ranks);
    int64_t total = 0;
    int64_t most = 0;
    for (int r = 0; r < owned->ranks; r++) {
        total += self->rank_load[r];
        most = self->rank_load[r] > most ? self->rank_load[r] : most;
    }
    return total > 0 ? (double)(most * owned->ranks - total) / (double)total : 0;
}

crowdcut_status driver_advance(driver *self, const tracked_frame *tracked, const int *present,
                               crowdcut_error *err)
{
    ownership *owned = self->owned;
    const frame *frame = tracked->frame;
    owned->called = driver_is_due(self, frame);
    owned->tick += frame->index > 0 ? frame->ticks : 0;
    const level_input now = {tracked,
                             present,
                             {.number = owned->calls,
                              .frame = frame->index,
                              .tick = owned->tick,
                              .last = owned->calls > 0 ? owned->last : NULL}};
    owned->operations = 0;
    crowdcut_status status = owned->level->follow(owned, &now, err);
    if (!owned->called)
        return status;
    const bool on_trigger = owned->calls > 0 && self->trigger >= 0;
    if (status == CROWDCUT_OK && on_trigger && !VECTOR_RESIZE(self->rank, frame->count))
        status = fail_memory(err);
    TRY(communicator_agree(owned->comm, status, err));
    owned->called = !on_trigger || imbalance(self, tracked) > self->trigger;
    if (!owned->called)
        return CROWDCUT_OK;
    TRY(communicator_agree(owned->comm, owned->level->call(owned, &now, err), err));
    double rest = owned->balancer ? balancer_rest_ticks(owned->balancer) : -1;
    if (owned->gathers)
        communicator_broadcast(owned->comm, &rest, sizeof rest);
    self->rests_until = rest >= 0 ? owned->tick + rest : -1;
    /* The first call belongs to the start, like the first placing of the agents. */
    if (owned->calls++ > 0 && owned->balancer)
        owned->operations = balancer_operations(owned->balancer);
    return CROWDCUT_OK;
}

crowdcut_status driver_checkpoint(driver *self, crowdcut_archive *archive, crowdcut_error *err)
{
    ownership *owned = self->owned;
    ARCHIVE(archive, owned->tick);
    ARCHIVE(archive, owned->calls);
    ARCHIVE(archive, self->rests_until);
    TRY(owned->level->checkpoint(owned, archive, err));
    return owned->balancer ? balancer_checkpoint(owned->balancer, archive, err) : CROWDCUT_OK;
}
