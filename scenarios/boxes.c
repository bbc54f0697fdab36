/* A plane lies between the bounds of the agents on its two sides. That leaves it open where there
 * is a gap or an empty rank, so the likeliest tiling that fits is taken: an even grid, the cuts in
 * force, a grid with shifted planes, or else any tree of cuts.
 *
 * Bounds may overlap a little, since a particle code hands atoms over only when it rebuilds its
 * neighbour lists. */
#include "scenarios/boxes.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "partitioners/core/status.h"
#include "partitioners/geometry/rank_grid.h"

/* In views: how far an agent may have strayed from its box. LAMMPS allows half its skin. */
static const double STRAY_VIEWS = 0.25;
/* A tiling fits if it changes no rank's load by more than this share of the largest. */
static const double LOAD_ERROR = 0.004;
/* The ranks own no boxes if the best tree gives this share of the load to others. */
static const double MOST_MISPLACED = 0.1;

typedef struct tiling {
    crowdcut_cut *cuts;
    int *owner;
} tiling;

typedef struct recovery {
    const crowdcut_call *call;
    const int *rank;
    int ranks, axes;
    double stray;
    crowdcut_box *bounds; /* of each rank's agents; inside out where there are none */
    int64_t *load, *excess;
    double *low_after; /* by part, scratch */
    tiling tried;
} recovery;

/* An agent at a periodic face may have strayed through it, and then says nothing of that axis. */
static void find_bounds(recovery *self)
{
    const crowdcut_items *items = &self->call->items;
    const crowdcut_box *world = &self->call->box;
    for (int a = 0; a < self->axes; a++) {
        const bool wraps = self->call->setup->sectors->periodic[a];
        const double margin = fmin(self->stray, (world->high[a] - world->low[a]) / 16);
        const double from = wraps ? world->low[a] + margin : -INFINITY;
        const double to = wraps ? world->high[a] - margin : INFINITY;
        for (int r = 0; r < self->ranks; r++) {
            self->bounds[r].low[a] = INFINITY;
            self->bounds[r].high[a] = -INFINITY;
        }
        for (int i = 0; i < items->count; i++) {
            const double x = items->position[a][i];
            crowdcut_box *bounds = &self->bounds[self->rank[i]];
            if (x >= from && x <= to) {
                bounds->low[a] = MIN(bounds->low[a], x);
                bounds->high[a] = MAX(bounds->high[a], x);
            }
        }
    }
    for (int i = 0; i < items->count; i++)
        self->load[self->rank[i]] += items->load[i];
}

/* ---- Whether a tiling fits ---- */

/* How far agents reach out of their boxes, at most. */
static double protrusion(const recovery *self, tiling part, int parts, crowdcut_box box)
{
    if (parts == 1) {
        const crowdcut_box *bounds = &self->bounds[*part.owner];
        double most = 0;
        for (int a = 0; a < self->axes; a++)
            most = fmax(most, fmax(box.low[a] - bounds->low[a], bounds->high[a] - box.high[a]));
        return most;
    }
    const crowdcut_cut cut = *part.cuts;
    crowdcut_box above = box;
    box.high[cut.axis] = above.low[cut.axis] = cut.position;
    const int n = cut.parts_below;
    return fmax(protrusion(self, (tiling){part.cuts + 1, part.owner}, n, box),
                protrusion(self, (tiling){part.cuts + n, part.owner + n}, parts - n, above));
}

/* Sets each rank's excess over its recorded load, and gives the load that changes rank. */
static int64_t misplace(const recovery *self, tiling whole)
{
    const crowdcut_items *items = &self->call->items;
    memset(self->excess, 0, (size_t)self->ranks * sizeof *self->excess);
    int64_t misplaced = 0;
    for (int i = 0; i < items->count; i++) {
        const crowdcut_cut *cut = whole.cuts;
        int first = 0;
        for (int parts = self->ranks; parts > 1;) {
            const bool above = items->position[cut->axis][i] >= cut->position;
            first += above ? cut->parts_below : 0;
            parts = above ? parts - cut->parts_below : cut->parts_below;
            cut += above ? cut->parts_below : 1;
        }
        self->excess[whole.owner[first]] += items->load[i];
        self->excess[self->rank[i]] -= items->load[i];
        misplaced += whole.owner[first] == self->rank[i] ? 0 : items->load[i];
    }
    return misplaced;
}

