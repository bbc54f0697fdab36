/* Cuts are placed from the root down, all of a level in the same rounds. A round sums a histogram
 * over each cut's window, which then shrinks to the places that balance well enough.
 *
 * How well is enough: if D agents a tick cross a cut at random, a tolerance of b agents costs about
 * b / 2K a tick in imbalance, and m D / 2bK in corrections. The sum is least at b = sqrt(m D). */
#include <math.h>
#include <string.h>

#include "partitioners/algorithms/lookahead/constants.h"
#include "partitioners/algorithms/lookahead/regions/tree.h"

enum { BINS = 32, MOST_ROUNDS = 5 };

typedef struct tree_node {
    int cut, first, parts, parts_below;
    int begin, end; /* its agents here, in `order` */
    crowdcut_box box;
} tree_node;

/* `lean` counts the agents held above the cut less those held below, so that over the agents below
 * a place it sums to that place's migrations, up to a constant. */
typedef struct bin {
    int64_t load, lean;
} bin;

typedef struct histogram {
    bin bins[BINS + 2]; /* with all below the window, and all above */
    bin present;        /* all below the cut as it stands */
    int64_t held_below;
} histogram;

enum { HISTOGRAM_SUMS = sizeof(histogram) / sizeof(int64_t) };

typedef struct cut_search {
    const tree_node *node;
    int axis;
    bool is_open;
    double share, tolerance; /* of the node's load, below the cut; in load */
    double low, high, present;
    double position, migrants, spared; /* the outcome so far */
} cut_search;

tree_work tree_work_create(const crowdcut_call *call, arena *memory)
{
    const int ranks = call->setup->ranks;
    const int searches = (ranks / 2 + 1) * CROWDCUT_MAX_AXES;
    return (tree_work){.call = call,
                       .axes = call->setup->sectors->dimensions,
                       .order = ARENA_NEW(memory, int, call->items.count),
                       .part = ARENA_NEW(memory, int, call->items.count),
                       .part_of_rank = ARENA_NEW(memory, int, ranks),
                       .nodes = ARENA_NEW(memory, tree_node, ranks),
                       .children = ARENA_NEW(memory, tree_node, ranks),
                       .searches = ARENA_NEW(memory, cut_search, searches),
                       .sums = ARENA_NEW(memory, int64_t, (size_t)searches * HISTOGRAM_SUMS)};
}

/* self->part holds each agent's holder as a part, or CROWDCUT_NONE. */
static void tally(const tree_work *self, const cut_search *search, histogram *out)
{
    const tree_node node = *search->node;
    const double *position = self->call->items.position[search->axis];
    const int64_t *load = self->call->items.load;
    const double per_length = BINS / (search->high - search->low);
    histogram made = {0};
    for (int k = node.begin; k < node.end; k++) {
        const int i = self->order[k];
        const unsigned held = (unsigned)(self->part[i] - node.first);
        const int is_below = held < (unsigned)node.parts_below;
        const int lean = (held < (unsigned)node.parts) - 2 * is_below;
        const double at = 1 + (position[i] - search->low) * per_length;
        bin *into = &made.bins[(int)(at < 0 ? 0 : at > BINS + 1 ? BINS + 1 : at)];
        const int is_before = position[i] < search->present;
        *into = (bin){into->load + load[i], into->lean + lean};
        made.present =
            (bin){made.present.load + is_before * load[i], made.present.lean + is_before * lean};
        made.held_below += is_below;
    }
    *out = made;
    crowdcut_count_operations(self->call->setup, 3 * (int64_t)(node.end - node.begin));
}

/* Beyond the tolerance only balance counts, and within it migrations and then balance. */
static double badness(bin below, double target, double tolerance)
{
    const double off = fabs((double)below.load - target);
    return off > tolerance ? 1e12 + off : (double)below.lean + off / (2 * tolerance + 1);
}

