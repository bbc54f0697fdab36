#include "partitioners/algorithms/lookahead/forecast/coarsen.h"

#include <math.h>
#include <string.h>

#include "partitioners/algorithms/lookahead/constants.h"
#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/simd.h"

/* A vertex that still takes agents. If another kind takes its slot, it merely stays smaller. */
typedef struct slot {
    uint32_t kind;
    int vertex;
} slot;

static inline uint64_t hash_kind(const track *agent, uint32_t sight_kind, float reach)
{
    static const uint64_t MIX[] = {0x94d049bb133111eb, 0xd6e8feb86659fd93, 0xe7037ed1a0b428db};
    uint64_t kind; /* starts as the ranks of the first four stages */
    memcpy(&kind, agent->path.rank, sizeof kind);
    kind += sight_kind * 0x9e3779b97f4a7c15;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        kind += (uint64_t)(int64_t)rintf(agent->velocity[a] * reach) * MIX[a];
    return random_next(&kind);
}

static inline bool has_room(const vertex *open, float load, float most_load)
{
    return (float)open->items < VERTEX_AGENTS &&
           open->weight * (float)open->items + load <= most_load;
}

static int64_t total_load(const crowdcut_items *items)
{
    int64_t total = 0;
    for (int i = 0; i < items->count; i++)
        total += items->load[i];
    return total;
}

/* Vertices that are near each other on the map should be so in memory. */
static void order_by_rank(const motion *seen, int ranks, int *end, int *order)
{
    for (size_t i = 0; i < seen->tracks.count; i++)
        end[seen->tracks.at[i].path.rank[0] + 1]++;
    for (int r = 1; r < ranks; r++)
        end[r] += end[r - 1];
    for (size_t i = 0; i < seen->tracks.count; i++)
        order[end[seen->tracks.at[i].path.rank[0]]++] = (int)i;
}

VECTORISED bool coarsen_agents(const motion *seen, const sight *now, const crowdcut_call *call,
                               float per_sector, hypergraph *graph)
{
    const crowdcut_items *items = &call->items;
    const float most_load =
        (float)total_load(items) / ((float)call->setup->ranks * VERTICES_A_RANK);
    const uint64_t slot_count = 16 + 4 * (uint64_t)items->count / (uint64_t)call->setup->ranks;
    SCOPED_ARENA(memory);
    slot *slots = ARENA_NEW(&memory, slot, slot_count);
    int *order = ARENA_NEW(&memory, int, items->count);
    int *end = ARENA_NEW(&memory, int, call->setup->ranks + 1);
    if (memory.failed)
        return false;
    order_by_rank(seen, call->setup->ranks, end, order);
    for (int k = 0; k < items->count; k++) {
        const int i = order[k];
        const track *agent = &seen->tracks.at[i];
        const float reach = per_sector * seen->classes[agent->speed_class].reach[MIDWAY + 1];
        const uint64_t hash = hash_kind(agent, now->kind.at[i], reach);
        const uint32_t kind = (uint32_t)hash | 1;
        slot *open = &slots[(hash >> 32) * slot_count >> 32];
        if (open->kind != kind ||
            !has_room(&graph->vertices.at[open->vertex], (float)items->load[i], most_load)) {
            *open = (slot){kind, (int)graph->vertices.count};
            const vertex made = {.path = agent->path, .item = i, .home = agent->path.rank[0]};
            if (!VECTOR_PUSH(graph->vertices, made))
                return false;
        }
        vertex *joined = &graph->vertices.at[open->vertex];
        joined->items++;
        joined->weight += ((float)items->load[i] - joined->weight) / (float)joined->items;
        joined->migrants += (float)(items->previous[i] == joined->home);
        graph->vertex_of.at[i] = open->vertex;
    }
    return true;
}
