/* Cars on a crooked lattice of two-way streets, with a tick and a frame each second. Each direction
 * of a street is a road, and a sector. A car keeps its distance from the one ahead, waits at red
 * lights, and takes any turn that brings it nearer to its goal. */
#include <glib.h>
#include <math.h>

#include "scenarios/crowd/random.h"
#include "scenarios/sectors/map.h"
#include "scenarios/synthetic/synthetic.h"

enum {
    PER_UNIT = 100,
    USUAL_CARS = 4000,
    USUAL_DURATION_S = 900,
    CARS_PER_JUNCTION = 12,
    LIGHT_PHASE_S = 20,
    PATIENCE_S = 120 /* a car that stands for so long is taken out, which ends gridlock */
};
static const double BLOCK_M = 150;
static const double LANE_M = 2;
static const double HEADWAY_M = 7.5;
static const double SPEED_M_S = 13.9;
static const double VIEW_M = 50;

typedef struct road {
    int from, to;
    double length;
    double last; /* how far the hindmost car has come; infinite for none */
} road;

typedef struct car {
    uint64_t id;
    int road, goal, waited_s;
    double along;
} car;

typedef struct traffic {
    source base;
    int columns, rows;
    bool has_rush_hour;
    uint64_t seed, next_id;
    double departures, due; /* in a second on average, and those not yet made */
    GArray *roads, *cars;
    int (*leaving)[4]; /* by junction: the roads east, west, north and south, or CROWDCUT_NONE */
    sector_map *map;
    GPtrArray *owned;
    uint64_t *id;
    int32_t *x, *y;
    int *road;
    frame frame;
} traffic;

static road *road_at(const traffic *self, int number)
{
    return &g_array_index(self->roads, road, (guint)number);
}

static void *own(traffic *self, size_t count, size_t size)
{
    g_ptr_array_add(self->owned, g_malloc0_n(count, size));
    return self->owned->pdata[self->owned->len - 1];
}

static double junction_at(const traffic *self, int junction, int axis)
{
    const int place = axis ? junction / self->columns : junction % self->columns;
    const uniform_pair shift = random_pair(self->seed, STREAM_START, (uint64_t)junction, 0);
    return round(BLOCK_M * (place + 0.3 + 0.4 * (axis ? shift.second : shift.first)));
}

static void lay_roads(traffic *self)
{
    self->leaving = own(self, (size_t)self->columns * (size_t)self->rows, sizeof *self->leaving);
    for (int j = 0; j < self->columns * self->rows; j++) {
        const int column = j % self->columns;
        const int row = j / self->columns;
        const bool exists[] = {column + 1 < self->columns, column > 0, row + 1 < self->rows,
                               row > 0};
        const int to[] = {j + 1, j - 1, j + self->columns, j - self->columns};
        for (int way = 0; way < 4; way++) {
            self->leaving[j][way] = exists[way] ? (int)self->roads->len : CROWDCUT_NONE;
            if (exists[way])
                g_array_append_vals(self->roads, &(road){j, to[way], .last = INFINITY}, 1);
        }
    }
}

/* Roads are neighbours where one ends and the other starts. */
static void describe_roads(traffic *self)
{
    for (int r = 0; r < (int)self->roads->len; r++) {
        road *each = road_at(self, r);
        const double x = junction_at(self, each->from, 0);
        const double y = junction_at(self, each->from, 1);
        const double dx = junction_at(self, each->to, 0) - x;
        const double dy = junction_at(self, each->to, 1) - y;
        each->length = sqrt(dx * dx + dy * dy);
        g_autofree char *name = g_strdup_printf("%dto%d", each->from, each->to);
        sector_map_add(self->map, name);
        for (int end = 0; end <= 1; end++)
            sector_map_add_point(self->map, x + end * dx + LANE_M * dy / each->length,
                                 y + end * dy - LANE_M * dx / each->length);
        sector_map_end_path(self->map);
    }
    for (int r = 0; r < (int)self->roads->len; r++)
        for (int way = 0; way < 4; way++)
            if (self->leaving[road_at(self, r)->to][way] != CROWDCUT_NONE)
                sector_map_link(self->map, r, self->leaving[road_at(self, r)->to][way]);
    sector_map_seal(self->map, NULL);
}