static void narrow(const tree_work *self, cut_search *search, histogram *seen)
{
    bin *below = seen->bins; /* becomes all below each of the edges */
    for (int b = 1; b < BINS + 2; b++)
        below[b] = (bin){below[b].load + below[b - 1].load, below[b].lean + below[b - 1].lean};
    const double target = search->share * (double)below[BINS + 1].load;
    const double width = (search->high - search->low) / BINS;
    bin best = seen->present;
    double least = isnan(search->present) ? INFINITY : badness(best, target, search->tolerance);
    search->position = search->present;
    int first = 0;
    int last = BINS;
    for (int edge = 0; edge <= BINS; edge++) {
        const double bad = badness(below[edge], target, search->tolerance);
        if (bad < least) { /* then in the middle of a gap */
            int end = edge;
            while (end < BINS && below[end + 1].load == below[edge].load)
                end++;
            least = bad;
            best = below[edge];
            search->position = search->low + width * (edge + end) / 2;
        }
        first = (double)below[edge].load < target - search->tolerance ? edge : first;
        last = (double)below[edge].load > target + search->tolerance && edge < last ? edge : last;
    }
    search->migrants = (double)(seen->held_below + best.lean);
    search->spared = (double)(seen->present.lean - best.lean);
    search->is_open =
        last > first && last - first < BINS / 4 &&
        width > 1e-6 * self->call->setup->sectors->view &&
        (double)(below[last].load - below[first].load) > self->call->setup->weight_unit;
    search->high = search->low + last * width;
    search->low += first * width;
}

static void search_cuts(tree_work *self, int count)
{
    histogram *seen = (histogram *)self->sums;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        size_t open = 0;
        for (int s = 0; s < count; s++)
            if (self->searches[s].is_open)
                tally(self, &self->searches[s], &seen[open++]);
        if (open == 0)
            return;
        crowdcut_reduce(self->call->setup, CROWDCUT_SUM, self->sums, open * HISTOGRAM_SUMS);
        for (int s = 0, read = 0; s < count; s++)
            if (self->searches[s].is_open)
                narrow(self, &self->searches[s], &seen[read++]);
    }
}

static cut_search start_search(const tree_work *self, const tree_node *node, int axis,
                               const double *share)
{
    double below = 0;
    double all = 0;
    for (int p = 0; p < node->parts; p++) {
        below += p < node->parts_below ? share[node->first + p] : 0;
        all += share[node->first + p];
    }
    const double margin = 1e-3 * self->call->setup->sectors->view;
    const double low = node->box.low[axis] - margin;
    return (cut_search){node,
                        axis,
                        .is_open = below<all, .share = all> 0 ? below / all : 0,
                        .low = low,
                        .high = fmax(low, node->box.high[axis]) + 2 * margin,
                        .present = NAN,
                        .position = INFINITY};
}

/* Makes the next level's nodes, and gives their number. */
static int descend(tree_work *self, int count, const crowdcut_cut *cuts)
{
    int made = 0;
    for (const tree_node *node = self->nodes; node < self->nodes + count; node++) {
        const crowdcut_cut cut = cuts[node->cut];
        const double *position = self->call->items.position[cut.axis];
        int middle = node->begin;
        for (int k = node->begin; k < node->end && node->parts > 2; k++) {
            const int i = self->order[k];
            self->order[k] = self->order[middle];
            self->order[middle] = i;
            middle += position[i] < cut.position;
        }
        tree_node below = {node->cut + 1, node->first, cut.parts_below, 0,
                           node->begin,   middle,      node->box};
        tree_node above = {node->cut + cut.parts_below,
                           node->first + cut.parts_below,
                           node->parts - cut.parts_below,
                           0,
                           middle,
                           node->end,
                           node->box};
        below.box.high[cut.axis] = above.box.low[cut.axis] =
            fmin(cut.position, node->box.high[cut.axis]);
        if (below.parts > 1)
            self->children[made++] = below;
        if (above.parts > 1)
            self->children[made++] = above;
    }
    memcpy(self->nodes, self->children, (size_t)made * sizeof *self->nodes);
    return made;
}

/* Without owners, nobody counts as held. */
static void plant_root(tree_work *self, const int *owner)
{
    const crowdcut_items *items = &self->call->items;
    for (int p = 0; owner && p < self->call->setup->ranks; p++)
        self->part_of_rank[owner[p]] = p;
    for (int i = 0; i < items->count; i++) {
        self->order[i] = i;
        self->part[i] = owner && items->previous[i] != CROWDCUT_NONE
                            ? self->part_of_rank[items->previous[i]]
                            : CROWDCUT_NONE;
    }
    *self->nodes =
        (tree_node){.parts = self->call->setup->ranks, .end = items->count, .box = self->box};
}

