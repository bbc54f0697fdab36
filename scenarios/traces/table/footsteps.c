/* Footsteps wait in a spool, under the frame in which they start, and so come back in order of
 * time. Only each agent's latest is held, until its next tells how long the agent then stood still.
 */
#include "scenarios/traces/table/footsteps.h"

#include <inttypes.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/ids.h"
#include "scenarios/traces/table/body.h"

static const double DEFAULT_FRAME_DT_S = 0.4;
static const double MAX_SAMPLES = 1e9;
static const double MAX_SAMPLES_A_STEP = 1e7;

/* A sample this near to a step's start or end, in frames, counts as on it. */
static const double SLACK = 1e-9;

enum { SAMPLES_A_BATCH = 4096 };

/* To the spool it is two rows of one stamp and id, which stay together. */
typedef struct __attribute__((may_alias)) footstep {
    row start;
    union {
        row as_row;
        struct {
            double stamp;
            uint64_t id;
            double start_time, end_time, end_x, end_y;
        };
    };
} footstep;

typedef struct walk {
    reading *from;
    parsers parsers;
    double dt;
    bool is_cut;
    spool *steps;
    GArray *latest;     /* a footstep for each agent */
    GHashTable *places; /* from its id to its place there, from 1 */
    GArray *samples;
    guint place;    /* of the agent that was followed last */
    size_t waiting; /* samples */
    double sample_count;
    double first, last; /* frames */
    bool only_counts;
} walk;

static void parse_block(void *context, int thread, block *into)
{
    walk *self = context;
    parser *by = &self->parsers.at[thread];
    footstep *steps = (footstep *)g_array_set_size(into->rows, 2 * (guint)into->line_count)->data;
    const span text = {into->text->str, into->text->len};
    footstep *next = steps;
    int64_t number = into->first_line;
    for (span rest = text; rest.size > 0 && into->status == CROWDCUT_OK; number++) {
        bool is_row = parser_take_plain(by, &rest, number, &next->start, 1);
        if (!is_row)
            into->status =
                parser_read(by, span_take_line(&rest), number, &next->start, &is_row, &into->err);
        if (is_row && text.at[text.size - 1] != '\n' &&
            line_is_cut(into->cut_short, text, into->status, by)) {
            self->is_cut = true;
            into->status = CROWDCUT_OK;
            break;
        }
        if (!is_row || into->status != CROWDCUT_OK)
            continue;
        const double time = next->start.stamp;
        if (isnan(next->start.x + next->start.y) || by->end_time < time)
            into->status =
                fail_at_line(&into->err, number,
                             "a footstep needs a start point, and cannot end before it starts");
        next->start.stamp =
            CLAMP(ceil(time / self->dt - SLACK), -READING_MAX_STAMP, READING_MAX_STAMP);
        next->as_row = (row){next->start.stamp, .id = next->start.id};
        next->start_time = time;
        next->end_time = by->end_time;
        next->end_x = by->end_x;
        next->end_y = by->end_y;
        next++;
    }
    g_array_set_size(into->rows, 2 * (guint)(next - steps));
}

static crowdcut_status collect(walk *self, crowdcut_error *err)
{
    reading *from = self->from;
    g_autoptr(blocks) lines =
        blocks_start(&from->input, self->parsers.count, false, parse_block, self);
    for (block *next = NULL;;) {
        TRY(blocks_next(lines, &next, err));
        if (!next)
            return CROWDCUT_OK;
        const footstep *steps = (const footstep *)next->rows->data;
        for (const footstep *at = steps; at < steps + next->rows->len / 2; at++) {
            extent_add(&from->as_read.extent, at->start.x, at->start.y);
            extent_add(&from->as_read.extent, at->end_x, at->end_y);
            self->first = MIN(self->first, at->stamp);
            self->last = MAX(self->last, at->end_time / self->dt);
        }
        from->as_read.rows += next->rows->len / 2;
        TRY(spool_add(self->steps, rows_of(next->rows), next->rows->len, err));
    }
}

static crowdcut_status hand_in(walk *self, crowdcut_error *err)
{
    TRY(reading_add(self->from, rows_of(self->samples), self->waiting, err));
    self->waiting = 0;
    return CROWDCUT_OK;
}

/* A step has the frames before `end`, and holds its end point through a pause. */
static crowdcut_status sample(walk *self, const footstep *step, double end, crowdcut_error *err)
{
    const double count = end - step->stamp;
    self->sample_count += count;
    if (!(self->sample_count <= MAX_SAMPLES && count <= MAX_SAMPLES_A_STEP &&
          fabs(step->stamp) < 1e15))
        return fail_at_line(err, step->start.line,
                            "sampling every %g s passes the limit of %g positions, or %g a "
                            "footstep; check the times, or choose a longer --frame-dt",
                            self->dt, MAX_SAMPLES, MAX_SAMPLES_A_STEP);
    const double length = step->end_time - step->start_time;
    for (int k = 0; k < count && !self->only_counts; k++) {
        row at = step->start;
        at.stamp += k;
        const double gone = at.stamp * self->dt - step->start_time;
        const double part = length > 0 ? CLAMP(gone / length, 0, 1) : gone > SLACK * self->dt;
        at.x += part * (step->end_x - at.x);
        at.y += part * (step->end_y - at.y);
        rows_of(self->samples)[self->waiting++] = at;
        if (self->waiting == SAMPLES_A_BATCH)
            TRY(hand_in(self, err));
    }
    return CROWDCUT_OK;
}

