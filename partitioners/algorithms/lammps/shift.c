/* LAMMPS's `fix balance ... shift`, from its manual: recursive multisection on a fixed grid of
 * ranks. On each axis, plane p of P seeks the place with p / P of the load below it. It keeps a
 * bracket round that place, and guesses as if the load were spread evenly inside (regula falsi).
 *
 * The axes do not affect each other, so one sum over the ranks serves a round of all three. */
#include <math.h>
#include <string.h>

#include "partitioners/algorithms/shared/planes.h"
#include "partitioners/core/status.h"

enum { GRID, ITERATIONS, STOP, FIRST_AXIS };

static const crowdcut_param shift_params[] = {
    [GRID] = GRID_PARAM,
    [ITERATIONS] = {"iterations", CROWDCUT_PARAM_INTEGER, 20, 1, 1000,
                    .help = "the most guesses for a plane in one call (Niter)"},
    [STOP] = {"stop", CROWDCUT_PARAM_REAL, 0, 0, CROWDCUT_MAX_RANKS,
              .help = "the imbalance at which a call is content (stopthresh - 1)"},
    [FIRST_AXIS] = {"x", CROWDCUT_PARAM_INTEGER, 1, 0, 1, .help = "1 moves the planes across x"},
    {"y", CROWDCUT_PARAM_INTEGER, 1, 0, 1, .help = "likewise across y"},
    {"z", CROWDCUT_PARAM_INTEGER, 1, 0, 1, .help = "likewise across z"},
    {0},
};

/* A place on an axis, with the load below it. */
typedef struct sample {
    double at, below;
} sample;

typedef struct axis_search {
    int slabs;
    bool is_moving;
    double *at;
    sample *low, *high; /* each plane's bracket */
    int64_t *below;     /* each plane's load below, from 0 to the total */
} axis_search;

static double target(const axis_search *self, int plane)
{
    return (double)self->below[self->slabs] / self->slabs * plane;
}

static void tally(axis_search *self, const crowdcut_call *call, int axis)
{
    const double *position = call->items.position[axis];
    const int64_t *load = call->items.load;
    const double low = call->box.low[axis];
    const double scale = box_scale(&call->box, axis);
    const int slabs = self->slabs;
    for (int i = 0, count = call->items.count; i < count; i++)
        self->below[planes_slab(self->at, slabs, (position[i] - low) * scale) + 1] += load[i];
    for (int p = 1; p <= slabs; p++)
        self->below[p] += self->below[p - 1];
}

/* Each plane's last guess may narrow any plane's bracket. */
static void narrow_brackets(axis_search *self)
{
    for (int p = 1, q = 0; p < self->slabs; p++) {
        while (q < self->slabs && (double)self->below[q + 1] <= target(self, p))
            q++;
        const int next = (double)self->below[q] == target(self, p) ? q : q + 1;
        if (self->at[q] >= self->low[p].at)
            self->low[p] = (sample){self->at[q], (double)self->below[q]};
        if (self->at[next] <= self->high[p].at)
            self->high[p] = (sample){self->at[next], (double)self->below[next]};
    }
}

static void guess(axis_search *self)
{
    narrow_brackets(self);
    for (int p = 1; p < self->slabs; p++) {
        const sample low = self->low[p];
        const sample high = self->high[p];
        const double span = high.below - low.below;
        if ((double)self->below[p] != target(self, p))
            self->at[p] =
                low.at + (span > 0 ? (target(self, p) - low.below) / span * (high.at - low.at) : 0);
        self->at[p] = fmax(self->at[p], self->at[p - 1]);
    }
}

static bool is_content(const axis_search *self, double tolerance)
{
    for (int p = 1; p < self->slabs; p++)
        if (fabs((double)self->below[p] - target(self, p)) > tolerance * target(self, p))
            return false;
    return true;
}

