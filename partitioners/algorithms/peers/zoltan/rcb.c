/* Zoltan's recursive coordinate bisection (Berger and Bokhari, 1987) minimises the largest load: it
 * cuts each box across its longest axis, at the weighted median. */
#include <math.h>

#include "partitioners/algorithms/peers/zoltan/session.h"
#include "partitioners/algorithms/shared/items.h"
#include "partitioners/core/status.h"

enum { LOCK, TIGHT, EMPTY };

static const crowdcut_param rcb_params[] = {
    [LOCK] = {"lock", CROWDCUT_PARAM_INTEGER, 1, 0, 1, "0/1",
              "1 keeps the direction of each cut from call to call"},
    [TIGHT] = {"tight", CROWDCUT_PARAM_INTEGER, 1, 0, 1, "0/1",
               "1 chooses each direction by the box round the items, 0 by the region"},
    [EMPTY] =
        {"empty", CROWDCUT_PARAM_INTEGER, 0, 0, 1, "0/1",
         "1 gives empty sectors a tiny weight, 0 leaves them out and places them by the cuts"},
    {0},
};

typedef struct rcb {
    zoltan_session session;
    int64_t items_when_locked;
} rcb;

static crowdcut_status rcb_start(void *state, const crowdcut_setup *setup, crowdcut_error *err)
{
    const zoltan_setting settings[] = {
        {"RCB_LOCK_DIRECTIONS", setup->params[LOCK]},
        {"RCB_RECOMPUTE_BOX", setup->params[TIGHT]},
        /* From the last cut as its first guess, Zoltan breaks ties differently in every call. */
        {"RCB_REUSE", 0},
        {"KEEP_CUTS", 1},
        {"CHECK_GEOM", 0},
        {"AVERAGE_CUTS", 1},
        {0},
    };
    rcb *self = state;
    self->session.hides_empty = setup->level == CROWDCUT_LEVEL_SECTORS && setup->params[EMPTY] == 0;
    return zoltan_start(state, setup, "RCB", settings, err);
}

/* The items on all ranks, or 0 if some rank gets none. */
static crowdcut_status count_if_all_used(const crowdcut_call *call, const int *owner, int64_t *out,
                                         crowdcut_error *err)
{
    const size_t ranks = (size_t)call->setup->ranks;
    SCOPED_ARENA(scratch);
    int64_t *items = ARENA_NEW(&scratch, int64_t, ranks);
    TRY(crowdcut_agree(call->setup, items ? CROWDCUT_OK : fail_memory(err), err));
    for (int i = 0; i < call->items.count; i++)
        items[owner[i]]++;
    crowdcut_reduce(call->setup, CROWDCUT_SUM, items, ranks);
    bool all_used = true;
    int64_t total = 0;
    for (size_t r = 0; r < ranks; r++) {
        all_used &= items[r] > 0;
        total += items[r];
    }
    *out = all_used ? total : 0;
    return CROWDCUT_OK;
}

/* A handle's first call locks the directions. They are chosen again when the items have doubled,
 * since those for a world's first few agents would not suit the crowd that follows, and when a rank
 * stayed empty, since Zoltan crashes on reaching a cut that it has never made. */
static crowdcut_status rcb_assign(void *state, const crowdcut_call *call, int *owner,
                                  crowdcut_error *err)
{
    rcb *self = state;
    int64_t items = call->items.count;
    crowdcut_reduce(call->setup, CROWDCUT_SUM, &items, 1);
    if (self->items_when_locked > 0 && items / 2 <= self->items_when_locked &&
        zoltan_dimensions(call) == self->session.dimensions)
        return zoltan_partition(self, call, owner, err);
    zoltan_stop(self);
    TRY(rcb_start(self, call->setup, err));
    TRY(zoltan_partition(self, call, owner, err));
    return count_if_all_used(call, owner, &self->items_when_locked, err);
}

