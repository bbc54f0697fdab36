/* LAMMPS's `fix balance ... rcb`: recursive coordinate bisection (Berger and Bokhari, 1987) of the
 * box round the agents. The lower side gets the larger half of the ranks and as large a share of
 * the load. Each cut is tried on every axis, and the one whose narrower side is widest wins.
 *
 * The weighted medians are found by radix selection: a round sums a histogram of the load inside
 * each one's bracket, and keeps the bin that holds it. All cuts of a level share their rounds. */
#include <math.h>
#include <string.h>

#include "partitioners/algorithms/shared/planes.h"
#include "partitioners/core/status.h"

enum {
    KEY_BITS = 30, /* a position is a whole number of so many bits across the box */
    /* A round's bins are as many as fit the budget, within these powers of two for each median. */
    ROUND_BINS = 4096,
    FEWEST_BIN_BITS = 3,
    MOST_BIN_BITS = 9,
    STEPS_IN_VIEW = 256 /* a median that is one agent need not be placed more finely */
};

enum { GRID };

static const crowdcut_param rcb_params[] = {
    [GRID] = {"grid", CROWDCUT_PARAM_GRID,
              .help = "the grid of ranks that stands until the trigger is first passed"},
    {0},
};

/* The keys from `low` on, `width` of them, hold the median. */
typedef struct bracket {
    uint32_t low, width;
    int64_t below; /* the load */
    bool is_open;
    int first_bin, shift; /* in this round */
} bracket;

/* A box that is still to be shared among its parts. */
typedef struct node {
    int cut, parts;
    uint32_t low[CROWDCUT_MAX_AXES], high[CROWDCUT_MAX_AXES]; /* both inside */
    int begin, end;                                           /* its agents here */
    double target;                                            /* load below; negative at first */
    bracket median[CROWDCUT_MAX_AXES];
} node;

typedef struct agent {
    uint32_t key[CROWDCUT_MAX_AXES], load;
} agent;

typedef struct bisection {
    const crowdcut_call *call;
    int axes, node_count;
    double step[CROWDCUT_MAX_AXES]; /* the length of one key */
    agent *agents, *spare;
    node *nodes, *children;
    int64_t *bins;
} bisection;

static int lower_parts(const node *self)
{
    return (self->parts + 1) / 2;
}

/* False if there is no agent on any rank. */
static bool plant_root(bisection *self)
{
    const crowdcut_items *items = &self->call->items;
    const crowdcut_box *box = &self->call->box;
    const double last = (1 << KEY_BITS) - 1;
    int64_t extreme[2 * CROWDCUT_MAX_AXES] = {0}; /* the least keys, and the largest negated */
    for (int a = 0; a < self->axes; a++) {
        const double scale = box_scale(box, a) * (1 << KEY_BITS);
        int64_t least = INT32_MAX;
        int64_t largest = -1;
        for (int i = 0; i < items->count; i++) {
            const double key = (items->position[a][i] - box->low[a]) * scale;
            const int64_t inside = (int64_t)(key < 0 ? 0 : key > last ? last : key);
            self->agents[i].key[a] = (uint32_t)inside;
            least = inside < least ? inside : least;
            largest = inside > largest ? inside : largest;
        }
        extreme[a] = least;
        extreme[CROWDCUT_MAX_AXES + a] = -largest;
        self->step[a] = (box->high[a] - box->low[a]) / (1 << KEY_BITS);
    }
    for (int i = 0; i < items->count; i++)
        self->agents[i].load = (uint32_t)items->load[i];
    crowdcut_reduce(self->call->setup, CROWDCUT_MIN, extreme, 2 * CROWDCUT_MAX_AXES);
    node *root = self->nodes;
    *root = (node){.parts = self->call->setup->ranks, .end = items->count};
    for (int a = 0; a < self->axes; a++) {
        root->low[a] = (uint32_t)extreme[a];
        root->high[a] = (uint32_t)-extreme[CROWDCUT_MAX_AXES + a];
    }
    self->node_count = root->parts > 1;
    return extreme[CROWDCUT_MAX_AXES] <= 0;
}

