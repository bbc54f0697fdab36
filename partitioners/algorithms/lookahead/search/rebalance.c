/* Vertices that move one by one only join ranks that they meet. A rank whose crowd has left, or
 * that is cut off from the busy ones, needs a new piece of ground as a whole. */
#include "partitioners/algorithms/lookahead/search/plan.h"
#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/heap.h"

typedef struct transfer {
    plan *plan;
    vertex *vertices;
    int *first_of_rank, *next; /* lists of vertices by home, counted from 1 */
    keyed *piece;
    schedule *kept; /* the routes of the piece */
} transfer;

/* What one more unit of load adds to a rank's charges. */
static double marginal_cost(const plan *self, int rank)
{
    double price = 0;
    for (int m = 0; m < STAGES; m++)
        price += 2 * self->load.gain[m] * penalty_excess(&self->load, m, self->parts[rank].load[m]);
    return price;
}

/* Sets the keys to the distances from a vertex, and gives the farthest. */
static int measure_from(const transfer *self, int count, int centre)
{
    int farthest = 0;
    for (int i = 0; i < count; i++) {
        self->piece[i].key = 0;
        for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
            const double apart =
                self->vertices[self->piece[i].item].at[a] - self->vertices[centre].at[a];
            self->piece[i].key += apart * apart;
        }
        farthest = self->piece[i].key > self->piece[farthest].key ? i : farthest;
    }
    return self->piece[farthest].item;
}

/* Lists a rank's vertices, from a tip of its territory inwards. Gives their number. */
static int list_from_a_tip(const transfer *self, int rank)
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
static bool hand_over(const transfer *self, int busy, int idle, double least_gap)
{
    plan *plan = self->plan;
    const int count = list_from_a_tip(self, busy);
    double least = pair_cost(plan, busy, idle);
    int best = 0;
    int grown = 0;
    while (grown < count && marginal_cost(plan, busy) - marginal_cost(plan, idle) > least_gap &&
           plan_affords(plan, &self->vertices[self->piece[grown].item], idle)) {
        vertex *each = &self->vertices[self->piece[grown].item];
        schedule path = self->kept[grown++] = each->path;
        for (int m = 0; m < STAGES; m++)
            path.rank[m] = path.rank[m] == busy ? (uint16_t)idle : path.rank[m];
        plan_move(plan, each, path);
        const double cost = pair_cost(plan, busy, idle);
        best = cost < least ? grown : best;
        least = cost < least ? cost : least;
    }
    while (grown-- > best)
        plan_move(plan, &self->vertices[self->piece[grown].item], self->kept[grown]);
    return best > 0;
}

static transfer transfer_create(plan *plan, arena *memory)
{
    const int count = (int)plan->graph->vertices.count;
    const transfer made = {.plan = plan,
                           .vertices = plan->graph->vertices.at,
                           .first_of_rank = ARENA_NEW(memory, int, plan->ranks),
                           .next = ARENA_NEW(memory, int, count),
                           .piece = ARENA_NEW(memory, keyed, count),
                           .kept = ARENA_NEW(memory, schedule, count)};
    for (int p = 0; p < count && !memory->failed; p++) {
        made.next[p] = made.first_of_rank[made.vertices[p].home];
        made.first_of_rank[made.vertices[p].home] = p + 1;
    }
    return made;
}

/* Pairs the busiest with the idlest, and so on inwards for as long as that pays. */
void plan_rebalance(plan *self, arena *memory)
{
    keyed *ranks = ARENA_NEW(memory, keyed, self->ranks);
    if (!ranks)
        return;
    plan_price(self);
    double mean_load = 1e-9;
    for (int r = 0; r < self->ranks; r++) {
        ranks[r] = (keyed){marginal_cost(self, r), r};
        mean_load += self->parts[r].load[0] / (float)self->ranks;
    }
    keyed_sort(ranks, self->ranks);
    const double move_cost =
        self->move_cost[0] * self->mean_agents / mean_load; /* for a unit of load */
    transfer work = {0};
    for (const keyed *idle = ranks, *busy = ranks + self->ranks - 1;
         idle < busy && busy->key - idle->key > 1.5 * move_cost; idle++, busy--) {
        if (!work.plan)
            work = transfer_create(self, memory);
        if (memory->failed || !hand_over(&work, busy->item, idle->item, move_cost / 2))
            break;
    }
}
