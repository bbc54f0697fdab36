#include "partitioners/algorithms/lookahead/sectors.h"

#include <math.h>

enum { AROUND = 9, CENTRE = AROUND / 2 };

static const float MEMORY = 800;     /* ticks over which rates are averaged */
static const float SETTLING = 600;   /* ticks in which a sector's crowd returns to the usual */
static const float TREND_LIFE = 500; /* ticks for which its growth goes on */
static const float DESERTED = 0.05F; /* usual agents below which a sector is forgotten */

static int sign_of_step(int from, int to, int cells, bool periodic)
{
    const int step = (to > from) - (to < from);
    return periodic && 2 * (to - from) * step > cells ? -step : step;
}

/* On which side of a sector another lies. */
static int side_of(const crowdcut_sectors *grid, int sector, int other)
{
    const int from = grid->cell[sector];
    const int to = grid->cell[other];
    return CENTRE +
           sign_of_step(from % grid->columns, to % grid->columns, grid->columns, grid->periodic_x) +
           3 * sign_of_step(from / grid->columns, to / grid->columns, grid->rows, grid->periodic_y);
}

/* The sector next to another, or CROWDCUT_NONE. */
static int beside(const crowdcut_sectors *grid, int sector, int side)
{
    int column = grid->cell[sector] % grid->columns + side % 3 - 1;
    int row = grid->cell[sector] / grid->columns + side / 3 - 1;
    column = grid->periodic_x ? (column + grid->columns) % grid->columns : column;
    row = grid->periodic_y ? (row + grid->rows) % grid->rows : row;
    if (column < 0 || column >= grid->columns || row < 0 || row >= grid->rows)
        return CROWDCUT_NONE;
    const int found = grid->of_cell[row * grid->columns + column];
    return found == sector ? CROWDCUT_NONE : found;
}

bool sectors_observe(sector_forecast *self, const crowdcut_call *call)
{
    const crowdcut_sectors *grid = call->setup->sectors;
    const crowdcut_rows *arrivals = &call->census->arrivals;
    if (!self->districts)
        self->districts = ARENA_NEW(&self->memory, district, grid->count);
    if (self->memory.failed)
        return false;
    const float elapsed = (float)(call->tick - self->tick);
    const float span = fminf((float)call->tick, elapsed + MEMORY);
    const float kept = span > 0 ? 1 - elapsed / span : 0;
    const float per_tick = span > 0 ? 1 / span : 0;
    for (int s = 0; s < grid->count; s++) {
        district *each = &self->districts[s];
        const float agents = (float)call->census->agents[s];
        if (agents == 0 && each->usual_agents == 0)
            continue;
        each->trend = kept * each->trend + per_tick * (agents - each->agents);
        each->usual_agents = kept * each->usual_agents + (1 - kept) * agents;
        each->agents = agents;
        for (int side = 0; side < AROUND; side++)
            each->inflow[side] *= kept;
        for (int a = arrivals->start[s]; a < arrivals->start[s + 1]; a++)
            each->inflow[side_of(grid, s, arrivals->sector[a])] +=
                per_tick * (float)arrivals->agents[a];
        if (agents == 0 && each->usual_agents < DESERTED)
            *each = (district){0};
    }
    self->tick = call->tick;
    return true;
}

static void add_flows(const sector_forecast *self, const crowdcut_sectors *grid, int sector,
                      outlook *ahead)
{
    for (int side = 0; side < AROUND; side++) {
        const int next = beside(grid, sector, side);
        if (next == CROWDCUT_NONE || self->districts[next].parcel == CROWDCUT_NONE)
            continue;
        const district *other = &self->districts[next];
        const float rate = self->foresight * (self->districts[sector].inflow[side] +
                                              other->inflow[AROUND - 1 - side]);
        if (rate > 0)
            ahead->failed |= !VECTOR_PUSH(ahead->flows, (flow){other->parcel, rate});
    }
}

