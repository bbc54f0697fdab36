#include "harness/planned/density.h"

#include "partitioners/core/simd.h"
#include "partitioners/core/status.h"

enum { CELLS_IN_PLANE = 256, CELLS_IN_SPACE = 48 };
/* Crossings are averaged over this many bins each way, so that no cut hides between two. */
enum { SMOOTHING_BINS = 4 };
/* How much of the lattice is spread evenly, so that `share` always rises. */
static const double EVEN_SHARE = 0.02;

static double interpolate(const double *at_edges, double place)
{
    const int bin = MIN((int)(place * DENSITY_BINS), DENSITY_BINS - 1);
    return at_edges[bin] + (place * DENSITY_BINS - bin) * (at_edges[bin + 1] - at_edges[bin]);
}

static double place_of(const density *self, const pilot *from, size_t agent, int axis)
{
    const frame *now = from->frame;
    const scale *scale = &from->source->info.scale;
    const crowdcut_box *box = now->box && !self->periodic[axis] ? now->box : &self->box;
    const double length = scale->origin[axis] + now->position[axis][agent] / scale->per_unit;
    const double width = box->high[axis] - box->low[axis];
    const double place = width > 0 ? (length - box->low[axis]) / width : 0;
    return self->periodic[axis] ? place - floor(place) : CLAMP(place, 0, 1);
}

/* ---- The first pass ---- */

typedef struct binned_agent {
    uint64_t id;
    int bin[CROWDCUT_MAX_AXES];
} binned_agent;

/* As differences from one edge to the next. */
static void count_crossing(double *steps, int from, int to, bool periodic)
{
    const bool round_the_back = periodic && abs(from - to) > DENSITY_BINS / 2;
    steps[0] += round_the_back;
    steps[MIN(from, to) + 1] += round_the_back ? -1 : 1;
    steps[MAX(from, to) + 1] -= round_the_back ? -1 : 1;
}

static void project_frame(density *self, const pilot *from, const GArray *before, GArray *now)
{
    const binned_agent *earlier = (const void *)before->data;
    binned_agent *agents = (void *)g_array_set_size(now, (guint)from->frame->count)->data;
    for (guint i = 0, e = 0; i < now->len; i++) {
        agents[i].id = from->frame->id[i];
        while (e < before->len && earlier[e].id < agents[i].id)
            e++;
        for (int a = 0; a < self->dimensions; a++) {
            const int bin = agents[i].bin[a] =
                MIN((int)(place_of(self, from, i, a) * DENSITY_BINS), DENSITY_BINS - 1);
            if (e < before->len && earlier[e].id == agents[i].id)
                count_crossing(self->crossings[a], earlier[e].bin[a], bin, self->periodic[a]);
            if (from->sample_ticks > 0)
                self->share[a][bin + 1] += from->sample_ticks * g_array_index(from->work, float, i);
        }
    }
}

static void finish_axis(double *share, double *crossings)
{
    double raw[DENSITY_BINS + 1] = {crossings[0]};
    for (int edge = 1; edge <= DENSITY_BINS; edge++) {
        share[edge] += share[edge - 1];
        raw[edge] = raw[edge - 1] + crossings[edge];
    }
    const double all = share[DENSITY_BINS];
    for (int edge = 0; edge <= DENSITY_BINS; edge++) {
        const double even = (double)edge / DENSITY_BINS;
        share[edge] = all > 0 ? EVEN_SHARE * even + (1 - EVEN_SHARE) * share[edge] / all : even;
        crossings[edge] = 0;
        for (int near = edge - SMOOTHING_BINS; near <= edge + SMOOTHING_BINS; near++)
            crossings[edge] += raw[CLAMP(near, 0, DENSITY_BINS)] / (2 * SMOOTHING_BINS + 1);
    }
}

static crowdcut_status project(density *self, pilot *from, crowdcut_error *err)
{
    g_autoptr(GArray) even = g_array_new(FALSE, FALSE, sizeof(binned_agent));
    g_autoptr(GArray) odd = g_array_new(FALSE, FALSE, sizeof(binned_agent));
    for (int64_t count = 0;; count++) {
        TRY(pilot_advance(from, err));
        if (!from->frame)
            break;
        for (int a = 0; a < self->dimensions && count == 0 && from->frame->box; a++)
            if (!self->periodic[a]) {
                self->box.low[a] = from->frame->box->low[a];
                self->box.high[a] = from->frame->box->high[a];
            }
        project_frame(self, from, count % 2 ? even : odd, count % 2 ? odd : even);
    }
    for (int a = 0; a < self->dimensions; a++)
        finish_axis(self->share[a], self->crossings[a]);
    return CROWDCUT_OK;
}

