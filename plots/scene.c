#include "plots/scene.h"

#include <glib.h>

viewport viewport_of(const grid *world)
{
    const crowdcut_box *box = &world->sectors.box;
    viewport self = {.dimensions = MAX(world->sectors.dimensions, 2)};
    for (int a = 0; a < self.dimensions; a++) {
        const grid_axis *axis = &world->axis[a];
        self.periodic[a] = axis->periodic;
        self.start[a] =
            world->sectors.graph ? scene_coordinate(world, a, box->low[a]) : axis->start;
        self.length[a] = world->sectors.graph ? (box->high[a] - box->low[a]) * world->scale.per_unit
                                              : axis->cells * axis->size;
    }
    return self;
}

projections viewport_project(const viewport *self)
{
    const double *size = self->length;
    if (self->dimensions == 2)
        return (projections){1, size[0], size[1], {{0, 1, 2, 0, 0}}};
    const double gap = 0.04 * fmax(size[0] + size[1], size[1] + size[2]);
    const double right = size[0] + gap, top = size[1] + gap;
    return (projections){3,
                         right + size[1],
                         top + size[2],
                         {{0, 1, 2, 0, 0}, {0, 2, 1, 0, top}, {1, 2, 0, right, top}}};
}
