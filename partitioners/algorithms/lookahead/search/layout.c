#include "partitioners/algorithms/lookahead/search/layout.h"

#include <math.h>
#include <string.h>

#include "partitioners/algorithms/shared/items.h"
#include "partitioners/core/heap.h"
#include "partitioners/core/relabel.h"
#include "partitioners/core/status.h"

/* The axes, and the two diagonals between each pair of them. */
enum { MOST_DIRECTIONS = CROWDCUT_MAX_AXES * CROWDCUT_MAX_AXES };

/* Sectors make slanted cuts dearer, and uneven ones tend to miss a scene's symmetries. */
static const double SLANTED = 0.85;
static const double UNEVEN = 0.9;
static const double THROUGH_A_GAP = 1.5;

typedef struct cutter {
    const crowdcut_items *items;
    int axes, directions;
    double aspect, view,
        gap; /* the last two in sectors; items further apart than `gap` are strangers */
    keyed *along[MOST_DIRECTIONS]; /* the items, part after part, by position in sectors */
    keyed *spare;
    int *owner;
} cutter;

/* The items from `first` on, and the ranks from `rank` on that they are for. */
typedef struct part {
    int first, count;
    int rank, ranks;
    double load;
    point centre;
} part;

typedef struct cut {
    int direction;
    int count, ranks; /* before it */
    double merit;
} cut;

static void weigh(const cutter *self, part *whole)
{
    for (int i = 0; i < whole->count; i++) {
        const int item = self->along[0][whole->first + i].item;
        whole->load += (double)self->items->load[item];
        for (int a = 0; a < self->axes; a++)
            whole->centre.along[a] += self->items->position[a][item] / whole->count;
    }
}

/* Whether an item still belongs before a cut that wants `missing` more load. */
static bool fits(const cutter *self, keyed entry, double missing)
{
    return missing > (double)self->items->load[entry.item] / 2;
}

static bool is_gap(const cutter *self, const keyed *line, int count, int place)
{
    const int strays = count / 200;
    const int before = place - 1 > strays ? place - 1 - strays : 0;
    const int after = place + strays < count ? place + strays : count - 1;
    return line[after].key - line[before].key > self->gap;
}

/* A cut's merit is the variance between its sides, as in k-means. */
static void try_cuts(const cutter *self, const part *whole, int direction, cut *best)
{
    const keyed *line = self->along[direction] + whole->first;
    cut tried = {.direction = direction};
    double missing = 0;
    point moment = {0};
    for (tried.ranks = 1; 4 * tried.ranks <= 3 * whole->ranks + 1; tried.ranks++) {
        missing += whole->load / whole->ranks;
        while (tried.count == 0 ||
               (tried.count < whole->count - 1 && fits(self, line[tried.count], missing))) {
            const int item = line[tried.count++].item;
            missing -= (double)self->items->load[item];
            for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
                if (a < self->axes)
                    moment.along[a] += (self->items->position[a][item] - whole->centre.along[a]) /
                                       (a == 0 ? self->aspect : 1);
        }
        tried.merit = squared_distance(moment, (point){0}) / tried.count /
                      (whole->count - tried.count) * (direction < self->axes ? 1 : SLANTED) *
                      (tried.ranks == whole->ranks / 2 ? 1 : UNEVEN) *
                      (is_gap(self, line, whole->count, tried.count) ? THROUGH_A_GAP : 1);
        if (4 * tried.ranks >= whole->ranks - 1 && tried.merit > best->merit)
            *best = tried;
    }
}

/* Within a band of each sector's width, a cut has one more row of sectors in sight. So items in
 * that band are ordered along the cut instead, which makes it step over the band. */
