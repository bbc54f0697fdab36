#include "harness/planned/refine.h"

#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/simd.h"

/* On road networks, three times the sweeps or the heat changes the cost by under 1%. */
static const int SWEEPS = 12;
static const float HEAT = 1; /* the highest first temperature, in typical changes */
static const float PEAK_HEAT = 0.5f;
static const float LARGEST_VERTEX = 0.5f; /* of a rank's mean work */
static const unsigned LEAP = 8; /* one move in so many may go to any rank, on coarse levels */

static const double LEAST_SHRINKING = 0.93;
enum { COLD_SWEEPS = 3, SETTLING_STEPS = 6, COARSE_VERTICES = 16 /* for each rank */ };

static float random_fraction(uint64_t *random)
{
    return (float)((random_next(random) >> 40) + 1) / (1 << 24);
}

static phases *sum_work(const graph_problem *problem, const int *part)
{
    phases *work = g_new0(phases, (gsize)problem->ranks);
    for (int v = 0; v < problem->graph->count; v++)
        phases_add(&work[part[v]], &problem->graph->work[v], 1);
    return work;
}

double refine_cost(const graph_problem *problem, const int *part)
{
    const work_graph *graph = problem->graph;
    double cut = 0;
    for (int v = 0; v < graph->count; v++)
        for (int e = graph->start[v]; e < graph->start[v + 1]; e++)
            cut += part[v] != part[graph->neighbour[e]] ? graph->weight[e] : 0;
    g_autofree phases *work = sum_work(problem, part);
    return cut / 2 + peak_expected(&problem->peak, work, problem->ranks);
}

/* ---- Annealing on one level ---- */

typedef struct annealer {
    const graph_problem *problem;
    int *part;
    int *outside; /* by vertex: its neighbours in other parts */
    phases *work; /* by rank */
    float *hinge; /* likewise */
    phases threshold;
    uint64_t random;
} annealer;

static inline void move(annealer *self, int v, int to)
{
    const work_graph *graph = self->problem->graph;
    const int from = self->part[v];
    for (int e = graph->start[v]; e < graph->start[v + 1]; e++) {
        const int other = graph->neighbour[e];
        const int change = (self->part[other] == from) - (self->part[other] == to);
        self->outside[other] += change;
        self->outside[v] += change;
    }
    phases_add(&self->work[from], &graph->work[v], -1);
    phases_add(&self->work[to], &graph->work[v], 1);
    self->part[v] = to;
}

/* The part of one of its neighbours outside. */
static inline int draw_target(annealer *self, int v, uint32_t bits)
{
    const work_graph *graph = self->problem->graph;
    int skipped = (int)((uint64_t)bits * (uint64_t)self->outside[v] >> 32);
    for (int e = graph->start[v];; e++) {
        const int to = self->part[graph->neighbour[e]];
        if (to != self->part[v] && skipped-- == 0)
            return to;
    }
}

G_ALWAYS_INLINE static inline void try_move(annealer *self, int v, int to, float allowed)
{
    const work_graph *graph = self->problem->graph;
    const peak_model *peak = &self->problem->peak;
    const int from = self->part[v];
    float cut = 0;
    for (int e = graph->start[v]; e < graph->start[v + 1]; e++) {
        const int other = self->part[graph->neighbour[e]];
        cut += (float)((other == from) - (other == to)) * graph->weight[e];
    }
    if (to == from || cut - self->hinge[from] > allowed)
        return;
    const float left = peak_hinge(peak, &self->threshold, &self->work[from], &graph->work[v], -1);
    const float joined = peak_hinge(peak, &self->threshold, &self->work[to], &graph->work[v], 1);
    if (cut + (left - self->hinge[from]) + (joined - self->hinge[to]) > allowed)
        return;
    self->hinge[from] = left;
    self->hinge[to] = joined;
    move(self, v, to);
}

/* Now and then a vertex is offered to any rank, since one that is idle in the rush hour may have no
 * border with it. */
VECTORISED static void sweep(annealer *self, float temperature)
{
    const graph_problem *problem = self->problem;
    peak_settle(&problem->peak, self->work, problem->ranks, 1, &self->threshold);
    for (int r = 0; r < problem->ranks; r++)
        self->hinge[r] =
            peak_hinge(&problem->peak, &self->threshold, &self->work[r], &self->work[r], 0);
    const bool coarse = problem->graph->count < COARSE_VERTICES * problem->ranks;
    for (int v = 0; v < problem->graph->count; v++) {
        if (self->outside[v] == 0 && !coarse)
            continue;
        const uint64_t bits = random_next(&self->random);
        const float allowed = temperature * -logf(random_fraction(&self->random));
        if (self->outside[v] > 0 && !(coarse && bits % LEAP == 0))
            try_move(self, v, draw_target(self, v, (uint32_t)(bits >> 32)), allowed);
        else
            try_move(self, v, (int)((bits >> 32) * (uint64_t)problem->ranks >> 32), allowed);
    }
}