static bool fits(const recovery *self, tiling whole)
{
    const crowdcut_box all = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    if (protrusion(self, whole, self->ranks, all) > self->stray)
        return false;
    misplace(self, whole);
    int64_t largest = 0;
    int64_t error = 0;
    for (int r = 0; r < self->ranks; r++) {
        largest = MAX(largest, self->load[r]);
        error = MAX(error, ABS(self->excess[r]));
    }
    return (double)error <= LOAD_ERROR * (double)largest;
}

/* ---- Grids ---- */

typedef struct lattice {
    rank_grid shape;
    int stride[CROWDCUT_MAX_AXES];    /* from a rank to its neighbour */
    double *plane[CROWDCUT_MAX_AXES]; /* below each layer of ranks */
} lattice;

/* Halfway between the agents below and above. Without some, the plane stays near `even`. */
static double plane_between(double below, double above, double even)
{
    return isfinite(below + above) ? (below + above) / 2 : fmin(fmax(even, below), above);
}

static void place_planes(const recovery *self, lattice *grid, int a, bool shifted)
{
    const crowdcut_box *world = &self->call->box;
    const int layers = grid->shape.along[a];
    double *plane = grid->plane[a];
    double *low_after = self->low_after;
    for (int layer = 0; layer < layers; layer++) {
        plane[layer] = -INFINITY;
        low_after[layer] = INFINITY;
    }
    for (int r = 0; shifted && r < self->ranks; r++) {
        const int layer = r / grid->stride[a] % layers;
        plane[layer] = fmax(plane[layer], self->bounds[r].high[a]);
        low_after[layer] = fmin(low_after[layer], self->bounds[r].low[a]);
    }
    for (int layer = layers - 2; layer >= 0; layer--)
        low_after[layer] = fmin(low_after[layer], low_after[layer + 1]);
    double below = -INFINITY;
    for (int layer = 0; layer < layers; layer++) {
        const double high = plane[layer];
        const double even = world->low[a] + (world->high[a] - world->low[a]) * layer / layers;
        plane[layer] = plane_between(below, low_after[layer], even);
        below = fmax(below, high);
    }
}

/* Writes the tree of the block of ranks that starts at `first`. */
static void cut_block(const lattice *grid, rank_grid first, rank_grid size, tiling out)
{
    int a = 0;
    while (a < CROWDCUT_MAX_AXES && size.along[a] == 1)
        a++;
    if (a == CROWDCUT_MAX_AXES) {
        *out.owner = first.along[0] * grid->stride[0] + first.along[1] * grid->stride[1] +
                     first.along[2] * grid->stride[2];
        return;
    }
    rank_grid lower = size;
    lower.along[a] /= 2;
    const int parts = lower.along[0] * lower.along[1] * lower.along[2];
    cut_block(grid, first, lower, (tiling){out.cuts + 1, out.owner});
    first.along[a] += lower.along[a];
    size.along[a] -= lower.along[a];
    *out.cuts = (crowdcut_cut){a, parts, grid->plane[a][first.along[a]]};
    cut_block(grid, first, size, (tiling){out.cuts + parts, out.owner + parts});
}

/* MPI numbers the ranks with z varying fastest, and some programs with x. */
static bool try_grid(const recovery *self, rank_grid shape, bool shifted)
{
    const int *n = shape.along;
    g_autofree double *planes = g_new(double, (gsize)(n[0] + n[1] + n[2]));
    const lattice numberings[] = {{shape, .stride = {n[1] * n[2], n[2], 1}},
                                  {shape, .stride = {1, n[0], n[0] * n[1]}}};
    for (size_t k = 0; k < G_N_ELEMENTS(numberings); k++) {
        lattice grid = numberings[k];
        for (int a = 0, used = 0; a < self->axes; used += n[a++]) {
            grid.plane[a] = planes + used;
            place_planes(self, &grid, a, shifted);
        }
        cut_block(&grid, (rank_grid){0}, shape, self->tried);
        if (fits(self, self->tried))
            return true;
    }
    return false;
}

/* The grid with the least surface comes first, as simulators choose it. */
static bool find_grid(const recovery *self, bool shifted)
{
    const crowdcut_box *world = &self->call->box;
    const int ranks = self->ranks;
    double length[CROWDCUT_MAX_AXES];
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        length[a] = fmax(world->high[a] - world->low[a], DBL_MIN);
    const rank_grid usual = rank_grid_choose(ranks, self->axes, length, NULL, (rank_grid){0});
    if (usual.along[0] > 0 && try_grid(self, usual, shifted))
        return true;
    for (int x = 1; x <= ranks; x++)
        for (int y = 1; ranks % x == 0 && x * y <= ranks; y++)
            if (ranks % (x * y) == 0 && (self->axes == 3 || x * y == ranks) &&
                try_grid(self, (rank_grid){{x, y, ranks / (x * y)}}, shifted))
                return true;
    return false;
}

