/* Parcels that move one by one never change a partition's layout. Fresh cuts do. */
#include <math.h>
#include <string.h>

#include "partitioners/algorithms/lookahead/plan.h"
#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/heap.h"

enum { MAX_GROUP = 6, CUTS_A_GROUP = 2, SWEEPS = 2 };

/* The best of several noisy estimates flatters, so a cut must repay its migrations with this much
 * to spare. */
static const double MARGIN = 0.5;

typedef struct cutter {
    plan *plan;
    parcel *parcels;
    int *first_of_rank, *next; /* lists of parcels by first rank, which end with -1 */
    int *members, count;       /* the parcels of the group */
    keyed *order;
    int *part;       /* by parcel */
    itinerary *kept; /* by parcel */
} cutter;

static cutter cutter_create(plan *plan, arena *memory)
{
    const size_t count = plan->ahead->parcels.count;
    return (cutter){.plan = plan,
                    .parcels = plan->ahead->parcels.at,
                    .first_of_rank = ARENA_NEW(memory, int, plan->ranks),
                    .next = ARENA_NEW(memory, int, count),
                    .members = ARENA_NEW(memory, int, count),
                    .order = ARENA_NEW(memory, keyed, count),
                    .part = ARENA_NEW(memory, int, count),
                    .kept = ARENA_NEW(memory, itinerary, count)};
}

/* Sets the keys to the positions along a direction, and gives their spread. */
static double project(const cutter *self, keyed *order, int count, int direction)
{
    static const float DIRECTIONS[][2] = {{1, 0}, {0, 1}, {0.7F, 0.7F}, {0.7F, -0.7F}};
    const float *along = DIRECTIONS[direction];
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < count; i++) {
        const parcel *each = &self->parcels[order[i].item];
        order[i].key = along[0] * each->x + along[1] * each->y;
        sum += order[i].key;
        squares += order[i].key * order[i].key;
    }
    return squares - sum * sum / count;
}

/* Cuts across the longer axis, at the middle rank. If `daring`, it draws both, and leans to the
 * long. */
static void bisect(cutter *self, keyed *order, int count, range parts, bool daring)
{
    const int part_count = parts.end - parts.first;
    if (part_count == 1 || count == 0) {
        for (int i = 0; i < count; i++)
            self->part[order[i].item] = parts.first;
        return;
    }
    uint64_t *random = self->plan->random;
    const int one = daring ? random_below(random, 2) : 0;
    const int other = daring ? random_below(random, 4) : 1;
    const double spread = project(self, order, count, one);
    if (project(self, order, count, other) < spread && !(daring && random_below(random, 2)))
        project(self, order, count, one);
    keyed_sort(order, count);

    const int lower = daring ? 1 + random_below(random, part_count - 1) : part_count / 2;
    double left = 0;
    for (int i = 0; i < count; i++)
        left += (double)self->parcels[order[i].item].load[0] * lower / part_count;
    int below = 0;
    while (below < count && left > self->parcels[order[below].item].load[0] / 2)
        left -= self->parcels[order[below++].item].load[0];
    bisect(self, order, below, (range){parts.first, parts.first + lower}, daring);
    bisect(self, order + below, count - below, (range){parts.first + lower, parts.end}, daring);
}

void plan_start(plan *self, arena *memory)
{
    cutter cutting = cutter_create(self, memory);
    const int count = (int)self->ahead->parcels.count;
    if (memory->failed)
        return;
    self->load_doubt /= 16; /* nothing is known yet that would change the loads */
    for (int m = 0; m < MOMENTS; m++)
        self->toll[m] = m > 0 ? 1e20F : 0;
    for (int p = 0; p < count; p++)
        cutting.order[p].item = p;
    bisect(&cutting, cutting.order, count, (range){0, self->ranks}, false);
    for (int p = 0; p < count; p++)
        plan_reroute(self, &cutting.parcels[p], itinerary_staying(cutting.part[p]));
}

static int place_in(const int *group, int size, int rank)
{
    while (size-- > 0)
        if (group[size] == rank)
            break;
    return size;
}

/* A rank outside the group that sees what some member sees, else any rank. */
static int draw_neighbour(const cutter *self, const int *group, int size)
{
    const plan *plan = self->plan;
    for (int draw = 0; draw < 64 && self->count > 0; draw++) {
        const range pins =
            self->parcels[self->members[random_below(plan->random, self->count)]].pins;
        if (pins.first == pins.end)
            continue;
        const int p = pins.first + random_below(plan->random, pins.end - pins.first);
        const range stakes = plan->accounts[plan->ahead->pins.at[p].net].stakes;
        for (int s = stakes.first; s < stakes.end; s++)
            if (place_in(group, size, plan->stakes[s].rank) < 0)
                return plan->stakes[s].rank;
    }
    return random_below(plan->random, plan->ranks);
}