static void step_over_band(const cutter *self, const part *whole, keyed *line, cut *made)
{
    const double band = 2 * self->view - floor(2 * self->view);
    const double margin = 0.3 * (1 - band);
    const double low = floor(line[made->count].key + self->view + margin) - self->view - margin;
    const double high = low + band + 2 * margin;
    if (made->direction >= self->axes || band == 0 || line[made->count].key >= high)
        return;
    const double *across = self->items->position[(made->direction + 1) % self->axes];
    double missing = 0;
    int end = made->count;
    for (; end < whole->count && line[end].key < high; end++)
        line[end].key = across[line[end].item];
    for (; made->count > 0 && line[made->count - 1].key >= low; made->count--) {
        keyed *last = &line[made->count - 1];
        last->key = across[last->item];
        missing += (double)self->items->load[last->item];
    }
    keyed_sort(line + made->count, end - made->count);
    while (made->count < end && fits(self, line[made->count], missing))
        missing -= (double)self->items->load[line[made->count++].item];
}

/* Brings the items that keep the part's rank to the front, in each direction's order. */
static void regroup(const cutter *self, const part *whole)
{
    for (int d = 0; d < self->directions; d++) {
        keyed *line = self->along[d] + whole->first;
        int kept = 0;
        int others = 0;
        for (int i = 0; i < whole->count; i++)
            if (self->owner[line[i].item] == whole->rank)
                line[kept++] = line[i];
            else
                self->spare[others++] = line[i];
        memcpy(line + kept, self->spare, (size_t)others * sizeof *line);
    }
}

static void bisect(const cutter *self, part whole)
{
    if (whole.ranks == 1 || whole.count <= 1)
        return;
    weigh(self, &whole);
    cut best = {.merit = -1};
    for (int d = 0; d < self->directions; d++)
        try_cuts(self, &whole, d, &best);
    keyed *line = self->spare;
    memcpy(line, self->along[best.direction] + whole.first, (size_t)whole.count * sizeof *line);
    step_over_band(self, &whole, line, &best);
    for (int i = best.count; i < whole.count; i++)
        self->owner[line[i].item] = whole.rank + best.ranks;
    regroup(self, &whole);
    bisect(
        self,
        (part){.first = whole.first, .count = best.count, .rank = whole.rank, .ranks = best.ranks});
    bisect(self, (part){.first = whole.first + best.count,
                        .count = whole.count - best.count,
                        .rank = whole.rank + best.ranks,
                        .ranks = whole.ranks - best.ranks});
}

crowdcut_status lay_out(const crowdcut_call *call, double aspect, int *owner, crowdcut_error *err)
{
    const crowdcut_items *items = &call->items;
    const crowdcut_sectors *grid = call->setup->sectors;
    int count = 0;
    for (int i = 0; i < items->count; i++)
        count += items->agents[i] > 0;
    SCOPED_ARENA(memory);
    cutter cutting = {.items = items,
                      .axes = sector_axes(grid),
                      .directions = sector_axes(grid) * sector_axes(grid),
                      .aspect = aspect,
                      .view = grid->view / grid->width,
                      .gap = grid->view / grid->width +
                             (call->setup->level == CROWDCUT_LEVEL_SECTORS ? 1.5 : 0.5),
                      .spare = ARENA_NEW(&memory, keyed, count),
                      .owner = owner};
    for (int d = 0; d < cutting.directions; d++)
        cutting.along[d] = ARENA_NEW(&memory, keyed, count);
    if (memory.failed)
        return fail_memory(err);
    for (int i = 0, listed = 0; i < items->count; i++) {
        if (items->agents[i] == 0)
            continue;
        double keys[MOST_DIRECTIONS];
        for (int a = 0, d = cutting.axes; a < cutting.axes; a++) {
            keys[a] = (items->position[a][i] - grid->corner[a]) / grid->size[a];
            for (int b = 0; b < a; b++) {
                keys[d++] = (keys[b] + keys[a]) * M_SQRT1_2;
                keys[d++] = (keys[b] - keys[a]) * M_SQRT1_2;
            }
        }
        for (int d = 0; d < cutting.directions; d++)
            cutting.along[d][listed] = (keyed){keys[d], i};
        listed++;
        owner[i] = 0;
    }
    for (int d = 0; d < cutting.directions; d++)
        keyed_sort(cutting.along[d], count);
    bisect(&cutting, (part){.count = count, .ranks = call->setup->ranks});
    return call->number > 0 ? relabel(items, call->setup->ranks, owner, err) : CROWDCUT_OK;
}
