#include "metrics/scoring/timeline.h"

#include <glib.h>
#include <math.h>

#include "partitioners/core/costs.h"

enum { MAX_STEPS = 10000 };

/* Over a stretch of frames. What is no count of events is weighted by ticks. */
typedef struct sums {
    cost_counts costly;
    double ticks, deviation, halo, subscribed, handovers;
    double pieces, ticks_with_pieces;
} sums;

struct timeline {
    timeline_config config;
    bool by_clock;
    double span; /* of a step, in seconds or else in frames */
    sums whole, stretch;
    double stretch_number;
    GArray *steps; /* the last one's values are pending */
};

timeline *timeline_create(const timeline_config *config)
{
    timeline *self = g_new0(timeline, 1);
    self->config = *config;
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

static sums measure(const frame_score *score, int ranks, double ticks)
{
    rank_counts total = {0};
    rank_counts most = {0};
    for (const rank_counts *rank = score->counts; rank < score->counts + ranks; rank++) {
        total.load += rank->load;
        total.halo += rank->halo;
        total.subscribed += rank->subscribed;
        most = (rank_counts){MAX(most.load, rank->load), MAX(most.halo, rank->halo),
                             MAX(most.subscribed, rank->subscribed),
                             MAX(most.messages, rank->messages)};
    }
    const double mean_load = (double)total.load / ranks;
    double deviation = 0;
    for (int r = 0; r < ranks; r++)
        deviation += fabs((double)score->counts[r].load - mean_load);
    return (sums){
        .costly = {.mean_load = ticks * mean_load,
                   .max_load = ticks * (double)most.load,
                   .max_halo = ticks * (double)most.halo,
                   .max_subscribed = ticks * (double)most.subscribed,
                   .max_messages = ticks * (double)most.messages,
                   .migrations = (double)score->migrations,
                   .calls = score->called},
        .ticks = ticks,
        .deviation = ticks * deviation / ranks,
        .halo = ticks * (double)total.halo,
        .subscribed = ticks * (double)total.subscribed / ranks,
        .handovers = (double)score->handovers,
        .pieces = ticks * score->pieces,
        .ticks_with_pieces = score->pieces > 0 ? ticks : 0,
    };
}

static void add(sums *to, const sums *more)
{
    to->costly.mean_load += more->costly.mean_load;
    to->costly.max_load += more->costly.max_load;
    to->costly.max_halo += more->costly.max_halo;
    to->costly.max_subscribed += more->costly.max_subscribed;
    to->costly.max_messages += more->costly.max_messages;
    to->costly.migrations += more->costly.migrations;
    to->costly.calls += more->costly.calls;
    to->ticks += more->ticks;
    to->deviation += more->deviation;
    to->halo += more->halo;
    to->subscribed += more->subscribed;
    to->handovers += more->handovers;
    to->pieces += more->pieces;
    to->ticks_with_pieces += more->ticks_with_pieces;
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static void evaluate(const timeline *self, const sums *sum, double *value)
{
    const overhead_parts parts = costs_apply(&self->config.costs, &sum->costly, self->config.ranks);
    value[METRIC_MIGRATIONS] = sum->costly.migrations;
    value[METRIC_IMBALANCE] = parts.imbalance;
    value[METRIC_DEVIATION] = ratio(sum->deviation, sum->costly.mean_load);
    value[METRIC_HALO] = ratio(sum->halo, sum->ticks);
    value[METRIC_HALO_MAX] = ratio(sum->costly.max_halo, sum->ticks);
    value[METRIC_SUBSCRIBED] = ratio(sum->subscribed, sum->ticks);
    value[METRIC_MESSAGES] = ratio(sum->costly.max_messages, sum->ticks);
    value[METRIC_HANDOVERS] = sum->handovers;
    value[METRIC_PIECES] = ratio(sum->pieces, sum->ticks_with_pieces);
    value[METRIC_CALLS] = sum->costly.calls;
    value[METRIC_MEAN_LOAD] = ratio(sum->costly.mean_load, sum->ticks);
    value[METRIC_OVERHEAD] = overhead_total(&parts);
    value[METRIC_OVERHEAD_IMBALANCE] = parts.imbalance;
    value[METRIC_OVERHEAD_HALO] = parts.halo;
    value[METRIC_OVERHEAD_SECTOR] = parts.sector;
    value[METRIC_OVERHEAD_MESSAGE] = parts.message;
    value[METRIC_OVERHEAD_MIGRATION] = parts.migration;
    value[METRIC_OVERHEAD_CALL] = parts.call;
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
    const sums measured = measure(score, self->config.ranks, frame->ticks);
    add(&self->whole, &measured);
    add(&self->stretch, &measured);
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
