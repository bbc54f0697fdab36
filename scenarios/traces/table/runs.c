#include "scenarios/traces/table/runs.h"

#include <inttypes.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/table/names.h"
#include "scenarios/traces/table/sample.h"

/* Times that start over more often than this are simply in no order. */
enum { MAX_RUNS_SUGGESTED = 1000 };

static void copy_span(char to[NAME_SIZE], span text)
{
    g_snprintf(to, NAME_SIZE, "%.*s", (int)MIN(text.size, NAME_SIZE), text.at);
}

static GStrv entries_of(const char *option)
{
    return option && strchr(option, '=') ? g_strsplit(option, ",", MAX_CONDITIONS)
                                         : g_new0(char *, 1);
}

crowdcut_status runs_find(const reading *from, const cells *names, schema *table,
                          crowdcut_error *err)
{
    g_auto(GStrv) entries = entries_of(from->options->run);
    for (char **entry = entries; *entry; entry++) {
        char *value = *entry;
        const char *name = g_strstrip(strsep(&value, "="));
        const int column = names_find_loosely(names, name);
        if (!value || column == CROWDCUT_NONE || column >= table->width)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "--run names '%s', but the header has no such column; give "
                                 "COLUMN=VALUE, with commas between several",
                                 name);
        table->conditions[table->condition_count++].column = column;
    }
    if (!*entries && schema_has(table, ROLE_RUN) && table->column[ROLE_RUN] < table->width)
        table->conditions[table->condition_count++].column = table->column[ROLE_RUN];
    g_auto(cells) first = {0};
    span lines = input_peek_lines(&from->input);
    const bool has_row = sample_take_cells(&lines, table, &first);
    for (condition *at = table->conditions; at < table->conditions + table->condition_count; at++) {
        copy_span(at->name, names->at[at->column]);
        copy_span(at->value, has_row ? first.at[at->column] : span_of(""));
    }
    return CROWDCUT_OK;
}

void runs_choose(const reading *from, schema *table)
{
    const char *option = from->options->run;
    g_auto(GStrv) entries = entries_of(option);
    table->refuses_other_runs = !option;
    for (int c = 0; option && c < table->condition_count; c++)
        copy_span(table->conditions[c].value,
                  span_trim(span_of(*entries ? strchr(entries[c], '=') + 1 : option)));
}

crowdcut_status runs_start(const reading *from, const schema *table, run_counter *out,
                           crowdcut_error *err)
{
    const char *option = from->options->run;
    *out = (run_counter){0};
    if (!option || table->condition_count > 0 ||
        g_ascii_string_to_signed(option, 10, 1, INT64_MAX, &out->wanted, NULL))
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "--run is '%s', but no column is known to number the runs; name one, as "
                         "--run seed=3, or count the runs from 1 in the file's order",
                         option);
}

static bool starts_over(const run_counter *self, const row *next)
{
    if (!self->by_agent)
        return next->stamp < self->last.stamp;
    return next->id == self->first.id && next->stamp == self->first.stamp &&
           (next->id != self->last.id || next->stamp != self->last.stamp);
}

void runs_filter(run_counter *self, GArray *rows)
{
    row *at = rows_of(rows);
    guint kept = 0;
    for (guint i = 0; i < rows->len; i++) {
        if (self->rows == 0)
            self->first = at[i];
        if (self->rows == 1)
            self->by_agent = at[i].id == self->first.id && at[i].stamp > self->first.stamp &&
                             !isnan(at[i].x + self->first.x);
        if ((self->rows++ == 0 || starts_over(self, &at[i])) && ++self->count == 2)
            self->second_line = at[i].line;
        self->last.stamp = at[i].stamp;
        self->last.id = at[i].id;
        if (self->count == self->wanted)
            at[kept++] = at[i];
    }
    if (self->wanted > 0)
        g_array_set_size(rows, kept);
}

crowdcut_status runs_check_count(const run_counter *self, crowdcut_error *err)
{
    if (self->wanted > self->count)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "--run is %" PRId64 ", but the file holds %" PRId64 " run%s",
                             self->wanted, self->count, self->count == 1 ? "" : "s");
    return CROWDCUT_OK;
}

crowdcut_status runs_finish(const run_counter *self, reading *from, const schema *table,
                            crowdcut_error *err)
{
    TRY(runs_check_count(self, err));
    if (self->rows == 0 && from->options->run && isnan(from->file_stamp))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "no row belongs to --run %s; give a value that the column %s has",
                             from->options->run, table->conditions->name);
    if (from->id_advice)
        return CROWDCUT_OK;
    static const char other[] =
        "if an id is made of several columns, name them, as --columns id=NAME+NAME; else remove "
        "one of the rows";
    from->id_advice =
        self->count > 1 && self->count <= MAX_RUNS_SUGGESTED && !from->options->run
            ? g_strdup_printf("the times start over on line %" PRId64 ": if that is another run, "
                              "pick one, from --run 1 to --run %" PRId64 "; %s",
                              self->second_line, self->count, other)
            : g_strdup(other);
    return CROWDCUT_OK;
}
