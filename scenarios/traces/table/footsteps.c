#include "scenarios/traces/table/footsteps.h"

#include <inttypes.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/table/body.h"
#include "scenarios/traces/tally.h"

static const double DEFAULT_FRAME_DT_S = 0.4;
static const double MAX_SAMPLES = 1e9;
static const double MAX_SAMPLES_A_STEP = 1e7;

/* A sample this near to a step's start or end, in frames, counts as on it. */
static const double SLACK = 1e-9;

typedef struct footstep {
    row start;
    double end_time, end_x, end_y;
} footstep;

static int compare_footsteps(const void *left, const void *right)
{
    const footstep *a = left;
    const footstep *b = right;
    if (a->start.id != b->start.id)
        return a->start.id < b->start.id ? -1 : 1;
    if (a->start.stamp != b->start.stamp)
        return a->start.stamp < b->start.stamp ? -1 : 1;
    return (a->end_time > b->end_time) - (a->end_time < b->end_time);
}

static crowdcut_status collect(reading *from, const schema *table, GArray *steps,
                               crowdcut_error *err)
{
    g_auto(parser) lines = {.schema = *table, .labels = from->labels, .roads = from->roads};
    bool cut = false;
    for (span line = span_of(" "); line.size > 0 && !cut;) {
        TRY(input_take_line(&from->input, &line, err));
        footstep next;
        bool is_row = false;
        const crowdcut_status parsed =
            parser_read(&lines, span_take_line(&(span){line.at, line.size}), from->input.line,
                        &next.start, &is_row, err);
        cut = is_row && line_is_cut(from->input.cut_short, line, parsed, &lines);
        if (!is_row || cut)
            continue;
        TRY(parsed);
        if (isnan(next.start.x + next.start.y) || lines.end_time < next.start.stamp)
            return fail_at_line(err, next.start.line,
                                "a footstep needs a start point, and cannot end before it starts");
        next = (footstep){next.start, lines.end_time, lines.end_x, lines.end_y};
        g_array_append_val(steps, next);
        extent_add(&from->as_read.extent, next.start.x, next.start.y);
        extent_add(&from->as_read.extent, next.end_x, next.end_y);
    }
    if (!cut && !from->input.cut_short)
        return CROWDCUT_OK;
    return reading_truncated(from, err, "in line %" PRId64, from->input.line);
}

/* A step has the frames until its agent's next one, and holds its end point through a pause. */
static void frames_of(const GArray *steps, guint i, double dt, double *first, double *count)
{
    const footstep *step = &g_array_index(steps, footstep, i);
    const bool is_last = i + 1 == steps->len || step[1].start.id != step->start.id;
    *first = ceil(step->start.stamp / dt - SLACK);
    *count = (is_last ? floor(step->end_time / dt + SLACK) + 1
                      : ceil(step[1].start.stamp / dt - SLACK)) -
             *first;
}

static crowdcut_status check(reading *from, const GArray *steps, double dt, crowdcut_error *err)
{
    double samples = 0;
    for (guint i = 0; i < steps->len; i++) {
        const footstep *step = &g_array_index(steps, footstep, i);
        if (i > 0 && compare_footsteps(step - 1, step) == 0 && step->end_time > step->start.stamp)
            return fail_at_line(err, step->start.line,
                                "duplicate of the footstep on line %" PRId64 "; remove one",
                                step[-1].start.line);
        from->as_read.agents += i == 0 || step[-1].start.id != step->start.id;
        double first = 0;
        double count = 0;
        frames_of(steps, i, dt, &first, &count);
        samples += count;
        if (!(samples <= MAX_SAMPLES && count <= MAX_SAMPLES_A_STEP && fabs(first) < 1e15))
            return fail_at_line(err, step->start.line,
                                "sampling every %g s passes the limit of %g positions, or %g a "
                                "footstep; check the times, or choose a longer --frame-dt",
                                dt, MAX_SAMPLES, MAX_SAMPLES_A_STEP);
    }
    return CROWDCUT_OK;
}

static crowdcut_status sample(reading *from, const footstep *step, double frame_number, double dt,
                              crowdcut_error *err)
{
    const double length = step->end_time - step->start.stamp;
    const double gone = frame_number * dt - step->start.stamp;
    const double part = length > 0 ? CLAMP(gone / length, 0, 1) : gone > SLACK * dt;
    row at = step->start;
    at.stamp = frame_number;
    at.x += part * (step->end_x - at.x);
    at.y += part * (step->end_y - at.y);
    return reading_add(from, &at, 1, err);
}

crowdcut_status footsteps_read(reading *from, const schema *table, crowdcut_error *err)
{
    const double dt =
        from->options->frame_dt_s > 0 ? from->options->frame_dt_s : DEFAULT_FRAME_DT_S;
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(footstep));
    TRY(collect(from, table, steps, err));
    g_array_sort(steps, compare_footsteps);
    TRY(check(from, steps, dt, err));
    for (guint i = 0; i < steps->len; i++) {
        double first = 0;
        double count = 0;
        frames_of(steps, i, dt, &first, &count);
        for (int k = 0; k < count; k++)
            TRY(sample(from, &g_array_index(steps, footstep, i), first + k, dt, err));
    }
    from->as_read.rows = steps->len;
    from->stamps = STAMP_FRAME;
    from->stamps_per_second = 1 / dt;
    from->clock_assumed = false;
    reading_note(from, "footsteps are sampled every %g s; --frame-dt sets that", dt);
    return CROWDCUT_OK;
}