static crowdcut_status follow(walk *self, const footstep *step, crowdcut_error *err)
{
    /* Agents mostly come in the order in which they first did. */
    const guint next = self->place;
    const guint place = self->place =
        next < self->latest->len && g_array_index(self->latest, footstep, next).id == step->id
            ? next + 1
            : GPOINTER_TO_UINT(g_hash_table_lookup(self->places, ID_KEY(step->id)));
    if (place == 0) {
        g_array_append_vals(self->latest, step, 1);
        g_hash_table_insert(self->places, ID_KEY(step->id), GUINT_TO_POINTER(self->latest->len));
        return CROWDCUT_OK;
    }
    footstep *before = &g_array_index(self->latest, footstep, place - 1);
    if (before->start_time == step->start_time && before->end_time == step->end_time &&
        step->end_time > step->start_time)
        return fail_at_line(err, step->start.line,
                            "duplicate of the footstep on line %" PRId64 "; remove one",
                            before->start.line);
    TRY(sample(self, before, step->stamp, err));
    *before = *step;
    return CROWDCUT_OK;
}

static int compare_times(const void *left, const void *right, G_GNUC_UNUSED void *unused)
{
    const footstep *a = left;
    const footstep *b = right;
    if (a->start_time != b->start_time)
        return a->start_time < b->start_time ? -1 : 1;
    return (a->end_time > b->end_time) - (a->end_time < b->end_time);
}

static crowdcut_status follow_all(walk *self, crowdcut_error *err)
{
    g_autoptr(GArray) rows = rows_new();
    do {
        TRY(spool_take_frame(self->steps, rows, err));
        rows_sort(rows, BY_ID);
        footstep *steps = (footstep *)rows->data;
        for (guint i = 0, end = 0; i < rows->len / 2; i++) {
            for (; end < rows->len / 2 && steps[end].id == steps[i].id; end++)
                if (end > i && compare_times(&steps[end - 1], &steps[end], NULL) > 0) {
                    while (end + 1 < rows->len / 2 && steps[end + 1].id == steps[i].id)
                        end++;
                    g_qsort_with_data(steps + i, (int)(end + 1 - i), sizeof *steps, compare_times,
                                      NULL);
                }
            TRY(follow(self, &steps[i], err));
        }
    } while (rows->len > 0);
    for (guint a = 0; a < self->latest->len; a++) {
        const footstep *last = &g_array_index(self->latest, footstep, a);
        TRY(sample(self, last, floor(last->end_time / self->dt + SLACK) + 1, err));
    }
    return hand_in(self, err);
}

/* Times in a wrong unit may pass the limit, and are refused before their samples fill the disk. */
static crowdcut_status sample_all(walk *self, crowdcut_error *err)
{
    const double frames = self->last - self->first;
    if (frames > 1e4 && frames * (double)self->from->as_read.rows > MAX_SAMPLES) {
        self->only_counts = true;
        TRY(follow_all(self, err));
        spool_rewind(self->steps);
        g_hash_table_remove_all(self->places);
        g_array_set_size(self->latest, 0);
        self->sample_count = 0;
        self->only_counts = false;
    }
    TRY(follow_all(self, err));
    self->from->as_read.agents += self->latest->len;
    return CROWDCUT_OK;
}

crowdcut_status footsteps_read(reading *from, const schema *table, crowdcut_error *err)
{
    g_autoptr(GArray) latest = g_array_new(FALSE, FALSE, sizeof(footstep));
    g_autoptr(GHashTable) places = id_table_new(NULL);
    g_autoptr(GArray) samples = g_array_set_size(rows_new(), SAMPLES_A_BATCH);
    const double asked = from->options->frame_dt_s;
    walk self = {from,
                 parsers_start(from, table),
                 asked > 0 ? asked : DEFAULT_FRAME_DT_S,
                 .steps = spool_create(),
                 latest,
                 places,
                 samples,
                 .first = INFINITY,
                 .last = -INFINITY};
    crowdcut_status status = collect(&self, err);
    parsers_finish(&self.parsers);
    if (status == CROWDCUT_OK && (self.is_cut || from->input.cut_short))
        status = reading_truncated(from, err, "in line %" PRId64, from->input.line);
    if (status == CROWDCUT_OK)
        status = sample_all(&self, err);
    spool_destroy(self.steps);
    from->stamps = STAMP_FRAME;
    from->stamps_per_second = 1 / self.dt;
    from->clock_assumed = false;
    reading_note(from, "footsteps are sampled every %g s; --frame-dt sets that", self.dt);
    return status;
}
