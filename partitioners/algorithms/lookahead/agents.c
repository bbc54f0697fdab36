#include "partitioners/algorithms/lookahead/agents.h"

#include <math.h>
#include <stdlib.h>

#include "partitioners/core/simd.h"

enum { AXES = 4 };

/* One direction of the grid of places. A place is a sector, or several if agents see far. */
typedef struct axis {
    float per_sector, view;
    int places;
    bool periodic;
} axis;

typedef struct packer {
    const agent_forecast *forecast;
    const crowdcut_call *call;
    outlook *ahead;
    axis x, y;
    float least_load, most_load; /* of a parcel that is split */
    float drift_x[MOMENTS], drift_y[MOMENTS];
} packer;

static axis axis_create(int sectors, double view, bool periodic)
{
    const int places = (int)ceil(sectors / fmax(1, floor(view + 0.5)));
    const double per_sector = (double)places / sectors;
    return (axis){(float)per_sector, (float)fmin(view * per_sector, places), places, periodic};
}

/* Along one axis, for each moment: the place that an agent is in, and the first and last in sight.
 * The gaps are its distances to those two. */
typedef struct sighting {
    int own[MOMENTS], first[MOMENTS], last[MOMENTS], lost[MOMENTS];
    float first_gap[MOMENTS], last_gap[MOMENTS];
} sighting;

static inline void sight_along(const axis *along, float start, float speed, const float *reach,
                               const float *drift, sighting *out)
{
    const float size = (float)along->places;
    const float wraps = along->periodic;
    const float low = along->periodic ? -size : 0;
    const float high = along->periodic ? 2 * size - 1 : size - 1;
    start = start * along->per_sector;
    start = start < 0 ? 0 : start > size ? size : start;
#pragma omp simd
    for (int m = 0; m < MOMENTS; m++) {
        float at = start + speed * along->per_sector * reach[m] + drift[m];
        at -= wraps * size * floorf(at / size);
        out->lost[m] = (m > 0) & ((at < -0.5F) | (at > size + 0.5F));
        at = at > 0 ? at : 0;
        at = at < size ? at : size;
        const float own = floorf(at < size - 1 ? at : size - 1);
        float first = floorf(at - along->view);
        float last = floorf(at + along->view);
        first = first < low ? low : first > own ? own : first;
        last = last > high ? high : last;
        out->own[m] = (int)own;
        out->first[m] = (int)first;
        out->last[m] = (int)last;
        out->first_gap[m] = first < own ? (at - first - 1) / along->view : 0;
        out->last_gap[m] = last > own ? (last - at) / along->view : 0;
    }
}

static inline float gap_to(const sighting *seen, int m, int place)
{
    return place == seen->first[m]  ? seen->first_gap[m]
           : place == seen->last[m] ? seen->last_gap[m]
                                    : 0;
}

static inline int wrapped(const axis *along, int place)
{
    return place < 0                ? place + along->places
           : place >= along->places ? place - along->places
                                    : place;
}

VECTORISED static void add_agent(const packer *self, const track *agent, float count, parcel *made)
{
    const float *reach = self->forecast->motion.reach[agent->speed_class];
    sighting x;
    sighting y;
    sight_along(&self->x, agent->x, agent->vx, reach, self->drift_x, &x);
    sight_along(&self->y, agent->y, agent->vy, reach, self->drift_y, &y);
    for (int m = 0; m < MOMENTS; m++) {
        if (x.lost[m] || y.lost[m])
            continue;
        made->agents[m] += count;
        for (int row = y.first[m]; row <= y.last[m]; row++) {
            const float room = 1 - gap_to(&y, m, row) * gap_to(&y, m, row);
            const int row_start = wrapped(&self->y, row) * self->x.places;
            for (int column = x.first[m]; column <= x.last[m]; column++)
                if (gap_to(&x, m, column) * gap_to(&x, m, column) < room)
                    outlook_pin(self->ahead, row_start + wrapped(&self->x, column), m, count,
                                (float)(row == y.own[m] && column == x.own[m]) * count);
        }
    }
}

static void add_parcel(const packer *self, range items, float load, int home)
{
    const spot *spots = self->forecast->spots.at;
    const track *tracks = self->forecast->motion.tracks.at;
    const spot *middle = &spots[(items.first + items.end) / 2];
    parcel made = {.route = itinerary_staying(home),
                   .home = home,
                   .x = middle->at[0] + middle->at[2],
                   .y = middle->at[1] + middle->at[3],
                   .items = items};
    const int count = items.end - items.first;
    const int samples = count < 1000.0F ? count : (int)1000.0F;
    for (int s = 0, before = 0; s < samples; s++) {
        const int upto = (int)((int64_t)count * (s + 1) / samples);
        add_agent(self, &tracks[spots[items.first + before].item], (float)(upto - before), &made);
        before = upto;
    }
    for (int i = items.first; i < items.end; i++)
        made.movers[0] += self->call->items.previous[spots[i].item] == home;
    made.load[0] = load;
    for (int m = 1; m < MOMENTS; m++) {
        made.load[m] = load;
        made.movers[m] = (float)count;
        if (!tracks[middle->item].is_new)
            made.route.rank[m] = tracks[middle->item].route.rank[m + (m < 3.0F)];
    }
    outlook_add(self->ahead, &made);
}

