#include "partitioners/core/placement.h"

#include <stdlib.h>
#include <string.h>

#include "partitioners/core/newcomers.h"
#include "partitioners/core/status.h"

struct placement {
    choice choice;
    balancer *balancer;
    int ranks, sectors, every;
    double tick;
    int64_t *rank_load;
    arena memory;

    /* Level sectors. */
    int *owner;
    pairs *arrivals;

    /* Level agents. The newcomers' rule is worked out only when one appears. */
    VECTOR(int) slot_rank;
    VECTOR(int) previous, called_rank, called_sector; /* by index in the last due frame */
    newcomers newcomers;
    bool newcomers_outdated;
};

static crowdcut_status set_up(placement *self, const balancer_config *config, crowdcut_error *err)
{
    self->choice = *config->choice;
    self->ranks = config->ranks;
    self->sectors = config->grid->sectors.count;
    self->every = choice_every(config->choice, config->ticks_per_frame);
    TRY(balancer_create(config, &self->balancer, err));
    self->rank_load = ARENA_NEW(&self->memory, int64_t, self->ranks);
    if (self->choice.level == CROWDCUT_LEVEL_AGENTS)
        return self->rank_load ? newcomers_init(&self->newcomers, config->grid, err)
                               : fail_memory(err);
    self->owner = ARENA_NEW(&self->memory, int, self->sectors);
    self->arrivals = pairs_create(self->sectors);
    return self->memory.failed || !self->arrivals ? fail_memory(err) : CROWDCUT_OK;
}

crowdcut_status placement_create(const balancer_config *config, placement **out,
                                 crowdcut_error *err)
{
    *out = calloc(1, sizeof **out);
    const crowdcut_status status = *out ? set_up(*out, config, err) : fail_memory(err);
    if (status != CROWDCUT_OK) {
        placement_destroy(*out);
        *out = NULL;
    }
    return status;
}

void placement_destroy(placement *self)
{
    if (!self)
        return;
    balancer_destroy(self->balancer);
    arena_release(&self->memory);
    pairs_destroy(self->arrivals);
    free(self->slot_rank.at);
    free(self->previous.at);
    free(self->called_rank.at);
    free(self->called_sector.at);
    newcomers_release(&self->newcomers);
    free(self);
}

double placement_seconds(const placement *self)
{
    return balancer_seconds(self->balancer);
}

static bool is_call_due(placement *self, const tracked_frame *tracked, const census *census)
{
    const frame *frame = tracked->frame;
    if (frame->index % self->every != 0)
        return false;
    if (self->choice.trigger >= 0) {
        memset(self->rank_load, 0, (size_t)self->ranks * sizeof *self->rank_load);
        if (self->owner)
            for (int s = 0; s < self->sectors; s++)
                self->rank_load[self->owner[s]] += census->load[s];
        else
            for (size_t i = 0; i < frame->count; i++)
                self->rank_load[self->slot_rank.at[tracked->slot[i]]] += frame_weight(frame, i);
    }
    return balancer_triggered(&self->choice, frame->index, self->rank_load, self->ranks);
}

static crowdcut_status call_sectors(placement *self, const tracked_frame *tracked,
                                    const census *census, crowdcut_error *err)
{
    crowdcut_census view;
    TRY(census_view(census, self->arrivals, &view, err));
    TRY(balancer_call_sectors(self->balancer, tracked->frame->index, self->tick, &view, self->owner,
                              err));
    pairs_clear(self->arrivals);
    return CROWDCUT_OK;
}

static crowdcut_status place_newcomers(placement *self, const tracked_frame *tracked,
                                       crowdcut_error *err)
{
    if (!VECTOR_RESIZE(self->slot_rank, tracked->slot_count))
        return fail_memory(err);
    for (size_t c = 0; c < tracked->change_count; c++) {
        const agent_change *change = &tracked->changes[c];
        if (change->from != CROWDCUT_NONE)
            continue;
        if (self->newcomers_outdated)
            TRY(newcomers_learn(&self->newcomers, self->called_rank.count, self->called_sector.at,
                                self->called_rank.at, self->ranks, err));
        self->newcomers_outdated = false;
        self->slot_rank.at[change->slot] = newcomers_rank(&self->newcomers, change->to);
    }
    return CROWDCUT_OK;
}

static crowdcut_status call_agents(placement *self, const tracked_frame *tracked,
                                   crowdcut_error *err)
{
    const size_t count = tracked->frame->count;
    if (!VECTOR_RESIZE(self->previous, count) || !VECTOR_RESIZE(self->called_rank, count) ||
        !VECTOR_RESIZE(self->called_sector, count))
        return fail_memory(err);
    int *slot_rank = self->slot_rank.at;
    for (size_t i = 0; i < count; i++) {
        self->called_rank.at[i] = slot_rank[tracked->slot[i]];
        self->called_sector.at[i] = tracked->sector[i];
    }
    for (size_t c = 0; c < tracked->change_count; c++)
        if (tracked->changes[c].from == CROWDCUT_NONE)
            slot_rank[tracked->changes[c].slot] = CROWDCUT_NONE;
    for (size_t i = 0; i < count; i++)
        self->previous.at[i] = slot_rank[tracked->slot[i]];

    TRY(balancer_call_agents(self->balancer, tracked->frame, self->tick, tracked->sector,
                             self->previous.at, self->called_rank.at, err));
    for (size_t i = 0; i < count; i++)
        slot_rank[tracked->slot[i]] = self->called_rank.at[i];
    self->newcomers_outdated = true;
    return CROWDCUT_OK;
}

crowdcut_status placement_advance(placement *self, const tracked_frame *tracked,
                                  const census *census, assignment *out, crowdcut_error *err)
{
    if (tracked->frame->index > 0)
        self->tick += tracked->frame->ticks;
    TRY(self->owner ? census_count_arrivals(tracked, self->arrivals, err)
                    : place_newcomers(self, tracked, err));
    *out = (assignment){is_call_due(self, tracked, census), self->owner, self->slot_rank.at};
    if (!out->called)
        return CROWDCUT_OK;
    return self->owner ? call_sectors(self, tracked, census, err) : call_agents(self, tracked, err);
}
