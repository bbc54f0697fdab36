#include "scenarios/traces/table/body.h"

#include <inttypes.h>
#include <math.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/ids.h"
#include "scenarios/traces/table/lists.h"
#include "scenarios/traces/table/runs.h"

enum { MAX_THREADS = 8 };

/* Threads take blocks of lines in turn, parse them at once, and hand in the rows in the same turn.
 * So the rows, and the first error, are the same for any number of threads. These are GLib's, since
 * a program that has started OpenMP's cannot fork safely. */
typedef struct body {
    reading *from;
    GMutex taking, handing_in;
    GCond turn_passed;
    int64_t blocks_taken, blocks_handed_in;
    gint stopped;
    crowdcut_status status;
    crowdcut_error *err;
    run_counter runs;
    int64_t nameless;
    int64_t cut_line; /* where the file breaks off, or 0 */
    double cut_stamp; /* of that line, or NAN */
} body;

typedef struct worker {
    body *body;
    GThread *thread;
    parser parser;
    GString *text;
    GArray *rows;
    int64_t turn, first_line, line_count;
    bool cut_short;
    crowdcut_status status;
    crowdcut_error err;
} worker;

bool line_is_cut(bool stream_broke, span line, crowdcut_status parsed, const parser *by)
{
    if (line.size == 0 || line.at[line.size - 1] == '\n')
        return false;
    const schema *table = &by->schema;
    const cells *split = &by->cells;
    if (stream_broke || split->count < table->width)
        return true;
    const int last = table->width - 1;
    const span ending = split->at[MIN(last, CELLS_MAX - 1)];
    if (ending.size == 0 && last == table->column[ROLE_Y])
        return split->at[table->column[ROLE_X]].size > 0;
    if (span_number(ending, table->point, &(double){0}) &&
        span_decimals(ending, table->point) < table->last_decimals)
        return true;
    return parsed != CROWDCUT_OK &&
           (split->filled < table->width || strchr("+-.eE", line.at[line.size - 1]));
}

static void take_block(worker *self)
{
    body *shared = self->body;
    input *from = &shared->from->input;
    span lines = span_of("");
    g_mutex_lock(&shared->taking);
    self->turn = shared->blocks_taken++;
    self->first_line = from->line + 1;
    self->status = input_take_lines(from, &lines, &self->err);
    self->line_count = from->line + 1 - self->first_line;
    self->cut_short = from->cut_short;
    g_string_append_len(g_string_truncate(self->text, 0), lines.at, (gssize)lines.size);
    g_mutex_unlock(&shared->taking);
}

static void parse_lists(worker *self)
{
    const span text = {self->text->str, self->text->len};
    int64_t number = self->first_line;
    g_array_set_size(self->rows, 0);
    for (span rest = text; rest.size > 0 && self->status == CROWDCUT_OK;)
        self->status =
            lists_read(&self->parser, span_take_line(&rest), number++, self->rows, &self->err);
    /* A list that is cut lacks its bracket, and fails. */
    if (self->status != CROWDCUT_OK && text.size > 0 && text.at[text.size - 1] != '\n' &&
        !strchr("])}\"", text.at[text.size - 1])) {
        self->body->cut_line = self->first_line;
        self->body->cut_stamp = INFINITY;
        self->status = CROWDCUT_OK;
    }
}

static void parse_block(worker *self)
{
    row *rows = rows_of(g_array_set_size(self->rows, (guint)self->line_count));
    const span text = {self->text->str, self->text->len};
    guint count = 0;
    bool is_row = false;
    int64_t number = self->first_line;
    for (span rest = text; rest.size > 0 && self->status == CROWDCUT_OK; count += is_row)
        self->status = parser_read(&self->parser, span_take_line(&rest), number++, &rows[count],
                                   &is_row, &self->err);
    /* A last line without an end comes as a block of its own. */
    if (is_row && line_is_cut(self->cut_short, text, self->status, &self->parser)) {
        self->body->cut_line = self->first_line;
        const schema *table = &self->parser.schema;
        const bool stamp_is_whole =
            table->column[schema_stamp(table)] + 1 < self->parser.cells.count;
        self->body->cut_stamp = stamp_is_whole ? rows->stamp : NAN;
        self->status = CROWDCUT_OK;
        count = 0;
    }
    g_array_set_size(self->rows, count);
}

