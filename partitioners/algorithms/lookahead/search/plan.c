#include "partitioners/algorithms/lookahead/search/plan.h"

#include <math.h>

#include "partitioners/core/simd.h"

/* A migration's price is certain and its gain only forecast, so it is marked up. But many of those
 * in a sector that changes hands would soon have crossed the border anyway. */
static const double MARKUP[] = {[CROWDCUT_LEVEL_SECTORS] = 0.8, [CROWDCUT_LEVEL_AGENTS] = 1.15};

/* How far below the mean a tariff's floor lies, at present and at the horizon. */
static const struct {
    float now, far;
} LOAD_DOUBT = {0.006F, 0.15F}, HALO_DOUBT = {0.3F, 0.8F};
static const float SMALL_HALO = 0.015F; /* of a rank's agents; makes the first halo cost too */

/* Parcels come rank after rank, so the stake sought is mostly the newest. */
static inline void join(plan *self, net *seen, int rank, int seers)
{
    for (int s = seen->stakes.end - 1; s >= seen->stakes.first; s--)
        if (self->stakes[s].rank == rank) {
            self->stakes[s].seers += seers;
            return;
        }
    self->stakes[seen->stakes.end++] = (stake){rank, seers};
    self->burdens[rank].halo[net_moment(seen)] += seen->crowd;
}

static inline void leave(plan *self, net *seen, int rank, int seers)
{
    stake *found = self->stakes + seen->stakes.first;
    while (found->rank != rank)
        found++;
    found->seers -= seers;
    if (found->seers > 0)
        return;
    *found = self->stakes[--seen->stakes.end];
    self->burdens[rank].halo[net_moment(seen)] -= seen->crowd;
}

static inline void carry(plan *self, const parcel *carried, float sign)
{
    for (int m = 0; m < MOMENTS; m++) {
        burden *bearer = &self->burdens[carried->route.rank[m]];
        bearer->load[m] += sign * carried->agents[m] * carried->weight;
        bearer->halo[m] -= sign * carried->agents[m];
    }
}

/* What the migrations cost that depend on this parcel's route. */
static double route_cost(const plan *self, const parcel *each)
{
    const int16_t *rank = each->route.rank;
    float now = rank[0] != each->home ? each->movers : 0;
    for (int f = each->flows.first; f < each->flows.end; f++) {
        const flow link = self->ahead->flows.at[f];
        const int16_t *other = self->ahead->parcels.at[link.parcel].route.rank;
        for (int m = 0; m < MOMENTS; m++)
            now += rank[m] != other[m] ? outlook_crossers(self->ahead, each, link, m) : 0;
    }
    double cost = self->toll[0] * now;
    for (int m = 1; m < MOMENTS; m++)
        cost += rank[m] != rank[m - 1] ? self->toll[m] * each->agents[m] : 0;
    return cost;
}

void plan_reroute(plan *self, parcel *moved, itinerary route)
{
    for (int p = moved->pins.first; p < moved->pins.end; p++) {
        net *seen = &self->ahead->nets.at[self->ahead->pins.at[p]];
        const int m = net_moment(seen);
        if (route.rank[m] == moved->route.rank[m])
            continue;
        leave(self, seen, moved->route.rank[m], moved->items);
        join(self, seen, route.rank[m], moved->items);
    }
    self->migration_cost -= route_cost(self, moved);
    carry(self, moved, -1);
    moved->route = route;
    carry(self, moved, +1);
    self->migration_cost += route_cost(self, moved);
}

static void make_room_for_stakes(plan *self, arena *memory)
{
    int stakes = 0;
    for (size_t n = 0; n < self->ahead->nets.count; n++) {
        net *each = &self->ahead->nets.at[n];
        const int most = each->stakes.end < self->ranks ? each->stakes.end : self->ranks;
        each->stakes = (range){stakes, stakes};
        stakes += most;
    }
    self->stakes = ARENA_NEW(memory, stake, stakes);
}

static void set_prices(plan *self, const crowdcut_setup *setup)
{
    const outlook *ahead = self->ahead;
    double agents = 1;
    double occupied = 1;
    for (const net *each = ahead->nets.at; each < ahead->nets.at + ahead->nets.count; each++)
        if (net_moment(each) == 0 && each->crowd > 0) {
            agents += each->crowd;
            occupied++;
        }
    self->mean_agents = (float)(agents / self->ranks);
    /* A subscription's price is spread over the agents that it brings. */
    self->halo_price = (float)(setup->costs.halo + setup->costs.sector * occupied / agents);
    const double migration = MARKUP[setup->level] * setup->costs.migration;
    for (int m = 0; m < MOMENTS; m++)
        self->toll[m] = (float)(migration / self->ranks) * ahead->times.worth[m];
}

