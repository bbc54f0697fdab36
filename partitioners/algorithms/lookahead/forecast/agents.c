/* At the first moment, places are sectors and sight is exact. A forecast cannot tell where in its
 * sector an agent will stand later, so from then on it sees only its own place, in a coarser grid
 * that is shifted at random. On average that gives a border the same halo, for one pin a moment. */
#include "partitioners/algorithms/lookahead/forecast/agents.h"

#include <math.h>

#include "partitioners/algorithms/lookahead/forecast/pack.h"
#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/simd.h"

enum { FLAT_AROUND = 8, MOST_AROUND = 26 };

/* The steps to the places around one, those in its own layer first. */
// clang-format off
static const int STEP[CROWDCUT_MAX_AXES][MOST_AROUND] = {
    {-1,  0,  1, -1, 1, -1, 0, 1,   -1,  0,  1, -1,  0,  1, -1,  0,  1,   -1,  0,  1, -1, 0, 1, -1, 0, 1},
    {-1, -1, -1,  0, 0,  1, 1, 1,   -1, -1, -1,  0,  0,  0,  1,  1,  1,   -1, -1, -1,  0, 0, 0,  1, 1, 1},
    { 0,  0,  0,  0, 0,  0, 0, 0,   -1, -1, -1, -1, -1, -1, -1, -1, -1,    1,  1,  1,  1, 1, 1,  1, 1, 1}};
// clang-format on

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
    axis along[CROWDCUT_MAX_AXES];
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
FOR_FIXED_AXES void pin_neighbours(const atlas *grids, int axes, const bearing *course,
                                   parcel *seer, outlook *ahead)
{
    const int around = axes == 2 ? FLAT_AROUND : MOST_AROUND;
    const float view_squared = grids->along[0].view * grids->along[1].view;
    int key[MOST_AROUND];
    unsigned in_sight = 0;
#pragma omp simd reduction(| : in_sight)
    for (int side = 0; side < around; side++) {
        float distance_squared = 0;
        int place = 0;
        int is_on_map = 1;
#pragma GCC unroll 3
        for (int a = axes - 1; a >= 0; a--) {
            const int places = grids->along[a].places[0];
            const int wrap = grids->along[a].wraps > 0 ? places : 0;
            const int step = STEP[a][side];
            const float gap = step < 0 ? course[a].inside : step > 0 ? 1 - course[a].inside : 0;
            int next = course[a].place[0] + step;
            next += next < 0 ? wrap : next >= places ? -wrap : 0;
            distance_squared += gap * gap;
            is_on_map &= (next >= 0) & (next < places);
            place = place * places + next;
        }
        key[side] = outlook_key(place, 0);
        in_sight |= (unsigned)((distance_squared < view_squared) & is_on_map) << side;
    }
    for (; in_sight; in_sight &= in_sight - 1)
        outlook_pin(ahead, seer, key[__builtin_ctz(in_sight)], 0);
}

/* Pins the parcel's own place at each moment. Until somebody has left, the map's edge is a wall. */
FOR_FIXED_AXES void pin_own_places(const atlas *grids, int axes, const bearing *course,
                                   bool has_exits, parcel *seer, outlook *ahead)
{
    const int may_leave = has_exits;
    int key[MOMENTS];
#pragma omp simd
    for (int m = 0; m < MOMENTS; m++) {
        int place = 0;
        int is_off_map = 0;
#pragma GCC unroll 3
        for (int a = axes - 1; a >= 0; a--) {
            place = place * grids->along[a].places[m] + course[a].place[m];
            is_off_map |= course[a].off_map[m];
        }
        seer->agents[m] = may_leave & is_off_map ? 0 : (float)seer->items;
        key[m] = outlook_key(place, m);
    }
    for (int m = 0; m < MOMENTS; m++)
        if (seer->agents[m] > 0)
            outlook_pin(ahead, seer, key[m], seer->agents[m]);
}

FOR_FIXED_AXES bool pin_parcels_along(const motion *seen, const atlas *grids, int axes,
                                      outlook *ahead)
{
    for (size_t p = 0; p < ahead->parcels.count; p++) {
        parcel *each = &ahead->parcels.at[p];
        const track *leader = &seen->tracks.at[each->item];
        const float *reach = seen->classes[leader->speed_class].reach;
        if (!outlook_reserve_pins(ahead, each, MOMENTS + MOST_AROUND))
            return false;
        each->haste = HASTE * track_dot(leader, leader);
        bearing course[CROWDCUT_MAX_AXES];
#pragma GCC unroll 3
        for (int a = 0; a < axes; a++) {
            each->at[a] = leader->at[a] + leader->velocity[a] * reach[MIDWAY - 1];
            head_along(&grids->along[a], leader->at[a], leader->velocity[a], reach, &course[a]);
        }
        pin_own_places(grids, axes, course, seen->has_exits, each, ahead);
        pin_neighbours(grids, axes, course, each, ahead);
    }
    return true;
}

VECTORISED static bool pin_parcels(const motion *seen, const atlas *grids, int axes, outlook *ahead)
{
    return axes == 2 ? pin_parcels_along(seen, grids, 2, ahead)
                     : pin_parcels_along(seen, grids, 3, ahead);
}

bool agents_forecast(motion *seen, const crowdcut_call *call, const int *owner, uint64_t *random,
                     outlook *ahead)
{
    static const double STRIDE[CROWDCUT_MAX_AXES] = {0.7549, 0.5698, 0.4142};
    const crowdcut_sectors *grid = call->setup->sectors;
    const int axes = sector_axes(grid);
    atlas grids = {0};
    float places_a_sector = 1;
    for (int a = 0; a < axes; a++) {
        grids.along[a] = axis_create(grid->cells[a], grid->view / grid->size[a], grid->periodic[a],
                                     STRIDE[a], random);
        places_a_sector *= grids.along[a].per_sector[0];
    }
    const double sectors_a_rank =
        (1 + (double)ahead->places_seen / call->setup->ranks) / places_a_sector;
    return motion_observe(seen, call, owner, pow(sectors_a_rank, 2.0 / axes), &ahead->times) &&
           pack_agents(seen, call, grids.along[0].per_sector[1] / 2, ahead) &&
           pin_parcels(seen, &grids, axes, ahead);
}

void agents_remember(motion *seen, const outlook *ahead)
{
    for (size_t i = 0; i < seen->tracks.count; i++)
        seen->tracks.at[i].route = ahead->parcels.at[ahead->parcel_of.at[i]].route;
}