/* What moving a vertex on the border typically changes, in the cut and in the peak. */
static float typical_change(const annealer *self)
{
    const work_graph *graph = self->problem->graph;
    const peak_model *peak = &self->problem->peak;
    double sum = 0;
    int border = 1;
    for (int v = 0; v < graph->count; v++) {
        if (self->outside[v] == 0)
            continue;
        border++;
        for (int e = graph->start[v]; e < graph->start[v + 1]; e++)
            sum += self->part[v] != self->part[graph->neighbour[e]] ? graph->weight[e] : 0;
        for (int sign = -1; sign <= 1; sign++)
            sum += PEAK_HEAT * (sign ? 1.0f : -2.0f) *
                   peak_hinge(peak, &self->threshold, &self->work[self->part[v]], &graph->work[v],
                              (float)sign);
    }
    return (float)(sum / border);
}

static void anneal(const graph_problem *problem, int *part, float heat, uint64_t *random)
{
    const work_graph *graph = problem->graph;
    g_autofree int *outside = g_new0(int, (gsize)graph->count);
    g_autofree phases *work = sum_work(problem, part);
    g_autofree float *hinge = g_new(float, (gsize)problem->ranks);
    for (int v = 0; v < graph->count; v++)
        for (int e = graph->start[v]; e < graph->start[v + 1]; e++)
            outside[v] += part[v] != part[graph->neighbour[e]];
    annealer self = {problem, part, outside, work, hinge, .random = random_next(random)};
    peak_settle(&problem->peak, work, problem->ranks, SETTLING_STEPS, &self.threshold);
    const float start = heat * typical_change(&self);
    for (int s = SWEEPS - 1; s > -COLD_SWEEPS; s--)
        sweep(&self, start * (float)MAX(s, 0) / (float)SWEEPS);
}

/* ---- The levels ---- */

/* Pairs vertices along heavy edges, the small ones first, within the parts of both partitions. */
static int match(const graph_problem *problem, const int *part, const int *mate, int *group,
                 uint64_t *random)
{
    const work_graph *graph = problem->graph;
    g_autofree float *size = g_new(float, (gsize)graph->count);
    g_autofree int *order = g_new0(int, (gsize)graph->count);
    float largest = 0;
    for (int v = 0; v < graph->count; v++) {
        size[v] = work_graph_size(graph, &problem->peak.ticks, v);
        largest += LARGEST_VERTEX * size[v] / (float)problem->ranks;
        const int swapped = random_below(random, v + 1);
        order[v] = order[swapped];
        order[swapped] = v;
        group[v] = CROWDCUT_NONE;
    }
    int groups = 0;
    for (int i = 0; i < graph->count; i++) {
        const int v = order[i];
        if (group[v] != CROWDCUT_NONE)
            continue;
        int best = v;
        float best_rating = -1;
        for (int e = graph->start[v]; e < graph->start[v + 1]; e++) {
            const int other = graph->neighbour[e];
            if (group[other] != CROWDCUT_NONE || part[other] != part[v] || mate[other] != mate[v] ||
                size[v] + size[other] > largest)
                continue;
            const float rating = graph->weight[e] * graph->weight[e] / size[other];
            if (rating > best_rating) {
                best = other;
                best_rating = rating;
            }
        }
        group[v] = group[best] = groups++;
    }
    return groups;
}

static void descend(const graph_problem *problem, int *part, const int *mate, float heat,
                    uint64_t *random)
{
    const int count = problem->graph->count;
    g_autofree int *group = g_new(int, (gsize)count);
    const int groups = match(problem, part, mate, group, random);
    if (groups < LEAST_SHRINKING * count) {
        g_auto(work_graph) coarse = work_graph_contract(problem->graph, group, groups);
        g_autofree int *coarse_part = g_new(int, (gsize)groups);
        g_autofree int *coarse_mate = g_new(int, (gsize)groups);
        for (int v = 0; v < count; v++) {
            coarse_part[group[v]] = part[v];
            coarse_mate[group[v]] = mate[v];
        }
        descend(&(graph_problem){&coarse, problem->peak, problem->ranks}, coarse_part, coarse_mate,
                heat, random);
        for (int v = 0; v < count; v++)
            part[v] = coarse_part[group[v]];
    }
    anneal(problem, part, heat, random);
}

void refine_cycle(const graph_problem *problem, int *part, const int *mate, uint64_t *random)
{
    descend(problem, part, mate, HEAT * random_fraction(random), random);
}