/* CROWDCUT_NONE at the goal. */
static int next_road(const traffic *self, const car *one, int junction)
{
    const int east = one->goal % self->columns - junction % self->columns;
    const int north = one->goal / self->columns - junction / self->columns;
    const double random = random_pair(self->seed, STREAM_LANE, one->id, (uint64_t)junction).first;
    if (junction == one->goal)
        return CROWDCUT_NONE;
    const bool sideways = random * (abs(east) + abs(north)) < abs(east);
    return self->leaving[junction][sideways ? east < 0 : 2 + (north < 0)];
}

static bool enter(traffic *self, car *one, int onto)
{
    road *next = road_at(self, onto);
    if (next->last < HEADWAY_M)
        return false;
    one->road = onto;
    one->along = next->last = 0;
    return true;
}

/* False once it has arrived or given up. `ahead` is how far the car in front has come. */
static bool drive(traffic *self, car *one, double ahead)
{
    const road *on = road_at(self, one->road);
    const double before = one->along;
    one->along = fmax(before, fmin(fmin(before + SPEED_M_S, on->length), ahead - HEADWAY_M));
    one->waited_s = one->along > before ? 0 : one->waited_s + 1;
    if (before < on->length)
        return one->waited_s < PATIENCE_S;
    const int onto = next_road(self, one, on->to);
    const bool green = llabs((self->frame.index + 7 * (int64_t)on->to) / LIGHT_PHASE_S) % 2 ==
                       (abs(on->to - on->from) == 1);
    return onto != CROWDCUT_NONE &&
           ((green && enter(self, one, onto)) || one->waited_s < PATIENCE_S);
}

static int foremost_first(const void *a, const void *b)
{
    const car *first = a;
    const car *second = b;
    if (first->road != second->road)
        return first->road - second->road;
    return (first->along < second->along) - (first->along > second->along);
}

static int by_id(const void *a, const void *b)
{
    return (((const car *)a)->id > ((const car *)b)->id) -
           (((const car *)a)->id < ((const car *)b)->id);
}

static int draw_junction(const traffic *self, uniform_pair random, double share)
{
    const int column = (int)(self->columns * (0.5 + share * (random.first - 0.5)));
    return (int)(self->rows * (0.5 + share * (random.second - 0.5))) * self->columns + column;
}

static void depart(traffic *self)
{
    const double progress = (double)self->frame.index / (double)self->base.info.frames;
    const double rush = self->has_rush_hour ? fmax(0, 1 - 4 * fabs(progress - 0.45)) : 0.3;
    self->due += self->departures * (0.5 + 2 * rush);
    while (self->due >= 1) {
        self->due--;
        car added = {.id = self->next_id++};
        const bool inbound =
            self->has_rush_hour && random_pair(self->seed, STREAM_TIME, added.id, 0).first < rush;
        added.goal = draw_junction(self, random_pair(self->seed, STREAM_GOAL, added.id, 0),
                                   inbound ? 0.35 : 1);
        const int home = draw_junction(self, random_pair(self->seed, STREAM_GOAL, added.id, 1), 1);
        if (home != added.goal && self->cars->len < self->base.info.peak_agents &&
            enter(self, &added, next_road(self, &added, home)))
            g_array_append_val(self->cars, added);
    }
}

static void step(traffic *self)
{
    g_array_sort(self->cars, foremost_first);
    car *cars = (void *)self->cars->data;
    for (guint r = 0; r < self->roads->len; r++)
        road_at(self, (int)r)->last = INFINITY;
    for (guint c = 0; c < self->cars->len; c++)
        road_at(self, cars[c].road)->last = cars[c].along;
    guint kept = 0;
    car ahead = {.road = CROWDCUT_NONE};
    for (guint c = 0; c < self->cars->len; c++) {
        car moved = cars[c];
        const bool stays = drive(self, &moved, ahead.road == moved.road ? ahead.along : INFINITY);
        ahead = cars[c];
        if (stays)
            cars[kept++] = moved;
    }
    g_array_set_size(self->cars, kept);
    depart(self);
    g_array_sort(self->cars, by_id);
}

