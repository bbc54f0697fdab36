#include "partitioners/algorithms/lookahead/forecast/flows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "partitioners/algorithms/lookahead/constants.h"
#include "partitioners/core/sort.h"

/* Of length 1, from one sector's centre to another's. */
static point direction(const crowdcut_sectors *sectors, int from, int to)
{
    point way = {0};
    for (int a = 0; a < sectors->dimensions; a++) {
        const double period = sectors->box.high[a] - sectors->box.low[a];
        way.along[a] = sectors->centre[a][to] - sectors->centre[a][from];
        way.along[a] -= sectors->periodic[a] ? period * rint(way.along[a] / period) : 0;
    }
    const double length = sqrt(squared_distance(way, (point){0}));
    for (int a = 0; a < sectors->dimensions && length > 0; a++)
        way.along[a] /= length;
    return way;
}

static void observe_sectors(flows *self, const crowdcut_call *call, float elapsed, float kept,
                            float per_tick)
{
    const crowdcut_rows arrivals = call->census->arrivals;
    for (int s = 0; s < call->items.count; s++) {
        sector_history *each = &self->sectors.at[s];
        const float agents = (float)call->census->agents[s];
        const int arrived = arrivals.start[s + 1] - arrivals.start[s];
        if (agents == 0 && each->usual_agents == 0 && arrived == 0)
            continue;
        each->trend = kept * each->trend + per_tick * (agents - each->agents);
        each->usual_agents = kept * each->usual_agents + (1 - kept) * agents;
        each->longest_gap = fmaxf(each->longest_gap, agents > 0 ? each->empty_ticks : 0);
        each->empty_ticks = agents > 0 ? 0 : each->empty_ticks + elapsed;
        each->agents = agents;
        for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
            each->drift[a] *= kept;
        for (int e = arrivals.start[s]; e < arrivals.start[s + 1]; e++) {
            const point way = direction(call->setup->sectors, arrivals.sector[e], s);
            for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
                each->drift[a] += per_tick * (float)((double)arrivals.agents[e] * way.along[a]);
        }
        if (agents == 0 && each->usual_agents < DESERTED * (1 - kept))
            *each = (sector_history){0};
    }
}

/* Merges the arrivals into the edges, and forgets those that have faded. An entry's index is twice
 * the arrival's, plus 1 if it goes up. */
static bool observe_edges(flows *self, const crowdcut_call *call, float kept, float per_tick)
{
    const crowdcut_rows arrivals = call->census->arrivals;
    const size_t count = (size_t)arrivals.start[call->items.count];
    const size_t known = self->edges.count;
    SCOPED_ARENA(memory);
    sort_entry *fresh = ARENA_NEW(&memory, sort_entry, 2 * count + 1);
    if (!fresh || !VECTOR_RESERVE(self->edges, known + count))
        return false;
    for (uint64_t to = 0, e = 0; e < count; e++) {
        while (e >= (size_t)arrivals.start[to + 1])
            to++;
        const uint64_t from = (uint64_t)arrivals.sector[e];
        fresh[e] = (sort_entry){from < to ? from << 32 | to : to << 32 | from, 2 * e + (from < to)};
    }
    radix_sort(fresh, fresh + count, count);
    fresh[count].key = UINT64_MAX;
    const edge *old = memmove(self->edges.at + count, self->edges.at, known * sizeof *old);
    const edge *const end = old + known;
    self->edges.count = 0;
    while (old < end || fresh->key != UINT64_MAX) {
        edge next = old < end && old->key <= fresh->key ? *old++ : (edge){.key = fresh->key};
        next.up *= kept;
        next.down *= kept;
        for (; fresh->key == next.key; fresh++) {
            const int64_t agents = arrivals.agents[fresh->index / 2];
            *(fresh->index % 2 ? &next.up : &next.down) += per_tick * (float)agents;
        }
        if (next.up + next.down > DESERTED * per_tick)
            self->edges.at[self->edges.count++] = next;
    }
    return true;
}

bool flows_observe(flows *self, const crowdcut_call *call)
{
    if (self->sectors.count == 0) {
        if (!VECTOR_RESIZE(self->sectors, (size_t)call->items.count))
            return false;
        memset(self->sectors.at, 0, self->sectors.count * sizeof *self->sectors.at);
    }
    const float elapsed = (float)(call->tick - self->tick);
    const float span = fminf((float)call->tick, elapsed + FLOW_MEMORY);
    const float kept = span > 0 ? 1 - elapsed / span : 0;
    const float per_tick = span > 0 ? 1 / span : 0;
    self->tick = call->tick;
    observe_sectors(self, call, elapsed, kept, per_tick);
    if (!observe_edges(self, call, kept, per_tick))
        return false;
    double agents = 0;
    double rate = 0;
    for (size_t s = 0; s < self->sectors.count; s++)
        agents += self->sectors.at[s].usual_agents;
    for (size_t e = 0; e < self->edges.count; e++)
        rate += self->edges.at[e].up + self->edges.at[e].down;
    self->stay_ticks = rate > 0 ? agents / rate : INFINITY;
    return true;
}

double flows_crossings(const flows *self, const int *owner)
{
    double rate = 0;
    for (const edge *each = self->edges.at; each < self->edges.at + self->edges.count; each++)
        rate += owner[edge_lower(*each)] != owner[edge_higher(*each)] ? each->up + each->down : 0;
    return rate;
}

typedef struct claim {
    float pull;
    int source;
} claim;

/* An occupied sector is likely to send agents to an empty one if many there see it, and they have
 * been moving that way. A sector that fills again and again is left to the plan. */
static void lay_claim(const flows *self, const crowdcut_call *call, int source, int sector,
                      float watchers, claim *claims)
{
    if (call->census->agents[sector] > 0 ||
        self->sectors.at[sector].empty_ticks < GAPS * self->sectors.at[sector].longest_gap)
        return;
    const point way = direction(call->setup->sectors, source, sector);
    float flow = 0;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        flow += (float)way.along[a] *
                (self->sectors.at[source].drift[a] + self->sectors.at[sector].drift[a]);
    const double apart =
        squared_distance(item_point(&call->items, source), item_point(&call->items, sector));
    const float pull = watchers * (1e-4F + fmaxf(0, flow)) / (float)(apart + 1e-30);
    if (pull > claims[sector].pull)
        claims[sector] = (claim){pull, source};
}

bool flows_clear_the_way(const flows *self, const crowdcut_call *call, int *owner)
{
    const crowdcut_rows beside = call->setup->sectors->neighbours;
    const crowdcut_rows sees = call->census->sees;
    SCOPED_ARENA(memory);
    claim *claims = ARENA_NEW(&memory, claim, call->items.count);
    if (!claims)
        return false;
    for (int s = 0; s < call->items.count; s++) {
        if (call->census->agents[s] == 0)
            continue;
        for (int e = beside.start[s]; e < beside.start[s + 1]; e++)
            lay_claim(self, call, s, beside.sector[e], 0.2F, claims);
        for (int e = sees.start[s]; e < sees.start[s + 1]; e++)
            lay_claim(self, call, s, sees.sector[e], (float)sees.agents[e], claims);
    }
    for (int s = 0; s < call->items.count; s++)
        if (claims[s].pull > 0)
            owner[s] = owner[claims[s].source];
    return true;
}

void flows_release(flows *self)
{
    free(self->sectors.at);
    free(self->edges.at);
}
