#include "partitioners/algorithms/lookahead/plan.h"

#include <math.h>

/* A migration's price is certain and its gain only forecast, so it is marked up. Forecasts for
 * sectors are averages, and need less of both allowances. */
static const struct {
    double markup;
    float load_doubt;
} CAUTION[] = {[CROWDCUT_LEVEL_SECTORS] = {1, 0.1F}, [CROWDCUT_LEVEL_AGENTS] = {1.2, 0.2F}};

static inline void stake_change(plan *self, account *seen, int rank, float seers)
{
    stake *found = self->stakes + seen->stakes.first;
    stake *end = self->stakes + seen->stakes.end;
    while (found < end && found->rank != rank)
        found++;
    if (found == end) {
        *found = (stake){rank, seers};
        seen->stakes.end++;
        self->burdens[rank].halo[seen->moment] += seen->crowd;
    } else if ((found->seers += seers) <= 0) {
        *found = self->stakes[--seen->stakes.end];
        self->burdens[rank].halo[seen->moment] -= seen->crowd;
    }
}

static void carry(plan *self, const parcel *carried, float sign)
{
    for (int m = 0; m < MOMENTS; m++) {
        burden *bearer = &self->burdens[carried->route.rank[m]];
        bearer->load[m] += sign * carried->load[m];
        bearer->halo[m] -= sign * carried->agents[m];
    }
}

void plan_reroute(plan *self, parcel *moved, itinerary route)
{
    for (int p = moved->pins.first; p < moved->pins.end; p++) {
        const pin sight = self->ahead->pins.at[p];
        account *seen = &self->accounts[sight.net];
        if (route.rank[seen->moment] == moved->route.rank[seen->moment])
            continue;
        stake_change(self, seen, moved->route.rank[seen->moment], -sight.seers);
        stake_change(self, seen, route.rank[seen->moment], sight.seers);
    }
    for (int f = moved->flows.first; f < moved->flows.end; f++) {
        const flow link = self->ahead->flows.at[f];
        const int16_t *other = self->ahead->parcels.at[link.parcel].route.rank;
        for (int m = 0; m < MOMENTS; m++)
            self->crossings +=
                link.rate * self->toll[0] * self->ahead->times.ticks[m] *
                (float)((moved->route.rank[m] == other[m]) - (route.rank[m] == other[m]));
    }
    carry(self, moved, -1);
    moved->route = route;
    carry(self, moved, +1);
}

/* Gives the mean crowd of an occupied net. */
static double open_accounts(plan *self, arena *memory)
{
    const outlook *ahead = self->ahead;
    int stakes = 0;
    double crowd = 1;
    double occupied = 1;
    for (size_t n = 0; n < ahead->nets.count; n++) {
        const net *each = &ahead->nets.at[n];
        self->accounts[n] = (account){each->crowd, each->key % MOMENTS, {stakes, stakes}};
        stakes += each->pins < self->ranks ? each->pins : self->ranks;
        crowd += each->crowd;
        occupied += each->crowd > 0;
    }
    self->stakes = ARENA_NEW(memory, stake, stakes);
    return crowd / occupied;
}

/* Nobody pays to see an empty place, so the pins on those go. */
static void enter(plan *self, parcel *entered)
{
    pin *pins = self->ahead->pins.at;
    int kept = entered->pins.first;
    for (int p = entered->pins.first; p < entered->pins.end; p++) {
        pins[kept] = pins[p];
        kept += self->accounts[pins[p].net].crowd > 0;
    }
    entered->pins.end = kept;
    for (int p = entered->pins.first; p < entered->pins.end; p++) {
        account *seen = &self->accounts[pins[p].net];
        stake_change(self, seen, entered->route.rank[seen->moment], pins[p].seers);
    }
    carry(self, entered, +1);
    self->mean_agents += entered->agents[0] / (float)self->ranks;
}

plan plan_create(outlook *ahead, const crowdcut_setup *setup, uint64_t *random, arena *memory)
{
    plan self = {
        .ahead = ahead,
        .ranks = setup->ranks,
        .load_doubt = CAUTION[setup->level].load_doubt,
        .burdens = ARENA_NEW(memory, burden, setup->ranks),
        .accounts = ARENA_NEW(memory, account, ahead->nets.count),
        .option_of_rank = ARENA_NEW(memory, int, setup->ranks),
    };
    self.random = random;
    if (memory->failed)
        return self;
    /* A subscription's price is spread over the agents that it brings. */
    const double crowd = open_accounts(&self, memory);
    self.halo_price = (float)(setup->costs.halo + setup->costs.sector / crowd);
    const double migration = CAUTION[setup->level].markup * setup->costs.migration;
    for (int m = 0; m < MOMENTS; m++)
        self.toll[m] = (float)(migration / setup->ranks) * ahead->times.worth[m];
    for (size_t p = 0; p < ahead->parcels.count && !memory->failed; p++)
        enter(&self, &ahead->parcels.at[p]);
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
        self->load.floor[m] = mean.load[m] - self->load_doubt * (0.1F + far) * mean.load[0];
        self->halo.floor[m] = (0.7F - 0.4F * far) * mean.halo[m] - 0.05F * self->mean_agents;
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

static double migration_cost(const plan *self, const parcel *each)
{
    double cost = 0;
    for (int m = 0; m < MOMENTS; m++) {
        const int rank = each->route.rank[m];
        if (rank != (m > 0 ? each->route.rank[m - 1] : each->home))
            cost += self->toll[m] * each->movers[m];
    }
    return cost;
}

double plan_cost(const plan *self, const int *parcels, int count)
{
    const outlook *ahead = self->ahead;
    double cost = self->crossings;
    for (int r = 0; r < self->ranks; r++)
        for (int m = 0; m < MOMENTS; m++)
            cost += tariff_charge(&self->load, m, self->burdens[r].load[m]) +
                    tariff_charge(&self->halo, m, self->burdens[r].halo[m]);
    for (int i = 0; i < count; i++)
        cost += migration_cost(self, &ahead->parcels.at[parcels[i]]);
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