/* Starts from a rank with much halo. Gives the group's size. */
static int draw_group(cutter *self, int *group)
{
    const plan *plan = self->plan;
    int rank = random_below(plan->random, plan->ranks);
    for (int draw = 0; draw < 2; draw++) {
        const int other = random_below(plan->random, plan->ranks);
        rank = plan->burdens[other].halo[MIDWAY] > plan->burdens[rank].halo[MIDWAY] ? other : rank;
    }
    int size = 0;
    self->count = 0;
    for (int left = 2 + random_below(plan->random, MAX_GROUP - 1); left > 0; left--) {
        if (place_in(group, size, rank) < 0) {
            group[size++] = rank;
            for (int p = self->first_of_rank[rank]; p >= 0; p = self->next[p])
                self->members[self->count++] = p;
        }
        rank = draw_neighbour(self, group, size);
    }
    return size;
}

/* Greedily gives each part the rank that has most of it now. */
static void name_parts(const cutter *self, const int *group, int size, int *name)
{
    float overlap[MAX_GROUP][MAX_GROUP] = {0};
    for (int i = 0; i < self->count; i++) {
        const parcel *each = &self->parcels[self->members[i]];
        overlap[self->part[self->members[i]]]
               [place_in(group, size, self->kept[self->members[i]].rank[0])] += each->agents[0];
    }
    for (int named = 0; named < size; named++) {
        int part = 0;
        int place = 0;
        for (int i = 0; i < size * size; i++)
            if (overlap[i / size][i % size] > overlap[part][place]) {
                part = i / size;
                place = i % size;
            }
        name[part] = group[place];
        for (int i = 0; i < size; i++)
            overlap[part][i] = overlap[i][place] = -1;
    }
}

/* What the plan costs if the group's parcels start out on their parts' ranks, and adapt. */
static double appraise(cutter *self, const int *group, int size)
{
    int name[MAX_GROUP];
    name_parts(self, group, size, name);
    for (int i = 0; i < self->count; i++) {
        const int p = self->members[i];
        itinerary route = self->kept[p];
        for (int m = 0; m < MOMENTS; m++)
            if (place_in(group, size, route.rank[m]) >= 0)
                route.rank[m] = (int16_t)name[self->part[p]];
        plan_reroute(self->plan, &self->parcels[p], route);
    }
    plan_improve(self->plan, self->members, self->count, SWEEPS);
    return plan_cost(self->plan, self->members, self->count);
}

/* The present cuts are appraised like the fresh ones, or any flaw in their itineraries would count
 * against them. Tells whether anything changed. */
static bool try_cuts(cutter *self)
{
    int group[MAX_GROUP];
    const int size = draw_group(self, group);
    for (int i = 0; i < self->count; i++) {
        const int p = self->order[i].item = self->members[i];
        self->kept[p] = self->parcels[p].route;
        self->part[p] = place_in(group, size, self->kept[p].rank[0]);
    }
    const double before = plan_cost(self->plan, self->members, self->count);
    const double present = fmin(before, appraise(self, group, size));
    for (int cut = 0; cut < CUTS_A_GROUP; cut++) {
        bisect(self, self->order, self->count, (range){0, size}, true);
        const double cost = appraise(self, group, size);
        double moving = 0;
        for (int i = 0; i < self->count; i++) {
            const parcel *each = &self->parcels[self->members[i]];
            moving += (each->route.rank[0] != each->home) * each->movers[0] * self->plan->toll[0];
        }
        if (cost + MARGIN * moving < present)
            return true;
    }
    for (int i = 0; i < self->count; i++)
        plan_reroute(self->plan, &self->parcels[self->members[i]], self->kept[self->members[i]]);
    return false;
}

static void list_by_rank(cutter *self)
{
    memset(self->first_of_rank, -1, (size_t)self->plan->ranks * sizeof *self->first_of_rank);
    for (int p = 0; p < (int)self->plan->ahead->parcels.count; p++) {
        self->next[p] = self->first_of_rank[self->parcels[p].route.rank[0]];
        self->first_of_rank[self->parcels[p].route.rank[0]] = p;
    }
}

void plan_recut(plan *self, int tries, arena *memory)
{
    cutter cutting = cutter_create(self, memory);
    plan_price(self);
    for (bool changed = true; tries > 0 && !memory->failed; tries--) {
        if (changed)
            list_by_rank(&cutting);
        changed = try_cuts(&cutting);
    }
}
