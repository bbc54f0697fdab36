/* At the first stage, places are sectors and sight is exact. A forecast cannot tell where in its
 * sector an agent will stand later, so from then on it sees only its own place, in a coarser grid
 * that is shifted at random. On average that gives a border the same halo, for one pin a stage. */
#include "partitioners/algorithms/lookahead/forecast/agents.h"

#include <math.h>

#include "partitioners/algorithms/lookahead/constants.h"
#include "partitioners/algorithms/lookahead/forecast/coarsen.h"
#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/simd.h"

/* One direction of each stage's grid of places. */
typedef struct axis {
    float sectors, wraps; /* 1 if periodic */
    float per_sector[STAGES], shift[STAGES];
    int places[STAGES];
} axis;

typedef struct atlas {
    axis along[CROWDCUT_MAX_AXES];
} atlas;

/* A vertex's place along one axis. */
typedef struct bearing {
    int place[STAGES], off_map[STAGES];
} bearing;

/* A later place is a little wider than the ground that an agent sees. An irrational `stride`
 * spreads the shifts evenly. */
static axis axis_create(int sectors, double view, bool periodic, double stride, uint64_t *random)
{
    axis made = {.sectors = (float)sectors, .wraps = periodic};
    const double width = PLACE_WIDTH * (1 + 1.8 * view);
    const int places = (int)fmax(1, rint(sectors / width));
    const double shift = random_below(random, 1024) / 1024.0;
    for (int m = 0; m < STAGES; m++) {
        made.places[m] = periodic ? places : places + 2;
        made.per_sector[m] = (float)(periodic ? (double)places / sectors : 1 / width);
        made.shift[m] = (float)fmod(shift + m * stride, 1);
    }
    return made;
}

static inline void head_along(const axis *along, float start, float speed, const float *reach,
                              bearing *out)
{
    const float size = along->sectors;
    start = start < 0 ? 0 : start > size ? size : start;
#pragma omp simd
    for (int m = 0; m < STAGES; m++) {
        float at = start + speed * reach[m];
        at -= along->wraps * size * floorf(at * (1 / size));
        out->off_map[m] = (m > 0) & (along->wraps == 0) & ((at < 0) | (at > size));
        at = at > 0 ? at : 0;
        at = at < size ? at : size;
        const int place = (int)(at * along->per_sector[m] + along->shift[m]);
        out->place[m] = place < along->places[m] ? place : along->wraps > 0 ? 0 : place - 1;
    }
}

/* Pins the vertex's own place at each stage. Until somebody has left, the map's edge is a wall. */
FOR_FIXED_AXES void pin_own_places(const atlas *grids, int axes, const bearing *course,
                                   bool has_exits, int place_now, vertex *pinned, hypergraph *graph)
{
    const int may_leave = has_exits;
    int key[STAGES];
#pragma omp simd
    for (int m = 0; m < STAGES; m++) {
        int place = 0;
        int is_off_map = 0;
#pragma GCC unroll 3
        for (int a = axes - 1; a >= 0; a--) {
            place = place * grids->along[a].places[m] + course[a].place[m];
            is_off_map |= course[a].off_map[m];
        }
        pinned->agents[m] = may_leave & is_off_map ? 0 : (float)pinned->items;
        key[m] = hypergraph_key(place, m);
    }
    key[0] = hypergraph_key(place_now, 0);
    for (int m = 0; m < STAGES; m++)
        if (pinned->agents[m] > 0)
            hypergraph_pin(graph, pinned, key[m], pinned->agents[m]);
}

FOR_FIXED_AXES bool pin_vertices_along(const motion *seen, const sight *now, const atlas *grids,
                                       int axes, hypergraph *graph)
{
    for (size_t p = 0; p < graph->vertices.count; p++) {
        vertex *each = &graph->vertices.at[p];
        const track *leader = &seen->tracks.at[each->item];
        const float *reach = seen->classes[leader->speed_class].reach;
        const range row = {now->others.start[each->item], now->others.start[each->item + 1]};
        if (!hypergraph_reserve_pins(graph, each, (size_t)(STAGES + row.end - row.first)))
            return false;
        each->decay = SIGHT_DECAY * track_dot(leader, leader);
        bearing course[CROWDCUT_MAX_AXES];
#pragma GCC unroll 3
        for (int a = 0; a < axes; a++) {
            each->at[a] = leader->at[a] + leader->velocity[a] * reach[MIDWAY - 1];
            head_along(&grids->along[a], leader->at[a], leader->velocity[a], reach, &course[a]);
        }
        pin_own_places(grids, axes, course, seen->has_exits, now->own[each->item], each, graph);
        for (int e = row.first; e < row.end; e++)
            hypergraph_pin(graph, each, hypergraph_key(now->others.sector[e], 0), 0);
    }
    return true;
}

VECTORISED static bool pin_vertices(const motion *seen, const sight *now, const atlas *grids,
                                    int axes, hypergraph *graph)
{
    return axes == 2 ? pin_vertices_along(seen, now, grids, 2, graph)
                     : pin_vertices_along(seen, now, grids, 3, graph);
}

bool agents_forecast(motion *seen, const sight *now, const crowdcut_call *call, const int *owner,
                     float foresight, uint64_t *random, hypergraph *graph)
{
    static const double STRIDE[CROWDCUT_MAX_AXES] = {0.7549, 0.5698, 0.4142};
    const crowdcut_sectors *grid = call->setup->sectors;
    const int axes = sector_axes(grid);
    atlas grids = {0};
    float places_a_sector = 1;
    for (int a = 0; a < axes; a++) {
        grids.along[a] = axis_create(grid->cells[a], grid->view / grid->size[a], grid->periodic[a],
                                     STRIDE[a], random);
        places_a_sector *= (float)sight_places_along(grid, a) / (float)grid->cells[a];
    }
    const double sectors_a_rank =
        (1 + (double)graph->places_seen / call->setup->ranks) / places_a_sector;
    return motion_observe(seen, call, owner, pow(sectors_a_rank, 2.0 / axes), foresight,
                          &graph->times) &&
           coarsen_agents(seen, now, call, grids.along[0].per_sector[1] / 2, graph) &&
           pin_vertices(seen, now, &grids, axes, graph);
}

void agents_remember(motion *seen, const hypergraph *graph)
{
    for (size_t i = 0; i < seen->tracks.count; i++)
        seen->tracks.at[i].path = graph->vertices.at[graph->vertex_of.at[i]].path;
}
