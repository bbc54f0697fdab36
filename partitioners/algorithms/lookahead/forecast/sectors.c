/* The forecast lets the present crowd flow on as the recent one did: a Markov chain. */
#include "partitioners/algorithms/lookahead/forecast/sectors.h"

#include <math.h>

enum { STEPS_A_MOMENT = 2 };

static const float TRUST = 0.7F; /* the chain runs slower than the clock, since flows change */
static const float FEW = 0.1F;   /* agents, which keep a nearly empty sector's rates modest */

/* A sector's crowd in the chain. */
typedef struct pool {
    float agents, next;
    float appearing; /* agents a tick */
    float leaving;   /* the share of the crowd that goes in a tick, to a neighbour or for good */
} pool;

static bool add_parcels(const traffic *seen, const crowdcut_call *call, const int *owner,
                        outlook *ahead)
{
    const crowdcut_sectors *grid = call->setup->sectors;
    double agents = 0;
    double load = 0;
    for (int s = 0; s < grid->count; s++) {
        agents += (double)call->census->agents[s];
        load += (double)call->census->load[s];
    }
    for (int s = 0; s < grid->count; s++) {
        const district *each = &seen->districts[s];
        ahead->parcel_of.at[s] = each->usual_agents > 0 ? (int)ahead->parcels.count : CROWDCUT_NONE;
        if (ahead->parcel_of.at[s] == CROWDCUT_NONE)
            continue;
        parcel made = {
            .route = each->route.rank[0] == owner[s] ? each->route : itinerary_staying(owner[s]),
            .weight = each->agents > 0 ? (float)call->census->load[s] / each->agents
                                       : (float)(load / agents),
            .movers = call->items.previous[s] == owner[s] ? each->agents : 0,
            .haste = 1, /* every moment's sight is exact */
            .item = s,
            .items = 1,
            .home = owner[s],
        };
        for (int a = 0; a < sector_axes(grid); a++)
            made.at[a] = (float)((grid->centre[a][s] - grid->corner[a]) / grid->size[a]);
        if (!VECTOR_PUSH(ahead->parcels, made))
            return false;
    }
    return true;
}

/* Whatever growth the flows do not explain is put down to agents who appear or vanish. */
static bool add_flows(const traffic *seen, const crowdcut_sectors *grid, parcel *here, pool *made,
                      outlook *ahead)
{
    const district *own = &seen->districts[here->item];
    const float per_agent = seen->foresight / (own->usual_agents + FEW);
    float unexplained = own->trend;
    here->flows.first = (int)ahead->flows.count;
    const int sides = count_sides(grid);
    int beside[MOST_SIDES];
    sectors_beside(grid, here->item, beside);
    for (int side = 0; side < sides; side++) {
        const int next = beside[side];
        if (next == CROWDCUT_NONE || ahead->parcel_of.at[next] == CROWDCUT_NONE)
            continue;
        const float in = own->inflow[side];
        const float out = seen->districts[next].inflow[sides - 1 - side];
        const flow link = {ahead->parcel_of.at[next],
                           in * (seen->foresight / (seen->districts[next].usual_agents + FEW)),
                           out * per_agent};
        unexplained += out - in;
        made->leaving += link.out;
        if (link.in + link.out > 0 && !VECTOR_PUSH(ahead->flows, link))
            return false;
    }
    here->flows.end = (int)ahead->flows.count;
    made->agents = own->agents;
    made->appearing = seen->foresight * fmaxf(0, unexplained);
    made->leaving += per_agent * fmaxf(0, -unexplained);
    return true;
}

/* In a step that outlasts a stay in the sector, its crowd just settles to the inflow. */
static void flow_on(const outlook *ahead, pool *pools, float ticks)
{
    for (size_t p = 0; p < ahead->parcels.count; p++) {
        const range flows = ahead->parcels.at[p].flows;
        pool *each = &pools[p];
        float coming = each->appearing;
        for (const flow *link = ahead->flows.at + flows.first; link < ahead->flows.at + flows.end;
             link++)
            coming += link->in * pools[link->parcel].agents;
        const float gone = ticks * each->leaving;
        each->next = gone < 1 ? (1 - gone) * each->agents + ticks * coming : coming / each->leaving;
    }
    for (size_t p = 0; p < ahead->parcels.count; p++)
        pools[p].agents = pools[p].next;
}

static void run_chain(outlook *ahead, pool *pools)
{
    float now = 0;
    for (int m = 0; m < MOMENTS; m++) {
        for (int step = 0; step < STEPS_A_MOMENT; step++)
            flow_on(ahead, pools, TRUST * (ahead->times.ahead[m] - now) / STEPS_A_MOMENT);
        now = ahead->times.ahead[m];
        for (size_t p = 0; p < ahead->parcels.count; p++)
            ahead->parcels.at[p].agents[m] = pools[p].agents;
    }
}

/* A sector keeps seeing those that it sees now. */
static bool add_pins(const crowdcut_rows *sees, parcel *seer, outlook *ahead)
{
    const range row = {sees->start[seer->item], sees->start[seer->item + 1]};
    if (!outlook_reserve_pins(ahead, seer, MOMENTS * (size_t)(1 + row.end - row.first)))
        return false;
    for (int m = 0; m < MOMENTS; m++) {
        outlook_pin(ahead, seer, outlook_key(seer->item, m), seer->agents[m]);
        for (int e = row.first; e < row.end; e++)
            outlook_pin(ahead, seer, outlook_key(sees->sector[e], m), 0);
    }
    return true;
}

bool sectors_forecast(const traffic *seen, const crowdcut_call *call, const int *owner,
                      outlook *ahead)
{
    if (!add_parcels(seen, call, owner, ahead))
        return false;
    SCOPED_ARENA(memory);
    pool *pools = ARENA_NEW(&memory, pool, ahead->parcels.count);
    if (!pools)
        return false;
    for (size_t p = 0; p < ahead->parcels.count; p++)
        if (!add_flows(seen, call->setup->sectors, &ahead->parcels.at[p], &pools[p], ahead))
            return false;
    run_chain(ahead, pools);
    for (size_t p = 0; p < ahead->parcels.count; p++)
        if (!add_pins(&call->census->sees, &ahead->parcels.at[p], ahead))
            return false;
    return true;
}

void sectors_remember(traffic *seen, const outlook *ahead)
{
    for (size_t p = 0; p < ahead->parcels.count; p++)
        seen->districts[ahead->parcels.at[p].item].route = ahead->parcels.at[p].route;
}
