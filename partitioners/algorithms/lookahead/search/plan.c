#include "partitioners/algorithms/lookahead/search/plan.h"

#include <math.h>

#include "partitioners/algorithms/lookahead/constants.h"
#include "partitioners/core/simd.h"

/* Vertices come rank after rank, so the pin_count sought is mostly the newest. */
static inline void join(plan *self, net *seen, int rank, int pins)
{
    for (int s = seen->pin_counts.end - 1; s >= seen->pin_counts.first; s--)
        if (self->pin_counts[s].rank == rank) {
            self->pin_counts[s].pins += pins;
            return;
        }
    self->pin_counts[seen->pin_counts.end++] = (pin_count){rank, pins};
    self->parts[rank].halo[net_stage(seen)] += seen->crowd;
}

static inline void leave(plan *self, net *seen, int rank, int pins)
{
    pin_count *found = self->pin_counts + seen->pin_counts.first;
    while (found->rank != rank)
        found++;
    found->pins -= pins;
    if (found->pins > 0)
        return;
    *found = self->pin_counts[--seen->pin_counts.end];
    self->parts[rank].halo[net_stage(seen)] -= seen->crowd;
}

static inline void carry(plan *self, const vertex *carried, float sign)
{
    for (int m = 0; m < STAGES; m++) {
        part_load *part = &self->parts[carried->path.rank[m]];
        part->load[m] += sign * carried->agents[m] * carried->weight;
        part->halo[m] -= sign * carried->agents[m];
    }
}

/* What the migrations cost that depend on this vertex's path. */
static double path_cost(const plan *self, const vertex *each)
{
    const uint16_t *rank = each->path.rank;
    float now = rank[0] != each->home ? each->migrants : 0;
    for (int f = each->flows.first; f < each->flows.end; f++) {
        const flow link = self->graph->flows.at[f];
        const uint16_t *other = self->graph->vertices.at[link.vertex].path.rank;
        for (int m = 0; m < STAGES; m++)
            now += rank[m] != other[m] ? hypergraph_crossings(self->graph, each, link, m) : 0;
    }
    double cost = self->move_cost[0] * now;
    for (int m = 1; m < STAGES; m++)
        cost += rank[m] != rank[m - 1] ? self->move_cost[m] * each->agents[m] : 0;
    return cost;
}

void plan_move(plan *self, vertex *moved, schedule path)
{
    for (int p = moved->pins.first; p < moved->pins.end; p++) {
        net *seen = &self->graph->nets.at[self->graph->pins.at[p]];
        const int m = net_stage(seen);
        if (path.rank[m] == moved->path.rank[m])
            continue;
        leave(self, seen, moved->path.rank[m], moved->items);
        join(self, seen, path.rank[m], moved->items);
    }
    self->migration_cost -= path_cost(self, moved);
    carry(self, moved, -1);
    self->migrants += moved->migrants *
                      (float)((path.rank[0] != moved->home) - (moved->path.rank[0] != moved->home));
    moved->path = path;
    carry(self, moved, +1);
    self->migration_cost += path_cost(self, moved);
}

static void make_room_for_pin_counts(plan *self, arena *memory)
{
    int pin_counts = 0;
    for (size_t n = 0; n < self->graph->nets.count; n++) {
        net *each = &self->graph->nets.at[n];
        const int most = each->pin_counts.end < self->ranks ? each->pin_counts.end : self->ranks;
        each->pin_counts = (range){pin_counts, pin_counts};
        pin_counts += most;
    }
    self->pin_counts = ARENA_NEW(memory, pin_count, pin_counts);
}

static void set_prices(plan *self, const crowdcut_setup *setup, double surcharge)
{
    const hypergraph *graph = self->graph;
    double agents = 1;
    double occupied = 1;
    for (const net *each = graph->nets.at; each < graph->nets.at + graph->nets.count; each++)
        if (net_stage(each) == 0 && each->crowd > 0) {
            agents += each->crowd;
            occupied++;
        }
    self->mean_agents = (float)(agents / self->ranks);
    /* A subscription's price is spread over the agents that it brings. */
    self->halo_price = (float)(setup->costs.halo + setup->costs.sector * occupied / agents);
    const double migration =
        (1 + surcharge) *
        (setup->level == CROWDCUT_LEVEL_SECTORS ? MARKUP_SECTORS : MARKUP_AGENTS) *
        setup->costs.migration;
    for (int m = 0; m < STAGES; m++)
        self->move_cost[m] = (float)(migration / self->ranks) * graph->times.discount[m];
}