/* The length of the narrower side, at best or at worst, wherever in its bracket the cut falls. */
static double narrower_side(const bisection *self, const node *box, int axis, bool at_best)
{
    const bracket *median = &box->median[axis];
    const double doubt = median->is_open ? median->width - 1 : 0;
    const double lower = median->low - box->low[axis] + (at_best ? doubt : 0);
    const double upper = box->high[axis] - median->low - (at_best ? 0 : doubt);
    return fmin(lower, upper) * self->step[axis];
}

static int leading_axis(const bisection *self, const node *box)
{
    int best = 0;
    for (int a = 1; a < self->axes; a++)
        if (box->median[a].width > 0 &&
            (box->median[best].width == 0 ||
             narrower_side(self, box, a, false) > narrower_side(self, box, best, false)))
            best = a;
    return best;
}

/* An axis that can no longer win gets an empty bracket. */
static void drop_beaten_axes(const bisection *self, node *box)
{
    const double assured = narrower_side(self, box, leading_axis(self, box), false);
    for (int a = 0; a < self->axes; a++)
        if (narrower_side(self, box, a, true) < assured)
            box->median[a] = (bracket){.low = box->low[a]};
}

/* Gives the open brackets their bins, and counts those. */
static int lay_out_bins(bisection *self)
{
    int open = 0;
    for (int n = 0; n < self->node_count; n++)
        for (int a = 0; a < self->axes; a++)
            open += self->nodes[n].median[a].is_open;
    int bits = MOST_BIN_BITS;
    while (bits > FEWEST_BIN_BITS && open << bits > ROUND_BINS)
        bits--;
    int used = 0;
    for (int n = 0; n < self->node_count; n++)
        for (bracket *each = self->nodes[n].median; each < self->nodes[n].median + self->axes;
             each++) {
            if (!each->is_open)
                continue;
            for (each->shift = 0; (each->width - 1) >> each->shift >> bits;)
                each->shift++;
            each->first_bin = used;
            used += (int)((each->width - 1) >> each->shift) + 1;
        }
    return used;
}

static void tally(const bisection *self, const node *box, int axis)
{
    const bracket median = box->median[axis];
    int64_t *bins = self->bins + median.first_bin;
    for (const agent *each = self->agents + box->begin, *end = self->agents + box->end; each < end;
         each++)
        if (each->key[axis] - median.low < median.width)
            bins[(each->key[axis] - median.low) >> median.shift] += each->load;
}

static void select_bin(const bisection *self, node *box, int axis)
{
    bracket *median = &box->median[axis];
    const int64_t *bins = self->bins + median->first_bin;
    const uint32_t last = (median->width - 1) >> median->shift;
    if (box->target < 0) {
        int64_t total = 0;
        for (uint32_t b = 0; b <= last; b++)
            total += bins[b];
        box->target = (double)total * lower_parts(box) / box->parts;
    }
    uint32_t bin = 0;
    while (bin < last && (double)(median->below + bins[bin]) <= box->target)
        median->below += bins[bin++];
    median->low += bin << median->shift;
    median->width = bin < last ? 1U << median->shift : median->width - (bin << median->shift);
    const crowdcut_setup *setup = self->call->setup;
    median->is_open = median->width > 1 &&
                      ((double)bins[bin] > setup->weight_unit ||
                       median->width * self->step[axis] * STEPS_IN_VIEW > setup->sectors->view);
}

static void find_medians(bisection *self)
{
    node *const end = self->nodes + self->node_count;
    for (node *box = self->nodes; box < end; box++) {
        box->target = -1;
        for (int a = 0; a < self->axes; a++)
            box->median[a] =
                (bracket){box->low[a], box->high[a] - box->low[a] + 1, .is_open = true};
    }
    for (int count = lay_out_bins(self); count > 0; count = lay_out_bins(self)) {
        memset(self->bins, 0, (size_t)count * sizeof *self->bins);
        for (const node *box = self->nodes; box < end; box++)
            for (int a = 0; a < self->axes; a++)
                if (box->median[a].is_open)
                    tally(self, box, a);
        crowdcut_reduce(self->call->setup, CROWDCUT_SUM, self->bins, (size_t)count);
        for (node *box = self->nodes; box < end; box++) {
            for (int a = 0; a < self->axes; a++)
                if (box->median[a].is_open)
                    select_bin(self, box, a);
            drop_beaten_axes(self, box);
        }
    }
}