/* Nobody pays to see an empty place, so the pins on those go. */
VECTORISED static void enter_parcels(plan *self)
{
    int *pins = self->ahead->pins.at;
    for (size_t i = 0; i < self->ahead->parcels.count; i++) {
        parcel *each = &self->ahead->parcels.at[i];
        int kept = each->pins.first;
        for (int p = each->pins.first; p < each->pins.end; p++) {
            net *seen = &self->ahead->nets.at[pins[p]];
            if (seen->crowd == 0)
                continue;
            pins[kept++] = pins[p];
            join(self, seen, each->route.rank[net_moment(seen)], each->items);
        }
        each->pins.end = kept;
        carry(self, each, +1);
#pragma omp simd
        for (int m = 0; m < MOMENTS; m++) {
            const float load = each->agents[m] * each->weight / (float)each->items;
            self->heaviest[m] = load > self->heaviest[m] ? load : self->heaviest[m];
        }
    }
}

plan plan_create(outlook *ahead, const crowdcut_setup *setup, uint64_t *random, arena *memory)
{
    plan self = {
        .ahead = ahead, .ranks = setup->ranks, .burdens = ARENA_NEW(memory, burden, setup->ranks)};
    self.random = random;
    self.work = (int64_t)ahead->pins.count + 2 * (int64_t)ahead->parcel_of.count;
    set_prices(&self, setup);
    make_room_for_stakes(&self, memory);
    if (!memory->failed)
        enter_parcels(&self);
    return self;
}

/* The gain makes the ranks' marginal prices add up to the price of the maximum. The lower the
 * floor, the more evenly that is spread, as suits a forecast that is unsure who will be busiest. */
void plan_price(plan *self)
{
    const timetable *times = &self->ahead->times;
    burden mean = {0};
    for (int r = 0; r < self->ranks; r++)
        for (int m = 0; m < MOMENTS; m++) {
            mean.load[m] += self->burdens[r].load[m] / (float)self->ranks;
            mean.halo[m] += self->burdens[r].halo[m] / (float)self->ranks;
        }
    for (int m = 0; m < MOMENTS; m++) {
        const float far = times->ahead[m] / times->ahead[MOMENTS - 1];
        const float load_doubt = LOAD_DOUBT.now + (LOAD_DOUBT.far - LOAD_DOUBT.now) * far;
        const float halo_doubt = HALO_DOUBT.now + (HALO_DOUBT.far - HALO_DOUBT.now) * far;
        self->load.floor[m] = fmaxf(mean.load[m], self->heaviest[m]) - load_doubt * mean.load[0];
        self->halo.floor[m] = (1 - halo_doubt) * mean.halo[m] - SMALL_HALO * self->mean_agents;
        float load = 1e-3F;
        float halo = 1e-3F;
        for (int r = 0; r < self->ranks; r++) {
            load += tariff_excess(&self->load, m, self->burdens[r].load[m]);
            halo += tariff_excess(&self->halo, m, self->burdens[r].halo[m]);
        }
        self->load.gain[m] = times->ticks[m] / (2 * load);
        self->halo.gain[m] = self->halo_price * times->ticks[m] / (2 * halo);
    }
}

double plan_rank_cost(const plan *self, int rank)
{
    double cost = 0;
    for (int m = 0; m < MOMENTS; m++)
        cost += tariff_charge(&self->load, m, self->burdens[rank].load[m]) +
                tariff_charge(&self->halo, m, self->burdens[rank].halo[m]);
    return cost;
}

/* The floor and twice the charges make a mean of the amounts that leans to the largest. */
double plan_cost(plan *self)
{
    plan_price(self);
    double cost = self->migration_cost;
    for (int m = 0; m < MOMENTS; m++)
        cost += self->ahead->times.ticks[m] *
                (self->load.floor[m] + self->halo_price * self->halo.floor[m]);
    for (int r = 0; r < self->ranks; r++)
        cost += 2 * plan_rank_cost(self, r);
    return cost;
}

double plan_overhead(const plan *self)
{
    double total = 0;
    double most_load = 0;
    double most_halo = 0;
    for (int r = 0; r < self->ranks; r++) {
        total += self->burdens[r].load[0];
        most_load = fmax(most_load, self->burdens[r].load[0]);
        most_halo = fmax(most_halo, self->burdens[r].halo[0]);
    }
    return total > 0 ? (most_load + self->halo_price * most_halo) * self->ranks / total - 1 : 0;
}