/* Nobody pays to see an empty place, so the pins on those go. */
VECTORISED static void enter_vertices(plan *self)
{
    int *pins = self->graph->pins.at;
    for (size_t i = 0; i < self->graph->vertices.count; i++) {
        vertex *each = &self->graph->vertices.at[i];
        int kept = each->pins.first;
        for (int p = each->pins.first; p < each->pins.end; p++) {
            net *seen = &self->graph->nets.at[pins[p]];
            if (seen->crowd == 0)
                continue;
            pins[kept++] = pins[p];
            join(self, seen, each->path.rank[net_stage(seen)], each->items);
        }
        each->pins.end = kept;
        carry(self, each, +1);
#pragma omp simd
        for (int m = 0; m < STAGES; m++) {
            const float load = each->agents[m] * each->weight / (float)each->items;
            self->heaviest[m] = load > self->heaviest[m] ? load : self->heaviest[m];
        }
    }
}

plan plan_create(hypergraph *graph, const crowdcut_setup *setup, double surcharge, double credit,
                 uint64_t *random, arena *memory)
{
    plan self = {
        .graph = graph, .ranks = setup->ranks, .parts = ARENA_NEW(memory, part_load, setup->ranks)};
    self.random = random;
    self.ranks_used = setup->ranks;
    self.work = (int64_t)graph->pins.count + 2 * (int64_t)graph->vertex_of.count;
    self.allowance =
        setup->costs.migration > 0 ? credit * setup->ranks / setup->costs.migration : INFINITY;
    set_prices(&self, setup, surcharge);
    make_room_for_pin_counts(&self, memory);
    if (!memory->failed)
        enter_vertices(&self);
    return self;
}

/* The gain makes the ranks' marginal prices add up to the price of the maximum. The lower the
 * floor, the more evenly that is spread, as suits a forecast that is unsure who will be busiest. */
void plan_price(plan *self)
{
    const horizon *times = &self->graph->times;
    part_load mean = {0};
    for (int r = 0; r < self->ranks; r++)
        for (int m = 0; m < STAGES; m++) {
            mean.load[m] += self->parts[r].load[m] / (float)self->ranks_used;
            mean.halo[m] += self->parts[r].halo[m] / (float)self->ranks_used;
        }
    for (int m = 0; m < STAGES; m++) {
        const float far = times->ahead[m] / times->ahead[STAGES - 1];
        const float load_doubt = LOAD_DOUBT_NOW + (LOAD_DOUBT_FAR - LOAD_DOUBT_NOW) * far;
        const float halo_doubt = HALO_DOUBT_NOW + (HALO_DOUBT_FAR - HALO_DOUBT_NOW) * far;
        self->load.floor[m] = fmaxf(mean.load[m], self->heaviest[m]) - load_doubt * mean.load[0];
        self->halo.floor[m] = (1 - halo_doubt) * mean.halo[m] - SMALL_HALO * self->mean_agents;
        float load = 1e-3F;
        float halo = 1e-3F;
        for (int r = 0; r < self->ranks; r++) {
            load += penalty_excess(&self->load, m, self->parts[r].load[m]);
            halo += penalty_excess(&self->halo, m, self->parts[r].halo[m]);
        }
        self->load.gain[m] = times->ticks[m] / (2 * load);
        self->halo.gain[m] = self->halo_price * times->ticks[m] / (2 * halo);
    }
}

double plan_rank_cost(const plan *self, int rank)
{
    double cost = 0;
    for (int m = 0; m < STAGES; m++)
        cost += penalty_charge(&self->load, m, self->parts[rank].load[m]) +
                penalty_charge(&self->halo, m, self->parts[rank].halo[m]);
    return cost;
}

/* The floor and twice the charges make a mean of the amounts that leans to the largest. */
double plan_cost(plan *self)
{
    plan_price(self);
    double cost = self->migration_cost;
    for (int m = 0; m < STAGES; m++)
        cost += self->graph->times.ticks[m] *
                (self->load.floor[m] + self->halo_price * self->halo.floor[m]);
    for (int r = 0; r < self->ranks; r++)
        cost += 2 * plan_rank_cost(self, r);
    return cost;
}
