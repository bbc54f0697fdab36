#include "scenarios/traces/formats/sumo_lines.h"

typedef struct agent {
    span id, lane, edge;
    unsigned axes; /* a bit for each that it has */
    double position[3];
} agent;

/* Those that mean themselves in any encoding. */
static inline bool is_plain(char c)
{
    return (signed char)c >= ' ' && c != '"' && c != '&' && c != '<';
}

static inline bool is_named(span name, const char *wanted)
{
    return name.size == strlen(wanted) && memcmp(name.at, wanted, strlen(wanted)) == 0;
}

/* Takes name="value", and gives what follows, or NULL. */
static inline const char *take_attribute(const char *at, const char *end, agent *into)
{
    span name = {at, 0};
    while ((unsigned char)((*at | 0x20) - 'a') < 26)
        at++;
    name.size = (size_t)(at - name.at);
    if (name.size == 0 || at[0] != '=' || at[1] != '"')
        return NULL;
    span value = {at += 2, 0};
    if (name.size == 1 && *name.at >= 'x') {
        into->axes |= 1U << (*name.at - 'x');
        at = decimal_take(at, end, '.', &into->position[*name.at - 'x']);
        return at && *at == '"' ? at + 1 : NULL;
    }
    while (is_plain(*at))
        at++;
    value.size = (size_t)(at - value.at);
    if (is_named(name, "id"))
        into->id = value;
    else if (is_named(name, "lane"))
        into->lane = value;
    else if (is_named(name, "edge"))
        into->edge = value;
    return *at == '"' ? at + 1 : NULL;
}

/* Gives the start of the next line, or NULL. The text ends in a zero. */
static const char *take_agent(parser *by, const char *at, const char *end, row *out)
{
    while (*at == ' ' || *at == '\t')
        at++;
    const int kind = *at != '<'     ? KINDS
                     : at[1] == 'v' ? KIND_VEHICLE
                     : at[1] == 'p' ? KIND_PERSON
                                    : KIND_CONTAINER;
    if (kind == KINDS ||
        !span_starts_with((span){at + 1, (size_t)(end - at - 1)}, KIND_NAMES[kind]))
        return NULL;
    at += 1 + strlen(KIND_NAMES[kind]);
    agent found = {0};
    while (at && *at == ' ')
        at = at[1] == '/' ? at + 1 : take_attribute(at + 1, end, &found);
    if (!at || at[0] != '/' || at[1] != '>' || at[2 + (at[2] == '\r')] != '\n' || !found.id.at ||
        (found.axes & 3) != 3)
        return NULL;
    *out = (row){0,
                 kinds_id(by->labels, kind, found.id),
                 {{found.position[0], found.position[1], found.position[2]}},
                 .weight = by->schema.kind_weights[kind],
                 .rank = CROWDCUT_NONE,
                 .road = sumo_road(by->roads, found.lane, found.edge)};
    return at + 3 + (at[2] == '\r');
}

void sumo_parse_lines(void *context, int thread, block *into)
{
    parser *by = &((parsers *)context)->at[thread];
    row *rows = rows_of(g_array_set_size(into->rows, (guint)into->line_count + 1));
    const char *end = into->text->str + into->text->len;
    guint count = 0;
    sumo_run run = {0};
    int64_t number = into->first_line;
    for (const char *at = into->text->str, *next; at < end; at = next, number++) {
        next = take_agent(by, at, end, &rows[count]);
        const bool is_agent = next != NULL;
        if (is_agent)
            rows[count++].line = number;
        else
            next = at + MIN(span_take_line(&(span){at, (size_t)(end - at)}).size + 1,
                            (size_t)(end - at));
        if (run.size > 0 && is_agent != (run.rows > 0)) {
            g_array_append_vals(into->marks, &run, 2);
            run = (sumo_run){0};
        }
        run.size += (guint)(next - at);
        run.rows += is_agent;
    }
    g_array_append_vals(into->marks, &run, 2);
}
