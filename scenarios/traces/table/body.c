#include "scenarios/traces/table/body.h"

#include <inttypes.h>
#include <math.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/ids.h"
#include "scenarios/traces/table/lists.h"
#include "scenarios/traces/table/runs.h"

typedef struct body {
    parsers parsers;
    run_counter runs;
    int64_t cut_line; /* where the file breaks off, or 0 */
    double cut_stamp; /* of that line, or NAN */
} body;

parsers parsers_start(reading *from, const schema *table)
{
    parsers self = {from, .count = CLAMP(from->options->threads, 1, BLOCKS_MAX_THREADS)};
    self.at = g_new(parser, (gsize)self.count);
    for (int t = 0; t < self.count; t++)
        self.at[t] = (parser){*table, id_table_new(g_free), .roads = id_table_new(g_free)};
    return self;
}

static gboolean move_name(void *key, void *name, void *names)
{
    g_hash_table_insert(names, key, name);
    return TRUE;
}

void parsers_finish(parsers *self)
{
    int64_t nameless = 0;
    for (parser *at = self->at; at < self->at + self->count; at++) {
        g_hash_table_foreach_steal(at->labels, move_name, self->from->labels);
        g_hash_table_foreach_steal(at->roads, move_name, self->from->roads);
        g_hash_table_unref(at->labels);
        g_hash_table_unref(at->roads);
        nameless += at->nameless;
        parser_clear(at);
    }
    if (nameless > 0)
        reading_note(self->from, "left out %" PRId64 " row%s without an id", nameless,
                     nameless > 1 ? "s" : "");
    g_free(self->at);
}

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

static void parse_lists(void *context, int thread, block *into)
{
    body *self = context;
    const span text = {into->text->str, into->text->len};
    int64_t number = into->first_line;
    for (span rest = text; rest.size > 0 && into->status == CROWDCUT_OK;)
        into->status = lists_read(&self->parsers.at[thread], span_take_line(&rest), number++,
                                  into->rows, &into->err);
    /* A list that is cut lacks its bracket, and fails. */
    if (into->status != CROWDCUT_OK && !strchr("\n])}\"", text.at[text.size - 1])) {
        self->cut_line = into->first_line;
        self->cut_stamp = INFINITY;
        into->status = CROWDCUT_OK;
    }
}

static void parse_rows(void *context, int thread, block *into)
{
    body *self = context;
    parser *by = &self->parsers.at[thread];
    row *rows = rows_of(g_array_set_size(into->rows, (guint)into->line_count));
    const span text = {into->text->str, into->text->len};
    size_t count = 0;
    bool is_row = false;
    int64_t number = into->first_line;
    for (span rest = text; rest.size > 0 && into->status == CROWDCUT_OK; count += is_row) {
        const size_t plain = parser_take_plain(by, &rest, number, rows + count, SIZE_MAX);
        count += plain;
        number += (int64_t)plain;
        is_row = false;
        if (rest.size > 0)
            into->status =
                parser_read(by, span_take_line(&rest), number++, &rows[count], &is_row, &into->err);
    }
    if (is_row && line_is_cut(into->cut_short, text, into->status, by)) {
        self->cut_line = into->first_line;
        const bool stamp_is_whole =
            by->schema.column[schema_stamp(&by->schema)] + 1 < by->cells.count;
        self->cut_stamp = stamp_is_whole ? rows->stamp : NAN;
        into->status = CROWDCUT_OK;
        count = 0;
    }
    g_array_set_size(into->rows, (guint)count);
}

static crowdcut_status add_rows(body *self, reading *from, const schema *table, crowdcut_error *err)
{
    g_auto(parsers) each = self->parsers = parsers_start(from, table);
    g_autoptr(blocks) lines = blocks_start(&from->input, each.count, false,
                                           table->has_lists ? parse_lists : parse_rows, self);
    for (block *next = NULL;;) {
        TRY(blocks_next(lines, &next, err));
        if (!next)
            return CROWDCUT_OK;
        runs_filter(&self->runs, next->rows);
        TRY(reading_add(from, rows_of(next->rows), next->rows->len, err));
    }
}

crowdcut_status body_read(reading *from, const schema *table, crowdcut_error *err)
{
    body shared = {.cut_stamp = NAN};
    TRY(runs_start(from, table, &shared.runs, err));
    TRY(add_rows(&shared, from, table, err));
    TRY(runs_finish(&shared.runs, from, table, err));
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
