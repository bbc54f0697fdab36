/* At the first moment, places are sectors and sight is exact. A forecast cannot tell where in its
 * sector an agent will stand later, so from then on it sees only its own place, in a coarser grid
 * that is shifted at random. On average that gives a border the same halo, for one pin a moment. */
#include "partitioners/algorithms/lookahead/forecast/agents.h"

#include <math.h>

#include "partitioners/algorithms/lookahead/forecast/pack.h"
#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/simd.h"

enum { AROUND = 8 };

/* Exact sight is half forgotten once an agent has walked a sixth of a sector. */
static const float HASTE = 36;

/* One direction of each moment's grid of places. */
typedef struct axis {
    float sectors, wraps; /* 1 if periodic */
    float view;           /* in the first moment's places */
    float per_sector[MOMENTS], shift[MOMENTS];
    int places[MOMENTS];
} axis;

typedef struct atlas {
    axis x, y;
} atlas;

/* A parcel's place along one axis. */
typedef struct bearing {
    int place[MOMENTS], off_map[MOMENTS];
    float inside; /* how far into its first place it stands, from 0 to 1 */
} bearing;

/* A later place is a little wider than the ground that an agent sees. An irrational `stride`
 * spreads the shifts evenly. */
static axis axis_create(int sectors, double view, bool periodic, double stride, uint64_t *random)
{
    axis made = {.sectors = (float)sectors, .wraps = periodic};
    /* Sectors are merged until sight ends about at the next place. */
    made.places[0] = (int)ceil(sectors / fmax(1, floor(view + 0.5)));
    made.per_sector[0] = (float)made.places[0] / made.sectors;
    made.view = (float)view * made.per_sector[0];
    const double width = 1.2 * (1 + 1.8 * view);
    const int places = (int)fmax(1, rint(sectors / width));
    const double shift = random_below(random, 1024) / 1024.0;
    for (int m = 1; m < MOMENTS; m++) {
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
    float scaled[MOMENTS];
    start = start < 0 ? 0 : start > size ? size : start;
#pragma omp simd
    for (int m = 0; m < MOMENTS; m++) {
        float at = start + speed * reach[m];
        at -= along->wraps * size * floorf(at * (1 / size));
        out->off_map[m] = (m > 0) & (along->wraps == 0) & ((at < 0) | (at > size));
        at = at > 0 ? at : 0;
        at = at < size ? at : size;
        scaled[m] = at * along->per_sector[m] + along->shift[m];
        const int place = (int)scaled[m];
        out->place[m] = place < along->places[m] ? place : along->wraps > 0 ? 0 : place - 1;
    }
    out->inside = scaled[0] - (along->wraps > 0 ? floorf(scaled[0]) : (float)out->place[0]);
}

/* Pins the places in sight at the first moment, other than the parcel's own. */
static inline void pin_neighbours(const atlas *grids, const bearing *x, const bearing *y,
                                  parcel *seer, outlook *ahead)
{
    static const int EAST[AROUND] = {-1, 0, 1, -1, 1, -1, 0, 1};
    static const int NORTH[AROUND] = {-1, -1, -1, 0, 0, 1, 1, 1};
    const int columns = grids->x.places[0];
    const int rows = grids->y.places[0];
    const int wrap_x = grids->x.wraps > 0 ? columns : 0;
    const int wrap_y = grids->y.wraps > 0 ? rows : 0;
    int key[AROUND];
    unsigned in_sight = 0;
#pragma omp simd reduction(| : in_sight)
    for (int side = 0; side < AROUND; side++) {
        const float gap_x = EAST[side] < 0 ? x->inside : EAST[side] > 0 ? 1 - x->inside : 0;
        const float gap_y = NORTH[side] < 0 ? y->inside : NORTH[side] > 0 ? 1 - y->inside : 0;
        int column = x->place[0] + EAST[side];
        int row = y->place[0] + NORTH[side];
        column += column < 0 ? wrap_x : column >= columns ? -wrap_x : 0;
        row += row < 0 ? wrap_y : row >= rows ? -wrap_y : 0;
        key[side] = outlook_key(row * columns + column, 0);
        in_sight |= (unsigned)((gap_x * gap_x + gap_y * gap_y < grids->x.view * grids->y.view) &
                               (column >= 0) & (column < columns) & (row >= 0) & (row < rows))
                    << side;
    }
    for (; in_sight; in_sight &= in_sight - 1)
        outlook_pin(ahead, seer, key[__builtin_ctz(in_sight)], 0);
}

/* Pins the parcel's own place at each moment. Until somebody has left, the map's edge is a wall. */
static inline void pin_own_places(const atlas *grids, const bearing *x, const bearing *y,
                                  bool has_exits, parcel *seer, outlook *ahead)
{
    const int may_leave = has_exits;
    int key[MOMENTS];
#pragma omp simd
    for (int m = 0; m < MOMENTS; m++) {
        seer->agents[m] = may_leave & (x->off_map[m] | y->off_map[m]) ? 0 : (float)seer->items;
        key[m] = outlook_key(y->place[m] * grids->x.places[m] + x->place[m], m);
    }
    for (int m = 0; m < MOMENTS; m++)
        if (seer->agents[m] > 0)
            outlook_pin(ahead, seer, key[m], seer->agents[m]);
}

VECTORISED static bool pin_parcels(const motion *seen, const atlas *grids, outlook *ahead)
{
    for (size_t p = 0; p < ahead->parcels.count; p++) {
        parcel *each = &ahead->parcels.at[p];
        const track *leader = &seen->tracks.at[each->item];
        const float *reach = seen->classes[leader->speed_class].reach;
        if (!outlook_reserve_pins(ahead, each, MOMENTS + AROUND))
            return false;
        each->haste = HASTE * (leader->vx * leader->vx + leader->vy * leader->vy);
        each->x = leader->x + leader->vx * reach[MIDWAY - 1];
        each->y = leader->y + leader->vy * reach[MIDWAY - 1];
        bearing x;
        bearing y;
        head_along(&grids->x, leader->x, leader->vx, reach, &x);
        head_along(&grids->y, leader->y, leader->vy, reach, &y);
        pin_own_places(grids, &x, &y, seen->has_exits, each, ahead);
        pin_neighbours(grids, &x, &y, each, ahead);
    }
    return true;
}

bool agents_forecast(motion *seen, const crowdcut_call *call, const int *owner, uint64_t *random,
                     outlook *ahead)
{
    const crowdcut_sectors *grid = call->setup->sectors;
    atlas grids;
    grids.x =
        axis_create(grid->columns, grid->view / grid->width, grid->periodic_x, 0.7549, random);
    grids.y = axis_create(grid->rows, grid->view / grid->height, grid->periodic_y, 0.5698, random);
    const double territory = (1 + (double)ahead->places_seen / call->setup->ranks) /
                             (grids.x.per_sector[0] * grids.y.per_sector[0]);
    return motion_observe(seen, call, owner, territory, &ahead->times) &&
           pack_agents(seen, call, grids.x.per_sector[1] / 2, ahead) &&
           pin_parcels(seen, &grids, ahead);
}

void agents_remember(motion *seen, const outlook *ahead)
{
    for (size_t i = 0; i < seen->tracks.count; i++)
        seen->tracks.at[i].route = ahead->parcels.at[ahead->parcel_of.at[i]].route;
}