void tree_adjust(tree_work *self, const double *share, const int *owner, double kept,
                 cut_history *history, crowdcut_cut *cuts)
{
    const crowdcut_setup *setup = self->call->setup;
    plant_root(self, owner);
    for (int count = 1; count > 0; count = descend(self, count, cuts)) {
        for (int n = 0; n < count; n++) {
            tree_node *node = &self->nodes[n];
            node->parts_below = cuts[node->cut].parts_below;
            cut_search *search = &self->searches[n];
            *search = start_search(self, node, cuts[node->cut].axis, share);
            search->present = cuts[node->cut].position;
            search->tolerance =
                setup->weight_unit / 2 + BAND * sqrt(setup->costs.migration * setup->weight_unit *
                                                     history[node->cut].crossings *
                                                     (1 + setup->costs.migration / self->age));
        }
        search_cuts(self, count);
        for (const cut_search *each = self->searches; each < self->searches + count; each++) {
            cut_history *past = &history[each->node->cut];
            const double weight = (1 - kept) / setup->interval_ticks;
            past->crossings =
                kept * past->crossings + weight * fmax(0, each->migrants + fmin(0, each->spared));
            past->followed = kept * past->followed + weight * fmax(0, each->spared);
            cuts[each->node->cut].position = each->position;
        }
    }
}

static void tally_slabs(tree_work *self, int count)
{
    slab *slabs = memset(self->sums, 0, 2 * (size_t)count * sizeof *slabs);
    for (int s = 0; s < count; s++) {
        const cut_search *each = &self->searches[s];
        const double *position = self->call->items.position[each->axis];
        const bool opens_seam = each->node->box.low[each->axis] == self->box.low[each->axis] &&
                                each->node->box.high[each->axis] == self->box.high[each->axis];
        for (int k = each->node->begin; k < each->node->end; k++) {
            const int i = self->order[k];
            if (fabs(position[i] - each->position) < self->call->setup->sectors->view)
                slab_add(&slabs[2 * s], self, i, each->axis);
            if (opens_seam && is_at_seam(self, each->axis, position[i]))
                slab_add(&slabs[2 * s + 1], self, i, each->axis);
        }
    }
    crowdcut_reduce(self->call->setup, CROWDCUT_SUM, self->sums, 2 * (size_t)count * SLAB_SUMS);
}

static double cost_of_cut(const tree_work *self, const tree_style *style, int search)
{
    const cut_search *each = &self->searches[search];
    const crowdcut_costs *costs = &self->call->setup->costs;
    const slab *near = (const slab *)self->sums + 2 * search;
    const crowdcut_box *box = &each->node->box;
    const double narrower =
        fmin(each->position - box->low[each->axis], box->high[each->axis] - each->position);
    const double cost = costs->halo * (double)near->agents +
                        costs->migration * (slab_crossings(near, self, false) +
                                            slab_crossings(near + 1, self, true));
    return style->across[each->axis] * cost - 1e-9 * narrower;
}

/* The idle ranks' boxes lie beyond the far face. */
void tree_build(tree_work *self, const tree_style *style, crowdcut_cut *cuts, double *share)
{
    for (int p = 0; p < self->call->setup->ranks; p++)
        share[p] = p < style->ranks;
    plant_root(self, NULL);
    for (int count = 1; count > 0; count = descend(self, count, cuts)) {
        for (int n = 0; n < count; n++) {
            tree_node *node = &self->nodes[n];
            node->parts_below =
                node->cut == 0 && style->ranks < node->parts ? style->ranks : (node->parts + 1) / 2;
            for (int a = 0; a < self->axes; a++)
                self->searches[n * self->axes + a] = start_search(self, node, a, share);
        }
        search_cuts(self, count * self->axes);
        tally_slabs(self, count * self->axes);
        for (int n = 0; n < count; n++) {
            int best = n * self->axes;
            for (int s = best + 1; s < (n + 1) * self->axes; s++)
                best = cost_of_cut(self, style, s) < cost_of_cut(self, style, best) ? s : best;
            cuts[self->nodes[n].cut] =
                (crowdcut_cut){self->searches[best].axis, self->nodes[n].parts_below,
                               self->searches[best].position};
        }
    }
}
