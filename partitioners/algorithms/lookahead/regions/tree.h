/* Placing and scoring a tree of cuts. Everything here learns of the agents only through sums of
 * whole numbers, so it is collective, and gives the same on any ranks as in one process. */
#pragma once

#include "partitioners/algorithms/shared/items.h"

/* Scratch for one call. */
typedef struct tree_work {
    const crowdcut_call *call;
    int axes;
    crowdcut_box box;  /* round the agents */
    const point *step; /* by agent, its way since the last call; NAN if unknown */
    double step_ticks;
    double age;   /* of the run, in ticks */
    bool follows; /* cuts move on every frame, so only the scatter of velocities crosses them */
    int *order, *part, *part_of_rank;
    struct tree_node *nodes, *children;
    struct cut_search *searches;
    int64_t *sums;
} tree_work;

/* Usable unless `memory` fails. Not collective. */
tree_work tree_work_create(const crowdcut_call *call, arena *memory);

/* What a cut remembers. Rates are per tick. */
typedef struct cut_history {
    double crossings; /* that it could not avoid */
    double followed;  /* that it avoided by moving */
} cut_history;

/* The factors are on the cost of a cut across each axis. With 0, the narrower side's width decides.
 */
typedef struct tree_style {
    float across[CROWDCUT_MAX_AXES];
    int ranks; /* to use */
} tree_style;

/* Makes a balanced tree, and gives each part its share of the load. */
void tree_build(tree_work *self, const tree_style *style, crowdcut_cut *cuts, double *share);

/* Moves the cuts to where fewest agents change rank, within a tolerance of those shares. `kept` is
 * the weight of the history against this call's evidence. */
void tree_adjust(tree_work *self, const double *share, const int *owner, double kept,
                 cut_history *history, crowdcut_cut *cuts);

/* Fills self->part, and sums the parts' loads in self->sums. Gives the total. */
double tree_weigh(tree_work *self, const crowdcut_cut *cuts);

/* What a tick takes beyond the mean load, with the crossings expected. */
double tree_score(tree_work *self, const crowdcut_cut *cuts);

/* ---- Between the files that make these ---- */

/* The agents within the view of a plane. Steps are across it, in 1/STEP_UNITS of the view. */
typedef struct slab {
    int64_t agents, tracked, steps, squares;
} slab;

enum { SLAB_SUMS = 4, STEP_UNITS = 4096 };

static inline void slab_add(slab *self, const tree_work *work, int agent, int axis)
{
    const double views = work->step[agent].along[axis] / work->call->setup->sectors->view;
    self->agents++;
    if (!(views > -16 && views < 16)) /* unknown, or a jump */
        return;
    const int64_t step = (int64_t)(views * STEP_UNITS);
    *self =
        (slab){self->agents, self->tracked + 1, self->steps + step, self->squares + step * step};
}

static inline bool is_at_seam(const tree_work *work, int axis, double position)
{
    const crowdcut_call *call = work->call;
    const double view = call->setup->sectors->view;
    return call->setup->sectors->periodic[axis] &&
           (position < call->box.low[axis] + view || position > call->box.high[axis] - view);
}

/* How many cross the plane in a tick. A seam never moves. */
double slab_crossings(const slab *self, const tree_work *work, bool is_seam);