static void hand_in(worker *self)
{
    body *shared = self->body;
    g_mutex_lock(&shared->handing_in);
    while (shared->blocks_handed_in != self->turn)
        g_cond_wait(&shared->turn_passed, &shared->handing_in);
    runs_filter(&shared->runs, self->rows);
    if (shared->status == CROWDCUT_OK)
        shared->status =
            self->status == CROWDCUT_OK
                ? reading_add(shared->from, rows_of(self->rows), self->rows->len, shared->err)
                : crowdcut_fail(shared->err, self->status, "%s", self->err.message);
    if (shared->status != CROWDCUT_OK || self->text->len == 0)
        g_atomic_int_set(&shared->stopped, true);
    shared->blocks_handed_in++;
    g_cond_broadcast(&shared->turn_passed);
    g_mutex_unlock(&shared->handing_in);
}

static void *work(void *context)
{
    worker *self = context;
    while (!g_atomic_int_get(&self->body->stopped)) {
        take_block(self);
        (self->parser.schema.has_lists ? parse_lists : parse_block)(self);
        hand_in(self);
    }
    return NULL;
}

static gboolean move_label(void *id, void *label, void *labels)
{
    g_hash_table_insert(labels, id, label);
    return TRUE;
}

static void run_workers(body *shared, const schema *table)
{
    const input *from = &shared->from->input;
    const int count = from->ended ? 1 : CLAMP(shared->from->options->threads, 1, MAX_THREADS);
    g_autofree worker *workers = g_new(worker, (size_t)count);
    for (int w = 0; w < count; w++) {
        workers[w] = (worker){.body = shared,
                              .parser = {.schema = *table,
                                         .labels = id_table_new(g_free),
                                         .roads = id_table_new(g_free)},
                              .text = g_string_new(NULL),
                              .rows = rows_new()};
        if (w > 0)
            workers[w].thread = g_thread_try_new("table", work, &workers[w], NULL);
    }
    work(&workers[0]);
    for (worker *at = workers; at < workers + count; at++) {
        if (at->thread)
            g_thread_join(at->thread);
        g_hash_table_foreach_steal(at->parser.labels, move_label, shared->from->labels);
        g_hash_table_unref(at->parser.labels);
        g_hash_table_foreach_steal(at->parser.roads, move_label, shared->from->roads);
        g_hash_table_unref(at->parser.roads);
        shared->nameless += at->parser.nameless;
        parser_clear(&at->parser);
        g_string_free(at->text, TRUE);
        g_array_unref(at->rows);
    }
}

crowdcut_status body_read(reading *from, const schema *table, crowdcut_error *err)
{
    body shared = {from, .err = err, .cut_stamp = NAN};
    TRY(runs_start(from, table, &shared.runs, err));
    g_mutex_init(&shared.taking);
    g_mutex_init(&shared.handing_in);
    g_cond_init(&shared.turn_passed);
    run_workers(&shared, table);
    g_mutex_clear(&shared.taking);
    g_mutex_clear(&shared.handing_in);
    g_cond_clear(&shared.turn_passed);
    TRY(shared.status);
    TRY(runs_finish(&shared.runs, from, table, err));
    if (shared.nameless > 0)
        reading_note(from, "left out %" PRId64 " row%s without an id", shared.nameless,
                     shared.nameless > 1 ? "s" : "");
    if (!shared.cut_line && !from->input.cut_short)
        return CROWDCUT_OK;

    /* The last frame is whole only if the next has begun. */
    if (!(shared.cut_stamp > from->last_stamp))
        from->end_stamp = from->last_stamp;
    return reading_truncated(from, err, "in line %" PRId64 "%s", from->input.line,
                             from->last_stamp == INFINITY
                                 ? ", and any frame may lack agents, as rows are not in time order"
                                 : "");
}