static crowdcut_status next_frame(source *base, const frame **out,
                                  G_GNUC_UNUSED crowdcut_error *err)
{
    traffic *self = (traffic *)base;
    const crowdcut_graph *graph = &self->map->graph;
    frame *now = &self->frame;
    *out = ++now->index < base->info.frames ? now : NULL;
    step(self);
    now->time_s = (double)now->index;
    now->count = self->cars->len;
    for (guint c = 0; c < self->cars->len; c++) {
        const car *one = &g_array_index(self->cars, car, c);
        const double share = one->along / road_at(self, one->road)->length;
        const double *x = graph->x + graph->first_point[one->road];
        const double *y = graph->y + graph->first_point[one->road];
        self->id[c] = one->id;
        self->road[c] = one->road;
        self->x[c] = (int32_t)(PER_UNIT * (x[0] + share * (x[1] - x[0])));
        self->y[c] = (int32_t)(PER_UNIT * (y[0] + share * (y[1] - y[0])));
    }
    return CROWDCUT_OK;
}

static void destroy(source *base)
{
    traffic *self = (traffic *)base;
    g_array_unref(self->roads);
    g_array_unref(self->cars);
    sector_map_unref(self->map);
    g_ptr_array_unref(self->owned);
    g_free(self);
}

/* The streets are filled before the first frame, since an empty one would ruin fixed partitions. */
static source *open_traffic(const source_options *options, int aspect, bool has_rush_hour)
{
    static const char *const no_notes[] = {NULL};
    const double cars = options->agents ? (double)options->agents : USUAL_CARS;
    const int rows = 2 + (int)sqrt(cars / CARS_PER_JUNCTION / aspect);
    const int trip_s = (aspect + 1) * rows * LIGHT_PHASE_S / 3;
    const size_t most = 4 * (size_t)cars;
    sector_map *map = sector_map_new(false);
    traffic *self = g_new(traffic, 1);
    *self = (traffic){
        {{.format = "traffic",
          .frames = (int64_t)ceil(options->duration_s > 0 ? options->duration_s : USUAL_DURATION_S),
          .peak_agents = (int64_t)most,
          .frame_dt_s = 1,
          .ticks_per_frame = 1,
          .weight_unit = 1,
          .scale.per_unit = PER_UNIT,
          .world = {0, 0, BLOCK_M * aspect * rows, BLOCK_M * rows, BLOCK_M, VIEW_M,
                    .graph = &map->graph},
          .notes = no_notes},
         next_frame,
         .destroy = destroy},
        aspect * rows,
        rows,
        has_rush_hour,
        options->seed,
        .map = map,
        .departures = cars / trip_s,
        .roads = g_array_new(FALSE, FALSE, sizeof(road)),
        .cars = g_array_new(FALSE, FALSE, sizeof(car)),
        .owned = g_ptr_array_new_with_free_func(g_free)};
    lay_roads(self);
    describe_roads(self);
    self->base.info.roads = map->graph.name;
    self->base.info.road_count = map->graph.count;
    self->frame = (frame){.ticks = 1,
                          .id = self->id = own(self, most, sizeof *self->id),
                          .road = self->road = own(self, most, sizeof *self->road)};
    self->frame.x = self->x = own(self, most, sizeof *self->x);
    self->frame.y = self->y = own(self, most, sizeof *self->y);

    for (self->frame.index = -2 * (int64_t)trip_s; self->frame.index < -1; self->frame.index++)
        step(self);
    return &self->base;
}

source *synthetic_city(const source_options *options)
{
    return open_traffic(options, 1, true);
}

source *synthetic_town(const source_options *options)
{
    return open_traffic(options, 3, false);
}