static crowdcut_status rcb_checkpoint(void *state, const crowdcut_setup *setup,
                                      crowdcut_archive *archive, crowdcut_error *err)
{
    rcb *self = state;
    crowdcut_archive_bytes(archive, &self->items_when_locked, sizeof self->items_when_locked);
    TRY(zoltan_checkpoint(state, setup, archive, err));
    return self->items_when_locked > 0 ? zoltan_checkpoint_cuts(&self->session, archive, err)
                                       : CROWDCUT_OK;
}

static void enclose(crowdcut_box *box, const crowdcut_box *other)
{
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        box->low[a] = fmin(box->low[a], other->low[a]);
        box->high[a] = fmax(box->high[a], other->high[a]);
    }
}

/* Zoltan does not publish its tree, but gives the lower side the larger half of the parts, and cuts
 * midway between the sides. So the cuts follow from the boxes round the parts' agents. Gives the
 * box round them all. */
static crowdcut_box recover_cuts(const crowdcut_box *round, int parts, int axes, crowdcut_cut *cuts)
{
    if (parts == 1)
        return *round;
    const int lower = (parts + 1) / 2;
    crowdcut_box below = recover_cuts(round, lower, axes, cuts + 1);
    const crowdcut_box above = recover_cuts(round + lower, parts - lower, axes, cuts + lower);
    int axis = 0;
    for (int a = 1; a < axes; a++)
        if (above.low[a] - below.high[a] > above.low[axis] - below.high[axis])
            axis = a;
    const double middle =
        (below.high[axis] + above.low[axis]) / 2; /* not finite by an empty side */
    *cuts = (crowdcut_cut){axis, lower, isnan(middle) ? INFINITY : middle};
    enclose(&below, &above);
    return below;
}

/* So that one maximum finds both ends. */
static void negate_lows(crowdcut_box *boxes, int count)
{
    for (int b = 0; b < count; b++)
        for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
            boxes[b].low[a] = -boxes[b].low[a];
}

static crowdcut_status rcb_cut(void *state, const crowdcut_call *call, crowdcut_cut *cuts,
                               int *owner, // NOLINT(readability-non-const-parameter)
                               crowdcut_error *err)
{
    (void)owner;
    const crowdcut_items *items = &call->items;
    SCOPED_ARENA(scratch);
    int *part = ARENA_NEW(&scratch, int, items->count);
    crowdcut_box *round = ARENA_NEW(&scratch, crowdcut_box, call->setup->ranks);
    TRY(crowdcut_agree(call->setup, scratch.failed ? fail_memory(err) : CROWDCUT_OK, err));
    int64_t total = items->count;
    crowdcut_reduce(call->setup, CROWDCUT_SUM, &total, 1);
    if (total == 0)
        return CROWDCUT_OK;
    TRY(rcb_assign(state, call, part, err));
    for (int p = 0; p < call->setup->ranks; p++)
        round[p] =
            (crowdcut_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int i = 0; i < items->count; i++) {
        const point agent = item_point(items, i);
        const double *at = agent.along;
        enclose(&round[part[i]], &(crowdcut_box){{at[0], at[1], at[2]}, {at[0], at[1], at[2]}});
    }
    negate_lows(round, call->setup->ranks);
    crowdcut_reduce_max_real(call->setup, (double *)round,
                             (size_t)call->setup->ranks * 2 * CROWDCUT_MAX_AXES);
    negate_lows(round, call->setup->ranks);
    recover_cuts(round, call->setup->ranks, call->setup->sectors->dimensions, cuts);
    return CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_zoltan_rcb = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "zoltan-rcb",
    .summary = "Zoltan bisects recursively along the axes",
    .params = rcb_params,
    .interval_ticks = {250, 250, 250},
    .from_scratch = true,
    .needs_mpi = true,
    .distribution = CROWDCUT_DISTRIBUTED_INEXACT,
    .works_in_3d = true,
    .operations_per_item = 50,
    .works_without_grid = true,
    .state_size = sizeof(rcb),
    .start = rcb_start,
    .assign = rcb_assign,
    .stop = zoltan_stop,
    .cut = rcb_cut,
    .checkpoint = rcb_checkpoint,
};
