/* Most lines of most tables are bare numbers between single separators, and one pass over their
 * bytes reads them. Any other line is left to parser_read, which would give these the same rows. */
#include "scenarios/traces/table/schema.h"

enum { UNUSED = ROLE_COUNT, TRIES = 100 };

static void make_plan(parser *self)
{
    const schema *table = &self->schema;
    plain_plan *plan = &self->plain;
    *plan = (plain_plan){.is_made = true, .stamp = schema_stamp(table)};
    bool fits = table->width <= PLAIN_MAX_WIDTH && schema_has(table, ROLE_X) &&
                schema_has(table, ROLE_Y) && schema_has(table, ROLE_ID) &&
                !schema_has(table, ROLE_LANE) && !schema_has(table, ROLE_EDGE) &&
                !table->has_lists && table->kind_count == 0 && table->condition_count == 0 &&
                table->id_part_count == 0 && table->point != table->separator;
    memset(plan->role, UNUSED, sizeof plan->role);
    for (role r = 0; r <= ROLE_END_Y && fits; r++) {
        const int column = table->column[r];
        const bool is_read = r <= ROLE_TIME       ? r == plan->stamp
                             : r >= ROLE_END_TIME ? schema_has(table, ROLE_END_TIME)
                                                  : r != ROLE_POSITION;
        if (column == CROWDCUT_NONE || !is_read)
            continue;
        fits = column < table->width && plan->role[column] == UNUSED;
        plan->role[fits ? column : 0] = (uint8_t)r;
    }
    plan->credit = fits ? TRIES : 0;
}

/* One that could make its line a comment, or its cell more or less than it seems. */
static inline bool is_special(char c)
{
    return (signed char)c <= '*' || c == '[' || c == ']' || c == '{' || c == '}';
}

/* Gives the end of the id, or NULL if it is text. */
static inline const char *take_id(const char *first, const char *end, char point, uint64_t *id)
{
    const char *at = first;
    for (*id = 0; (unsigned char)(*at - '0') < 10; at++)
        *id = 10 * *id + (uint64_t)(*at - '0');
    if (*at != point && at > first && at - first < 19 && (*first != '0' || at == first + 1))
        return at;
    at = decimal_take(first, end, point, &(double){0});
    return at && (*id = span_id((span){first, (size_t)(at - first)}, point)) < FIRST_TEXT_ID ? at
                                                                                             : NULL;
}

/* Gives the start of the next line, or NULL. */
static inline const char *take_cells(const parser *self, const char *at, const char *end,
                                     double *value, uint64_t *id)
{
    const char separator = self->schema.separator;
    const char point = self->schema.point;
    const uint8_t *last = self->plain.role + self->schema.width - 1;
    for (const uint8_t *of = self->plain.role;; of++) {
        while (*at == ' ' || (*at == '\t' && separator == ' '))
            at++;
        const char *first = at;
        if (*of == ROLE_ID)
            at = take_id(at, end, point, id);
        else if (*of != UNUSED)
            at = decimal_take(at, end, point, &value[*of]);
        else
            while (*at != separator && !is_special(*at))
                at++;
        if (!at || (at == first && separator == ' '))
            return NULL;
        if (of == last)
            break;
        if (*at != separator && !(*at == '\t' && separator == ' '))
            return NULL;
        at++;
    }
    while (*at == ' ' || *at == '\r')
        at++;
    return *at == '\n' ? at + 1 : NULL;
}

size_t parser_take_plain(parser *self, span *text, int64_t number, row *rows, size_t most)
{
    plain_plan *plan = &self->plain;
    if (!plan->is_made)
        make_plan(self);
    const char *end = text->at + text->size;
    if (plan->credit == 0 || text->size == 0 || end[-1] != '\n')
        return 0;
    const bool has_rank = schema_has(&self->schema, ROLE_RANK);
    double value[ROLE_COUNT] = {[ROLE_WEIGHT] = 1, [ROLE_RANK] = CROWDCUT_NONE};
    value[plan->stamp] = isnan(self->schema.stamp) ? (double)self->place : self->schema.stamp;
    size_t count = 0;
    const char *at = text->at;
    for (const char *next; count < most && at < end; at = next, count++) {
        uint64_t id = 0;
        next = take_cells(self, at, end, value, &id);
        const double rank = value[ROLE_RANK];
        if (!next || !(value[ROLE_WEIGHT] >= WEIGHT_MIN && value[ROLE_WEIGHT] <= WEIGHT_MAX) ||
            (has_rank && !(rank >= 0 && rank < INT_MAX && rank == (int)rank)))
            break;
        rows[count] = (row){value[plan->stamp],
                            id,
                            {{value[ROLE_X], value[ROLE_Y], value[ROLE_Z]}},
                            number + (int64_t)count,
                            (float)value[ROLE_WEIGHT],
                            .rank = (int)rank};
    }
    self->end_time = value[ROLE_END_TIME];
    self->end_x = value[ROLE_END_X];
    self->end_y = value[ROLE_END_Y];
    plan->credit = count > 0 ? TRIES : plan->credit - 1;
    *text = (span){at, (size_t)(end - at)};
    return count;
}
