/* A k-d tree with a leaf for each rank (Thiel, 2013, §2.3.3.1), which lowers the largest load. Cuts
 * lie at medians and never shift: two light sibling leaves merge, and the rank that this frees
 * takes half of a heavy leaf. */
#include <stdlib.h>

#include "partitioners/algorithms/shared/items.h"
#include "partitioners/core/heap.h"
#include "partitioners/core/status.h"

enum { LIGHT, HEAVY };

static const crowdcut_param kdtree_params[] = {
    [LIGHT] = {"light", CROWDCUT_PARAM_REAL, 1.6, 0, 100, "1.2/1.6/2",
               "two sibling leaves may merge below this many average loads together"},
    [HEAVY] = {"heavy", CROWDCUT_PARAM_REAL, 1.3, 1, 100, "1.1/1.3/1.6",
               "a leaf may split above this many average loads"},
    {0},
};

/* Cells by column, row and layer; `high` lies outside. */
typedef struct block {
    int low[CROWDCUT_MAX_AXES], high[CROWDCUT_MAX_AXES];
} block;

typedef struct node {
    block cells;
    int axis;     /* of its cut; the axes take turns with depth */
    int children; /* the first of two, or 0 in a leaf */
    int64_t load; /* of a leaf */
} node;

/* Node 0 is the root, and siblings are 2n - 1 and 2n. */
typedef struct kdtree {
    int occupied_at_start;
    int node_count;
    node nodes[];
} kdtree;

static const int *sectors_in_row(const crowdcut_sectors *grid, int row, int layer)
{
    return grid->of_cell + (layer * grid->rows + row) * grid->columns;
}

static int64_t block_load(const crowdcut_call *call, block cells)
{
    int64_t load = 0;
    for (int layer = cells.low[2]; layer < cells.high[2]; layer++)
        for (int row = cells.low[1]; row < cells.high[1]; row++) {
            const int *sector = sectors_in_row(call->setup->sectors, row, layer);
            for (int column = cells.low[0]; column < cells.high[0]; column++)
                load += sector[column] == CROWDCUT_NONE ? 0 : call->items.load[sector[column]];
        }
    return load;
}

/* Cuts at the median of the load; in a gap, midway. Fails if one half would get no load. */
static bool cut(const crowdcut_call *call, const node *leaf, int axis, node halves[2])
{
    int64_t least_gap = leaf->load;
    int64_t below = 0;
    int first = 0;
    block slice = leaf->cells;
    for (int at = leaf->cells.low[axis] + 1; at < leaf->cells.high[axis]; at++) {
        slice.low[axis] = at - 1;
        slice.high[axis] = at;
        below += block_load(call, slice);
        const int64_t gap = llabs(2 * below - leaf->load);
        if (gap < least_gap) {
            least_gap = gap;
            first = at;
            halves[0] = halves[1] = *leaf;
            halves[0].load = below;
            halves[1].load -= below;
            halves[0].axis = halves[1].axis = (axis + 1) % sector_axes(call->setup->sectors);
        }
        if (first > 0 && below == halves[0].load)
            halves[0].cells.high[axis] = halves[1].cells.low[axis] = (first + at) / 2;
    }
    return first > 0;
}

static bool bisect(const crowdcut_call *call, const node *leaf, node halves[2])
{
    const int axes = sector_axes(call->setup->sectors);
    for (int turn = 0; turn < axes; turn++)
        if (cut(call, leaf, (leaf->axis + turn) % axes, halves))
            return true;
    return false;
}

static void attach(kdtree *self, int leaf, const node halves[2], int place)
{
    self->nodes[leaf].children = place;
    self->nodes[place] = halves[0];
    self->nodes[place + 1] = halves[1];
}

