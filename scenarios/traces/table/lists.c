#include "scenarios/traces/table/lists.h"

#include "partitioners/core/status.h"
#include "scenarios/traces/text/brackets.h"

typedef struct list {
    int column;
    items items;
} list;

/* A point is a list too, but of one row's coordinates. */
static bool opens_as_list(const schema *table, int column, span *cell)
{
    span inside = *cell;
    if (cell->size == 0 || !strchr("[({", *cell->at) || !brackets_open(&inside))
        return false;
    items points = items_of(inside);
    span first;
    if (column == table->column[ROLE_POSITION] && items_take(&points, &first) &&
        !point_parse(first, (double[3]){0}))
        return false;
    *cell = inside;
    return true;
}

bool lists_are_in(const schema *table, const cells *split)
{
    const int column = table->column[schema_place(table)];
    if (table->tuple_width > 0 || column == CROWDCUT_NONE || column >= split->count)
        return table->tuple_width > 0;
    span cell = split->at[column];
    return opens_as_list(table, column, &cell);
}

static int find_lists(const parser *by, list found[ROLE_COUNT + MAX_ID_PARTS + 1])
{
    const schema *table = &by->schema;
    int count = 0;
    for (int c = 0; c < MIN(table->width, CELLS_MAX); c++) {
        bool is_used = table->tuple_width > 0 && c == table->tuple_column;
        for (role r = 0; r < ROLE_COUNT; r++)
            is_used |= table->column[r] == c;
        for (int p = 0; p < table->id_part_count; p++)
            is_used |= table->id_parts[p] == c;
        span inside = by->cells.at[c];
        if (is_used && opens_as_list(table, c, &inside))
            found[count++] = (list){c, items_of(inside)};
    }
    return count;
}

static crowdcut_status spread_tuple(parser *by, int64_t number, crowdcut_error *err)
{
    const schema *table = &by->schema;
    span tuple = by->cells.at[table->tuple_column];
    brackets_open(&tuple);
    items fields = items_of(tuple);
    int count = 0;
    for (span field; items_take(&fields, &field); count++)
        if (count < table->tuple_width)
            by->cells.at[table->width + count] = field;
    if (count == table->tuple_width)
        return CROWDCUT_OK;
    return fail_at_line(err, number, "'%.*s' has %d values, where the header names %d",
                        SPAN_SHOWN(tuple), count, table->tuple_width);
}

static crowdcut_status read_items(parser *by, int64_t number, GArray *rows, crowdcut_error *err)
{
    const schema *table = &by->schema;
    list lists[ROLE_COUNT + MAX_ID_PARTS + 1];
    const int count = find_lists(by, lists);
    for (by->place = 0;; by->place++) {
        int taken = 0;
        for (list *at = lists; at < lists + count; at++)
            taken += items_take(&at->items, &by->cells.at[at->column]);
        if (taken == 0 && by->place > 0)
            return CROWDCUT_OK;
        if (taken > 0 && taken < count)
            return fail_at_line(err, number,
                                "one list ends after %" G_GINT64_FORMAT " items, and another goes "
                                "on; each needs an item for every agent",
                                by->place);
        const bool is_empty = count > 0 && taken == 0;
        if (is_empty)
            for (int f = 0; f < table->tuple_width; f++)
                by->cells.at[table->width + f] = span_of("");
        else if (table->tuple_width > 0)
            TRY(spread_tuple(by, number, err));
        row next;
        TRY(parser_convert(by, number, &next, err));
        next.line = is_empty ? 0 : next.line; /* marks a frame with nobody in it */
        g_array_append_val(rows, next);
    }
}

crowdcut_status lists_read(parser *by, span line, int64_t number, GArray *rows, crowdcut_error *err)
{
    const guint before = rows->len;
    bool is_row = false;
    crowdcut_status status = parser_split(by, line, number, &is_row, err);
    if (status == CROWDCUT_OK && is_row && by->schema.has_lists)
        status = read_items(by, number, rows, err);
    else if (status == CROWDCUT_OK && is_row)
        status =
            parser_convert(by, number, &rows_of(g_array_set_size(rows, before + 1))[before], err);
    if (status != CROWDCUT_OK)
        g_array_set_size(rows, before);
    return parser_excuse(by, line, status, &is_row);
}
