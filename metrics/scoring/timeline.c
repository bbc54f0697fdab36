#include "metrics/scoring/timeline.h"

#include <glib.h>
#include <math.h>

#include "partitioners/core/costs.h"
#include "partitioners/levels/level.h"

enum { MAX_STEPS = 10000 };

/* Over a stretch of frames. What is no count of events is weighted by ticks. */
typedef struct sums {
    cost_counts costly;
    double ticks, mean_load, max_load, deviation, halo, subscribed, cut, mean_pairs, max_pairs;
    double empty_ranks, ticks_with_agents;
    double pieces, ticks_with_pieces;
} sums;

struct timeline {
    timeline_config config;
    double rebuilds;        /* in a tick */
    bool rebuilds_on_calls; /* in their place, for a type that rests between calls as it sees fit */
    bool by_clock;
    double span; /* of a step, in seconds or else in frames */
    sums whole, stretch, since_call;
    crowdcut_interval interval;
    double stretch_number;
    GArray *steps; /* the last one's values are pending */
};

timeline *timeline_create(const timeline_config *config)
{
    timeline *self = g_new0(timeline, 1);
    self->config = *config;
    self->config.weight_unit = config->weight_unit > 0 ? config->weight_unit : 1;
    self->steps = g_array_new(FALSE, FALSE, sizeof(step));
    const double duration_s = (double)config->frames * config->frame_dt_s;
    const double step_s = config->step_s > 0 ? config->step_s : 1;
    /* A source that is over within the default step gets a row for each frame. */
    self->by_clock = duration_s > (config->step_s > 0 ? 0 : step_s);
    const double unit = self->by_clock ? step_s : 1;
    const double length = self->by_clock ? duration_s : (double)config->frames;
    self->span = unit * fmax(1, ceil(length / unit / MAX_STEPS));
    return self;
}

void timeline_destroy(timeline *self)
{
    if (self)
        g_array_unref(self->steps);
    g_free(self);
}

/* A type that wants every frame only reports what was done elsewhere. */
void timeline_charge_rebuilds(timeline *self, const choice *choice, double ticks_per_frame)
{
    const double ticks = choice_interval(choice, ticks_per_frame);
    const bool reports = choice->type->interval_ticks[choice->level] < 1;
    const bool recurs = ticks < (double)self->config.frames * ticks_per_frame;
    self->rebuilds = recurs && !reports ? 1 / ticks : 0;
    self->rebuilds_on_calls =
        choice->type->interval_ticks[choice->level] == 1 && choice->type->uses_costs;
    /* Boxes that are read off each frame do not tell how often they were worked out. */
    if (reports && choice->level == CROWDCUT_LEVEL_REGIONS)
        self->config.costs.call = 0;
}

/* Each of the two agents of a pair does half of its work. */
static void measure_pairs(const timeline_config *config, const frame_score *score, sums *out)
{
    for (int r = 0; r < config->ranks; r++) {
        const double pairs = out->ticks * (double)score->neighbours[r] / 2;
        const double load = out->ticks * (double)score->counts[r].load / config->weight_unit;
        out->mean_pairs += pairs / config->ranks;
        out->max_pairs = MAX(out->max_pairs, pairs);
        out->costly.max_work = MAX(out->costly.max_work, load + config->costs.pair * pairs);
    }
    out->costly.mean_work += config->costs.pair * out->mean_pairs;
}

static sums measure(const timeline_config *config, const frame_score *score, double ticks)
{
    const int ranks = config->ranks;
    rank_counts total = {0};
    rank_counts most = {0};
    int empty_ranks = 0;
    for (const rank_counts *rank = score->counts; rank < score->counts + ranks; rank++) {
        total.load += rank->load;
        total.halo += rank->halo;
        total.subscribed += rank->subscribed;
        empty_ranks += rank->load == 0;
        most = (rank_counts){MAX(most.load, rank->load), MAX(most.halo, rank->halo),
                             MAX(most.subscribed, rank->subscribed),
                             MAX(most.messages, rank->messages)};
    }
    const double mean_load = (double)total.load / ranks;
    double deviation = 0;
    for (int r = 0; r < ranks; r++)
        deviation += fabs((double)score->counts[r].load - mean_load);
    const double load_ticks = ticks / config->weight_unit;
    sums out = {
        .costly = {.mean_work = load_ticks * mean_load,
                   .max_work = load_ticks * (double)most.load,
                   .max_halo = ticks * (double)most.halo,
                   .max_subscribed = ticks * (double)most.subscribed,
                   .max_messages = ticks * (double)most.messages,
                   .migrations = (double)score->migrations,
                   .calls = score->called,
                   .operations = score->operations,
                   .subscriptions = (double)score->subscriptions,
                   .handovers = (double)score->handovers},
        .ticks = ticks,
        .mean_load = load_ticks * mean_load,
        .max_load = load_ticks * (double)most.load,
        .deviation = load_ticks * deviation / ranks,
        .halo = ticks * (double)total.halo,
        .subscribed = ticks * (double)total.subscribed / ranks,
        .cut = ticks * (double)score->cut,
        .empty_ranks = total.load > 0 ? ticks * empty_ranks : 0,
        .ticks_with_agents = total.load > 0 ? ticks : 0,
        .pieces = ticks * score->pieces,
        .ticks_with_pieces = score->pieces > 0 ? ticks : 0,
    };
    if (score->neighbours)
        measure_pairs(config, score, &out);
    return out;
}

