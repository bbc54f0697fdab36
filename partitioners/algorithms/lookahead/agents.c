#include "partitioners/algorithms/lookahead/agents.h"

#include <math.h>
#include <stdlib.h>

#include "partitioners/core/simd.h"

enum {
    AXES = 4,
    SCOUTS = 4,          /* agents of a parcel whose sight stands for all */
    PARCELS_A_RANK = 24, /* at least, so that loads can be levelled */
    PARCELS_A_RANK_AFRESH = 200
};

/* A parcel needs no splitting if it has this few agents, or is this narrow in places. */
typedef struct grain {
    int agents;
    float width;
} grain;

static const grain INLAND = {12, 2};

/* Decisions are made near borders. A small crowd can afford to make them agent by agent. */
static grain border_grain(int crowd)
{
    return (grain){1 + (crowd >= 4000) + (crowd >= 8000), 0.7F};
}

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
    grain border;
    float most_load;
    float drift_x[MOMENTS], drift_y[MOMENTS];
} packer;

static axis axis_create(int sectors, double view, bool periodic)
{
    const int places = (int)ceil(sectors / fmax(1, floor(view + 0.5)));
    const double per_sector = (double)places / sectors;
    return (axis){(float)per_sector, (float)fmin(view * per_sector, places), places, periodic};
}

/* Along one axis, for each moment: the place that an agent is in, and the first and last in sight.
 * The gaps are its distances to those two, in view radii. */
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
        out->lost[m] = (m > 0) & ((at < 0) | (at > size));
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
    if (place == seen->first[m])
        return seen->first_gap[m];
    return place == seen->last[m] ? seen->last_gap[m] : 0;
}

static inline int wrapped(const axis *along, int place)
{
    return place + along->places * ((place < 0) - (place >= along->places));
}

VECTORISED static void add_agent(const packer *self, const track *agent, float count, parcel *made)
{
    const float *reach = self->forecast->motion.classes[agent->speed_class].reach;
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
                   .x = middle->at[0],
                   .y = middle->at[1],
                   .items = items};
    const int count = items.end - items.first;
    const int samples = count < SCOUTS ? count : SCOUTS;
    for (int s = 0, before = 0; s < samples; s++) {
        const int upto = (int)((int64_t)count * (s + 1) / samples);
        add_agent(self, &tracks[spots[items.first + before].item], (float)(upto - before), &made);
        before = upto;
    }
    for (int i = items.first; i < items.end; i++)
        made.movers[0] += (float)(self->call->items.previous[spots[i].item] == home);
    made.load[0] = load;
    for (int m = 1; m < MOMENTS; m++) {
        made.load[m] =
            self->forecast->motion.has_exits ? load * made.agents[m] / (float)count : load;
        made.movers[m] = (float)count;
        /* The last plan is the first guess. Only its short stretches have moved up by one. */
        if (!tracks[middle->item].is_new)
            made.route.rank[m] = tracks[middle->item].route.rank[m + (m < MIDWAY - 1)];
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

typedef struct bundle {
    float load, low, high; /* along the axis on which it is widest */
    int widest;
    bool contested;
} bundle;

static bundle measure(const spot *spots, range items)
{
    spot low = spots[items.first];
    spot high = low;
    bundle whole = {0};
    for (int i = items.first; i < items.end; i++) {
        whole.load += spots[i].load;
        whole.contested |= spots[i].contested;
#pragma omp simd
        for (int a = 0; a < AXES; a++) {
            low.at[a] = spots[i].at[a] < low.at[a] ? spots[i].at[a] : low.at[a];
            high.at[a] = spots[i].at[a] > high.at[a] ? spots[i].at[a] : high.at[a];
        }
    }
    for (int a = 1; a < AXES; a++)
        if (high.at[a] - low.at[a] > high.at[whole.widest] - low.at[whole.widest])
            whole.widest = a;
    whole.low = low.at[whole.widest];
    whole.high = high.at[whole.widest];
    return whole;
}

/* Splits like a k-d tree, until the agents are light enough, and close together or few. */
static void pack(const packer *self, range items, int home)
{
    spot *spots = self->forecast->spots.at;
    const bundle whole = measure(spots, items);
    const grain *fine = whole.contested ? &self->border : &INLAND;
    const int count = items.end - items.first;
    const float width = whole.high - whole.low;
    const bool is_small = count <= fine->agents || width * self->x.per_sector <= fine->width;
    if (count == 1 || (is_small && whole.load <= self->most_load)) {
        add_parcel(self, items, whole.load, home);
        return;
    }
    const float cut = width > 1e-3F ? roundest(whole.low, whole.high) : -INFINITY;
    int middle = items.first;
    for (int i = items.first; i < items.end; i++) {
        const spot moved = spots[i];
        spots[i] = spots[middle];
        spots[middle] = moved;
        middle += moved.at[whole.widest] < cut;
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
        const float reach = self->motion.classes[agent->speed_class].reach[MIDWAY] / 2;
        self->spots.at[end[owner[i]]++] =
            (spot){{agent->x, agent->y, agent->vx * reach, agent->vy * reach},
                   (float)call->items.load[i],
                   i,
                   agent->contested};
        load += (double)call->items.load[i];
    }
    return load;
}

static packer packer_create(const agent_forecast *self, const crowdcut_call *call, outlook *ahead)
{
    const crowdcut_sectors *grid = call->setup->sectors;
    return (packer){
        .forecast = self,
        .call = call,
        .ahead = ahead,
        .x = axis_create(grid->columns, grid->view / grid->width, grid->periodic_x),
        .y = axis_create(grid->rows, grid->view / grid->height, grid->periodic_y),
        .border = border_grain(call->items.count),
    };
}

void agents_observe(agent_forecast *self, const crowdcut_call *call, outlook *ahead)
{
    const packer places = packer_create(self, call, ahead);
    const double territory = (1 + (double)ahead->places_seen / call->setup->ranks) /
                             (places.x.per_sector * places.y.per_sector);
    ahead->failed |= !motion_observe(&self->motion, call, territory, &ahead->times) ||
                     !VECTOR_RESIZE(self->spots, (size_t)call->items.count);
}

void agents_forecast(agent_forecast *self, const crowdcut_call *call, const int *owner, bool afresh,
                     outlook *ahead)
{
    if (ahead->failed)
        return;
    packer packing = packer_create(self, call, ahead);
    int end[CROWDCUT_MAX_RANKS + 1] = {0};
    packing.most_load = (float)(lay_out(self, call, owner, end) / call->setup->ranks /
                                (afresh ? PARCELS_A_RANK_AFRESH : PARCELS_A_RANK));
    /* Before any movement is known, the crowd may slide along either axis. */
    for (int m = 0; m < MOMENTS && self->motion.older.count == 0; m++)
        (m % 2 ? packing.drift_x : packing.drift_y)[m] = (float)(m - m % 2 - 3) / MOMENTS;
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
            self->motion.tracks.at[self->spots.at[i].item].contested = each->contested;
        }
    }
}

void agents_forget_plan(agent_forecast *self, const int *owner)
{
    for (size_t i = 0; i < self->motion.tracks.count; i++) {
        self->motion.tracks.at[i].route = itinerary_staying(owner[i]);
        self->motion.tracks.at[i].contested = true;
    }
}

void agents_release(agent_forecast *self)
{
    motion_release(&self->motion);
    free(self->spots.at);
}
