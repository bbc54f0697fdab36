/* Refinement by label propagation. A vertex's cheapest schedule is a shortest path through (stage,
 * rank), found as by Viterbi. */
#include <math.h>
#include <string.h>

#include "partitioners/algorithms/lookahead/constants.h"
#include "partitioners/algorithms/lookahead/search/plan.h"
#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/simd.h"

enum { MOST_PIN_COUNTS = 256 };
enum { SHUFFLED = 1 << 14 }; /* vertices at a time, which fit in the cache */

/* What being on a rank would spare the vertex. */
typedef struct affinity {
    float shared[STAGES];    /* the part of its sight that the rank pays for anyway */
    float crossings[STAGES]; /* agents who would not migrate on their way to or from it */
} affinity;

typedef struct option {
    float cost[STAGES];
} option;

/* The ranks that a vertex meets, its home first. */
typedef struct candidates {
    affinity *with; /* by rank, and 0 between vertices */
    int *is_met;    /* likewise */
    int *ranks;
    option *priced;
    float sight[STAGES]; /* all agents in the places that the vertex sees */
} candidates;

static inline bool stays_home(const vertex *each)
{
    const schedule staying = schedule_staying(each->home);
    return memcmp(&each->path, &staying, sizeof staying) == 0;
}

/* The other ranks' pin_counts in the nets that the vertex sees. */
static inline int count_others(const hypergraph *graph, const vertex *each)
{
    int others = 0;
    for (int p = each->pins.first; p < each->pins.end; p++) {
        const range pin_counts = graph->nets.at[graph->pins.at[p]].pin_counts;
        others += pin_counts.end - pin_counts.first - 1;
    }
    return others;
}

/* Has no branch, which would be mispredicted for every new rank. */
static inline affinity *meet(candidates *met, int *count, int rank)
{
    met->ranks[*count] = rank;
    *count += 1 - met->is_met[rank];
    met->is_met[rank] = 1;
    return &met->with[rank];
}

/* In truth the last vertex to see a net pays for all of it and the others for nothing, which gives
 * none of several strays a reason to leave. So each pays by its share of the rank's pins: in
 * proportion for the part `blur`, and by the square for the rest. Gives the number of ranks met. */
static inline int look_around(plan *self, const vertex *each, float blur, candidates *met)
{
    const hypergraph *graph = self->graph;
    const int pins = each->items;
    int count = 0;
    meet(met, &count, each->home);
    memset(met->sight, 0, sizeof met->sight);
    for (int p = each->pins.first; p < each->pins.end; p++) {
        const net seen = graph->nets.at[graph->pins.at[p]];
        const int m = net_stage(&seen);
        const int own = each->path.rank[m];
        met->sight[m] += seen.crowd;
        /* A place with more than a rank's worth of agents stays shared, whoever leaves. */
        const float room = self->mean_agents / seen.crowd;
        const float hope = room < 1 ? room * blur : blur;
        self->work += seen.pin_counts.end - seen.pin_counts.first;
        for (int s = seen.pin_counts.first; s < seen.pin_counts.end; s++) {
            const pin_count held = self->pin_counts[s];
            const float share = (float)pins / (float)(held.pins + (pins & -(held.rank != own)));
            meet(met, &count, held.rank)->shared[m] +=
                seen.crowd * (1 - share * (hope + (1 - hope) * share));
        }
    }
    for (int f = each->flows.first; f < each->flows.end; f++) {
        const flow link = graph->flows.at[f];
        for (int m = 0; m < STAGES; m++)
            meet(met, &count, graph->vertices.at[link.vertex].path.rank[m])->crossings[m] +=
                hypergraph_crossings(graph, each, link, m);
    }
    return count;
}

/* For as long as a vertex stays about where it is, the first stage's exact sight is a better
 * guide than a later stage's rough one. */
static inline void price(const plan *self, const vertex *each, const candidates *met, int rank,
                         float *restrict cost)
{
    const float *ticks = self->graph->times.ahead;
    const part_load *part = &self->parts[rank];
    const affinity *with = &met->with[rank];
    const float halo_now = met->sight[0] - with->shared[0] - each->agents[0];
#pragma omp simd
    for (int m = 0; m < STAGES; m++) {
        const float there = each->path.rank[m] == rank ? 1 : 0;
        const float own = each->agents[m] * each->weight;
        const float load = part->load[m] - there * own;
        const float still = 1 / (1 + each->decay * ticks[m] * ticks[m]);
        const float halo =
            still * halo_now + (1 - still) * (met->sight[m] - with->shared[m] - each->agents[m]);
        const float excess = penalty_excess(&self->halo, m, part->halo[m] + (0.5F - there) * halo);
        cost[m] = penalty_charge(&self->load, m, load + own) -
                  penalty_charge(&self->load, m, load) + 2 * self->halo.gain[m] * excess * halo -
                  self->move_cost[0] * with->crossings[m];
    }
}

