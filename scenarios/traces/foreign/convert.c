#include "scenarios/traces/foreign/convert.h"

#include "partitioners/core/status.h"
#include "scenarios/traces/foreign/feed.h"
#include "scenarios/traces/foreign/placing.h"
#include "scenarios/traces/ids.h"
#include "scenarios/traces/native/trace.h"

/* A gap of this many median intervals may well outweigh all other frames. */
static const double ODD_GAP = 1000;

/* One of this many is a fault, if it does outweigh them or borders on a frame of a few rows. */
static const double WRONG_GAP = 50;

/* A smaller file shows no pattern that its stamps could break. */
enum { LEAST_ROWS = 32, LEAST_INTERVALS = 4 };

/* What a message needs of a frame. */
typedef struct landmark {
    double stamp;
    size_t count;
    int64_t line;
} landmark;

typedef struct converter {
    source base;
    reading *from;
    placing placing;
    source_facts facts;
    trace_clock clock;
    double first_stamp;
    landmark last;
    landmark gap[2];  /* the frames round the longest interval */
    double longest;   /* interval through which an agent stayed */
    int64_t breaks;   /* frames whose agents are all others than in the frame before */
    GTree *intervals; /* how often each occurs; a steady clock has few, however many frames */
    GHashTable *road_numbers; /* a row's road to its place among the names, from 1 */
    GPtrArray *road_names;
    feed *feed;
    GArray *rows;    /* of the latest frame; the feed's */
    GArray *columns; /* the frame's arrays, one after the other */
    frame frame;
} converter;

static int compare_reals(const void *a, const void *b, void *unused)
{
    (void)unused;
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The difference without the noise of binary fractions, so that 0.3 - 0.2 equals 0.2 - 0.1. */
static double interval_between(double earlier, double later)
{
    const double interval = later - earlier;
    const double digits = 14 - floor(log10(fmax(fabs(earlier), fabs(later))));
    const double power = pow(10, fmin(fabs(digits), 300));
    const double rounded =
        digits < 0 ? round(interval / power) * power : round(interval * power) / power;
    return rounded > 0 ? rounded : interval;
}

static void count_interval(GTree *intervals, double interval)
{
    const size_t count = GPOINTER_TO_SIZE(g_tree_lookup(intervals, &interval));
    g_tree_insert(intervals, g_memdup2(&interval, sizeof interval), GSIZE_TO_POINTER(count + 1));
}

/* The lower of two middle ones, so that it is an interval that occurs. 1 if there is none. */
static double median_interval(GTree *intervals, size_t count)
{
    size_t below = 0;
    for (GTreeNode *node = g_tree_node_first(intervals); node; node = g_tree_node_next(node)) {
        below += GPOINTER_TO_SIZE(g_tree_node_value(node));
        if (2 * below >= count)
            return *(const double *)g_tree_node_key(node);
    }
    return 1;
}

static bool anyone_stays(const frame *before, const GArray *rows)
{
    for (size_t i = 0, j = 0; i < before->count && j < rows->len;) {
        if (before->id[i] == rows_of(rows)[j].id)
            return true;
        *(before->id[i] < rows_of(rows)[j].id ? &i : &j) += 1;
    }
    return false;
}

/* Rounds to the nearest, ties to even, without a call. */
static inline int32_t nearest(double value)
{
    return (int32_t)(value + 0x1.8p52 - 0x1.8p52);
}

/* In the order in which frames use them, which does not depend on the threads that read. */
static int number_road(converter *self, uint64_t road)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(self->road_numbers, ID_KEY(road)));
    if (number == 0 && road != 0) {
        g_ptr_array_add(self->road_names, g_hash_table_lookup(self->from->roads, ID_KEY(road)));
        number = self->road_names->len;
        g_hash_table_insert(self->road_numbers, ID_KEY(road), GUINT_TO_POINTER(number));
    }
    return (int)number - 1;
}

static void fill_frame(converter *self)
{
    const size_t count = self->rows->len;
    uint64_t *id = (uint64_t *)g_array_set_size(self->columns, (guint)MAX(count, 1))->data;
    uint32_t *weight = (uint32_t *)(id + count);
    int *rank = (int *)(weight + count);
    int *road = rank + count;
    int32_t *x = road + count;
    int32_t *y = x + count;
    int32_t *z = world_dimensions(&self->from->world) == 3 ? y + count : NULL;
    const placing to = self->placing;
    const row *rows = rows_of(self->rows);
    extent box = self->facts.extent;
    for (size_t i = 0; i < count; i++) {
        id[i] = rows[i].id;
        x[i] = nearest(rows[i].x * to.factor[0] - to.shift[0]);
        y[i] = nearest(rows[i].y * to.factor[1] - to.shift[1]);
        if (z)
            z[i] = nearest(rows[i].z * to.factor[2] - to.shift[2]);
        weight[i] = weight_scaled(rows[i].weight, self->base.info.weight_unit);
        rank[i] = rows[i].rank;
        extent_include(&box, rows[i].position);
    }
    const bool has_roads = g_hash_table_size(self->from->roads) > 0;
    for (size_t i = 0; i < count && has_roads; i++)
        road[i] = number_road(self, rows[i].road);
    self->frame.road = has_roads ? road : NULL;
    self->facts.extent = box;
    self->facts.rows += (int64_t)count;
    self->frame.count = count;
    self->frame.id = id;
    self->frame.x = x;
    self->frame.y = y;
    self->frame.z = z;
    self->frame.weight = self->from->has_weights ? weight : NULL;
    self->frame.rank = self->from->has_ranks ? rank : NULL;
}

