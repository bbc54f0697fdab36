#include <math.h>
#include <string.h>

#include "partitioners/algorithms/lookahead/constants.h"
#include "partitioners/algorithms/lookahead/regions/tree.h"

double slab_crossings(const slab *self, const tree_work *work, bool is_seam)
{
    static const double MEAN_OF_DEVIATION = 0.8; /* |v| of a normal distribution */
    if (self->tracked == 0)
        return (double)self->agents / 2 / TICKS_A_VIEW;
    const double mean = (double)self->steps / (double)self->tracked;
    const double scatter =
        sqrt(fmax(0, (double)self->squares / (double)self->tracked - mean * mean));
    /* Those who cross a cut that stands cross again when it catches up. */
    const double step = hypot(MEAN_OF_DEVIATION * scatter, is_seam         ? mean
                                                           : work->follows ? 0
                                                                           : 2 * mean) /
                        STEP_UNITS;
    return (double)self->agents / 2 * step / work->step_ticks;
}

double tree_weigh(tree_work *self, const crowdcut_cut *cuts)
{
    const crowdcut_items *items = &self->call->items;
    const int ranks = self->call->setup->ranks;
    memset(self->sums, 0, (size_t)ranks * sizeof *self->sums);
    for (int i = 0; i < items->count; i++) {
        int part = 0;
        const crowdcut_cut *cut = cuts;
        for (int parts = ranks; parts > 1;) {
            const int below = cut->parts_below;
            const bool is_above = items->position[cut->axis][i] >= cut->position;
            part += is_above ? below : 0;
            parts = is_above ? parts - below : below;
            cut += is_above ? below : 1;
        }
        self->sums[self->part[i] = part] += items->load[i];
    }
    crowdcut_reduce(self->call->setup, CROWDCUT_SUM, self->sums, (size_t)ranks);
    int64_t total = 0;
    for (int p = 0; p < ranks; p++)
        total += self->sums[p];
    return (double)total;
}

enum { SENDER_SLOTS = 61 };

typedef struct ghost_count {
    tree_work *work;
    const crowdcut_cut *cuts;
    int64_t *ghosts;  /* by part */
    slab *slabs;      /* for each cut its own, and the seam that it opens */
    int64_t *senders; /* for each part a few slots, which its senders share */
    int slots, agent;
} ghost_count;

/* Counts the agent, or an image of it, for each part under the cut that has it in view.
 * `split` has a bit for each axis that a cut above has crossed. */
static void visit(const ghost_count *self, const point *at, bool is_image, unsigned split, int cut,
                  int first, int parts)
{
    if (parts == 1) {
        const int own = self->work->part[self->agent];
        self->ghosts[first] += is_image || first != own;
        self->senders[first * self->slots + own % self->slots] |= first != own;
        return;
    }
    const crowdcut_cut plane = self->cuts[cut];
    const double beyond =
        (at->along[plane.axis] - plane.position) / self->work->call->setup->sectors->view;
    const bool is_own =
        !is_image && (unsigned)(self->work->part[self->agent] - first) < (unsigned)parts;
    if (is_own && fabs(beyond) < 1)
        slab_add(&self->slabs[2 * cut], self->work, self->agent, plane.axis);
    if (is_own && !(split >> plane.axis & 1) &&
        is_at_seam(self->work, plane.axis, at->along[plane.axis]))
        slab_add(&self->slabs[2 * cut + 1], self->work, self->agent, plane.axis);
    split |= 1U << plane.axis;
    if (beyond < 1)
        visit(self, at, is_image, split, cut + 1, first, plane.parts_below);
    if (beyond >= -1)
        visit(self, at, is_image, split, cut + plane.parts_below, first + plane.parts_below,
              parts - plane.parts_below);
}

static void visit_images(const ghost_count *self, point at, int axis, bool is_image)
{
    const crowdcut_call *call = self->work->call;
    if (axis == self->work->axes || axis == CROWDCUT_MAX_AXES) {
        visit(self, &at, is_image, 0, 0, 0, call->setup->ranks);
        return;
    }
    visit_images(self, at, axis + 1, is_image);
    const double period = call->box.high[axis] - call->box.low[axis];
    const double from_middle = at.along[axis] - call->box.low[axis] - period / 2;
    at.along[axis] -= copysign(period, from_middle);
    if (call->setup->sectors->periodic[axis] &&
        period / 2 - fabs(from_middle) < call->setup->sectors->view)
        visit_images(self, at, axis + 1, true);
}

double tree_score(tree_work *self, const crowdcut_cut *cuts)
{
    const crowdcut_setup *setup = self->call->setup;
    const int ranks = setup->ranks;
    const double total = tree_weigh(self, cuts);
    const int slots = setup->costs.message == 0 ? 1 : ranks < SENDER_SLOTS ? ranks : SENDER_SLOTS;
    const size_t words = (size_t)ranks * (size_t)(1 + 2 * SLAB_SUMS + slots);
    int64_t *ghosts = memset(self->sums + ranks, 0, words * sizeof *ghosts);
    ghost_count count = {
        self,  cuts, ghosts, (slab *)(ghosts + ranks), ghosts + (size_t)ranks * (1 + 2 * SLAB_SUMS),
        slots, 0};
    for (; count.agent < self->call->items.count; count.agent++)
        visit_images(&count, item_point(&self->call->items, count.agent), 0, false);
    crowdcut_reduce(setup, CROWDCUT_SUM, ghosts, words);
    crowdcut_count_operations(setup, 30 * (int64_t)self->call->items.count);
    double most_load = 0;
    double most_ghosts = 0;
    double most_senders = 0;
    double crossings = 0;
    for (int p = 0; p < ranks; p++) {
        most_load = fmax(most_load, (double)self->sums[p]);
        int senders = 0;
        for (int s = 0; s < slots; s++)
            senders += count.senders[p * slots + s] > 0;
        most_senders = fmax(most_senders, senders);
        most_ghosts = fmax(most_ghosts, (double)ghosts[p]);
        crossings += slab_crossings(&count.slabs[2 * p], self, false) +
                     slab_crossings(&count.slabs[2 * p + 1], self, true);
    }
    /* Atoms that start on a lattice cannot be cut evenly, but soon can. */
    return fmax(0, most_load - (1 + LATTICE_SLACK) * total / ranks) +
           setup->costs.halo * most_ghosts + setup->costs.message * most_senders +
           setup->costs.migration * crossings / ranks;
}
