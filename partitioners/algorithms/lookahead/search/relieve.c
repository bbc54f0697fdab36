/* Parcels that move one by one only join ranks that they meet. A rank whose crowd has left, or that
 * is cut off from the busy ones, needs a new piece of ground as a whole. */
#include "partitioners/algorithms/lookahead/search/plan.h"
#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/heap.h"

typedef struct relief {
    plan *plan;
    parcel *parcels;
    int *first_of_rank, *next; /* lists of parcels by home, counted from 1 */
    keyed *piece;
    itinerary *kept; /* the routes of the piece */
} relief;

/* What one more unit of load adds to a rank's charges. */
static double strain(const plan *self, int rank)
{
    double price = 0;
    for (int m = 0; m < MOMENTS; m++)
        price +=
            2 * self->load.gain[m] * tariff_excess(&self->load, m, self->burdens[rank].load[m]);
    return price;
}

/* Sets the keys to the distances from a parcel, and gives the farthest. */
static int measure_from(const relief *self, int count, int centre)
{
    int farthest = 0;
    for (int i = 0; i < count; i++) {
        self->piece[i].key = 0;
        for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
            const double apart =
                self->parcels[self->piece[i].item].at[a] - self->parcels[centre].at[a];
            self->piece[i].key += apart * apart;
        }
        farthest = self->piece[i].key > self->piece[farthest].key ? i : farthest;
    }
    return self->piece[farthest].item;
}

/* Lists a rank's parcels, from a tip of its territory inwards. Gives their number. */
static int list_from_a_tip(const relief *self, int rank)
{
    int count = 0;
    for (int p = self->first_of_rank[rank]; p > 0; p = self->next[p - 1])
        self->piece[count++].item = p - 1;
    if (count > 0) {
        const int drawn = self->piece[random_below(self->plan->random, count)].item;
        measure_from(self, count, measure_from(self, count, drawn));
        keyed_sort(self->piece, count);
    }
    return count;
}

static double pair_cost(const plan *self, int busy, int idle)
{
    return self->migration_cost + plan_rank_cost(self, busy) + plan_rank_cost(self, idle);
}

/* Grows a piece until the two are level, and keeps as much of it as was cheapest. */
static bool hand_over(const relief *self, int busy, int idle, double least_gap)
{
    plan *plan = self->plan;
    const int count = list_from_a_tip(self, busy);
    double least = pair_cost(plan, busy, idle);
    int best = 0;
    int grown = 0;
    while (grown < count && strain(plan, busy) - strain(plan, idle) > least_gap) {
        parcel *each = &self->parcels[self->piece[grown].item];
        itinerary route = self->kept[grown++] = each->route;
        for (int m = 0; m < MOMENTS; m++)
            route.rank[m] = route.rank[m] == busy ? (int16_t)idle : route.rank[m];
        plan_reroute(plan, each, route);
        const double cost = pair_cost(plan, busy, idle);
        best = cost < least ? grown : best;
        least = cost < least ? cost : least;
    }
    while (grown-- > best)
        plan_reroute(plan, &self->parcels[self->piece[grown].item], self->kept[grown]);
    return best > 0;
}

static relief relief_create(plan *plan, arena *memory)
{
    const int count = (int)plan->ahead->parcels.count;
    const relief made = {.plan = plan,
                         .parcels = plan->ahead->parcels.at,
                         .first_of_rank = ARENA_NEW(memory, int, plan->ranks),
                         .next = ARENA_NEW(memory, int, count),
                         .piece = ARENA_NEW(memory, keyed, count),
                         .kept = ARENA_NEW(memory, itinerary, count)};
    for (int p = 0; p < count && !memory->failed; p++) {
        made.next[p] = made.first_of_rank[made.parcels[p].home];
        made.first_of_rank[made.parcels[p].home] = p + 1;
    }
    return made;
}

/* Pairs the busiest with the idlest, and so on inwards for as long as that pays. */
void plan_relieve(plan *self, arena *memory)
{
    keyed *ranks = ARENA_NEW(memory, keyed, self->ranks);
    if (!ranks)
        return;
    plan_price(self);
    double mean_load = 1e-9;
    for (int r = 0; r < self->ranks; r++) {
        ranks[r] = (keyed){strain(self, r), r};
        mean_load += self->burdens[r].load[0] / (float)self->ranks;
    }
    keyed_sort(ranks, self->ranks);
    const double toll = self->toll[0] * self->mean_agents / mean_load; /* for a unit of load */
    relief work = {0};
    for (const keyed *idle = ranks, *busy = ranks + self->ranks - 1;
         idle < busy && busy->key - idle->key > 1.5 * toll; idle++, busy--) {
        if (!work.plan)
            work = relief_create(self, memory);
        if (memory->failed || !hand_over(&work, busy->item, idle->item, toll / 2))
            break;
    }
}