/* Frames that are numbered 0, 10, 20 were sampled from finer ones, which may well be steps. Where
 * nothing tells, the tick is left to the clock, which an option may yet give. */
static void settle_tick(const reading *from, double median, source_info *info)
{
    const bool counts = from->stamps != STAMP_TIME && median == floor(median);
    const double steps = info->frame_dt_s / from->seconds_per_step;
    if (from->seconds_per_step > 0 && !isnan(steps))
        info->ticks_per_frame = fmax(1, round(steps));
    else {
        info->ticks_per_frame = counts ? median : 1;
        info->ticks_assumed = !counts || from->stamps != STAMP_STEP;
    }
}

static void note_repeats(reading *from)
{
    if (from->replaced_frames > 0)
        reading_note(from,
                     "a restart repeats %" G_GINT64_FORMAT " frame%s, and the later rows count",
                     from->replaced_frames, from->replaced_frames > 1 ? "s" : "");
    g_autofree char *lines = reading_spell_lines(from, &from->repeated);
    if (from->repeated.count > 0)
        reading_note(from, "left out %" G_GINT64_FORMAT " repeated row%s (%s)",
                     from->repeated.count, from->repeated.count > 1 ? "s" : "", lines);
}

/* Simulators write true steps, and those with a box or kinds of agents true ids. */
static crowdcut_status check_stamps(const converter *self, double median, crowdcut_error *err)
{
    const reading *from = self->from;
    const int64_t intervals = self->frame.index;
    if (from->options->verbatim || self->facts.rows < LEAST_ROWS || intervals < LEAST_INTERVALS)
        return CROWDCUT_OK;
    if (2 * self->breaks > intervals && !from->has_box && !from->takes_kinds)
        return crowdcut_fail(
            err, CROWDCUT_ERR_INPUT,
            "most frames share no agent with the one before. If the id only counts "
            "rows, name the agents' own with --columns id=NAME; if agents are not "
            "logged at the same times, round the times to a common step; "
            "--verbatim takes the frames as they are");
    const bool thins = self->gap[1].count <= self->gap[0].count;
    const landmark *thinner = &self->gap[thins];
    const bool is_lopsided = 4 * thinner->count < self->gap[!thins].count && !from->has_box;
    const bool outweighs = self->longest > (double)intervals * median && from->stamps != STAMP_STEP;
    if (self->longest <= WRONG_GAP * median || !(is_lopsided || outweighs))
        return CROWDCUT_OK;
    g_autofree char *line = reading_spell_lines(from, &(line_list){1, {thinner->line}});
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "%s: the gap from %.15g to %.15g would count for %.0f frames; %s; "
                         "--verbatim keeps the gap",
                         line, self->gap[0].stamp, self->gap[1].stamp, self->longest / median,
                         is_lopsided ? "correct or remove that row"
                                     : "correct the times, or split the file there");
}

/* Clocks count from 1970, so a date between 1989 and 2096 shows their unit. */
static void guess_clock_unit(reading *from, double stamp)
{
    static const char *const UNITS[] = {"s", "ms", "us", "ns"};
    const char *unit = UNITS[0];
    for (size_t u = 1; u < G_N_ELEMENTS(UNITS); u++) {
        const double seconds = stamp / time_units_per_second(UNITS[u]);
        if (seconds > 6e8 && seconds < 4e9 && from->stamps == STAMP_TIME &&
            !from->options->verbatim)
            unit = UNITS[u];
    }
    from->stamps_per_second *= time_units_per_second(unit);
    if (unit == UNITS[0])
        reading_note(from, "times are taken as seconds; --frame-dt overrules that");
    else
        reading_note(from, "times are taken as %s since 1970; --frame-dt overrules that", unit);
}

