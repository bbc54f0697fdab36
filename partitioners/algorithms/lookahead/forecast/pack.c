#include "partitioners/algorithms/lookahead/forecast/pack.h"

#include <math.h>
#include <string.h>

#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/simd.h"

enum { MOST_AGENTS = 12, PARCELS_A_RANK = 24 /* at least, so that loads can be levelled */ };

/* A parcel that still takes agents. If another kind takes its slot, it merely stays smaller. */
typedef struct slot {
    uint32_t kind;
    int parcel;
} slot;

/* Goes up by one wherever an agent enters a sector, or gains or loses sight of one. */
static inline uint64_t strip(float at, float view)
{
    return (uint64_t)(int64_t)(floorf(at - view) + floorf(at) + floorf(at + view));
}

static inline uint64_t hash_kind(const track *agent, int axes, const float *view, float reach)
{
    static const uint64_t MIX[CROWDCUT_MAX_AXES][2] = {{0x9e3779b97f4a7c15, 0x94d049bb133111eb},
                                                       {0xbf58476d1ce4e5b9, 0xd6e8feb86659fd93},
                                                       {0xa0761d6478bd642f, 0xe7037ed1a0b428db}};
    uint64_t kind; /* starts as the ranks of the first four moments */
    memcpy(&kind, agent->route.rank, sizeof kind);
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        if (a < axes)
            kind += strip(agent->at[a], view[a]) * MIX[a][0] +
                    (uint64_t)(int64_t)rintf(agent->velocity[a] * reach) * MIX[a][1];
    return random_next(&kind);
}

static inline bool has_room(const parcel *open, float load, float most_load)
{
    return open->items < MOST_AGENTS && open->weight * (float)open->items + load <= most_load;
}

static int64_t total_load(const crowdcut_items *items)
{
    int64_t total = 0;
    for (int i = 0; i < items->count; i++)
        total += items->load[i];
    return total;
}

/* Parcels that are near each other on the map should be so in memory. */
static void order_by_rank(const motion *seen, int ranks, int *order)
{
    int end[CROWDCUT_MAX_RANKS + 1];
    memset(end, 0, (size_t)(ranks + 1) * sizeof *end);
    for (size_t i = 0; i < seen->tracks.count; i++)
        end[seen->tracks.at[i].route.rank[0] + 1]++;
    for (int r = 1; r < ranks; r++)
        end[r] += end[r - 1];
    for (size_t i = 0; i < seen->tracks.count; i++)
        order[end[seen->tracks.at[i].route.rank[0]]++] = (int)i;
}

VECTORISED bool pack_agents(const motion *seen, const crowdcut_call *call, float per_sector,
                            outlook *ahead)
{
    const crowdcut_items *items = &call->items;
    const crowdcut_sectors *grid = call->setup->sectors;
    const int axes = sector_axes(grid);
    float view[CROWDCUT_MAX_AXES] = {0};
    for (int a = 0; a < axes; a++)
        view[a] = (float)(grid->view / grid->size[a]);
    const float most_load = (float)total_load(items) / (float)(call->setup->ranks * PARCELS_A_RANK);
    const uint64_t slot_count = 16 + 4 * (uint64_t)items->count / (uint64_t)call->setup->ranks;
    SCOPED_ARENA(memory);
    slot *slots = ARENA_NEW(&memory, slot, slot_count);
    int *order = ARENA_NEW(&memory, int, items->count);
    if (memory.failed)
        return false;
    order_by_rank(seen, call->setup->ranks, order);
    for (int k = 0; k < items->count; k++) {
        const int i = order[k];
        const track *agent = &seen->tracks.at[i];
        const float reach = per_sector * seen->classes[agent->speed_class].reach[MIDWAY + 1];
        const uint64_t hash = hash_kind(agent, axes, view, reach);
        const uint32_t kind = (uint32_t)hash | 1;
        slot *open = &slots[(hash >> 32) * slot_count >> 32];
        if (open->kind != kind ||
            !has_room(&ahead->parcels.at[open->parcel], (float)items->load[i], most_load)) {
            *open = (slot){kind, (int)ahead->parcels.count};
            const parcel made = {.route = agent->route, .item = i, .home = agent->route.rank[0]};
            if (!VECTOR_PUSH(ahead->parcels, made))
                return false;
        }
        parcel *joined = &ahead->parcels.at[open->parcel];
        joined->items++;
        joined->weight += ((float)items->load[i] - joined->weight) / (float)joined->items;
        joined->movers += (float)(items->previous[i] == joined->home);
        ahead->parcel_of.at[i] = open->parcel;
    }
    return true;
}