static void build(kdtree *self, const crowdcut_call *call, arena *memory)
{
    const crowdcut_sectors *grid = call->setup->sectors;
    node root = {0};
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        root.cells.high[a] = grid->cells[a];
        root.axis = grid->cells[a] > grid->cells[root.axis] ? a : root.axis;
    }
    root.load = block_load(call, root.cells);
    self->nodes[0] = root;
    self->node_count = 1;
    heap heaviest = {0};
    heap_push(&heaviest, memory, 0, 0);
    while (self->node_count < 2 * call->setup->ranks - 1 && heaviest.count > 0) {
        const int leaf = heap_pop(&heaviest).item;
        node halves[2];
        if (!bisect(call, &self->nodes[leaf], halves))
            continue;
        attach(self, leaf, halves, self->node_count);
        for (int i = 0; i < 2; i++)
            heap_push(&heaviest, memory, -(double)halves[i].load, self->node_count++);
    }
}

/* Pairs the lightest siblings with the heaviest leaves. */
static void adapt(kdtree *self, const crowdcut_call *call, arena *memory)
{
    node *nodes = self->nodes;
    int64_t total = 0;
    for (int n = 0; n < self->node_count; n++)
        if (!nodes[n].children) {
            nodes[n].load = block_load(call, nodes[n].cells);
            total += nodes[n].load;
        }
    const double average = (double)total / call->setup->ranks;
    heap light = {0};
    heap heavy = {0};
    for (int n = 0; n < self->node_count; n++) {
        const node *pair = &nodes[nodes[n].children];
        if (!nodes[n].children && (double)nodes[n].load > call->setup->params[HEAVY] * average)
            heap_push(&heavy, memory, -(double)nodes[n].load, n);
        if (nodes[n].children && !pair[0].children && !pair[1].children &&
            (double)(pair[0].load + pair[1].load) < call->setup->params[LIGHT] * average)
            heap_push(&light, memory, (double)(pair[0].load + pair[1].load), n);
    }
    /* While the merged leaf is lighter than the split one, the two lists share no node. */
    while (light.count > 0 && heavy.count > 0 && light.at[0].key < -heavy.at[0].key) {
        const int leaf = heap_pop(&heavy).item;
        node halves[2];
        if (!bisect(call, &nodes[leaf], halves))
            continue;
        node *parent = &nodes[heap_pop(&light).item];
        attach(self, leaf, halves, parent->children);
        parent->children = 0;
    }
}

/* Numbers the leaves anyhow, since relabelling follows. */
static void assign_leaves(const kdtree *self, const crowdcut_sectors *grid, int *owner)
{
    int part = 0;
    for (const node *leaf = self->nodes; leaf < self->nodes + self->node_count; leaf++) {
        if (leaf->children)
            continue;
        const block cells = leaf->cells;
        for (int layer = cells.low[2]; layer < cells.high[2]; layer++)
            for (int row = cells.low[1]; row < cells.high[1]; row++) {
                const int *sector = sectors_in_row(grid, row, layer);
                for (int column = cells.low[0]; column < cells.high[0]; column++)
                    if (sector[column] != CROWDCUT_NONE)
                        owner[sector[column]] = part;
            }
        part++;
    }
}

static crowdcut_status kdtree_assign(void *state, const crowdcut_call *call, int *owner,
                                     crowdcut_error *err)
{
    kdtree *self = state;
    SCOPED_ARENA(memory);
    if (start_is_due(&self->occupied_at_start, call))
        build(self, call, &memory);
    else
        adapt(self, call, &memory);
    assign_leaves(self, call->setup->sectors, owner);
    return memory.failed ? fail_memory(err) : CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_kdtree = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "kdtree",
    .summary = "a k-d tree that merges light leaves and splits heavy ones",
    .params = kdtree_params,
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 10},
    .from_scratch = true,
    .works_in_3d = true,
    .operations_per_item = 2,
    .state_size = sizeof(kdtree),
    .state_size_per_rank = 2 * sizeof(node),
    .assign = kdtree_assign,
};
