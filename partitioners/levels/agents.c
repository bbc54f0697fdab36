/* Level agents: ranks own agents, and each keeps its rank until the next call. An algorithm sees
 * the frame. Those that appear between calls follow the rule in newcomers.h. */
#include <stdlib.h>

#include "partitioners/calls/balancer.h"
#include "partitioners/core/archive.h"
#include "partitioners/core/status.h"
#include "partitioners/distributed/communicator.h"
#include "partitioners/distributed/gather.h"
#include "partitioners/levels/newcomers.h"

typedef struct agent_ownership {
    ownership base;
    VECTOR(int) slot_rank;
    VECTOR(int) previous, rank, sector; /* by index in the frame of the last call */
    agent_gathering gathering;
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
    agent_gathering_release(&self->gathering);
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
            TRY(newcomers_learn(&self->newcomers, NULL, self->rank.count, self->sector.at,
                                self->rank.at, base->ranks, err));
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

static int place_newcomer(ownership *base, coordinates position, int sector)
{
    if (sector == CROWDCUT_NONE)
        sector = base->grid->geometry->locate(base->grid, position);
    return newcomers_rank(&((agent_ownership *)base)->newcomers, sector);
}

static crowdcut_status list_agents(agent_ownership *self, const level_input *now, agent_table *out,
                                   crowdcut_error *err)
{
    const tracked_frame *tracked = now->tracked;
    const size_t count = tracked->frame->count;
    if (!VECTOR_RESIZE(self->previous, count) || !VECTOR_RESIZE(self->rank, count) ||
        !VECTOR_RESIZE(self->sector, count))
        return fail_memory(err);
    place(&self->base, tracked, self->rank.at);
    for (size_t i = 0; i < count; i++)
        self->sector.at[i] = tracked->sector[i];
    for (size_t c = 0; c < tracked->change_count; c++)
        if (tracked->changes[c].from == CROWDCUT_NONE)
            self->slot_rank.at[tracked->changes[c].slot] = CROWDCUT_NONE;
    place(&self->base, tracked, self->previous.at);
    *out = (agent_table){*tracked->frame, self->base.grid->sectors.dimensions, self->sector.at,
                         now->present ? now->present : self->previous.at, self->rank.at};
    return CROWDCUT_OK;
}

static crowdcut_status call(ownership *base, const level_input *now, crowdcut_error *err)
{
    agent_ownership *self = (agent_ownership *)base;
    agent_table agents = {0};
    crowdcut_call shown = now->call;
    crowdcut_status status = list_agents(self, now, &agents, err);
    if (base->gathers)
        status = gather_agents(&self->gathering, base->comm, status, &agents, err);
    if (base->balancer)
        status = balancer_show_agents(base->balancer, status, &agents, &shown.items, err);
    if (status == CROWDCUT_OK && base->balancer)
        status = balancer_assign(base->balancer, &shown, agents.rank, err);
    TRY(communicator_agree(base->comm, status, err));
    if (base->gathers)
        scatter_ranks(&self->gathering, base->comm, &agents, self->rank.at);
    for (size_t i = 0; i < self->rank.count; i++)
        self->slot_rank.at[now->tracked->slot[i]] = self->rank.at[i];
    /* One rank alone cannot work the rule out later. */
    self->newcomers_outdated = !base->comm;
    return base->comm ? newcomers_learn(&self->newcomers, base->comm, self->rank.count,
                                        self->sector.at, self->rank.at, base->ranks, err)
                      : CROWDCUT_OK;
}

static crowdcut_status checkpoint(ownership *base, crowdcut_archive *archive, crowdcut_error *err)
{
    (void)err;
    agent_ownership *self = (agent_ownership *)base;
    ARCHIVE_VECTOR(archive, self->slot_rank);
    ARCHIVE_VECTOR(archive, self->rank);
    ARCHIVE_VECTOR(archive, self->sector);
    ARCHIVE(archive, self->newcomers_outdated);
    ARCHIVE_ARRAY(archive, self->newcomers.majority, base->grid->sectors.count);
    newcomers_forget_answers(&self->newcomers);
    base->slot_rank = self->slot_rank.at;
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
    .checkpoint = checkpoint,
};
