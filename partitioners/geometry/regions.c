#include "partitioners/geometry/regions.h"

#include <math.h>
#include <string.h>

#include "partitioners/core/status.h"

/* A cut in the frames' coordinates. A side is a later node, or the complement of a rank. */
typedef struct region_node {
    double position;
    int axis;
    int side[2];
} region_node;

static double period_of(const grid_axis *axis)
{
    return axis->size * axis->cells;
}

static int root_of(const regions *self)
{
    return self->ranks > 1 ? 0 : ~0;
}

/* ---- From cuts to boxes ---- */

typedef struct subtree {
    int cut, first_part, parts;
    crowdcut_box box;      /* in lengths */
    crowdcut_box interior; /* in the frames' coordinates */
} subtree;

/* Gives the subtree as a node's side. */
static int build(regions *self, subtree at)
{
    if (at.parts == 1) {
        const int rank = self->owner[at.first_part];
        self->boxes[rank] = at.box;
        self->interiors[rank] = at.interior;
        return ~rank;
    }
    crowdcut_cut *cut = &self->cuts[at.cut];
    const int a = cut->axis;
    cut->position = fmax(at.box.low[a], fmin(cut->position, at.box.high[a]));
    const double position = grid_coordinate(self->grid, a, cut->position);
    subtree below = at;
    subtree above = at;
    below.cut++;
    below.parts = cut->parts_below;
    below.box.high[a] = above.box.low[a] = cut->position;
    below.interior.high[a] = fmin(at.interior.high[a], position - self->grid->view);
    above.cut += cut->parts_below;
    above.first_part += cut->parts_below;
    above.parts -= cut->parts_below;
    above.interior.low[a] = fmax(at.interior.low[a], position + self->grid->view);
    self->nodes[at.cut] = (region_node){position, a, {build(self, below), build(self, above)}};
    return at.cut;
}

static void build_all(regions *self)
{
    subtree whole = {.parts = self->ranks, .box = self->box};
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        const grid_axis *axis = &self->grid->axis[a];
        whole.interior.low[a] = axis->periodic ? axis->start + self->grid->view : -INFINITY;
        whole.interior.high[a] =
            axis->periodic ? axis->start + period_of(axis) - self->grid->view : INFINITY;
    }
    build(self, whole);
}

static crowdcut_status check_cuts(const regions *self, int index, int parts, crowdcut_error *err)
{
    for (; parts > 1;
         parts -= self->cuts[index].parts_below, index += self->cuts[index].parts_below) {
        const crowdcut_cut *cut = &self->cuts[index];
        if (cut->axis < 0 || cut->axis >= self->grid->sectors.dimensions || cut->parts_below < 1 ||
            cut->parts_below >= parts || isnan(cut->position))
            return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER,
                                 "cut %d lies at %g on axis %d with %d parts below; it needs a "
                                 "number, an axis from 0 to %d, and 1 to %d parts",
                                 index, cut->position, cut->axis, cut->parts_below,
                                 self->grid->sectors.dimensions - 1, parts - 1);
        TRY(check_cuts(self, index + 1, cut->parts_below, err));
    }
    return CROWDCUT_OK;
}

crowdcut_status regions_adopt(regions *self, crowdcut_error *err)
{
    TRY(check_cuts(self, 0, self->ranks, err));
    SCOPED_ARENA(scratch);
    bool *taken = ARENA_NEW(&scratch, bool, self->ranks);
    if (!taken)
        return fail_memory(err);
    for (int part = 0; part < self->ranks; part++) {
        const int rank = self->owner[part];
        if (rank < 0 || rank >= self->ranks || taken[rank])
            return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER,
                                 "gave box %d the rank %d; each rank from 0 to %d needs one box",
                                 part, rank, self->ranks - 1);
        taken[rank] = true;
    }
    build_all(self);
    self->adopted_box = self->box;
    memcpy(self->adopted_cuts, self->cuts, (size_t)(self->ranks - 1) * sizeof *self->cuts);
    return CROWDCUT_OK;
}

void regions_fit(regions *self, const crowdcut_box *box)
{
    const crowdcut_box *from = &self->adopted_box;
    for (int a = 0; a < self->grid->sectors.dimensions; a++)
        if (!self->grid->axis[a].periodic) {
            self->box.low[a] = box->low[a];
            self->box.high[a] = box->high[a];
        }
    for (int c = 0; c < self->ranks - 1; c++) {
        const int a = self->cuts[c].axis;
        const double before = from->high[a] - from->low[a];
        const double now = self->box.high[a] - self->box.low[a];
        const double position = self->adopted_cuts[c].position;
        const bool same = before == now && from->low[a] == self->box.low[a];
        self->cuts[c].position = same || !(before > 0)
                                     ? position
                                     : self->box.low[a] + (position - from->low[a]) / before * now;
    }
    build_all(self);
}

