#include "scenarios/traces/table/schema.h"

schema schema_blank(char separator)
{
    schema self = {.separator = separator, .point = '.', .stamp = NAN, .tag_column = CROWDCUT_NONE};
    for (int r = 0; r < ROLE_COUNT; r++)
        self.column[r] = CROWDCUT_NONE;
    return self;
}

const char *role_name(role of)
{
    static const char *const names[ROLE_COUNT] = {
        "frame",  "step", "time",    "id",   "x",    "y",   "position", "z",
        "weight", "rank", "endtime", "endx", "endy", "run", "lane",     "edge"};
    return names[of];
}

role schema_stamp(const schema *self)
{
    if (schema_has(self, ROLE_FRAME))
        return ROLE_FRAME;
    return schema_has(self, ROLE_STEP) ? ROLE_STEP : ROLE_TIME;
}

void schema_add_header(schema *self, span line)
{
    if (self->header_rows < MAX_HEADER_ROWS)
        self->header_ids[self->header_rows++] = span_id(span_trim(line), '.');
}

bool schema_split(const schema *self, span line, cells *out)
{
    const bool closed = cells_split(out, line, self->separator);
    if (out->filled > self->width)
        cells_join_brackets(out);
    return closed;
}

char *schema_option_to_drop(const schema *self, role of)
{
    return g_strdup_printf(self->is_listed ? "_ for %s in --columns" : "--columns %s=",
                           role_name(of));
}

bool line_is_comment(span line)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NUM!", "#NAME?",  "#NULL!"};
    if (line.size == 0 || (line.at[0] != '#' && line.at[0] != '*'))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++)
        if (span_starts_with(line, errors[i]))
            return false;
    return true;
}
