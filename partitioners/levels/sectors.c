/* Level sectors: ranks own sectors, and an agent runs on the owner of the one that it stands in. An
 * algorithm sees only the census, so a distributed run need not gather agents for it. */
#include <string.h>

#include "partitioners/core/balancer.h"
#include "partitioners/core/level.h"
#include "partitioners/core/newcomers.h"
#include "partitioners/core/status.h"

typedef struct sector_ownership {
    ownership base;
    int *owner, *previous, *number; /* by sector */
    uint64_t *id;
    pairs *arrivals; /* since the last call */
    arena memory;
} sector_ownership;

static crowdcut_status start(ownership *base, crowdcut_error *err)
{
    sector_ownership *self = (sector_ownership *)base;
    const int count = base->grid->sectors.count;
    base->sector_owner = self->owner = ARENA_NEW(&self->memory, int, count);
    self->previous = ARENA_NEW(&self->memory, int, count);
    self->number = ARENA_NEW(&self->memory, int, count);
    self->id = ARENA_NEW(&self->memory, uint64_t, count);
    self->arrivals = pairs_create(count);
    if (self->memory.failed || !self->arrivals)
        return fail_memory(err);
    for (int s = 0; s < count; s++) {
        self->previous[s] = CROWDCUT_NONE;
        self->number[s] = s;
        self->id[s] = (uint64_t)s;
    }
    return CROWDCUT_OK;
}

static void stop(ownership *base)
{
    sector_ownership *self = (sector_ownership *)base;
    pairs_destroy(self->arrivals);
    arena_release(&self->memory);
}

static crowdcut_status follow(ownership *base, const level_input *now, crowdcut_error *err)
{
    pairs *arrivals = ((sector_ownership *)base)->arrivals;
    for (size_t c = 0; c < now->tracked->change_count; c++) {
        const agent_change *change = &now->tracked->changes[c];
        if (change->from != change->to && change->from != CROWDCUT_NONE &&
            change->to != CROWDCUT_NONE && pairs_add(arrivals, change->to, change->from, 1) < 0)
            return fail_memory(err);
    }
    return CROWDCUT_OK;
}

/* A simulator that says where its agents are has given each sector to the rank with most in it. */
static crowdcut_status take_present_owners(sector_ownership *self, const level_input *now,
                                           crowdcut_error *err)
{
    const int sectors = self->base.grid->sectors.count;
    TRY(majority_by_sector(now->tracked->frame->count, now->tracked->sector, now->present,
                           self->base.ranks, sectors, self->previous, err));
    for (int s = 0; s < sectors; s++)
        self->owner[s] = self->previous[s] == CROWDCUT_NONE ? 0 : self->previous[s];
    return CROWDCUT_OK;
}

static crowdcut_status call(ownership *base, const level_input *now, crowdcut_error *err)
{
    sector_ownership *self = (sector_ownership *)base;
    const crowdcut_sectors *sectors = &base->grid->sectors;
    const collectives *all = base->collectives;
    const size_t size = (size_t)sectors->count * sizeof *self->owner;
    if (now->call.number == 0 && now->present)
        TRY(take_present_owners(self, now, err));
    crowdcut_census census;
    TRY(census_view(now->tracked->census, self->arrivals, &census, err));
    if (all)
        TRY(all->gather_census(all->context, &census, err));
    crowdcut_call shown = now->call;
    shown.census = &census;
    shown.items = (crowdcut_items){.count = sectors->count,
                                   .id = self->id,
                                   .position = {sectors->x, sectors->y, sectors->z},
                                   .load = census.load,
                                   .agents = census.agents,
                                   .sector = self->number,
                                   .previous = self->previous};
    if (base->balancer)
        TRY(balancer_assign(base->balancer, &shown, self->owner, err));
    if (all)
        all->broadcast(all->context, self->owner, size);
    memcpy(self->previous, self->owner, size);
    pairs_clear(self->arrivals);
    return CROWDCUT_OK;
}

static void place(const ownership *self, const tracked_frame *tracked, int *rank)
{
    for (size_t i = 0; i < tracked->frame->count; i++)
        rank[i] = self->sector_owner[tracked->sector[i]];
}

static int place_newcomer(ownership *self, coordinates position)
{
    return self->sector_owner[self->grid->geometry->locate(self->grid, position)];
}

const level level_sectors = {
    .name = "sectors",
    .item = "sector",
    .owns_space = true,
    .halo = HALO_OF_OWNED_SECTORS,
    .to_call = TRACK_SECTORS | TRACK_CENSUS,
    .to_count_halo = TRACK_SECTORS | TRACK_CENSUS,
    .state_size = sizeof(sector_ownership),
    .start = start,
    .stop = stop,
    .follow = follow,
    .call = call,
    .place = place,
    .place_newcomer = place_newcomer,
};