/* ---- The second pass ---- */

/* From one lattice point to the next on an axis; for the axis after the last, their number. */
static int stride_of(const density *self, int axis)
{
    return axis == 0 ? 1 : (self->cells + 1) * stride_of(self, axis - 1);
}

static void sum_up(const density *self, const pilot *from, phases *table)
{
    const int points = stride_of(self, self->dimensions);
    for (int i = 0; i < points; i++)
        pilot_average(from, &table[i]);
    for (int a = 0; a < self->dimensions; a++)
        for (int i = 0, stride = stride_of(self, a); i < points; i++)
            if (i / stride % (self->cells + 1) > 0)
                phases_add(&table[i], &table[i - stride], 1);
}

static crowdcut_status fill_lattice(density *self, pilot *from, crowdcut_error *err)
{
    self->work = g_new0(phases, (gsize)stride_of(self, self->dimensions));
    self->agents = g_new0(phases, (gsize)stride_of(self, self->dimensions));
    for (;;) {
        TRY(pilot_advance(from, err));
        if (!from->frame)
            break;
        for (size_t i = 0; from->sample_ticks > 0 && i < from->frame->count; i++) {
            int point = 0;
            for (int a = self->dimensions - 1; a >= 0; a--) {
                const double share = interpolate(self->share[a], place_of(self, from, i, a));
                point =
                    point * (self->cells + 1) + MIN((int)(share * self->cells) + 1, self->cells);
            }
            self->work[point].at[from->phase] +=
                from->sample_ticks * g_array_index(from->work, float, i);
            self->agents[point].at[from->phase] += from->sample_ticks;
        }
    }
    sum_up(self, from, self->work);
    sum_up(self, from, self->agents);
    return CROWDCUT_OK;
}

crowdcut_status density_measure(pilot *first, pilot *second, density **out, crowdcut_error *err)
{
    const crowdcut_sectors *world = &first->grid->sectors;
    density *self = *out = g_new0(density, 1);
    self->dimensions = world->dimensions;
    self->cells = world->dimensions == 3 ? CELLS_IN_SPACE : CELLS_IN_PLANE;
    self->box = world->box;
    memcpy(self->periodic, world->periodic, sizeof self->periodic);
    TRY(project(self, first, err));
    return fill_lattice(self, second, err);
}

void density_destroy(density *self)
{
    g_free(self->work);
    g_free(self->agents);
    g_free(self);
}

/* ---- Questions ---- */

/* An interval of one axis, as a weighted sum of lattice planes. */
typedef struct stencil {
    int count;
    int offset[6];
    float weight[6];
} stencil;

static void add_term(stencil *self, int offset, double weight)
{
    self->offset[self->count] = offset;
    self->weight[self->count] = (float)weight;
    self->count += weight != 0 && offset > 0; /* a table's first plane is all zero */
}

static void add_end(const density *self, int axis, double place, double sign, stencil *out)
{
    const double periods = self->periodic[axis] ? floor(place) : 0;
    const double along = self->cells * interpolate(self->share[axis], CLAMP(place - periods, 0, 1));
    const int cell = MIN((int)along, self->cells - 1);
    const int stride = stride_of(self, axis);
    add_term(out, self->cells * stride, sign * periods);
    add_term(out, cell * stride, sign * (cell + 1 - along));
    add_term(out, (cell + 1) * stride, sign * (along - cell));
}

VECTORISED phases density_within(const density *self, const phases *table, const crowdcut_box *box)
{
    stencil along[CROWDCUT_MAX_AXES] = {[2] = {self->dimensions < 3, {0}, {1}}};
    for (int a = 0; a < self->dimensions; a++) {
        add_end(self, a, box->low[a], -1, &along[a]);
        add_end(self, a, box->high[a], 1, &along[a]);
    }
    phases sum = {0};
    for (int z = 0; z < along[2].count; z++)
        for (int y = 0; y < along[1].count; y++)
            for (int x = 0; x < along[0].count; x++)
                phases_add(&sum,
                           &table[along[0].offset[x] + along[1].offset[y] + along[2].offset[z]],
                           along[0].weight[x] * along[1].weight[y] * along[2].weight[z]);
    return sum;
}

double density_crossings(const density *self, int axis, double place)
{
    return interpolate(self->crossings[axis], place);
}

double density_quantile(const density *self, int axis, double share)
{
    const double *below = self->share[axis];
    int bin = 0;
    while (bin < DENSITY_BINS - 1 && below[bin + 1] < share)
        bin++;
    return (bin + (share - below[bin]) / (below[bin + 1] - below[bin])) / DENSITY_BINS;
}
