/* Recursive bisection by graph growing (Lui and Chan, 2002, after Thiel, 2013, fig. 2.11). Two
 * breadth-first searches find a part's far ends. A half grows from each, the lighter one first. */
#include "partitioners/algorithms/thesis/common/initial.h"

#include <string.h>

#include "partitioners/calls/relabel.h"
#include "partitioners/core/heap.h"
#include "partitioners/core/status.h"

/* A stretch of `members`. */
typedef struct part {
    int first, count;
} part;

/* Sectors in the order of a breadth-first search. Those before `done` have had their neighbours
 * visited. */
typedef struct front {
    int *sectors;
    int count, done;
    int64_t load;
} front;

typedef struct grower {
    const crowdcut_items *items;
    crowdcut_rows neighbours;
    int *members;
    int *mark, last_mark; /* a search takes the sectors of one mark, and gives them a new one */
    int *buffer[2];
    part *parts;
    heap to_split;
    arena *memory;
} grower;

static void take(grower *self, front *into, int sector, int mark)
{
    self->mark[sector] = mark;
    into->sectors[into->count++] = sector;
    into->load += self->items->load[sector];
}

/* Takes the nearest sector marked `free`, if the front still touches any. */
static bool grow(grower *self, front *half, int free, int mark)
{
    for (; half->done < half->count; half->done++) {
        const int from = half->sectors[half->done];
        for (int e = self->neighbours.start[from]; e < self->neighbours.start[from + 1]; e++)
            if (self->mark[self->neighbours.sector[e]] == free) {
                take(self, half, self->neighbours.sector[e], mark);
                return true;
            }
    }
    return false;
}

/* Takes the whole component round `start` under a new mark, and returns its farthest sector. */
static int take_component(grower *self, front *into, int start)
{
    const int free = self->mark[start];
    const int mark = ++self->last_mark;
    take(self, into, start, mark);
    while (grow(self, into, free, mark))
        continue;
    return into->sectors[into->count - 1];
}

static bool is_lighter(const front *a, const front *b)
{
    return a->load < b->load || (a->load == b->load && a->count < b->count);
}

/* The sector farthest from the first of the part's heaviest component. Each component gets its own
 * mark. */
static int find_far_end(grower *self, const int *members, int count)
{
    const int unseen = ++self->last_mark;
    for (int i = 0; i < count; i++)
        self->mark[members[i]] = unseen;
    front heaviest = {0};
    int end = members[0];
    for (int i = 0; i < count; i++) {
        if (self->mark[members[i]] != unseen)
            continue;
        front component = {.sectors = self->buffer[0]};
        const int farthest = take_component(self, &component, members[i]);
        if (is_lighter(&heaviest, &component)) {
            heaviest = component;
            end = farthest;
        }
    }
    return end;
}

/* Only the heaviest component is cut; the others go whole. Returns the size of the first half. */
static int split(grower *self, int *members, int count)
{
    int ends[2] = {find_far_end(self, members, count)};
    ends[1] = take_component(self, &(front){.sectors = self->buffer[0]}, ends[0]);
    const int free = self->last_mark;
    front halves[2] = {{.sectors = self->buffer[0]}, {.sectors = self->buffer[1]}};
    for (int i = 0; i < count; i++)
        if (self->mark[members[i]] < free)
            take_component(self, &halves[is_lighter(&halves[1], &halves[0])], members[i]);

    const int taken = ++self->last_mark;
    for (int turn = 0, side = is_lighter(&halves[1], &halves[0]); turn < 2; turn++, side = !side)
        if (self->mark[ends[turn]] == free)
            take(self, &halves[side], ends[turn], taken);
    for (bool has_grown = true; has_grown;) {
        const int side = is_lighter(&halves[1], &halves[0]);
        has_grown =
            grow(self, &halves[side], free, taken) || grow(self, &halves[!side], free, taken);
    }
    memcpy(members, halves[0].sectors, (size_t)halves[0].count * sizeof(int));
    memcpy(members + halves[0].count, halves[1].sectors, (size_t)halves[1].count * sizeof(int));
    return halves[0].count;
}

/* Cutting a part with one occupied sector relieves nobody, so those come last, by size. */
static void enqueue(grower *self, int index, part range)
{
    self->parts[index] = range;
    int64_t load = 0;
    int occupied = 0;
    for (int i = range.first; i < range.first + range.count; i++) {
        load += self->items->load[self->members[i]];
        occupied += self->items->agents[self->members[i]] > 0;
    }
    if (range.count > 1)
        heap_push(&self->to_split, self->memory, occupied > 1 ? -(double)load : 1.0 / range.count,
                  index);
}

static void split_all(grower *self, int ranks, int *owner)
{
    for (int s = 0; s < self->items->count; s++)
        self->members[s] = s;
    enqueue(self, 0, (part){0, self->items->count});
    for (int next = 1; next < ranks && self->to_split.count > 0; next++) {
        const int index = heap_pop(&self->to_split).item;
        const part whole = self->parts[index];
        const int kept = split(self, self->members + whole.first, whole.count);
        enqueue(self, index, (part){whole.first, kept});
        enqueue(self, next, (part){whole.first + kept, whole.count - kept});
    }
    for (int r = 0; r < ranks; r++)
        for (int i = 0; i < self->parts[r].count; i++)
            owner[self->members[self->parts[r].first + i]] = r;
}

crowdcut_status graph_growing_start(const crowdcut_call *call, int *owner, crowdcut_error *err)
{
    const int count = call->items.count;
    SCOPED_ARENA(memory);
    grower self = {
        .items = &call->items,
        .neighbours = call->setup->sectors->neighbours,
        .members = ARENA_NEW(&memory, int, count),
        .mark = ARENA_NEW(&memory, int, count),
        .buffer = {ARENA_NEW(&memory, int, count), ARENA_NEW(&memory, int, count)},
        .parts = ARENA_NEW(&memory, part, call->setup->ranks),
        .memory = &memory,
    };
    if (!memory.failed)
        split_all(&self, call->setup->ranks, owner);
    return memory.failed ? fail_memory(err) : relabel(&call->items, call->setup->ranks, owner, err);
}
