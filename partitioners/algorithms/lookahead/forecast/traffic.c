#include "partitioners/algorithms/lookahead/forecast/traffic.h"

#include <math.h>

static const float MEMORY = 1000;    /* ticks over which rates are averaged */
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
    return SIDES / 2 +
           sign_of_step(from % grid->columns, to % grid->columns, grid->columns, grid->periodic_x) +
           3 * sign_of_step(from / grid->columns, to / grid->columns, grid->rows, grid->periodic_y);
}

int sector_beside(const crowdcut_sectors *grid, int sector, int side)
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

bool traffic_observe(traffic *self, const crowdcut_call *call)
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
        for (int side = 0; side < SIDES; side++)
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

/* The occupied sector next to an empty one that is likely to send it most agents: many there see
 * it, and they have been moving that way. Sides count for more than corners. */
static int likely_source(const traffic *self, const crowdcut_call *call, int sector)
{
    const crowdcut_rows *sees = &call->census->sees;
    int best = CROWDCUT_NONE;
    float most = 0;
    for (int side = 0; side < SIDES; side++) {
        const int next = sector_beside(call->setup->sectors, sector, side);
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

/* A sector that is only empty for a while stays with an owner who is still next to it. */
static bool is_held(const traffic *self, const crowdcut_call *call, const int *owner, int sector)
{
    for (int side = 0; side < SIDES && self->districts[sector].usual_agents > 1; side++) {
        const int next = sector_beside(call->setup->sectors, sector, side);
        if (next != CROWDCUT_NONE && call->census->agents[next] > 0 && owner[next] == owner[sector])
            return true;
    }
    return false;
}

void traffic_clear_the_way(const traffic *self, const crowdcut_call *call, int *owner)
{
    for (int s = 0; s < call->items.count; s++) {
        if (call->census->agents[s] > 0 || is_held(self, call, owner, s))
            continue;
        const int source = likely_source(self, call, s);
        if (source != CROWDCUT_NONE)
            owner[s] = owner[source];
    }
}
