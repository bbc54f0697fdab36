/* A matching of most weight between parts and ranks, by shortest augmenting paths (Jonker and
 * Volgenant, 1987). Only pairs that share an item are listed, so the work follows the overlaps and
 * not the square of the ranks. */
#include "partitioners/calls/relabel.h"

#include "partitioners/core/heap.h"
#include "partitioners/core/status.h"
#include "partitioners/distributed/communicator.h"

/* Labels below `ranks` are ranks. Label ranks + p is part p's own way of staying unmatched. */
typedef struct overlap {
    int part, label;
    int64_t kept;         /* below 2^53, so sums of doubles are exact */
    struct overlap *next; /* of the same part */
} overlap;

typedef struct label {
    const overlap *matched, *reached_by;
    double price, distance;
    int reached_in, settled_in; /* the number of the search */
} label;

typedef struct matching {
    int ranks;
    overlap *overlaps; /* part p's list starts at [p] */
    int *label_of;
    label *labels;
    int *settled;
    heap frontier;
    arena *memory;
} matching;

/* With `per_item`, the items settle ties, and so keep empty sectors in place. */
static void list_overlaps(matching *self, const crowdcut_items *items, const int *owner,
                          bool per_item)
{
    const int ranks = self->ranks;
    const int most = items->count / ranks < ranks ? items->count : ranks * ranks;
    const uint64_t slots = 2 * (uint64_t)most + 1;
    int *hashed = ARENA_NEW(self->memory, int, slots); /* indices of overlaps, or 0 */
    overlap *overlaps = self->overlaps = ARENA_NEW(self->memory, overlap, ranks + most);
    if (self->memory->failed)
        return;
    for (int part = 0; part < ranks; part++)
        overlaps[part] = (overlap){.part = part, .label = ranks + part};
    const int64_t per_agent = per_item ? items->count + 1 : 1;
    for (int i = 0, count = ranks; i < items->count; i++) {
        const int part = owner[i];
        const int rank = items->previous[i];
        if (rank == CROWDCUT_NONE)
            continue;
        uint64_t slot =
            (uint32_t)(((uint32_t)part * (uint32_t)ranks + (uint32_t)rank) * 2654435769U) * slots >>
            32;
        while (hashed[slot] &&
               (overlaps[hashed[slot]].part != part || overlaps[hashed[slot]].label != rank))
            slot = slot + 1 < slots ? slot + 1 : 0;
        if (!hashed[slot]) {
            hashed[slot] = count;
            overlaps[count] = (overlap){part, rank, 0, overlaps[part].next};
            overlaps[part].next = &overlaps[count++];
        }
        overlaps[hashed[slot]].kept += items->agents[i] * per_agent + per_item;
    }
}

static void reach_labels(matching *self, int part, double distance_so_far, int search)
{
    for (const overlap *step = &self->overlaps[part]; step; step = step->next) {
        label *next = &self->labels[step->label];
        const double distance = distance_so_far + (next->price - (double)step->kept);
        if (next->reached_in == search && distance >= next->distance)
            continue;
        next->reached_in = search;
        next->reached_by = step;
        next->distance = distance;
        heap_push(&self->frontier, self->memory, distance, step->label);
    }
}

/* Finds the free label that `part` reaches at least loss, and shifts the parts along that path. */
static void match_part(matching *self, int part)
{
    const int search = part + 1;
    int settled_count = 0;
    int end = CROWDCUT_NONE;
    self->frontier.count = 0;
    reach_labels(self, part, 0, search);
    while (end == CROWDCUT_NONE) {
        if (self->memory->failed)
            return;
        const int index = heap_pop(&self->frontier).item;
        label *at = &self->labels[index];
        if (at->settled_in == search)
            continue;
        at->settled_in = search;
        self->settled[settled_count++] = index;
        if (at->matched)
            reach_labels(self, at->matched->part,
                         at->distance + ((double)at->matched->kept - at->price), search);
        else
            end = index;
    }
    for (int i = 0; i < settled_count; i++) {
        label *each = &self->labels[self->settled[i]];
        each->price += self->labels[end].distance - each->distance;
    }
    for (int index = end, taker = CROWDCUT_NONE; taker != part;) {
        self->labels[index].matched = self->labels[index].reached_by;
        taker = self->labels[index].matched->part;
        const int given_up = self->label_of[taker];
        self->label_of[taker] = index;
        index = given_up;
    }
}

static void hand_out_spare_ranks(matching *self)
{
    int spare = 0;
    for (int part = 0; part < self->ranks; part++) {
        if (self->label_of[part] < self->ranks)
            continue;
        while (self->labels[spare].matched)
            spare++;
        self->label_of[part] = spare++;
    }
}

crowdcut_status relabel_parts(const crowdcut_items *items, int ranks, communicator *comm,
                              const int *part, int *label_of, crowdcut_error *err)
{
    SCOPED_ARENA(memory);
    matching self = {
        .ranks = ranks,
        .labels = ARENA_NEW(&memory, label, 2 * ranks),
        .settled = ARENA_NEW(&memory, int, 2 * ranks),
        .memory = &memory,
    };
    self.label_of = label_of;
    label_counts all;
    if (comm) {
        TRY(count_by_labels(comm, (size_t)items->count, part, items->previous, &memory, &all, err));
        list_overlaps(&self,
                      &(crowdcut_items){
                          .count = (int)all.count, .previous = all.second, .agents = all.agents},
                      all.first, false);
    } else {
        list_overlaps(&self, items, part, true);
    }
    for (int p = 0; p < ranks && !memory.failed; p++)
        match_part(&self, p);
    if (memory.failed)
        return fail_memory(err);
    hand_out_spare_ranks(&self);
    return CROWDCUT_OK;
}

crowdcut_status relabel_items(const crowdcut_items *items, int ranks, communicator *comm,
                              int *owner, crowdcut_error *err)
{
    SCOPED_ARENA(memory);
    int *label_of = ARENA_NEW(&memory, int, ranks);
    TRY(communicator_agree(comm, label_of ? CROWDCUT_OK : fail_memory(err), err));
    TRY(relabel_parts(items, ranks, comm, owner, label_of, err));
    for (int i = 0; i < items->count; i++)
        owner[i] = label_of[owner[i]];
    return CROWDCUT_OK;
}
