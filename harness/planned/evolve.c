/* A memetic search, after Sanders and Schulz's KaFFPaE. METIS gives the first partitions, on all
 * ranks and on fewer, since a rank may cost more in migrations than it saves. A child is a V-cycle
 * on one partition that keeps another's borders too, and replaces the likest of those that it
 * beats. */
#include "harness/planned/refine.h"

#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/status.h"

enum { POPULATION = 8 };
/* V-cycles in all, unless the graph is so large that they would visit more edges than this. */
enum { MOST_CYCLES = 160, LEAST_CYCLES = 12, MOST_EDGES = 20000000 };
static const double FOUNDERS = 0.15;
static const double FEWER_PARTS = 0.85;

typedef struct member {
    int *part;
    double cost;
    int parts; /* with which it began */
} member;

typedef struct population {
    const graph_problem *problem;
    member members[POPULATION];
    int count, capacity, cycles;
    uint64_t random;
} population;

static void population_clear(population *self)
{
    for (int m = 0; m < self->count; m++)
        g_free(self->members[m].part);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(population, population_clear)

static const member *best_of(const population *self)
{
    const member *best = self->members;
    for (int m = 1; m < self->count; m++)
        best = self->members[m].cost < best->cost ? &self->members[m] : best;
    return best;
}

/* The edges that only one of them cuts. */
static int distance(const work_graph *graph, const int *a, const int *b)
{
    int differing = 0;
    for (int v = 0; v < graph->count; v++)
        for (int e = graph->start[v]; e < graph->start[v + 1]; e++)
            differing += (a[v] == a[graph->neighbour[e]]) != (b[v] == b[graph->neighbour[e]]);
    return differing;
}

/* Takes the child's partition. */
static void admit(population *self, member child)
{
    member *replaced = self->count < self->capacity ? &self->members[self->count++] : NULL;
    int nearest = replaced ? 0 : INT_MAX;
    for (int m = 0; m < self->count && nearest > 0; m++) {
        member *other = &self->members[m];
        const int apart = other->cost >= child.cost
                              ? distance(self->problem->graph, child.part, other->part)
                              : INT_MAX;
        if (apart < nearest) {
            nearest = apart;
            replaced = other;
        }
    }
    g_free(replaced ? replaced->part : child.part);
    if (replaced)
        *replaced = child;
}

static member breed(population *self, const member *parent, const member *mate)
{
    const size_t size = (size_t)self->problem->graph->count * sizeof *parent->part;
    member child = {g_memdup2(parent->part, size), .parts = parent->parts};
    refine_cycle(self->problem, child.part, mate->part, &self->random);
    child.cost = refine_cost(self->problem, child.part);
    self->cycles++;
    return child;
}

static crowdcut_status add_founder(population *self, int parts, double *cost, crowdcut_error *err)
{
    const graph_problem *problem = self->problem;
    const double slack = 0.03 * (1 + random_below(&self->random, 4));
    g_autofree int *part = g_new(int, (gsize)problem->graph->count);
    TRY(work_graph_cut(problem->graph, &problem->peak.ticks, parts, slack,
                       random_next(&self->random), part, err));
    member founder = {g_steal_pointer(&part), 0, parts};
    founder.cost = refine_cost(problem, founder.part);
    const member child = breed(self, &founder, &founder);
    *cost = MIN(child.cost, founder.cost);
    g_free(child.cost < founder.cost ? founder.part : child.part);
    admit(self, child.cost < founder.cost ? child : founder);
    return CROWDCUT_OK;
}

static const member *draw(population *self)
{
    return &self->members[random_below(&self->random, self->count)];
}

static crowdcut_status search(population *self, int cycles, crowdcut_error *err)
{
    double cost = 0;
    for (int parts = self->problem->ranks, setbacks = 0; parts > 0 && setbacks < 2;
         parts = (int)(parts * FEWER_PARTS)) {
        TRY(add_founder(self, parts, &cost, err));
        setbacks = cost > best_of(self)->cost ? setbacks + 1 : 0;
    }
    if (self->problem->ranks > 1)
        TRY(add_founder(self, 1, &cost, err));
    while (self->cycles < cycles * FOUNDERS)
        TRY(add_founder(self, best_of(self)->parts, &cost, err));
    while (self->cycles < cycles) {
        const member *a = draw(self);
        const member *b = draw(self);
        admit(self, a->cost < b->cost ? breed(self, a, b) : breed(self, b, a));
    }
    return CROWDCUT_OK;
}

crowdcut_status evolve_partition(const graph_problem *problem, double effort, uint64_t seed,
                                 int *part, crowdcut_error *err)
{
    const work_graph *whole = problem->graph;
    int count = 0;
    for (int v = 0; v < whole->count; v++)
        part[v] = work_graph_size(whole, &problem->peak.ticks, v) > 0 ? count++ : CROWDCUT_NONE;
    if (count == 0)
        return CROWDCUT_OK;
    g_auto(work_graph) used = work_graph_contract(whole, part, count);
    const double cycles =
        effort * CLAMP(MOST_EDGES / (used.start[count] + count), LEAST_CYCLES, MOST_CYCLES);
    const graph_problem smaller = {&used, problem->peak, problem->ranks};
    g_auto(population)
        all = {&smaller, .capacity = (int)CLAMP(cycles / 20, 1, POPULATION), .random = seed};
    TRY(search(&all, (int)cycles, err));
    for (int v = 0; v < whole->count; v++)
        part[v] = part[v] == CROWDCUT_NONE ? CROWDCUT_NONE : best_of(&all)->part[part[v]];
    return CROWDCUT_OK;
}
