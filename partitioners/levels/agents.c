/* Level agents: ranks own agents, and each keeps its rank until the next call. An algorithm sees
 * the frame. Those that appear between calls follow the rule in newcomers.h. */
#include <stdlib.h>

#include "partitioners/core/balancer.h"
#include "partitioners/core/level.h"
#include "partitioners/core/newcomers.h"
#include "partitioners/core/status.h"

typedef struct agent_ownership {
    ownership base;
    VECTOR(int) slot_rank;
    VECTOR(int) previous, rank, sector; /* by index in the frame of the last call */
    newcomers newcomers;
    bool newcomers_outdated; /* their rule is worked out only when one appears */
} agent_ownership;

static crowdcut_status start(ownership *base, crowdcut_error *err)
{
    return newcomers_init(&((agent_ownership *)base)->newcomers, base->grid, err);
}

static void stop(ownership *base)
{
    agent_ownership *self = (agent_ownership *)base;
    free(self->slot_rank.at);
    free(self->previous.at);
    free(self->rank.at);
    free(self->sector.at);
    newcomers_release(&self->newcomers);
}

static crowdcut_status follow(ownership *base, const level_input *now, crowdcut_error *err)
{
    agent_ownership *self = (agent_ownership *)base;
    const tracked_frame *tracked = now->tracked;
    if (!VECTOR_RESIZE(self->slot_rank, tracked->slot_count))
        return fail_memory(err);
    base->slot_rank = self->slot_rank.at;
    for (size_t c = 0; c < tracked->change_count; c++) {
        const agent_change *change = &tracked->changes[c];
        if (change->from != CROWDCUT_NONE)
            continue;
        if (self->newcomers_outdated)
            TRY(newcomers_learn(&self->newcomers, self->rank.count, self->sector.at, self->rank.at,
                                base->ranks, err));
        self->newcomers_outdated = false;
        self->slot_rank.at[change->slot] = newcomers_rank(&self->newcomers, change->to);
    }
    for (size_t i = 0; now->present && i < tracked->frame->count; i++)
        if (now->present[i] != CROWDCUT_NONE)
            self->slot_rank.at[tracked->slot[i]] = now->present[i];
    return CROWDCUT_OK;
}

static void place(const ownership *self, const tracked_frame *tracked, int *rank)
{
    for (size_t i = 0; i < tracked->frame->count; i++)
        rank[i] = self->slot_rank[tracked->slot[i]];
}

static int place_newcomer(ownership *base, coordinates position)
{
    return newcomers_rank(&((agent_ownership *)base)->newcomers,
                          base->grid->geometry->locate(base->grid, position));
}

/* Only the root sees the whole outcome, so it works the newcomers' rule out for all. */
static crowdcut_status share(agent_ownership *self, const agent_table *whole, crowdcut_error *err)
{
    const collectives *all = self->base.collectives;
    if (all->is_root)
        TRY(newcomers_learn(&self->newcomers, whole->frame.count, whole->sector, whole->rank,
                            self->base.ranks, err));
    all->scatter_ranks(all->context, whole->rank, self->rank.at);
    all->broadcast(all->context, self->newcomers.majority,
                   (size_t)self->base.grid->sectors.count * sizeof(int));
    newcomers_forget_answers(&self->newcomers);
    return CROWDCUT_OK;
}

static crowdcut_status call(ownership *base, const level_input *now, crowdcut_error *err)
{
    agent_ownership *self = (agent_ownership *)base;
    const tracked_frame *tracked = now->tracked;
    const collectives *all = base->collectives;
    const size_t count = tracked->frame->count;
    if (!VECTOR_RESIZE(self->previous, count) || !VECTOR_RESIZE(self->rank, count) ||
        !VECTOR_RESIZE(self->sector, count))
        return fail_memory(err);
    place(base, tracked, self->rank.at);
    for (size_t i = 0; i < count; i++)
        self->sector.at[i] = tracked->sector[i];
    for (size_t c = 0; c < tracked->change_count; c++)
        if (tracked->changes[c].from == CROWDCUT_NONE)
            self->slot_rank.at[tracked->changes[c].slot] = CROWDCUT_NONE;
    place(base, tracked, self->previous.at);

    agent_table agents = {*tracked->frame, tracked->sector,
                          now->present ? now->present : self->previous.at, self->rank.at};
    if (all)
        TRY(all->gather_agents(all->context, &agents, err));
    if (base->balancer) {
        crowdcut_call shown = now->call;
        TRY(balancer_show_agents(base->balancer, &agents, &shown.items, err));
        TRY(balancer_assign(base->balancer, &shown, agents.rank, err));
    }
    if (all)
        TRY(share(self, &agents, err));
    self->newcomers_outdated = !all;
    for (size_t i = 0; i < count; i++)
        self->slot_rank.at[tracked->slot[i]] = self->rank.at[i];
    return CROWDCUT_OK;
}

const level level_agents = {
    .name = "agents",
    .item = "agent",
    .halo = HALO_OF_OCCUPIED_SECTORS,
    .to_call = TRACK_SECTORS,
    .to_count_halo = TRACK_SECTORS | TRACK_SIGHT,
    .state_size = sizeof(agent_ownership),
    .start = start,
    .stop = stop,
    .follow = follow,
    .call = call,
    .place = place,
    .place_newcomer = place_newcomer,
};
