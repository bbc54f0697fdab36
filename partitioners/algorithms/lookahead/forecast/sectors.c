/* The forecast lets the present crowd flow on as the recent one did: a Markov chain. */
#include "partitioners/algorithms/lookahead/forecast/sectors.h"

#include <math.h>

#include "partitioners/algorithms/lookahead/constants.h"

enum { STEPS_A_MOMENT = 2 };

static const float FEW = 0.1F; /* agents, which keep a nearly empty sector's rates modest */

/* A sector's crowd in the chain. */
typedef struct pool {
    float agents, next;
    float appearing; /* agents a tick */
    float leaving;   /* the share of the crowd that goes in a tick, to a neighbour or for good */
} pool;

static bool add_vertices(const flows *seen, const crowdcut_call *call, const int *owner,
                         hypergraph *graph)
{
    const crowdcut_sectors *grid = call->setup->sectors;
    double agents = 0;
    double load = 0;
    for (int s = 0; s < grid->count; s++) {
        agents += (double)call->census->agents[s];
        load += (double)call->items.load[s];
    }
    for (int s = 0; s < grid->count; s++) {
        const sector_history *each = &seen->sectors.at[s];
        graph->vertex_of.at[s] =
            each->usual_agents > 0 ? (int)graph->vertices.count : CROWDCUT_NONE;
        if (graph->vertex_of.at[s] == CROWDCUT_NONE)
            continue;
        vertex made = {
            .path = each->path.rank[0] == owner[s] ? each->path : schedule_staying(owner[s]),
            .weight = each->agents > 0 ? (float)call->items.load[s] / each->agents
                                       : (float)(load / agents),
            .migrants = call->items.previous[s] == owner[s] ? each->agents : 0,
            .decay = 1, /* every stage's sight is exact */
            .item = s,
            .items = 1,
            .home = owner[s],
        };
        for (int a = 0; a < sector_axes(grid); a++)
            made.at[a] = (float)((grid->centre[a][s] - grid->corner[a]) / grid->size[a]);
        if (!VECTOR_PUSH(graph->vertices, made))
            return false;
    }
    return true;
}

/* Lists each edge between two vertices at both of its ends. */
static bool add_flows(const flows *seen, float foresight, hypergraph *graph, pool *pools)
{
    vertex *vertices = graph->vertices.at;
    for (int is_listing = 0; is_listing < 2; is_listing++) {
        for (const edge *each = seen->edges.at; each < seen->edges.at + seen->edges.count; each++) {
            const int lower = graph->vertex_of.at[edge_lower(*each)];
            const int higher = graph->vertex_of.at[edge_higher(*each)];
            if (lower == CROWDCUT_NONE || higher == CROWDCUT_NONE)
                continue;
            const int at_lower = vertices[lower].flows.end++;
            const int at_higher = vertices[higher].flows.end++;
            if (!is_listing)
                continue;
            const float up =
                foresight * each->up / (seen->sectors.at[edge_lower(*each)].usual_agents + FEW);
            const float down =
                foresight * each->down / (seen->sectors.at[edge_higher(*each)].usual_agents + FEW);
            graph->flows.at[at_lower] = (flow){higher, down, up};
            graph->flows.at[at_higher] = (flow){lower, up, down};
            pools[lower].leaving += up;
            pools[higher].leaving += down;
            pools[lower].appearing += each->up - each->down;
            pools[higher].appearing += each->down - each->up;
        }
        if (is_listing)
            break;
        int count = 0;
        for (vertex *each = vertices; each < vertices + graph->vertices.count; each++) {
            const int degree = each->flows.end;
            each->flows = (range){count, count};
            count += degree;
        }
        if (!VECTOR_RESIZE(graph->flows, (size_t)count))
            return false;
    }
    return true;
}

/* Whatever growth the flows do not explain is put down to agents who appear or vanish. */
static void add_sources(const sector_history *own, float foresight, pool *made)
{
    const float unexplained = foresight * (own->trend + made->appearing);
    made->agents = own->agents;
    made->appearing = fmaxf(0, unexplained);
    made->leaving += fmaxf(0, -unexplained) / (own->usual_agents + FEW);
}

/* In a step that outlasts a stay in the sector, its crowd just settles to the inflow. */
static void flow_on(const hypergraph *graph, pool *pools, float ticks)
{
    for (size_t p = 0; p < graph->vertices.count; p++) {
        const range links = graph->vertices.at[p].flows;
        pool *each = &pools[p];
        float coming = each->appearing;
        for (const flow *link = graph->flows.at + links.first; link < graph->flows.at + links.end;
             link++)
            coming += link->in * pools[link->vertex].agents;
        const float gone = ticks * each->leaving;
        each->next = gone < 1 ? (1 - gone) * each->agents + ticks * coming : coming / each->leaving;
    }
    for (size_t p = 0; p < graph->vertices.count; p++)
        pools[p].agents = pools[p].next;
}

static void run_chain(hypergraph *graph, pool *pools)
{
    float now = 0;
    for (int m = 0; m < STAGES; m++) {
        for (int step = 0; step < STEPS_A_MOMENT; step++)
            flow_on(graph, pools, FLOW_TRUST * (graph->times.ahead[m] - now) / STEPS_A_MOMENT);
        now = graph->times.ahead[m];
        for (size_t p = 0; p < graph->vertices.count; p++)
            graph->vertices.at[p].agents[m] = pools[p].agents;
    }
}

/* A sector keeps seeing those that it sees now. */
static bool add_pins(const crowdcut_rows *sees, vertex *pinned, hypergraph *graph)
{
    const range row = {sees->start[pinned->item], sees->start[pinned->item + 1]};
    if (!hypergraph_reserve_pins(graph, pinned, STAGES * (size_t)(1 + row.end - row.first)))
        return false;
    for (int m = 0; m < STAGES; m++) {
        hypergraph_pin(graph, pinned, hypergraph_key(pinned->item, m), pinned->agents[m]);
        for (int e = row.first; e < row.end; e++)
            hypergraph_pin(graph, pinned, hypergraph_key(sees->sector[e], m), 0);
    }
    return true;
}

bool sectors_forecast(const flows *seen, const crowdcut_call *call, const int *owner,
                      float foresight, hypergraph *graph)
{
    if (!add_vertices(seen, call, owner, graph))
        return false;
    SCOPED_ARENA(memory);
    pool *pools = ARENA_NEW(&memory, pool, graph->vertices.count);
    if (!pools || !add_flows(seen, foresight, graph, pools))
        return false;
    for (size_t p = 0; p < graph->vertices.count; p++)
        add_sources(&seen->sectors.at[graph->vertices.at[p].item], foresight, &pools[p]);
    run_chain(graph, pools);
    for (size_t p = 0; p < graph->vertices.count; p++)
        if (!add_pins(&call->census->sees, &graph->vertices.at[p], graph))
            return false;
    return true;
}

void sectors_remember(flows *seen, const hypergraph *graph)
{
    for (size_t p = 0; p < graph->vertices.count; p++)
        seen->sectors.at[graph->vertices.at[p].item].path = graph->vertices.at[p].path;
}