/* The multiple of the largest power of two well inside a range, which lines up with sectors. */
static float roundest(float low, float high)
{
    const float margin = (high - low) / 8;
    float step = ldexpf(2, ilogbf(high - low));
    while (floorf((high - margin) / step) * step < low + margin)
        step /= 2;
    return floorf((high - margin) / step) * step;
}

/* Splits like a k-d tree, until the agents are close together or few. */
static void pack(const packer *self, range items, int home)
{
    spot *spots = self->forecast->spots.at;
    spot low = spots[items.first];
    spot high = low;
    float load = 0;
    for (int i = items.first; i < items.end; i++) {
        load += spots[i].load;
#pragma omp simd
        for (int a = 0; a < AXES; a++) {
            low.at[a] = spots[i].at[a] < low.at[a] ? spots[i].at[a] : low.at[a];
            high.at[a] = spots[i].at[a] > high.at[a] ? spots[i].at[a] : high.at[a];
        }
    }
    int widest = 0;
    for (int a = 1; a < AXES; a++)
        widest = high.at[a] - low.at[a] > high.at[widest] - low.at[widest] ? a : widest;
    const float width = high.at[widest] - low.at[widest];
    if (items.end - items.first == 1 ||
        load <= (width * self->x.per_sector > 0.5F ? self->least_load : self->most_load)) {
        add_parcel(self, items, load, home);
        return;
    }
    const float cut = width > 1e-3F ? roundest(low.at[widest], high.at[widest]) : -INFINITY;
    int middle = items.first;
    for (int i = items.first; i < items.end; i++) {
        const spot moved = spots[i];
        spots[i] = spots[middle];
        spots[middle] = moved;
        middle += moved.at[widest] < cut;
    }
    if (middle == items.first || middle == items.end)
        middle = (items.first + items.end) / 2;
    pack(self, (range){items.first, middle}, home);
    pack(self, (range){middle, items.end}, home);
}

/* Orders the spots by owner, notes where each owner's end, and gives their load. */
static double lay_out(agent_forecast *self, const crowdcut_call *call, const int *owner, int *end)
{
    for (int i = 0; i < call->items.count; i++)
        end[owner[i] + 1]++;
    for (int r = 1; r < call->setup->ranks; r++)
        end[r] += end[r - 1];
    double load = 0;
    for (int i = 0; i < call->items.count; i++) {
        const track *agent = &self->motion.tracks.at[i];
        const float reach = self->motion.reach[agent->speed_class][MIDWAY] * 0.5F;
        self->spots.at[end[owner[i]]++] =
            (spot){{agent->x, agent->y, agent->vx * reach, agent->vy * reach},
                   (float)call->items.load[i],
                   i};
        load += (double)call->items.load[i];
    }
    return load;
}

void agents_forecast(agent_forecast *self, const crowdcut_call *call, const int *owner,
                     outlook *ahead)
{
    if (!motion_observe(&self->motion, call, &ahead->times) ||
        !VECTOR_RESIZE(self->spots, (size_t)call->items.count)) {
        ahead->failed = true;
        return;
    }
    const crowdcut_sectors *grid = call->setup->sectors;
    int end[CROWDCUT_MAX_RANKS + 1] = {0};
    const float fair_load = (float)(lay_out(self, call, owner, end) / call->setup->ranks);
    packer packing = {
        .forecast = self,
        .call = call,
        .ahead = ahead,
        .x = axis_create(grid->columns, grid->view / grid->width, grid->periodic_x),
        .y = axis_create(grid->rows, grid->view / grid->height, grid->periodic_y),
        .least_load = fair_load / 200.0F,
        .most_load = fair_load / 24.0F,
    };
    /* Before any movement is known, the crowd may come to lie any way across the sectors. */
    for (int m = 1; m < MOMENTS && self->motion.older.count == 0; m++) {
        packing.drift_x[m] = (float)((3 * m + MIDWAY) % MOMENTS - MIDWAY) / MOMENTS;
        packing.drift_y[m] = (float)((m + MIDWAY) % MOMENTS - MIDWAY) / MOMENTS;
    }
    for (int r = 0, first = 0; r < call->setup->ranks; first = end[r++])
        if (first < end[r])
            pack(&packing, (range){first, end[r]}, r);
}

void agents_adopt(agent_forecast *self, const outlook *ahead, int *owner)
{
    for (size_t p = 0; p < ahead->parcels.count; p++) {
        const parcel *each = &ahead->parcels.at[p];
        for (int i = each->items.first; i < each->items.end; i++) {
            owner[self->spots.at[i].item] = each->route.rank[0];
            self->motion.tracks.at[self->spots.at[i].item].route = each->route;
        }
    }
}

void agents_release(agent_forecast *self)
{
    motion_release(&self->motion);
    free(self->spots.at);
}