/* ---- Trees ---- */

typedef struct ordering {
    const crowdcut_box *bounds;
    int axis;
} ordering;

static int compare_lows(const void *first, const void *second, void *context)
{
    const ordering *by = context;
    const int a = *(const int *)first;
    const int b = *(const int *)second;
    const double low_a = by->bounds[a].low[by->axis];
    const double low_b = by->bounds[b].low[by->axis];
    return low_a != low_b ? (low_a > low_b) - (low_a < low_b) : a - b;
}

static void sort_along(const recovery *self, int *ranks, int count, int axis)
{
    qsort_r(ranks, (size_t)count, sizeof *ranks, compare_lows, &(ordering){self->bounds, axis});
}

/* Takes the cut with the least overlap, and of those the most even. Empty ranks get slivers at the
 * upper face. */
static void cut_tree(const recovery *self, tiling out, int parts)
{
    if (parts == 1)
        return;
    double least = INFINITY;
    for (int a = 0; a < self->axes; a++) {
        sort_along(self, out.owner, parts, a);
        double below = -INFINITY;
        for (int n = 1; n < parts; n++) {
            below = fmax(below, self->bounds[out.owner[n - 1]].high[a]);
            const double above = self->bounds[out.owner[n]].low[a];
            /* A rank whose agents all stand at a periodic face only seems to be empty. */
            const bool is_blind = isinf(above) && self->load[out.owner[n]] > 0;
            const double overlap = is_blind ? self->stray : fmax(0, below - above);
            if (overlap > least ||
                (overlap == least && abs(2 * n - parts) >= abs(2 * out.cuts->parts_below - parts)))
                continue;
            least = overlap;
            const double face = self->call->box.high[a] - (is_blind ? self->stray : 0);
            *out.cuts = (crowdcut_cut){a, n, plane_between(below, above, face)};
        }
    }
    const int n = out.cuts->parts_below;
    sort_along(self, out.owner, parts, out.cuts->axis);
    cut_tree(self, (tiling){out.cuts + 1, out.owner}, n);
    cut_tree(self, (tiling){out.cuts + n, out.owner + n}, parts - n);
}

static crowdcut_status find_tree(const recovery *self, crowdcut_error *err)
{
    int64_t total = 0;
    for (int r = 0; r < self->ranks; r++) {
        self->tried.owner[r] = r;
        total += self->load[r];
    }
    cut_tree(self, self->tried, self->ranks);
    const double misplaced = (double)misplace(self, self->tried);
    if (misplaced <= MOST_MISPLACED * (double)total)
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "in frame %" G_GINT64_FORMAT " the ranks' agents do not stand in boxes: "
                         "the closest ones miss %.0f%% of the load; use given:level=agents%s",
                         self->call->frame, 100 * misplaced / (double)total,
                         self->axes == 2 ? ", or add z if the run had three dimensions" : "");
}

crowdcut_status boxes_recover(const crowdcut_call *call, const int *rank, crowdcut_cut *cuts,
                              int *owner, crowdcut_error *err)
{
    const crowdcut_sectors *world = call->setup->sectors;
    const size_t ranks = (size_t)call->setup->ranks;
    g_autofree crowdcut_box *bounds = g_new(crowdcut_box, ranks);
    g_autofree int64_t *loads = g_new0(int64_t, 2 * ranks);
    g_autofree double *low_after = g_new(double, ranks);
    g_autofree crowdcut_cut *tried_cuts = g_new0(crowdcut_cut, ranks);
    g_autofree int *tried_owner = g_new(int, ranks);
    recovery self = {.call = call,
                     .rank = rank,
                     .ranks = (int)ranks,
                     .axes = world->dimensions,
                     .stray = STRAY_VIEWS * world->view,
                     .bounds = bounds,
                     .load = loads,
                     .excess = loads + ranks,
                     .low_after = low_after,
                     .tried = {tried_cuts, tried_owner}};
    find_bounds(&self);
    const bool is_first = call->number == 0;
    if (call->items.count == 0 && !is_first)
        return CROWDCUT_OK;
    if (!find_grid(&self, false)) {
        if (!is_first && fits(&self, (tiling){cuts, owner}))
            return CROWDCUT_OK;
        if (!find_grid(&self, true))
            TRY(find_tree(&self, err));
    }
    memcpy(cuts, tried_cuts, (ranks - 1) * sizeof *cuts);
    memcpy(owner, tried_owner, ranks * sizeof *owner);
    return CROWDCUT_OK;
}
