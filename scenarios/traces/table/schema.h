/* Which column of a text table holds what, and how a line becomes a row. */
#pragma once

#include "scenarios/traces/foreign/kinds.h"
#include "scenarios/traces/text/cells.h"

typedef enum role {
    ROLE_FRAME,
    ROLE_STEP,
    ROLE_TIME,
    ROLE_ID,
    ROLE_X,
    ROLE_Y,
    ROLE_POSITION, /* all coordinates in one cell */
    ROLE_Z,
    ROLE_WEIGHT,
    ROLE_RANK,
    ROLE_END_TIME, /* these three make a row a footstep */
    ROLE_END_X,
    ROLE_END_Y,
    ROLE_RUN,
    ROLE_LANE,
    ROLE_EDGE,
    ROLE_COUNT
} role;

enum {
    NAME_SIZE = 48,
    MAX_ID_PARTS = 3,
    MAX_CONDITIONS = 8,
    MAX_HEADER_ROWS = 8,
    PLAIN_MAX_WIDTH = 128
};

/* SUMO's xml2csv.py writes these columns for each kind of agent, and a row fills those of one.
 * SUMO itself writes all kinds into the columns of the first. */
typedef struct kind_columns {
    int kind;
    int id, x, y, z, lane, edge;
} kind_columns;

/* A row belongs to the chosen run if it has this value. */
typedef struct condition {
    int column;
    char name[NAME_SIZE], value[NAME_SIZE];
} condition;

typedef struct schema {
    char separator; /* as for cells_split */
    char point;
    bool is_listed; /* by --columns, in order */

    int width;              /* the cells in a row */
    int column[ROLE_COUNT]; /* CROWDCUT_NONE if there is none */
    unsigned chosen;        /* a bit for each role that --columns named */
    int last_decimals;      /* that the last cell has in row after row, or 0 */
    double stamp;           /* of every row, if no column gives it; else NAN */

    int header_rows; /* which joined files repeat */
    uint64_t header_ids[MAX_HEADER_ROWS];

    int id_part_count; /* further columns that make an id unique */
    int id_parts[MAX_ID_PARTS];
    bool id_may_lack; /* a row without one is left out */

    int condition_count;
    condition conditions[MAX_CONDITIONS];
    bool refuses_other_runs; /* or else skips their rows */

    bool has_lists;   /* a line holds many rows; see lists.h */
    int tuple_column; /* its items' fields count as the columns from `width` on */
    int tuple_width;

    int kind_count;
    kind_columns kinds[KINDS];
    float kind_weights[KINDS];
    int tag_column;       /* names each row's kind, or is CROWDCUT_NONE */
    bool lanes_tell_kind; /* only vehicles have one */
} schema;

schema schema_blank(char separator);
const char *role_name(role of);

static inline bool schema_has(const schema *self, role wanted)
{
    return self->column[wanted] != CROWDCUT_NONE;
}

/* The role whose column tells frames apart. */
role schema_stamp(const schema *self);

/* The role whose column holds x. */
static inline role schema_place(const schema *self)
{
    return schema_has(self, ROLE_X) ? ROLE_X : ROLE_POSITION;
}

void schema_add_header(schema *self, span line);

/* As cells_split, but what stands in brackets is one cell if the row is too wide otherwise. */
bool schema_split(const schema *self, span line, cells *out);

/* The option that leaves a role's column out. The caller releases it with g_free. */
char *schema_option_to_drop(const schema *self, role of);

/* How parser_take_plain reads a line. Starts as {0}, and must again if the schema changes. */
typedef struct plain_plan {
    bool is_made;
    int credit; /* how many more lines in a row may fail before it gives up */
    role stamp;
    uint8_t role[PLAIN_MAX_WIDTH]; /* by column */
} plain_plan;

/* Reads lines by a schema. Each thread needs its own. */
typedef struct parser {
    schema schema;
    GHashTable *labels; /* borrowed; gains the spelling of each id that is text */
    GHashTable *roads;  /* likewise the name of each road */
    cells cells;
    plain_plan plain;
    int64_t place;    /* in a list or snapshot; stands in for an id or a stamp without a column */
    int64_t nameless; /* rows that were left out for lack of an id */
    double z, end_time, end_x, end_y; /* of the last row, where the schema has them */
} parser;

void parser_clear(parser *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parser, parser_clear)

/* *is_row is false for a blank line, a comment, the header again or another run's row.
 * On failure, out->stamp is set if it was read. */
crowdcut_status parser_read(parser *self, span line, int64_t number, row *out, bool *is_row,
                            crowdcut_error *err);

/* Takes up to `most` lines of bare numbers off the text, quickly, and gives how many. The first is
 * line `number`. It may take none. */
size_t parser_take_plain(parser *self, span *text, int64_t number, row *rows, size_t most);

/* parser_read's two halves, between which the cells may be changed. */
crowdcut_status parser_split(parser *self, span line, int64_t number, bool *is_row,
                             crowdcut_error *err);
crowdcut_status parser_convert(parser *self, int64_t number, row *out, crowdcut_error *err);

/* Takes back the failure of a line that only repeats the header. */
crowdcut_status parser_excuse(const parser *self, span line, crowdcut_status status, bool *is_row);

/* Fills up to three coordinates, and gives how many the cell holds, or 0 if it is no point. */
int point_parse(span text, double coordinates[3]);

/* Whether it starts with # or *, but not with a spreadsheet's error such as #DIV/0!. */
bool line_is_comment(span line);
