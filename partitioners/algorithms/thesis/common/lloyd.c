/* Lloyd's iteration on items weighted by their agents (Thiel, 2013, §2.3.3.2 and §4.2.2). */
#include "partitioners/algorithms/thesis/common/initial.h"

#include "partitioners/algorithms/shared/random.h"
#include "partitioners/calls/relabel.h"
#include "partitioners/core/status.h"

enum { DRAWS_FOR_A_NEW_ITEM = 16 };

void lloyd_recentre(clusters *self, const crowdcut_call *call, const int *owner, arena *memory)
{
    const crowdcut_items *items = &call->items;
    struct moment {
        double along[CROWDCUT_MAX_AXES], agents;
    } *sum = ARENA_NEW(memory, struct moment, call->setup->ranks);
    if (!sum)
        return;
    for (int i = 0; i < items->count; i++) {
        if (items->agents[i] == 0)
            continue;
        const double agents = (double)items->agents[i];
        const point at = item_point(items, i);
        for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
            sum[owner[i]].along[a] += agents * at.along[a];
        sum[owner[i]].agents += agents;
    }
    for (int r = 0; r < call->setup->ranks; r++)
        for (int a = 0; a < CROWDCUT_MAX_AXES && sum[r].agents > 0; a++)
            self->centres[r].along[a] = sum[r].along[a] / sum[r].agents;
}

/* Moves either the occupied items or the empty ones, and tells whether any changed rank. */
static bool move_to_nearest(const centre_tree *tree, const crowdcut_items *items, bool occupied,
                            int *owner)
{
    bool has_changed = false;
    for (int i = 0; i < items->count; i++) {
        if ((items->agents[i] > 0) != occupied)
            continue;
        const int nearest = centre_tree_nearest(tree, item_point(items, i), owner[i]);
        has_changed |= nearest != owner[i];
        owner[i] = nearest;
    }
    return has_changed;
}

static crowdcut_status iterate(clusters *self, const crowdcut_call *call, int rounds, bool is_start,
                               int *owner, crowdcut_error *err)
{
    SCOPED_ARENA(memory);
    centre_tree tree = centre_tree_create(self->centres, call->setup->ranks,
                                          call->setup->sectors->dimensions, &memory);
    for (int round = 0; round < rounds; round++) {
        SCOPED_ARENA(sums);
        const bool has_drawn_centres = is_start && round == 0;
        if (!has_drawn_centres)
            lloyd_recentre(self, call, owner, &sums);
        if (memory.failed || sums.failed)
            return fail_memory(err);
        centre_tree_update(&tree);
        if (!move_to_nearest(&tree, &call->items, true, owner) && !has_drawn_centres)
            break;
    }
    move_to_nearest(&tree, &call->items, false, owner);
    return CROWDCUT_OK;
}

crowdcut_status lloyd_improve(clusters *self, const crowdcut_call *call, int rounds, int *owner,
                              crowdcut_error *err)
{
    return iterate(self, call, rounds, false, owner, err);
}

/* The item that holds this agent, given how many agents lie before each item. */
static int item_of_agent(const int64_t *before, int count, int64_t agent)
{
    int low = 0;
    for (int high = count; high - low > 1;) {
        const int middle = low + (high - low) / 2;
        *(before[middle] <= agent ? &low : &high) = middle;
    }
    return low;
}

static crowdcut_status draw_centres(clusters *self, const crowdcut_call *call, crowdcut_error *err)
{
    const crowdcut_items *items = &call->items;
    SCOPED_ARENA(memory);
    int64_t *before = ARENA_NEW(&memory, int64_t, items->count + 1);
    bool *is_drawn = ARENA_NEW(&memory, bool, items->count);
    if (memory.failed)
        return fail_memory(err);
    for (int i = 0; i < items->count; i++)
        before[i + 1] = before[i] + items->agents[i];
    uint64_t random = call->setup->seed;
    for (int r = 0; r < call->setup->ranks; r++) {
        int item = 0;
        for (int draw = 0; draw == 0 || (is_drawn[item] && draw < DRAWS_FOR_A_NEW_ITEM); draw++) {
            const uint64_t agent = random_next(&random) % (uint64_t)before[items->count];
            item = item_of_agent(before, items->count, (int64_t)agent);
        }
        is_drawn[item] = true;
        self->centres[r] = item_point(items, item);
    }
    return CROWDCUT_OK;
}

crowdcut_status lloyd_start(clusters *self, const crowdcut_call *call, int rounds, int *owner,
                            crowdcut_error *err)
{
    TRY(draw_centres(self, call, err));
    TRY(iterate(self, call, rounds, true, owner, err));
    return relabel(&call->items, call->setup->ranks, owner, err);
}
