/* Level regions: ranks own boxes, and an agent runs on the owner of the one that it stands in, as
 * in LAMMPS, HOOMD-blue and GROMACS. An algorithm sees the frame, and returns a tree of cuts. */
#include "partitioners/geometry/regions.h"

#include <stdlib.h>
#include <string.h>

#include "partitioners/calls/balancer.h"
#include "partitioners/core/archive.h"
#include "partitioners/core/status.h"
#include "partitioners/distributed/communicator.h"
#include "partitioners/distributed/gather.h"

typedef struct region_ownership {
    ownership base;
    regions regions;
    VECTOR(int) previous;
    VECTOR(uint64_t) last_id; /* these two are of the last frame, if the algorithm prices moves */
    VECTOR(int) last_rank;
    agent_gathering gathering;
} region_ownership;

static crowdcut_status start(ownership *base, crowdcut_error *err)
{
    region_ownership *self = (region_ownership *)base;
    base->regions = &self->regions;
    return regions_init(&self->regions, base->grid, base->ranks, err);
}

static void stop(ownership *base)
{
    region_ownership *self = (region_ownership *)base;
    regions_release(&self->regions);
    free(self->previous.at);
    free(self->last_id.at);
    free(self->last_rank.at);
    agent_gathering_release(&self->gathering);
}

static void place(const ownership *self, const tracked_frame *tracked, int *rank)
{
    for (size_t i = 0; i < tracked->frame->count; i++)
        rank[i] = regions_rank_at(self->regions, frame_coordinates(tracked->frame, i));
}

/* Where the caller does not say who holds the agents, the level remembers it. */
static bool remember_ranks(region_ownership *self, const level_input *now)
{
    const frame *frame = now->tracked->frame;
    if (!self->base.prices_moves || self->base.comm)
        return true;
    if (!VECTOR_RESIZE(self->last_id, frame->count) ||
        !VECTOR_RESIZE(self->last_rank, frame->count))
        return false;
    if (frame->count > 0)
        memcpy(self->last_id.at, frame->id, frame->count * sizeof *frame->id);
    place(&self->base, now->tracked, self->last_rank.at);
    return true;
}

static void recall_ranks(const region_ownership *self, const frame *frame, int *rank)
{
    for (size_t i = 0, k = 0; i < frame->count; i++) {
        while (k < self->last_id.count && self->last_id.at[k] < frame->id[i])
            k++;
        const bool stayed = k < self->last_id.count && self->last_id.at[k] == frame->id[i];
        rank[i] = stayed ? self->last_rank.at[k] : CROWDCUT_NONE;
    }
}

static crowdcut_status follow(ownership *base, const level_input *now, crowdcut_error *err)
{
    region_ownership *self = (region_ownership *)base;
    if (now->tracked->frame->box)
        regions_fit(&self->regions, now->tracked->frame->box);
    if (base->called && base->prices_moves) {
        if (!VECTOR_RESIZE(self->previous, now->tracked->frame->count))
            return fail_memory(err);
        recall_ranks(self, now->tracked->frame, self->previous.at);
    }
    return remember_ranks(self, now) ? CROWDCUT_OK : fail_memory(err);
}

static int place_newcomer(ownership *self, coordinates position, int sector)
{
    (void)sector;
    return regions_rank_at(self->regions, position);
}

static crowdcut_status list_agents(region_ownership *self, const level_input *now, agent_table *out,
                                   crowdcut_error *err)
{
    if (!VECTOR_RESIZE(self->previous, now->tracked->frame->count))
        return fail_memory(err);
    if (now->call.number > 0 && !self->base.prices_moves)
        place(&self->base, now->tracked, self->previous.at);
    else if (now->call.number == 0 || now->present)
        for (size_t i = 0; i < self->previous.count; i++)
            self->previous.at[i] = now->present ? now->present[i] : CROWDCUT_NONE;
    *out = (agent_table){.frame = *now->tracked->frame,
                         .dimensions = self->base.grid->sectors.dimensions,
                         .previous = self->previous.at};
    return CROWDCUT_OK;
}

static crowdcut_status call(ownership *base, const level_input *now, crowdcut_error *err)
{
    region_ownership *self = (region_ownership *)base;
    regions *tiling = &self->regions;
    agent_table agents = {0};
    crowdcut_call shown = now->call;
    crowdcut_status status = list_agents(self, now, &agents, err);
    if (base->gathers)
        status = gather_agents(&self->gathering, base->comm, status, &agents, err);
    if (base->balancer)
        status = balancer_show_agents(base->balancer, status, &agents, &shown.items, err);
    if (status == CROWDCUT_OK && base->balancer)
        status = balancer_cut(base->balancer, &shown, &agents.frame, tiling, err);
    if (!base->gathers)
        return status == CROWDCUT_OK && !remember_ranks(self, now) ? fail_memory(err) : status;
    TRY(communicator_agree(base->comm, status, err));
    communicator_broadcast(base->comm, tiling->cuts,
                           (size_t)(base->ranks - 1) * sizeof *tiling->cuts);
    communicator_broadcast(base->comm, tiling->owner, (size_t)base->ranks * sizeof *tiling->owner);
    return regions_adopt(tiling, err);
}

static crowdcut_status checkpoint(ownership *base, crowdcut_archive *archive, crowdcut_error *err)
{
    region_ownership *self = (region_ownership *)base;
    regions *tiling = &self->regions;
    ARCHIVE_VECTOR(archive, self->last_id);
    ARCHIVE_VECTOR(archive, self->last_rank);
    archive->failed |= self->last_id.count != self->last_rank.count;
    crowdcut_box present = tiling->box;
    ARCHIVE(archive, present);
    ARCHIVE(archive, *(archive->restoring ? &tiling->box : &tiling->adopted_box));
    ARCHIVE_ARRAY(archive, archive->restoring ? tiling->cuts : tiling->adopted_cuts,
                  base->ranks - 1);
    ARCHIVE_ARRAY(archive, tiling->owner, base->ranks);
    if (archive->restoring) {
        TRY(regions_adopt(tiling, err));
        regions_fit(tiling, &present);
    }
    return CROWDCUT_OK;
}

const level level_regions = {
    .name = "regions",
    .item = "box",
    .owns_space = true,
    .returns_cuts = true,
    .halo = HALO_OF_GHOSTS,
    .state_size = sizeof(region_ownership),
    .start = start,
    .stop = stop,
    .follow = follow,
    .call = call,
    .place = place,
    .place_newcomer = place_newcomer,
    .checkpoint = checkpoint,
};