/* The average lags behind by the length of its memory, which the trend makes up for. */
static float agents_expected(const sector_forecast *self, const district *each, float ticks)
{
    const float usual = each->usual_agents + each->trend * fminf((float)self->tick, MEMORY);
    const float settled = ticks / (ticks + SETTLING);
    const float growth = each->trend * ticks / (1 + ticks / TREND_LIFE);
    return fmaxf(0, each->agents + self->foresight * (settled * (usual - each->agents) + growth));
}

static void add_sector(const sector_forecast *self, const crowdcut_call *call, int sector, int home,
                       float mean_weight, outlook *ahead)
{
    const district *each = &self->districts[sector];
    const crowdcut_rows *sees = &call->census->sees;
    const float weight =
        each->agents > 0 ? (float)call->census->load[sector] / each->agents : mean_weight;
    parcel made = {.route = each->route,
                   .home = home,
                   .x = (float)(call->items.x[sector] - call->setup->sectors->x0),
                   .y = (float)(call->items.y[sector] - call->setup->sectors->y0),
                   .items = {sector, sector + 1},
                   .flows.first = (int)ahead->flows.count};
    for (int m = 0; m < MOMENTS; m++) {
        made.agents[m] = agents_expected(self, each, ahead->times.ahead[m]);
        made.load[m] = weight * made.agents[m];
        made.movers[m] = m > 0 ? made.agents[m] : each->agents;
        if (m == 0 || each->route.rank[0] != home)
            made.route.rank[m] = (int16_t)home;
        outlook_pin(ahead, sector, m, 1 + floorf(made.agents[m]), made.agents[m]);
        for (int e = sees->start[sector]; e < sees->start[sector + 1]; e++)
            outlook_pin(ahead, sees->sector[e], m, (float)sees->agents[e], 0);
    }
    add_flows(self, call->setup->sectors, sector, ahead);
    made.flows.end = (int)ahead->flows.count;
    outlook_add(ahead, &made);
}

void sectors_forecast(sector_forecast *self, const crowdcut_call *call, const int *owner,
                      outlook *ahead)
{
    int parcels = 0;
    double agents = 0;
    double load = 0;
    for (int s = 0; s < call->items.count; s++) {
        district *each = &self->districts[s];
        each->parcel = each->usual_agents > 0 ? parcels++ : CROWDCUT_NONE;
        agents += each->agents;
        load += (double)call->census->load[s];
    }
    for (int s = 0; s < call->items.count; s++)
        if (self->districts[s].parcel != CROWDCUT_NONE)
            add_sector(self, call, s, owner[s], (float)(load / agents), ahead);
}

void sectors_adopt(sector_forecast *self, const outlook *ahead, int *owner)
{
    for (size_t p = 0; p < ahead->parcels.count; p++) {
        const parcel *each = &ahead->parcels.at[p];
        self->districts[each->items.first].route = each->route;
        owner[each->items.first] = each->route.rank[0];
    }
}

/* The occupied sector next to an empty one that is likely to send it most agents: many there see
 * it, and they have been moving that way. Sides count for more than corners. */
static int likely_source(const sector_forecast *self, const crowdcut_call *call, int sector)
{
    const crowdcut_rows *sees = &call->census->sees;
    int best = CROWDCUT_NONE;
    float most = 0;
    for (int side = 0; side < AROUND; side++) {
        const int next = beside(call->setup->sectors, sector, side);
        if (next == CROWDCUT_NONE || call->census->agents[next] == 0)
            continue;
        float seers = 0.1F * (float)(1 + side % 2);
        for (int e = sees->start[next]; e < sees->start[next + 1]; e++)
            seers += sees->sector[e] == sector ? (float)sees->agents[e] : 0;
        const float pull = seers * (1e-4F + self->districts[next].inflow[side] +
                                    self->districts[sector].inflow[side]);
        best = pull > most ? next : best;
        most = fmaxf(most, pull);
    }
    return best;
}

void sectors_clear_the_way(sector_forecast *self, const crowdcut_call *call, int *owner)
{
    for (int s = 0; s < call->items.count; s++) {
        if (call->census->agents[s] > 0 || self->districts[s].usual_agents > 1)
            continue;
        const int source = likely_source(self, call, s);
        if (source != CROWDCUT_NONE)
            owner[s] = owner[source];
    }
}