static void move_planes(const crowdcut_call *call, axis_search *axes, int64_t *sums, int sum_count,
                        double tolerance)
{
    for (int round = 0; round < call->setup->params[ITERATIONS]; round++) {
        if (!axes[0].is_moving && !axes[1].is_moving && !axes[2].is_moving)
            return;
        memset(sums, 0, (size_t)sum_count * sizeof *sums);
        for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
            if (axes[a].is_moving)
                tally(&axes[a], call, a);
        crowdcut_reduce(call->setup, CROWDCUT_SUM, sums, (size_t)sum_count);
        for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
            axes[a].is_moving &= !is_content(&axes[a], round > 0 ? tolerance : 0);
            if (axes[a].is_moving)
                guess(&axes[a]);
        }
    }
}

/* Starts each axis from a copy of the present planes. Gives the number of sums. */
// NOLINTNEXTLINE(readability-non-const-parameter): the searches write the sums.
static int start_searches(const planes *present, int64_t *sums, arena *memory, axis_search *axes)
{
    int used = 0;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        const int slabs = present->grid.along[a];
        axes[a] = (axis_search){.slabs = slabs,
                                .at = ARENA_NEW(memory, double, slabs + 1),
                                .low = ARENA_NEW(memory, sample, slabs),
                                .high = ARENA_NEW(memory, sample, slabs),
                                .below = sums + used};
        used += slabs + 1;
        for (int p = 0; p < slabs && !memory->failed; p++) {
            axes[a].at[p + 1] = present->at[a][p + 1];
            axes[a].high[p].at = 1;
        }
    }
    return used;
}

static crowdcut_status shift_cut(void *state, const crowdcut_call *call, crowdcut_cut *cuts,
                                 int *owner, // NOLINT(readability-non-const-parameter)
                                 crowdcut_error *err)
{
    (void)state, (void)owner;
    const crowdcut_setup *setup = call->setup;
    SCOPED_ARENA(scratch);
    planes present;
    axis_search axes[CROWDCUT_MAX_AXES] = {0};
    int64_t *sums = ARENA_NEW(&scratch, int64_t, setup->ranks + 2 * CROWDCUT_MAX_AXES);
    crowdcut_status status =
        call->number == 0 ? planes_space_evenly(call, setup->params[GRID], &scratch, &present, err)
                          : planes_read(call, cuts, &scratch, &present, err);
    const int sum_count =
        status == CROWDCUT_OK && sums ? start_searches(&present, sums, &scratch, axes) : 0;
    TRY(crowdcut_agree(setup, scratch.failed ? fail_memory(err) : status, err));

    /* LAMMPS applies its threshold from the start, and the driver only to later calls. */
    const bool is_due = call->number > 0 || setup->trigger < 0 ||
                        planes_imbalance(&present, call, sums) > setup->trigger;
    int listed = 0;
    for (int a = 0; a < setup->sectors->dimensions; a++) {
        listed += setup->params[FIRST_AXIS + a] != 0;
        axes[a].is_moving = is_due && setup->params[FIRST_AXIS + a] != 0 && axes[a].slabs > 1;
    }
    const double stop = setup->params[STOP];
    move_planes(call, axes, sums, sum_count, pow(1 + stop, 1.0 / fmax(listed, 1)) - 1);
    for (int a = 0; a < setup->sectors->dimensions; a++) {
        present.at[a] = axes[a].at;
        if (stop > 0 && setup->params[FIRST_AXIS + a] != 0 && --listed > 0 &&
            planes_imbalance(&present, call, sums) <= stop)
            break;
    }
    planes_write(&present, &call->box, cuts);
    return CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_lammps_shift = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "lammps-shift",
    .summary = "LAMMPS moves the planes of a fixed grid of ranks",
    .params = shift_params,
    .default_level = CROWDCUT_LEVEL_REGIONS,
    .interval_ticks = {[CROWDCUT_LEVEL_REGIONS] = 100},
    .works_in_3d = true,
    .operations_per_item = 8,
    .distribution = CROWDCUT_DISTRIBUTED,
    .works_without_grid = true,
    .cut = shift_cut,
};
