#include "scenarios/traces/table/names.h"

#include <math.h>

#include "partitioners/core/status.h"

/* Where a header has several names for a role, the earliest here wins. */
static const char *const NAMES[ROLE_COUNT] = {
    [ROLE_FRAME] = "|frame|fr|frameid|frameno|framenumber|frameindex|frameidx|",
    [ROLE_STEP] = "|step|timestep|tick|ticks|cycle|",
    [ROLE_TIME] = "|time|t|simtime|simsec|timesteptime|seconds|timestamp|datetime|",
    [ROLE_ID] = "|agentid|pedestrianid|pedid|persid|personid|vehicleid|containerid|trackid"
                "|particleid|uniqueid|id|objectid|objid|entityid|atomid|uid|agent|pedestrian"
                "|particle|who|no|name|",
    [ROLE_X] = "|x|posx|xpos|positionx|xposition|xcor|xcoord|coordx|coordcentx|locationx|xcenter"
               "|localx|startx|vehiclex|personx|containerx|easting|longitude|lon|lng|long|",
    [ROLE_Y] = "|y|posy|ypos|positiony|yposition|ycor|ycoord|coordy|coordcenty|locationy|ycenter"
               "|localy|starty|vehicley|persony|containery|northing|latitude|lat|",
    [ROLE_POSITION] = "|coordcent|coordfront|position|pos|xy|coordinates|coordinate|coords"
                      "|location|",
    [ROLE_Z] = "|z|posz|zpos|coordcentz|",
    [ROLE_WEIGHT] = "|weight|load|",
    [ROLE_RANK] = "|rank|proc|mpirank|",
    [ROLE_END_TIME] = "|endtime|",
    [ROLE_END_X] = "|endx|",
    [ROLE_END_Y] = "|endy|",
};

static void keep_letters(const char *text, char kept[NAME_SIZE])
{
    size_t size = 0;
    for (; *text && size + 1 < NAME_SIZE; text++)
        if (g_ascii_isalnum(*text) || *text & 0x80)
            kept[size++] = g_ascii_tolower(*text);
    kept[size] = '\0';
}

heading heading_of(span text)
{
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
        const int column = *g_strstrip(entry) ? names_find(header, entry) : CROWDCUT_NONE;
        if (*entry && column == CROWDCUT_NONE)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "--columns names '%s', but the header has no such column", entry);
        for (role other = 0; other < ROLE_COUNT && *entry; other++)
            if (table->column[other] == column || (r <= ROLE_TIME && other <= ROLE_TIME) ||
                (r == ROLE_POSITION && (other == ROLE_X || other == ROLE_Y)))
                table->column[other] = CROWDCUT_NONE;
        table->column[r] = column;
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
    if (!schema_has(table, schema_stamp(table)))
        return ranks_only ? "frame" : "frame or time";
    if (!schema_has(table, ROLE_ID))
        return "id";
    if (ranks_only)
        return schema_has(table, ROLE_RANK) ? NULL : "rank";
    if (schema_has(table, ROLE_POSITION) ||
        (schema_has(table, ROLE_X) && schema_has(table, ROLE_Y)))
        return NULL;
    return schema_has(table, ROLE_X) ? "y" : "x";
}
