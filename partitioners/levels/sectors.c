/* Level sectors: ranks own sectors, and an agent runs on the owner of the one that it stands in. An
 * algorithm sees only the census, so a distributed run need not gather agents for it. */
#include <string.h>

#include "partitioners/calls/balancer.h"
#include "partitioners/core/archive.h"
#include "partitioners/core/status.h"
#include "partitioners/distributed/gather.h"
#include "partitioners/levels/newcomers.h"
#include "partitioners/tracking/presence.h"

typedef struct sector_ownership {
    ownership base;
    int *owner, *previous, *number; /* by sector */
    uint64_t *id;
    pairs *arrivals; /* since the last call */
    presence presence;
    int64_t *recent;
    census_gathering gathering;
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
    self->recent = ARENA_NEW(&self->memory, int64_t, count);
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
    presence_release(&self->presence);
    census_gathering_release(&self->gathering);
    arena_release(&self->memory);
}

static crowdcut_status follow(ownership *base, const level_input *now, crowdcut_error *err)
{
    sector_ownership *self = (sector_ownership *)base;
    if (!presence_follow(&self->presence, now->tracked, base->tick))
        return fail_memory(err);
    for (size_t c = 0; c < now->tracked->change_count; c++) {
        const agent_change *change = &now->tracked->changes[c];
        if (change->from != change->to && change->from != CROWDCUT_NONE &&
            change->to != CROWDCUT_NONE &&
            pairs_add(self->arrivals, change->to, change->from, 1) < 0)
            return fail_memory(err);
    }
    return CROWDCUT_OK;
}

/* A simulator that says where its agents are has given each sector to the rank with most in it. */
static crowdcut_status take_present_owners(sector_ownership *self, const level_input *now,
                                           crowdcut_error *err)
{
    const int sectors = self->base.grid->sectors.count;
    TRY(majority_by_sector(self->base.comm, now->tracked->frame->count, now->tracked->sector,
                           now->present, self->base.ranks, sectors, self->previous, err));
    for (int s = 0; s < sectors; s++)
        self->owner[s] = self->previous[s] == CROWDCUT_NONE ? 0 : self->previous[s];
    return CROWDCUT_OK;
}

static crowdcut_status call(ownership *base, const level_input *now, crowdcut_error *err)
{
    sector_ownership *self = (sector_ownership *)base;
    const crowdcut_sectors *sectors = &base->grid->sectors;
    crowdcut_status status =
        now->call.number == 0 && now->present ? take_present_owners(self, now, err) : CROWDCUT_OK;
    crowdcut_census census = {0};
    if (status == CROWDCUT_OK)
        status = census_view(now->tracked->census, self->arrivals, &census, err);
    presence_sum(&self->presence, base->tick, sectors->count, now->tracked->census->agents,
                 self->recent);
    census.recent = self->recent;
    if (base->comm)
        status = gather_census(&self->gathering, base->comm, status, sectors->count, &census, err);
    crowdcut_call shown = now->call;
    shown.census = &census;
    shown.items = (crowdcut_items){.count = sectors->count,
                                   .id = self->id,
                                   .position = {sectors->x, sectors->y, sectors->z},
                                   .load = census.load,
                                   .agents = census.agents,
                                   .sector = self->number,
                                   .previous = self->previous};
    if (status == CROWDCUT_OK && base->balancer)
        status = balancer_assign(base->balancer, &shown, self->owner, err);
    if (base->comm)
        status = share_owners(&self->gathering, base->comm, status, sectors->count, self->previous,
                              self->owner, err);
    memcpy(self->previous, self->owner, (size_t)sectors->count * sizeof *self->owner);
    pairs_clear(self->arrivals);
    return status;
}

static void place(const ownership *self, const tracked_frame *tracked, int *rank)
{
    for (size_t i = 0; i < tracked->frame->count; i++)
        rank[i] = self->sector_owner[tracked->sector[i]];
}

static int place_newcomer(ownership *self, coordinates position, int sector)
{
    if (sector == CROWDCUT_NONE)
        sector = self->grid->geometry->locate(self->grid, position);
    return self->sector_owner[sector];
}

static crowdcut_status checkpoint(ownership *base, crowdcut_archive *archive, crowdcut_error *err)
{
    sector_ownership *self = (sector_ownership *)base;
    const int sectors = base->grid->sectors.count;
    ARCHIVE_ARRAY(archive, self->owner, sectors);
    ARCHIVE_ARRAY(archive, self->previous, sectors);
    presence_checkpoint(&self->presence, archive);
    crowdcut_rows arrivals;
    TRY(pairs_rows(self->arrivals, &arrivals, err));
    const size_t count = archive_count(archive, (size_t)arrivals.start[sectors], sizeof(int[3]));
    for (int e = 0, to = 0; (size_t)e < count; e++) {
        while (!archive->restoring && arrivals.start[to + 1] <= e)
            to++;
        int entry[3] = {to, archive->restoring ? 0 : arrivals.sector[e],
                        archive->restoring ? 0 : (int)arrivals.agents[e]};
        ARCHIVE(archive, entry);
        if (archive->restoring && pairs_add(self->arrivals, entry[0], entry[1], entry[2]) < 0)
            return fail_memory(err);
    }
    return CROWDCUT_OK;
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
    .checkpoint = checkpoint,
};
