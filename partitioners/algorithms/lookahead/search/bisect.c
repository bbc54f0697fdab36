/* Of the balanced cuts in each direction, takes the one with most variance between its sides. */
#include "partitioners/algorithms/lookahead/search/bisect.h"

#include <math.h>
#include <string.h>

#include "partitioners/algorithms/lookahead/constants.h"

typedef struct cutter {
    const bisector *shared;
    const bisection_style *style;
    const crowdcut_items *items;
    double view, gap; /* in sectors; items further apart than `gap` are strangers */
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

static int count_directions(const cutter *self)
{
    return self->shared->axes * (self->style->slanted > 0 ? self->shared->axes : 1);
}

static void weigh(const cutter *self, part *whole)
{
    for (int i = 0; i < whole->count; i++) {
        const int item = self->shared->along[0][whole->first + i].item;
        whole->load += (double)self->items->load[item];
        for (int a = 0; a < self->shared->axes; a++)
            whole->centre.along[a] += self->shared->at[item].along[a] / whole->count;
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
    const keyed *line = self->shared->along[direction] + whole->first;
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
                if (a < self->shared->axes)
                    moment.along[a] += (self->shared->at[item].along[a] - whole->centre.along[a]);
        }
        tried.merit = squared_distance(moment, (point){0}) / tried.count /
                      (whole->count - tried.count) *
                      (direction < self->shared->axes ? self->style->across[direction]
                                                      : self->style->slanted) *
                      (tried.ranks == whole->ranks / 2 ? 1 : self->style->uneven) *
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
    if (made->direction >= self->shared->axes || band == 0 || line[made->count].key >= high)
        return;
    const double *across = self->items->position[(made->direction + 1) % self->shared->axes];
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
    for (int d = 0; d < count_directions(self); d++) {
        keyed *line = self->shared->along[d] + whole->first;
        int kept = 0;
        int others = 0;
        for (int i = 0; i < whole->count; i++)
            if (self->owner[line[i].item] == whole->rank)
                line[kept++] = line[i];
            else
                self->shared->spare[others++] = line[i];
        memcpy(line + kept, self->shared->spare, (size_t)others * sizeof *line);
    }
}

static void split(const cutter *self, part whole)
{
    if (whole.ranks == 1 || whole.count <= 1)
        return;
    weigh(self, &whole);
    cut best = {.merit = -1};
    for (int d = 0; d < count_directions(self); d++)
        try_cuts(self, &whole, d, &best);
    keyed *line = self->shared->spare;
    memcpy(line, self->shared->along[best.direction] + whole.first,
           (size_t)whole.count * sizeof *line);
    if (self->style->steps)
        step_over_band(self, &whole, line, &best);
    for (int i = best.count; i < whole.count; i++)
        self->owner[line[i].item] = whole.rank + best.ranks;
    regroup(self, &whole);
    split(
        self,
        (part){.first = whole.first, .count = best.count, .rank = whole.rank, .ranks = best.ranks});
    split(self, (part){.first = whole.first + best.count,
                       .count = whole.count - best.count,
                       .rank = whole.rank + best.ranks,
                       .ranks = whole.ranks - best.ranks});
}

/* A cluster that lies across the seam of a periodic axis must not look like two. So the seam is
 * moved to the widest gap, if nobody sees across that. `line` is sorted along the axis. */
static void move_seam(const bisector *self, int axis, keyed *line)
{
    const crowdcut_sectors *grid = self->call->setup->sectors;
    const double period = grid->cells[axis];
    double widest =
        fmax(line[0].key + period - line[self->count - 1].key, grid->view / grid->size[axis]);
    int first = 0;
    for (int i = 1; i < self->count; i++)
        if (line[i].key - line[i - 1].key > widest) {
            widest = line[i].key - line[i - 1].key;
            first = i;
        }
    for (int i = 0; i < first; i++)
        self->at[line[i].item].along[axis] = line[i].key += period;
    if (first > 0)
        keyed_sort(line, self->count);
}

/* Along the sum of two axes, each with a sign. */
static keyed *sort_along(const bisector *self, int a, double of_a, int b, double of_b,
                         arena *memory)
{
    keyed *line = ARENA_NEW(memory, keyed, self->count);
    for (int i = 0, listed = 0; line && listed < self->count; i++)
        if (self->call->items.agents[i] > 0)
            line[listed++] = (keyed){of_a * self->at[i].along[a] + of_b * self->at[i].along[b], i};
    keyed_sort(line, line ? self->count : 0);
    return line;
}

bisector bisector_create(const crowdcut_call *call, arena *memory)
{
    const crowdcut_items *items = &call->items;
    const crowdcut_sectors *grid = call->setup->sectors;
    const int count = count_occupied(items);
    bisector self = {call, sector_axes(grid), count, ARENA_NEW(memory, point, items->count),
                     .spare = ARENA_NEW(memory, keyed, count)};
    for (int a = 0, d = self.axes; a < self.axes && !memory->failed; a++) {
        for (int i = 0; i < items->count; i++)
            self.at[i].along[a] = (items->position[a][i] - grid->corner[a]) / grid->size[a];
        self.sorted[a] = sort_along(&self, a, 1, a, 0, memory);
        if (self.sorted[a] && grid->periodic[a] && count > 0)
            move_seam(&self, a, self.sorted[a]);
        for (int b = 0; b < a; b++) {
            self.sorted[d++] = sort_along(&self, a, M_SQRT1_2, b, M_SQRT1_2, memory);
            self.sorted[d++] = sort_along(&self, a, -M_SQRT1_2, b, M_SQRT1_2, memory);
        }
    }
    for (int d = 0; d < self.axes * self.axes; d++)
        self.along[d] = ARENA_NEW(memory, keyed, count);
    return self;
}

void bisect(const bisector *self, const bisection_style *style, int *owner)
{
    const crowdcut_sectors *grid = self->call->setup->sectors;
    const double view = grid->view / grid->width;
    const cutter cutting = {
        self, style, &self->call->items, view, view + (self->call->census ? 1.5 : 0.5), owner};
    for (int d = 0; d < count_directions(&cutting); d++)
        memcpy(self->along[d], self->sorted[d], (size_t)self->count * sizeof **self->along);
    for (int i = 0; i < self->count; i++)
        owner[self->along[0][i].item] = 0;
    split(&cutting, (part){.count = self->count, .ranks = style->ranks});
}
