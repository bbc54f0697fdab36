#include "scenarios/traces/table/names.h"

#include <math.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/text/brackets.h"

/* Where a header has several names for a role, the earliest here wins. */
static const char *const NAMES[ROLE_COUNT] = {
    [ROLE_FRAME] = "|frame|fr|frameid|frameno|framenumber|frameindex|frameidx|",
    [ROLE_STEP] = "|step|timestep|tick|ticks|cycle|",
    [ROLE_TIME] = "|time|t|simtime|simsec|timesteptime|seconds|timestamp|datetime|positiont|",
    [ROLE_ID] = "|agentid|pedestrianid|pedid|persid|personid|vehicleid|containerid|trackid"
                "|particleid|uniqueid|id|objectid|objid|entityid|atomid|uid|agent|pedestrian"
                "|particle|who|no|name|ids|agentids|self|",
    [ROLE_X] = "|x|posx|xpos|positionx|xposition|xcor|xcoord|coordx|coordcentx|locationx|xcenter"
               "|localx|startx|vehiclex|personx|containerx|easting|longitude|lon|lng|long|",
    [ROLE_Y] = "|y|posy|ypos|positiony|yposition|ycor|ycoord|coordy|coordcenty|locationy|ycenter"
               "|localy|starty|vehicley|persony|containery|northing|latitude|lat|",
    [ROLE_POSITION] = "|coordcent|coordfront|position|pos|xy|coordinates|coordinate|coords"
                      "|location|positions|locations|",
    [ROLE_Z] = "|z|posz|zpos|positionz|zposition|zcor|zcoord|coordz|coordcentz|locationz|zcenter|",
    [ROLE_WEIGHT] = "|weight|load|",
    [ROLE_RANK] = "|rank|proc|mpirank|",
    [ROLE_END_TIME] = "|endtime|",
    [ROLE_END_X] = "|endx|",
    [ROLE_END_Y] = "|endy|",
    [ROLE_RUN] = "|runid|runnumber|runno|run|replicate|replication|",
    [ROLE_LANE] = "|lane|vehiclelane|",
    [ROLE_EDGE] = "|edge|vehicleedge|personedge|",
};

static void keep_letters(const char *text, char kept[NAME_SIZE])
{
    size_t size = 0;
    for (; *text && size + 1 < NAME_SIZE; text++)
        if (g_ascii_isalnum(*text) || *text & 0x80)
            kept[size++] = g_ascii_tolower(*text);
    kept[size] = '\0';
}

/* The variable in NetLogo's "[xcor] of turtles" or "map [t -> [xcor] of t] sort turtles". */
static span without_reporter(span text)
{
    const char *end = memmem(text.at, text.size, "] of ", strlen("] of "));
    const char *start = end ? memrchr(text.at, '[', (size_t)(end - text.at)) : NULL;
    if (start && (start == text.at || span_starts_with(text, "map ")))
        text = span_trim((span){start + 1, (size_t)(end - start - 1)});
    if (span_starts_with(text, "(precision "))
        brackets_open(&text);
    items words = items_of(text);
    if (span_starts_with(text, "precision ") && items_take(&words, &text))
        items_take(&words, &text);
    return text;
}

void names_expand(cells *header, schema *table)
{
    table->width = header->filled;
    for (int c = 0; c < MIN(table->width, CELLS_MAX) && table->tuple_width == 0; c++) {
        span inside = without_reporter(header->at[c]);
        if (inside.size == header->at[c].size)
            continue;
        if (span_starts_with(inside, "("))
            brackets_open(&inside);
        items words = items_of(inside);
        span word;
        if (!span_starts_with(inside, "list ") || !items_take(&words, &word))
            continue;
        for (header->count = table->width; header->count < CELLS_MAX && items_take(&words, &word);)
            header->at[header->count++] = word;
        table->tuple_column = c;
        table->tuple_width = header->count - table->width;
    }
}

heading heading_of(span text)
{
    text = without_reporter(text);
    g_autofree char *name = g_strndup(text.at, text.size);
    /* Vadere adds the number of the processor that wrote the column. */
    char *processor = strcasestr(name, "-PID");
    if (processor)
        *processor = '\0';
    char *unit = *name ? strpbrk(name + 1, "/[(") : NULL; /* NetLogo writes [step] */
    char *suffix = strrchr(name, '_');
    if (!unit && suffix &&
        (length_unit_named(suffix + 1) || !isnan(time_units_per_second(suffix + 1))))
        unit = suffix;
    heading found = {0};
    if (unit) {
        keep_letters(unit, found.unit);
        *unit = '\0';
    }
    keep_letters(name, found.name);
    return found;
}

int names_match(const cells *header, schema *table)
{
    int matched = 0;
    int best[ROLE_COUNT] = {0};
    for (int c = 0; c < MIN(header->count, CELLS_MAX); c++) {
        const heading found = heading_of(header->at[c]);
        for (role r = 0; r < ROLE_COUNT; r++) {
            const int place = place_in_list(NAMES[r], found.name);
            if (place < 0 || (schema_has(table, r) && place >= best[r]))
                continue;
            matched += !schema_has(table, r);
            table->column[r] = c;
            best[r] = place;
        }
    }
    return matched;
}