/* A tree whose cuts all lie on the world's far face. */
static void cut_nothing_off(regions *self, int index, int parts)
{
    if (parts == 1)
        return;
    self->cuts[index] = (crowdcut_cut){0, parts / 2, self->box.high[0]};
    cut_nothing_off(self, index + 1, parts / 2);
    cut_nothing_off(self, index + parts / 2, parts - parts / 2);
}

crowdcut_status regions_init(regions *self, const grid *grid, int ranks, crowdcut_error *err)
{
    *self = (regions){.grid = grid, .ranks = ranks, .box = grid->sectors.box};
    self->cuts = ARENA_NEW(&self->memory, crowdcut_cut, ranks);
    self->adopted_cuts = ARENA_NEW(&self->memory, crowdcut_cut, ranks);
    self->owner = ARENA_NEW(&self->memory, int, ranks);
    self->boxes = ARENA_NEW(&self->memory, crowdcut_box, ranks);
    self->interiors = ARENA_NEW(&self->memory, crowdcut_box, ranks);
    self->nodes = ARENA_NEW(&self->memory, region_node, ranks);
    if (self->memory.failed)
        return fail_memory(err);
    for (int part = 0; part < ranks; part++)
        self->owner[part] = part;
    cut_nothing_off(self, 0, ranks);
    return regions_adopt(self, err);
}

void regions_release(regions *self)
{
    arena_release(&self->memory);
}

/* ---- From positions to ranks ---- */

typedef struct point {
    double along[CROWDCUT_MAX_AXES];
} point;

double regions_wrap(const regions *self, int axis, int32_t coordinate)
{
    const grid_axis *along = &self->grid->axis[axis];
    const double offset = coordinate - along->start;
    const bool outside = along->periodic && (offset < 0 || offset >= period_of(along));
    return outside ? coordinate - floor(offset / period_of(along)) * period_of(along) : coordinate;
}

static inline point wrap(const regions *self, coordinates position)
{
    point at;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        at.along[a] = regions_wrap(self, a, position.along[a]);
    return at;
}

int regions_rank_at(const regions *self, coordinates position)
{
    const point at = wrap(self, position);
    int next = root_of(self);
    while (next >= 0) {
        const region_node *node = &self->nodes[next];
        next = node->side[at.along[node->axis] >= node->position];
    }
    return ~next;
}

/* Adds the image for each box under the node that it is within the view of, but for `skipped`. */
static bool find_boxes(const regions *self, int next, const point *at, ghost image, int skipped,
                       ghost_list *out)
{
    const double view = self->grid->view;
    while (next >= 0) {
        const region_node *node = &self->nodes[next];
        const bool below = at->along[node->axis] < node->position + view;
        const bool above = at->along[node->axis] >= node->position - view;
        if (below && above && !find_boxes(self, node->side[0], at, image, skipped, out))
            return false;
        next = node->side[above];
    }
    image.rank = ~next;
    return image.rank == skipped || VECTOR_PUSH(*out, image);
}

bool regions_ghosts(const regions *self, coordinates position, int own, ghost_list *out)
{
    const point at = wrap(self, position);
    const crowdcut_box *interior = &self->interiors[own];
    bool inside = true;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        inside &= (at.along[a] >= interior->low[a]) & (at.along[a] < interior->high[a]);
    out->count = 0;
    if (inside)
        return true;

    int first[CROWDCUT_MAX_AXES] = {0};
    int last[CROWDCUT_MAX_AXES] = {0};
    double period[CROWDCUT_MAX_AXES];
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        const grid_axis *axis = &self->grid->axis[a];
        const double offset = at.along[a] - axis->start;
        period[a] = period_of(axis);
        while (axis->periodic && offset + (first[a] - 1) * period[a] >= -self->grid->view)
            first[a]--;
        while (axis->periodic && offset + last[a] * period[a] < self->grid->view)
            last[a]++;
    }
    for (int z = first[2]; z <= last[2]; z++)
        for (int y = first[1]; y <= last[1]; y++)
            for (int x = first[0]; x <= last[0]; x++) {
                const point image = {{at.along[0] + x * period[0], at.along[1] + y * period[1],
                                      at.along[2] + z * period[2]}};
                if (!find_boxes(self, root_of(self), &image, (ghost){.periods = {x, y, z}},
                                x || y || z ? CROWDCUT_NONE : own, out))
                    return false;
            }
    return true;
}