/* Copies the box's agents to the spare array, those below the key first. Gives the first above. */
static int separate(const bisection *self, const node *box, int axis, uint32_t key)
{
    int below = box->begin;
    int above = box->end - 1;
    for (int i = box->begin; i < box->end; i++) {
        const bool is_below = self->agents[i].key[axis] < key;
        self->spare[below] = self->spare[above] = self->agents[i];
        below += is_below;
        above -= !is_below;
    }
    return below;
}

static void split_level(bisection *self, crowdcut_cut *cuts)
{
    static const double ROUNDING = 1e-3; /* of a key, so that the agent on a cut stays above it */
    int count = 0;
    for (const node *box = self->nodes; box < self->nodes + self->node_count; box++) {
        const int axis = leading_axis(self, box);
        const uint32_t key = box->median[axis].low;
        cuts[box->cut] =
            (crowdcut_cut){axis, lower_parts(box),
                           self->call->box.low[axis] + (key - ROUNDING) * self->step[axis]};
        if (box->parts == 2)
            continue;
        node below = *box;
        node above = *box;
        below.cut++;
        below.parts = lower_parts(box);
        above.cut += below.parts;
        above.parts -= below.parts;
        below.high[axis] = above.low[axis] = key;
        below.end = above.begin = separate(self, box, axis, key);
        self->children[count++] = below;
        if (above.parts > 1)
            self->children[count++] = above;
    }
    const bisection was = *self;
    self->node_count = count;
    self->agents = was.spare, self->spare = was.agents;
    self->nodes = was.children, self->children = was.nodes;
}

static crowdcut_status rcb_cut(void *state, const crowdcut_call *call, crowdcut_cut *cuts,
                               int *owner, // NOLINT(readability-non-const-parameter)
                               crowdcut_error *err)
{
    (void)state, (void)owner;
    const crowdcut_setup *setup = call->setup;
    SCOPED_ARENA(scratch);
    bisection self = {
        .call = call,
        .axes = setup->sectors->dimensions,
        .agents = ARENA_NEW(&scratch, agent, call->items.count),
        .spare = ARENA_NEW(&scratch, agent, call->items.count),
        .nodes = ARENA_NEW(&scratch, node, setup->ranks / 2 + 1),
        .children = ARENA_NEW(&scratch, node, setup->ranks / 2 + 1),
        .bins = ARENA_NEW(&scratch, int64_t, ROUND_BINS + (2 * setup->ranks << FEWEST_BIN_BITS))};
    planes even;
    const crowdcut_status status =
        call->number == 0 ? planes_space_evenly(call, setup->params[GRID], &scratch, &even, err)
                          : CROWDCUT_OK;
    TRY(crowdcut_agree(setup, scratch.failed ? fail_memory(err) : status, err));
    if (call->number == 0) {
        /* LAMMPS applies its threshold from the start, and the driver only to later calls. */
        planes_write(&even, &call->box, cuts);
        if (setup->trigger >= 0 && planes_imbalance(&even, call, self.bins) <= setup->trigger)
            return CROWDCUT_OK;
    }
    if (!plant_root(&self))
        return CROWDCUT_OK;
    while (self.node_count > 0) {
        find_medians(&self);
        split_level(&self, cuts);
    }
    return CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_lammps_rcb = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "lammps-rcb",
    .summary = "LAMMPS bisects recursively, and never renames the parts",
    .params = rcb_params,
    .default_level = CROWDCUT_LEVEL_REGIONS,
    .interval_ticks = {[CROWDCUT_LEVEL_REGIONS] = 100},
    .works_in_3d = true,
    .operations_per_item = 7,
    .distribution = CROWDCUT_DISTRIBUTED,
    .works_without_grid = true,
    .cut = rcb_cut,
};
