#include "partitioners/algorithms/lookahead/forecast/traffic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    int from = grid->cell[sector];
    int to = grid->cell[other];
    int side = count_sides(grid) / 2;
    for (int a = 0, stride = 1; a < sector_axes(grid); a++, stride *= 3) {
        const int cells = grid->cells[a];
        side += stride * sign_of_step(from % cells, to % cells, cells, grid->periodic[a]);
        from /= cells;
        to /= cells;
    }
    return side;
}

void sectors_beside(const crowdcut_sectors *grid, int sector, int beside[MOST_SIDES])
{
    enum { OFF_MAP = -(1 << 28) }; /* keeps a sum over the axes negative */
    int offset[CROWDCUT_MAX_AXES][3] = {0};
    for (int a = 0, rest = grid->cell[sector], stride = 1; a < sector_axes(grid); a++) {
        const int cells = grid->cells[a];
        const int own = rest % cells;
        offset[a][0] = own > 0             ? (own - 1) * stride
                       : grid->periodic[a] ? (cells - 1) * stride
                                           : OFF_MAP;
        offset[a][1] = own * stride;
        offset[a][2] = own + 1 < cells ? (own + 1) * stride : grid->periodic[a] ? 0 : OFF_MAP;
        rest /= cells;
        stride *= cells;
    }
    for (int z = 0; 9 * z < count_sides(grid); z++)
        for (int y = 0; y < 3; y++)
            for (int x = 0; x < 3; x++) {
                const int cell = offset[0][x] + offset[1][y] + offset[2][z];
                *beside++ =
                    cell < 0 || cell == grid->cell[sector] ? CROWDCUT_NONE : grid->of_cell[cell];
            }
}

static void create_districts(traffic *self, const crowdcut_sectors *grid)
{
    const size_t sides = (size_t)count_sides(grid);
    float *inflows = ARENA_NEW(&self->memory, float, sides *(size_t)grid->count);
    self->districts = ARENA_NEW(&self->memory, district, grid->count);
    for (int s = 0; s < grid->count && !self->memory.failed; s++)
        self->districts[s].inflow = inflows + sides * (size_t)s;
}

bool traffic_observe(traffic *self, const crowdcut_call *call)
{
    const crowdcut_sectors *grid = call->setup->sectors;
    const crowdcut_rows *arrivals = &call->census->arrivals;
    if (!self->districts)
        create_districts(self, grid);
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
        for (int side = 0; side < count_sides(grid); side++)
            each->inflow[side] *= kept;
        for (int a = arrivals->start[s]; a < arrivals->start[s + 1]; a++)
            each->inflow[side_of(grid, s, arrivals->sector[a])] +=
                per_tick * (float)arrivals->agents[a];
        if (agents == 0 && each->usual_agents < DESERTED) {
            *each = (district){.inflow = each->inflow};
            memset(each->inflow, 0, (size_t)count_sides(grid) * sizeof *each->inflow);
        }
    }
    self->tick = call->tick;
    return true;
}

/* The occupied sector next to an empty one that is likely to send it most agents: many there see
 * it, and they have been moving that way. Faces count for more than corners. */
static int likely_source(const traffic *self, const crowdcut_call *call, int sector,
                         const int *beside)
{
    const crowdcut_rows *sees = &call->census->sees;
    int best = CROWDCUT_NONE;
    float most = 0;
    const int sides = count_sides(call->setup->sectors);
    for (int side = 0; side < sides; side++) {
        const int next = beside[side];
        if (next == CROWDCUT_NONE || call->census->agents[next] == 0)
            continue;
        const int step = abs(side - sides / 2);
        float seers = step == 1 || step == 3 || step == 9 ? 0.2F : 0.1F;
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
static bool is_held(const traffic *self, const crowdcut_call *call, const int *owner, int sector,
                    const int *beside)
{
    const int sides = count_sides(call->setup->sectors);
    for (int side = 0; side < sides && self->districts[sector].usual_agents > 1; side++) {
        const int next = beside[side];
        if (next != CROWDCUT_NONE && call->census->agents[next] > 0 && owner[next] == owner[sector])
            return true;
    }
    return false;
}

void traffic_clear_the_way(const traffic *self, const crowdcut_call *call, int *owner)
{
    for (int s = 0; s < call->items.count; s++) {
        if (call->census->agents[s] > 0)
            continue;
        int beside[MOST_SIDES];
        sectors_beside(call->setup->sectors, s, beside);
        if (is_held(self, call, owner, s, beside))
            continue;
        const int source = likely_source(self, call, s, beside);
        if (source != CROWDCUT_NONE)
            owner[s] = owner[source];
    }
}