static void settle_clock(converter *self, double median)
{
    reading *from = self->from;
    source_info *info = &self->base.info;
    const double asked = from->options->frame_dt_s;
    if (asked > 0 && (isnan(from->stamps_per_second) || from->clock_assumed))
        from->stamps_per_second = median / asked;
    else if (from->clock_assumed)
        guess_clock_unit(from, self->last.stamp);
    if (self->longest > ODD_GAP * median)
        reading_note(from,
                     "one gap between frames is %.0f times the median, and counts for as many "
                     "frames; check the times",
                     self->longest / median);
    info->frame_dt_s = median / from->stamps_per_second;
    settle_tick(from, median, info);
    self->clock = (trace_clock){1 / from->stamps_per_second, median / info->ticks_per_frame};
}

static crowdcut_status finish(converter *self, crowdcut_error *err)
{
    reading *from = self->from;
    if (self->facts.rows == 0)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the file holds no whole frame");
    const double median = median_interval(self->intervals, (size_t)self->frame.index);
    TRY(check_stamps(self, median, err));
    settle_clock(self, median);
    note_repeats(from);
    if (self->breaks > 1 && 2 * self->breaks > self->frame.index)
        reading_note(from, "most frames share no agent with the one before; check the id column, "
                           "and that all agents are logged at the same times");
    const double per_metre = from->unit ? from->unit->per_metre : 1;
    if (from->as_read.rows > 0)
        self->facts = (source_facts){from->as_read.agents, from->as_read.rows - from->replaced_rows,
                                     .extent = extent_divided(from->as_read.extent, per_metre)};
    self->facts.unit = from->unit ? from->unit->becomes : "unknown";
    if (length_unit_is_degrees(from->unit))
        self->facts.projected = from->extent;
    self->base.info.roads = (const char *const *)self->road_names->pdata;
    self->base.info.road_count = (int)self->road_names->len;
    self->base.info.notes = (const char *const *)from->notes->pdata;
    self->base.info.lasting_notes = from->notes->len;
    return CROWDCUT_OK;
}

static crowdcut_status converter_next(source *base, const frame **out, crowdcut_error *err)
{
    converter *self = (converter *)base;
    double stamp = 0;
    *out = NULL;
    TRY(feed_take(self->feed, &self->rows, &stamp, err));
    if (stamp == INFINITY)
        return finish(self, err);

    /* Frames without a common agent may have a stretch with nobody present between them. */
    frame *next = &self->frame;
    const landmark now = {stamp, self->rows->len, self->rows->len ? rows_of(self->rows)->line : 0};
    if (++next->index == 0)
        self->first_stamp = stamp;
    else {
        const double interval = interval_between(self->last.stamp, stamp);
        count_interval(self->intervals, interval);
        next->ticks = anyone_stays(next, self->rows) ? interval : 0;
        if (next->ticks > self->longest) {
            self->longest = next->ticks;
            self->gap[0] = self->last;
            self->gap[1] = now;
        }
        self->breaks += next->ticks == 0 && next->count > 0 && self->rows->len > 0;
        next->time_s = interval_between(self->first_stamp, stamp);
    }
    self->last = now;
    fill_frame(self);
    next->box = g_hash_table_lookup(self->from->boxes, &stamp);
    *out = next;
    return CROWDCUT_OK;
}

static const char *converter_id_label(const source *base, uint64_t id)
{
    return g_hash_table_lookup(((const converter *)base)->from->labels, ID_KEY(id));
}

crowdcut_status convert_reading(reading *from, const char *trace_path, crowdcut_error *err)
{
    placing placing;
    TRY(placing_choose(from, &placing, err));
    g_autoptr(GTree) intervals = g_tree_new_full(compare_reals, NULL, g_free, NULL);
    g_autoptr(feed) frames = feed_start(from);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(uint64_t) + 6 * sizeof(int32_t));
    g_autoptr(GHashTable) road_numbers = id_table_new(NULL);
    g_autoptr(GPtrArray) road_names = g_ptr_array_new();
    bool rounds = false;
    const double weight_unit = weights_unit(&from->weights, &rounds);
    if (rounds)
        reading_note(from, "weights are rounded to %g", 1 / weight_unit);
    converter self = {
        .base = {.next = converter_next, .id_label = converter_id_label},
        .from = from,
        .placing = placing,
        .facts = {.extent = EMPTY_EXTENT},
        .intervals = intervals,
        .road_numbers = road_numbers,
        .road_names = road_names,
        .feed = frames,
        .columns = columns,
        .frame = {.index = -1},
    };
    self.base.info = (source_info){.format = from->format,
                                   .weight_unit = weight_unit,
                                   .scale = placing.scale,
                                   .world = from->world,
                                   .ground = from->ground,
                                   .facts = &self.facts,
                                   .recorded_ranks = from->ranks,
                                   .call_ticks = from->call_ticks,
                                   .box_assumed = !from->has_box,
                                   .sector_size_assumed = true,
                                   .view_assumed = !from->has_view};
    return trace_write(&self.base, &self.clock, trace_path, err);
}