/* Every member is a double. */
static void add(sums *to, const sums *more)
{
    typedef union {
        sums named;
        double all[sizeof(sums) / sizeof(double)];
    } members;
    members total = {*to};
    const members added = {*more};
    for (size_t i = 0; i < G_N_ELEMENTS(total.all); i++)
        total.all[i] += added.all[i];
    *to = total.named;
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static void blank_what_is_not_counted(const timeline_config *config, double *value)
{
    static const metric about_sectors[] = {METRIC_SUBSCRIBED, METRIC_SUBSCRIBED_MAX,
                                           METRIC_SUBSCRIPTIONS, METRIC_HANDOVERS, METRIC_PIECES};
    for (size_t m = 0; !level_has_sectors(config->level) && m < G_N_ELEMENTS(about_sectors); m++)
        value[about_sectors[m]] = NAN;
    if (level_of(config->level)->halo != HALO_OF_OWNED_SECTORS)
        value[METRIC_CUT] = NAN;
    if (config->costs.pair == 0)
        value[METRIC_PAIRS] = value[METRIC_PAIRS_MAX] = NAN;
}

static void evaluate(const timeline *self, const sums *sum, double *value)
{
    const overhead_parts parts = costs_apply(&self->config.costs, &sum->costly, self->config.ranks);
    value[METRIC_MIGRATIONS] = sum->costly.migrations;
    value[METRIC_IMBALANCE] = ratio(sum->max_load - sum->mean_load, sum->mean_load);
    value[METRIC_DEVIATION] = ratio(sum->deviation, sum->mean_load);
    value[METRIC_HALO] = ratio(sum->halo, sum->ticks);
    value[METRIC_HALO_MAX] = ratio(sum->costly.max_halo, sum->ticks);
    value[METRIC_SUBSCRIBED] = ratio(sum->subscribed, sum->ticks);
    value[METRIC_MESSAGES] = ratio(sum->costly.max_messages, sum->ticks);
    value[METRIC_HANDOVERS] = sum->costly.handovers;
    value[METRIC_PIECES] = ratio(sum->pieces, sum->ticks_with_pieces);
    value[METRIC_CALLS] = sum->costly.calls;
    value[METRIC_MEAN_LOAD] = ratio(sum->mean_load, sum->ticks);
    value[METRIC_OVERHEAD] = overhead_total(&parts);
    value[METRIC_OVERHEAD_IMBALANCE] = parts.imbalance;
    value[METRIC_OVERHEAD_HALO] = parts.halo;
    value[METRIC_OVERHEAD_SECTOR] = parts.sector;
    value[METRIC_OVERHEAD_MESSAGE] = parts.message;
    value[METRIC_OVERHEAD_MIGRATION] = parts.migration;
    value[METRIC_OVERHEAD_CALL] = parts.call;
    value[METRIC_OVERHEAD_SUBSCRIPTION] = parts.subscription;
    value[METRIC_OVERHEAD_HANDOVER] = parts.handover;
    value[METRIC_SUBSCRIBED_MAX] = ratio(sum->costly.max_subscribed, sum->ticks);
    value[METRIC_SUBSCRIPTIONS] = sum->costly.subscriptions;
    value[METRIC_CUT] = ratio(sum->cut, sum->ticks);
    value[METRIC_EMPTY_RANKS] = ratio(sum->empty_ranks, sum->ticks_with_agents);
    value[METRIC_LOAD_MAX] = ratio(sum->max_load, sum->ticks);
    value[METRIC_PAIRS] = ratio(sum->mean_pairs, sum->ticks);
    value[METRIC_PAIRS_MAX] = ratio(sum->max_pairs, sum->ticks);
    value[METRIC_MEAN_WORK] = ratio(sum->costly.mean_work, sum->ticks);
    blank_what_is_not_counted(&self->config, value);
}

static void close_step(timeline *self)
{
    if (self->steps->len > 0)
        evaluate(self, &self->stretch,
                 g_array_index(self->steps, step, self->steps->len - 1).value);
    self->stretch = (sums){0};
}

void timeline_add(timeline *self, const frame *frame, const frame_score *score)
{
    const double position = self->by_clock ? frame->time_s : (double)frame->index;
    const double stretch_number = floor(position / self->span + 1e-6);
    if (self->steps->len == 0 || stretch_number != self->stretch_number) {
        close_step(self);
        const step next = {.frame = frame->index, .time_s = frame->time_s};
        g_array_append_val(self->steps, next);
        self->stretch_number = stretch_number;
    }
    sums measured = measure(&self->config, score, frame->ticks);
    const double on_call =
        score->called && frame->index > 0 && frame->ticks > 0 ? 1 / frame->ticks : 0;
    measured.costly.due_work =
        (self->rebuilds_on_calls ? on_call : self->rebuilds) * measured.costly.mean_work;
    add(&self->whole, &measured);
    add(&self->stretch, &measured);
    if (score->called)
        self->since_call = measured;
    else
        add(&self->since_call, &measured);
}

const crowdcut_interval *timeline_since_call(timeline *self)
{
    double value[METRIC_COUNT];
    evaluate(self, &self->since_call, value);
    self->interval = (crowdcut_interval){.ticks = self->since_call.ticks,
                                         .overhead = value[METRIC_OVERHEAD],
                                         .imbalance = value[METRIC_IMBALANCE],
                                         .halo = value[METRIC_HALO],
                                         .halo_max = value[METRIC_HALO_MAX],
                                         .migrations = value[METRIC_MIGRATIONS],
                                         .mean_work = value[METRIC_MEAN_WORK]};
    return &self->interval;
}

int64_t timeline_migrations(const timeline *self)
{
    return (int64_t)self->whole.costly.migrations;
}

void timeline_finish(timeline *self, run_result *run)
{
    close_step(self);
    evaluate(self, &self->whole, run->value);
    run->steps = (const step *)(void *)self->steps->data;
    run->step_count = self->steps->len;
}
