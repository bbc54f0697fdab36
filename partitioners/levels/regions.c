/* Level regions: ranks own boxes, and an agent runs on the owner of the one that it stands in, as
 * in LAMMPS, HOOMD-blue and GROMACS. An algorithm sees the frame, and returns a tree of cuts. */
#include "partitioners/core/regions.h"

#include <stdlib.h>

#include "partitioners/core/balancer.h"
#include "partitioners/core/level.h"
#include "partitioners/core/status.h"

typedef struct region_ownership {
    ownership base;
    regions regions;
    VECTOR(int) previous;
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
}

static crowdcut_status follow(ownership *base, const level_input *now, crowdcut_error *err)
{
    (void)err;
    if (now->tracked->frame->box)
        regions_fit(&((region_ownership *)base)->regions, now->tracked->frame->box);
    return CROWDCUT_OK;
}

static void place(const ownership *self, const tracked_frame *tracked, int *rank)
{
    for (size_t i = 0; i < tracked->frame->count; i++)
        rank[i] = regions_rank_at(self->regions, frame_coordinates(tracked->frame, i));
}

static int place_newcomer(ownership *self, coordinates position)
{
    return regions_rank_at(self->regions, position);
}

static crowdcut_status call(ownership *base, const level_input *now, crowdcut_error *err)
{
    region_ownership *self = (region_ownership *)base;
    const collectives *all = base->collectives;
    regions *tiling = &self->regions;
    if (!VECTOR_RESIZE(self->previous, now->tracked->frame->count))
        return fail_memory(err);
    if (now->call.number > 0)
        place(base, now->tracked, self->previous.at);
    else
        for (size_t i = 0; i < self->previous.count; i++)
            self->previous.at[i] = now->present ? now->present[i] : CROWDCUT_NONE;

    agent_table agents = {.frame = *now->tracked->frame, .previous = self->previous.at};
    if (all)
        TRY(all->gather_agents(all->context, &agents, err));
    if (base->balancer) {
        crowdcut_call shown = now->call;
        TRY(balancer_show_agents(base->balancer, &agents, &shown.items, err));
        TRY(balancer_cut(base->balancer, &shown, &agents.frame, tiling, err));
    }
    if (!all)
        return CROWDCUT_OK;
    all->broadcast(all->context, tiling->cuts, (size_t)(base->ranks - 1) * sizeof *tiling->cuts);
    all->broadcast(all->context, tiling->owner, (size_t)base->ranks * sizeof *tiling->owner);
    return regions_adopt(tiling, err);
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
};