int names_find(const cells *header, const char *name)
{
    for (int c = 0; c < MIN(header->count, CELLS_MAX); c++)
        if (header->at[c].size == strlen(name) &&
            g_ascii_strncasecmp(header->at[c].at, name, strlen(name)) == 0)
            return c;
    return CROWDCUT_NONE;
}

int names_find_joined(const cells *header, const char *start, const char *end)
{
    g_autofree char *name = g_strconcat(start, end, NULL);
    return names_find(header, name);
}

int names_find_among(const cells *header, const char *list)
{
    for (int c = 0; c < MIN(header->count, CELLS_MAX); c++)
        if (place_in_list(list, heading_of(header->at[c]).name) >= 0)
            return c;
    return CROWDCUT_NONE;
}

int names_find_loosely(const cells *header, const char *name)
{
    const int exact = names_find(header, name);
    char letters[NAME_SIZE];
    keep_letters(name, letters);
    g_autofree char *list = g_strconcat("|", letters, "|", NULL);
    return exact != CROWDCUT_NONE || !*letters ? exact : names_find_among(header, list);
}

char *names_quote(const char *value)
{
    for (const char *at = value; *at; at++)
        if (!g_ascii_isalnum(*at) && !strchr("_=+,.-", *at))
            return g_shell_quote(value);
    return g_strdup(value);
}

static crowdcut_status find_named(const cells *header, const char *name, int *column,
                                  crowdcut_error *err)
{
    *column = names_find_loosely(header, name);
    if (*column != CROWDCUT_NONE)
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "--columns names '%s', but the header has no such column", name);
}

/* Takes the later parts off a name such as id+rank. */
static crowdcut_status find_id_parts(const cells *header, char *name, schema *table,
                                     crowdcut_error *err)
{
    table->id_part_count = 0;
    if (names_find(header, name) != CROWDCUT_NONE)
        return CROWDCUT_OK;
    for (strsep(&name, "+"); name; table->id_part_count++) {
        if (table->id_part_count == MAX_ID_PARTS)
            return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "an id is limited to %d columns",
                                 MAX_ID_PARTS + 1);
        TRY(find_named(header, g_strstrip(strsep(&name, "+")),
                       &table->id_parts[table->id_part_count], err));
    }
    return CROWDCUT_OK;
}

static crowdcut_status override(char *entry, const cells *header, schema *table,
                                crowdcut_error *err)
{
    const char *wanted = g_strstrip(strsep(&entry, "="));
    if (!entry)
        return crowdcut_fail(
            err, CROWDCUT_ERR_PARAM,
            "--columns mixes two forms; give either frame,id,x,y or x=east,y=north");
    const char *known[ROLE_COUNT];
    for (role r = 0; r < ROLE_COUNT; r++) {
        known[r] = role_name(r);
        if (g_ascii_strcasecmp(wanted, known[r]) != 0)
            continue;
        int column = CROWDCUT_NONE;
        if (*g_strstrip(entry) && r == ROLE_ID)
            TRY(find_id_parts(header, entry, table, err));
        if (*g_strstrip(entry))
            TRY(find_named(header, entry, &column, err));
        for (role other = 0; other < ROLE_COUNT && *entry; other++)
            if (table->column[other] == column || (r <= ROLE_TIME && other <= ROLE_TIME) ||
                (r == ROLE_POSITION && (other == ROLE_X || other == ROLE_Y)))
                table->column[other] = CROWDCUT_NONE;
        table->column[r] = column;
        table->chosen |= 1U << r;
        return CROWDCUT_OK;
    }
    return fail_unknown(err, "kind of column", wanted, known, ROLE_COUNT);
}

bool names_are_listed(const char *columns)
{
    return columns && !strchr(columns, '=');
}

crowdcut_status names_override(const char *columns, const cells *header, schema *table,
                               crowdcut_error *err)
{
    g_auto(GStrv) entries =
        g_strsplit(columns && !names_are_listed(columns) ? columns : "", ",", -1);
    crowdcut_status status = CROWDCUT_OK;
    for (char **entry = entries; *entry && status != CROWDCUT_ERR_PARAM; entry++) {
        const crowdcut_status applied = override(*entry, header, table, err);
        status = applied == CROWDCUT_OK ? status : applied;
    }
    return status;
}

const char *names_lacking(const schema *table, bool ranks_only)
{
    const bool has_stamp = schema_has(table, schema_stamp(table)) || !isnan(table->stamp);
    /* The place in a list stands in for one of the two. */
    if (!has_stamp && !(table->has_lists && schema_has(table, ROLE_ID)))
        return "frame";
    if (!schema_has(table, ROLE_ID) && !table->has_lists)
        return "id";
    if (ranks_only)
        return schema_has(table, ROLE_RANK) ? NULL : "rank";
    if (schema_has(table, ROLE_X))
        return schema_has(table, ROLE_Y) ? NULL : "y";
    return schema_has(table, ROLE_POSITION) ? NULL : "x";
}
