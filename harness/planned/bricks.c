/* Only planes across the whole box can be given to LAMMPS's `balance` by hand, so the plan is a
 * grid of ranks and the places of its planes. It minimises
 *
 *     expected most work + halo price x most ghosts + message price x neighbours
 *       + migration price x crossings / ranks
 *
 * by moving one plane at a time. Every grid starts from equal shares, and successive halving spends
 * the sweeps on the better ones. */
#include "harness/planned/density.h"

enum { FIRST_SURVIVORS = 16, FIRST_SWEEPS = 2, SCAN_POINTS = 12 };
/* No slab gets thinner than this share of an even one. */
static const double THINNEST = 0.01;

typedef struct layout {
    planes planes;
    double *step[CROWDCUT_MAX_AXES]; /* by plane: how far to try next; 0 asks for a scan */
    double cost;
} layout;

typedef struct planner {
    const density *density;
    const pilot *pilot;
    peak_model peak;
    phases *work, *ghosts; /* by block, of the layout at hand */
} planner;

static layout *layout_create(const density *agents, rank_grid grid)
{
    layout *self = g_new0(layout, 1);
    self->planes.grid = grid;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        double *at = self->planes.at[a] = g_new0(double, (gsize)grid.along[a] + 1);
        self->step[a] = g_new0(double, (gsize)grid.along[a] + 1);
        for (int p = 1; p < grid.along[a]; p++)
            at[p] = density_quantile(agents, a, (double)p / grid.along[a]);
        at[grid.along[a]] = 1;
    }
    return self;
}

static void layout_destroy(void *data)
{
    layout *self = data;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        g_free(self->planes.at[a]);
        g_free(self->step[a]);
    }
    g_free(self);
}

/* Those blocks whose slab on the axis is from `first` to `last`. */
static void measure_blocks(const planner *self, const planes *planes, int axis, int first, int last)
{
    const density *agents = self->density;
    for (int block = 0; block < self->pilot->ranks; block++) {
        int slab[CROWDCUT_MAX_AXES];
        for (int a = 0, rest = block; a < CROWDCUT_MAX_AXES; rest /= planes->grid.along[a++])
            slab[a] = rest % planes->grid.along[a];
        if (slab[axis] < first || slab[axis] > last)
            continue;
        crowdcut_box box = {0};
        crowdcut_box grown = {0};
        for (int a = 0; a < agents->dimensions; a++) {
            const double view = self->pilot->grid->sectors.view * box_scale(&agents->box, a);
            grown.low[a] = (box.low[a] = planes->at[a][slab[a]]) - view;
            grown.high[a] = (box.high[a] = planes->at[a][slab[a] + 1]) + view;
        }
        self->work[block] = density_within(agents, agents->work, &box);
        const phases own = density_within(agents, agents->agents, &box);
        self->ghosts[block] = density_within(agents, agents->agents, &grown);
        phases_add(&self->ghosts[block], &own, -1);
    }
}

static double cost_of(const planner *self, const planes *planes)
{
    const crowdcut_costs *prices = &self->pilot->costs;
    const int ranks = self->pilot->ranks;
    double crossings = 0;
    int neighbours = 1;
    for (int a = 0; a < self->density->dimensions; a++) {
        const int slabs = planes->grid.along[a];
        for (int p = self->density->periodic[a] && slabs > 1 ? 0 : 1; p < slabs; p++)
            crossings += density_crossings(self->density, a, planes->at[a][p]);
        neighbours *= MIN(slabs, 3);
    }
    phases most = {0};
    for (int block = 0; block < ranks; block++)
        for (int p = 0; p < PHASES; p++)
            most.at[p] = MAX(most.at[p], self->ghosts[block].at[p]);
    double cost =
        peak_expected(&self->peak, self->work, ranks) + prices->migration * crossings / ranks;
    for (int p = 0; p < PHASES; p++)
        cost += self->peak.ticks.at[p] *
                (prices->halo * most.at[p] + prices->message * (neighbours - 1));
    return cost;
}

/* Scans the room between the plane's neighbours once, and later tries a step each way, which grows
 * while it pays. */
static void move_plane(const planner *self, layout *moved, int axis, int plane)
{
    double *at = &moved->planes.at[axis][plane];
    double *step = &moved->step[axis][plane];
    const double gap = THINNEST / moved->planes.grid.along[axis];
    const double low = fmin(at[-1] + gap, *at);
    const double high = fmax(at[1] - gap, *at);
    const double start = *at;
    double best = start;
    const bool scan = *step == 0;
    for (int i = 0; i <= (scan ? SCAN_POINTS : 1); i++) {
        *at = scan ? low + (high - low) * i / SCAN_POINTS
                   : CLAMP(start + (i ? *step : -*step), low, high);
        measure_blocks(self, &moved->planes, axis, plane - 1, plane);
        const double cost = cost_of(self, &moved->planes);
        best = cost < moved->cost ? *at : best;
        moved->cost = fmin(moved->cost, cost);
    }
    *at = best;
    measure_blocks(self, &moved->planes, axis, plane - 1, plane);
    *step = scan ? (high - low) / (2 * SCAN_POINTS) : *step * (best != start ? 1.5 : 0.5);
    *step = *step < gap / 10 ? 0 : *step;
}

static void improve(const planner *self, layout *moved, int sweeps)
{
    measure_blocks(self, &moved->planes, 0, 0, INT_MAX);
    moved->cost = cost_of(self, &moved->planes);
    for (int sweep = 0; sweep < sweeps; sweep++)
        for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
            for (int plane = 1; plane < moved->planes.grid.along[a]; plane++)
                move_plane(self, moved, a, plane);
}

static int by_cost(const void *first, const void *second)
{
    const double apart = (*(layout *const *)first)->cost - (*(layout *const *)second)->cost;
    return (apart > 0) - (apart < 0);
}

static bool is_wanted(rank_grid grid, rank_grid wanted)
{
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        if (wanted.along[a] > 0 && wanted.along[a] != grid.along[a])
            return false;
    return true;
}

void bricks_plan(const density *agents, const pilot *from, rank_grid wanted, crowdcut_cut *cuts)
{
    const int ranks = from->ranks;
    g_autofree phases *work = g_new(phases, (gsize)ranks);
    g_autofree phases *ghosts = g_new(phases, (gsize)ranks);
    const planner self = {agents, from, pilot_peak_model(from), work, ghosts};
    g_autoptr(GPtrArray) layouts = g_ptr_array_new_with_free_func(layout_destroy);
    for (int x = 1; x <= ranks; x++)
        for (int y = 1; x * y <= ranks; y++) {
            const rank_grid grid = {{x, y, ranks / (x * y)}};
            if (is_wanted(grid, wanted) && x * y * grid.along[2] == ranks &&
                (agents->dimensions == 3 || grid.along[2] == 1))
                g_ptr_array_add(layouts, layout_create(agents, grid));
        }
    for (int kept = FIRST_SURVIVORS, sweeps = 0; kept > 0; kept /= 2) {
        for (guint l = 0; l < layouts->len; l++)
            improve(&self, layouts->pdata[l], sweeps);
        g_ptr_array_sort(layouts, by_cost);
        g_ptr_array_set_size(layouts, MIN((int)layouts->len, kept));
        sweeps = sweeps ? 2 * sweeps : FIRST_SWEEPS;
    }
    planes_write(&((layout *)layouts->pdata[0])->planes, &agents->box, cuts);
}
