/* The halo of level regions, as particle codes exchange it. Every rank knows all boxes. It sends a
 * copy of an agent to each rank whose box, grown by the view, holds the agent or a periodic image
 * of it, and that may be the rank itself. An image travels with its shifted position, so that the
 * receiver needs no periodic arithmetic. */
#include <math.h>

#include "harness/live/engine/halo.h"

typedef struct ghosts {
    halo base;
    ghost_list of_agent;
    grid unwrapped; /* borrows its arrays */
} ghosts;

/* Periods count from the image that lies within the world. */
static coordinates image_of(const grid *grid, coordinates position, const int *periods)
{
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        const grid_axis *axis = &grid->axis[a];
        const double period = axis->size * axis->cells;
        if (axis->periodic) {
            const double shift = periods[a] - floor((position.along[a] - axis->start) / period);
            position.along[a] = (int32_t)(position.along[a] + shift * round(period));
        }
    }
    return position;
}

static void send(halo *base, const halo_source *own, G_GNUC_UNUSED log_row *row)
{
    ghost_list *list = &((ghosts *)base)->of_agent;
    const frame *agents = own->tracked->frame;
    for (size_t i = 0; i < agents->count; i++) {
        const coordinates position = frame_coordinates(agents, i);
        if (!regions_ghosts(base->owned->regions, position, base->comm->rank, list))
            g_error("out of memory");
        for (const ghost *g = list->at; list->count > 0 && g < list->at + list->count; g++)
            halo_pack(base, g->rank, image_of(base->owned->grid, position, g->periods), own, i);
    }
    comm_sparse_alltoall(base->comm, CHANNEL_HALO);
}

/* The images that count are those that came, so the world is taken not to wrap. */
static int64_t count_neighbours(const halo *base, const frame *own)
{
    static const int UNSHIFTED[CROWDCUT_MAX_AXES] = {0};
    g_autofree int32_t *columns = g_new(int32_t, CROWDCUT_MAX_AXES * own->count + 1);
    for (size_t i = 0; i < own->count; i++) {
        const coordinates at = image_of(base->owned->grid, frame_coordinates(own, i), UNSHIFTED);
        for (size_t a = 0; a < CROWDCUT_MAX_AXES; a++)
            columns[a * own->count + i] = at.along[a];
    }
    const frame inside = {.count = own->count,
                          .position = {columns, columns + own->count, columns + 2 * own->count}};
    return halo_neighbours_in(base, &((const ghosts *)base)->unwrapped, &inside);
}

static void release(halo *base)
{
    free(((ghosts *)base)->of_agent.at);
}

crowdcut_status halo_of_ghosts(const ownership *owned, const live_terms *terms,
                               G_GNUC_UNUSED comm *comm, halo **out, crowdcut_error *err)
{
    if (terms->sync != SYNC_PARTIAL)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--sync %s is about sectors, and at level regions ranks get ghosts by "
                             "distance; leave it out",
                             sync_names[terms->sync]);
    grid unwrapped = *owned->grid;
    for (grid_axis *axis = unwrapped.axis; axis < unwrapped.axis + CROWDCUT_MAX_AXES; axis++) {
        const double farthest = fmax(-axis->start, axis->start + axis->size * axis->cells);
        if (axis->periodic && farthest + unwrapped.view >= INT32_MAX / 1.01)
            return crowdcut_fail(
                err, CROWDCUT_ERR_PARAM,
                "within a view of %g, periodic images lie beyond the range of this "
                "trace's coordinates; give a smaller --view",
                unwrapped.sectors.view);
        axis->periodic = false;
    }
    ghosts *self = g_new(ghosts, 1);
    *self =
        (ghosts){.base = {.send = send, .count_neighbours = count_neighbours, .release = release},
                 .unwrapped = unwrapped};
    *out = &self->base;
    return CROWDCUT_OK;
}
