/* A call's cost follows the usual model of latency and bandwidth. With K ranks and d = log2 K:
 *
 *   work         counted + operations_per_item * items * d
 *   gathered     work + ITEM * items + 2 * HOP * d
 *   distributed  work / K + HOP * d * rounds + WORD * words
 *
 * A type that declares and counts no work, such as one that reads its answer, is free. */
#include "partitioners/calls/rounds.h"

#include <math.h>

/* In operations, so about nanoseconds, on a cluster with a fast network. */
enum {
    HOP = 1500, /* one step of a collective's tree */
    WORD = 4,   /* reducing a value */
    ITEM = 30   /* bringing an item to the root, sorting it in, and answering */
};

static communicator *count_round(const crowdcut_setup *setup, size_t words)
{
    if (!setup->rounds)
        return NULL;
    setup->rounds->rounds++;
    setup->rounds->words += (int64_t)words;
    return setup->rounds->comm;
}

void crowdcut_reduce(const crowdcut_setup *setup, crowdcut_reduction reduction, int64_t *values,
                     size_t count)
{
    MPI_Op operation = reduction == CROWDCUT_SUM   ? MPI_SUM
                       : reduction == CROWDCUT_MIN ? MPI_MIN
                                                   : MPI_MAX;
    communicator_reduce(count_round(setup, count), operation, MPI_INT64_T, values, count);
}

void crowdcut_reduce_max_real(const crowdcut_setup *setup, double *values, size_t count)
{
    communicator_reduce(count_round(setup, count), MPI_MAX, MPI_DOUBLE, values, count);
}

crowdcut_status crowdcut_agree(const crowdcut_setup *setup, crowdcut_status status,
                               crowdcut_error *err)
{
    return communicator_agree(count_round(setup, 1), status, err);
}

void crowdcut_count_operations(const crowdcut_setup *setup, int64_t operations)
{
    if (setup->rounds)
        setup->rounds->operations += operations;
}

void crowdcut_rest(const crowdcut_setup *setup, double ticks)
{
    if (setup->rounds)
        setup->rounds->rest_ticks = fmax(0, ticks);
}

int crowdcut_see(const crowdcut_setup *setup, const double position[CROWDCUT_MAX_AXES], int own,
                 int *sectors)
{
    const grid *grid = setup->rounds->grid;
    coordinates at = {0};
    for (int a = 0; a < grid->sectors.dimensions; a++)
        at.along[a] = (int32_t)lround(grid_coordinate(grid, a, position[a]));
    return grid->geometry->see(grid, at, own, sectors);
}

double rounds_operations(const struct crowdcut_rounds *self, const crowdcut_setup *setup,
                         const crowdcut_partitioner_type *type, bool distributed)
{
    const double depth = ceil(log2(setup->ranks));
    const double work =
        (double)self->operations + type->operations_per_item * (double)self->items * depth;
    if (work == 0 || setup->ranks == 1)
        return work;
    if (!distributed)
        return work + ITEM * (double)self->items + 2 * HOP * depth;
    return work / setup->ranks + HOP * depth * (double)self->rounds + WORD * (double)self->words;
}
