#include "harness/live/engine/mover.h"
#include "partitioners/core/status.h"

typedef struct crowd_mover {
    mover base;
    crowd *crowd;
    ownership *owned;
    int rank;
    double ticks_per_frame;
    bool begun;
} crowd_mover;

static void show(crowd_mover *self)
{
    self->base.frame = *crowd_frame(self->crowd);
    self->base.frame.ticks = self->ticks_per_frame;
    /* All ranks must show the same columns, even one that has never had an agent. */
    static const uint32_t NO_WEIGHTS[1];
    if (crowd_info(self->crowd)->has_weights && !self->base.frame.weight)
        self->base.frame.weight = NO_WEIGHTS;
}

static bool appears_here(void *context, const crowd_agent *newcomer)
{
    const crowd_mover *self = context;
    return rank_of_newcomer(self->owned, newcomer->id, (coordinates){{newcomer->x, newcomer->y}},
                            CROWDCUT_NONE) == self->rank;
}

static crowdcut_status advance(mover *base, const buffer *halo, G_GNUC_UNUSED crowdcut_error *err)
{
    crowd_mover *self = (crowd_mover *)base;
    if (self->begun)
        crowd_step(self->crowd, (const void *)halo->at, halo->count / sizeof(crowd_position));
    self->begun = true;
    crowd_spawn(self->crowd, appears_here, self);
    show(self);
    return CROWDCUT_OK;
}

static void take(mover *base, const size_t *indices, size_t count, void *records)
{
    crowd_mover *self = (crowd_mover *)base;
    crowd_take(self->crowd, indices, count, records);
    show(self);
}

static void merge(mover *base, const void *records, size_t count)
{
    crowd_mover *self = (crowd_mover *)base;
    crowd_merge(self->crowd, records, count);
    show(self);
}

static void destroy(mover *base)
{
    crowd_destroy(((crowd_mover *)base)->crowd);
    g_free(base);
}

/* An agent must see every sector in which another one that affects it may stand. */
static crowdcut_status check_sight(const crowdcut_world *world, const crowdcut_world *whole,
                                   crowdcut_error *err)
{
    if (world->view < CROWD_RANGE_M)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "a view of %g m is too short for a live crowd, whose agents react to "
                             "each other within %g m; give --view %g or more",
                             world->view, CROWD_RANGE_M, CROWD_RANGE_M);
    if (world->x0 > whole->x0 || world->y0 > whole->y0 || world->x1 < whole->x1 ||
        world->y1 < whole->y1)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "a live crowd needs sectors wherever it can walk; give a --world that "
                             "holds %g,%g,%g,%g",
                             whole->x0, whole->y0, whole->x1, whole->y1);
    return CROWDCUT_OK;
}

crowdcut_status mover_for_crowd(const char *name, const source_options *options,
                                const source_info *info, int rank, ownership *owned, mover **out,
                                crowdcut_error *err)
{
    crowd *share = NULL;
    TRY(crowd_open(name, options, &share, err));
    crowd_mover *self = g_new(crowd_mover, 1);
    *self = (crowd_mover){.base = {sizeof(crowd_agent), {0}, advance, take, merge, destroy},
                          .crowd = share,
                          .owned = owned,
                          .rank = rank,
                          .ticks_per_frame = info->ticks_per_frame};
    *out = &self->base;
    return check_sight(&info->world, &crowd_info(share)->world, err);
}