/* What a vertex could save by going back and forth for free. */
static inline float most_saved(const option *home, const option *other)
{
    float saved[STAGES];
#pragma omp simd
    for (int m = 0; m < STAGES; m++)
        saved[m] = home->cost[m] > other->cost[m] ? home->cost[m] - other->cost[m] : 0;
    for (int half = STAGES / 2; half > 0; half /= 2)
        for (int m = 0; m < half; m++)
            saved[m] += saved[m + half];
    return saved[0];
}

/* Prices the ranks met, and keeps the home and those that could repay a migration. */
static inline int list_options(const plan *self, const vertex *each, candidates *met, int count)
{
    for (int i = 0; i < count; i++) {
        price(self, each, met, met->ranks[i], met->priced[i].cost);
        met->with[met->ranks[i]] = (affinity){0};
        met->is_met[met->ranks[i]] = 0;
    }
    const float fewest =
        each->migrants < each->agents[MIDWAY] ? each->migrants : each->agents[MIDWAY];
    const float move_cost = self->move_cost[STAGES - 1] * fewest;
    int kept = 1;
    for (int i = 1; i < count; i++) {
        const bool may_pay = most_saved(&met->priced[0], &met->priced[i]) > move_cost;
        met->priced[kept] = met->priced[i];
        met->ranks[kept] = met->ranks[i];
        kept += may_pay;
    }
    return kept;
}

static inline schedule cheapest_path(const plan *self, const vertex *each, candidates *met,
                                     int count)
{
    int best[STAGES];
    float changing[STAGES]; /* the cost from a stage on, after changing to its best option */
    for (int m = STAGES - 1; m >= 0; m--) {
        float least = INFINITY;
        int cheapest = 0;
        for (int o = 0; o < count; o++) {
            float *cost = met->priced[o].cost;
            if (m + 1 < STAGES)
                cost[m] += cost[m + 1] < changing[m + 1] ? cost[m + 1] : changing[m + 1];
            cheapest = cost[m] < least ? o : cheapest;
            least = cost[m] < least ? cost[m] : least;
        }
        best[m] = cheapest;
        changing[m] = least + self->move_cost[m] * (m > 0 ? each->agents[m] : each->migrants);
    }
    schedule path;
    for (int m = 0, o = 0; m < STAGES; m++) {
        o = met->priced[o].cost[m] > changing[m] ? best[m] : o;
        path.rank[m] = (uint16_t)met->ranks[o];
    }
    return path;
}

/* Tells whether the vertex is worth another look. */
static inline bool improve(plan *self, vertex *each, float blur, candidates *met)
{
    const bool is_settled = stays_home(each);
    const int others = count_others(self->graph, each);
    if (is_settled && others == 0)
        return false;
    /* Where hundreds of ranks mingle, a sample of the vertices keeps the work linear. */
    if (others > MOST_PIN_COUNTS && random_below(self->random, others) >= MOST_PIN_COUNTS)
        return false;
    const int options = list_options(self, each, met, look_around(self, each, blur, met));
    if (is_settled && options == 1)
        return false;
    const schedule path = cheapest_path(self, each, met, options);
    if (memcmp(&path, &each->path, sizeof path) != 0 && plan_affords(self, each, path.rank[0]))
        plan_move(self, each, path);
    return true;
}

/* The order is random, or neighbours would rush to the same rank. */
__attribute__((flatten)) VECTORISED void plan_refine(plan *self, int sweeps, arena *memory)
{
    int count = (int)self->graph->vertices.count;
    int *order = ARENA_NEW(memory, int, count);
    candidates met = {.with = ARENA_NEW(memory, affinity, self->ranks),
                      .is_met = ARENA_NEW(memory, int, self->ranks),
                      .ranks = ARENA_NEW(memory, int, self->ranks + 1),
                      .priced = ARENA_NEW(memory, option, self->ranks)};
    if (memory->failed)
        return;
    for (int i = 0; i < count; i++) {
        const int place = i - random_below(self->random, i % SHUFFLED + 1);
        order[i] = order[place];
        order[place] = i;
    }
    for (int left = sweeps - 1; left >= 0; left--) {
        /* Early sweeps clear whole places; in later ones, those who moved in vain go back. */
        const float blur = BLUR + BLUR_STEP * (float)left;
        plan_price(self);
        int restless = 0;
        for (int i = 0; i < count; i++) {
            order[restless] = order[i];
            restless += improve(self, &self->graph->vertices.at[order[i]], blur, &met);
        }
        count = restless;
    }
}
