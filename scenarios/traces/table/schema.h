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
    ROLE_POSITION, /* x and y in one cell */
    ROLE_Z,
    ROLE_WEIGHT,
    ROLE_RANK,
    ROLE_END_TIME, /* these three make a row a footstep */
    ROLE_END_X,
    ROLE_END_Y,
    ROLE_COUNT
} role;

/* SUMO's tables have these columns for each kind of agent, and a row fills those of one. */
typedef struct kind_columns {
    int kind;
    int id, x, y;
    float weight;
} kind_columns;

typedef struct schema {
    char separator; /* as for cells_split */
    char point;

    int width;              /* the cells in a row */
    int column[ROLE_COUNT]; /* CROWDCUT_NONE if there is none */
    int last_decimals;      /* that the last cell has in row after row, or 0 */
    uint64_t header_id;     /* span_id of the header, which joined files repeat */
    int kind_count;
    kind_columns kinds[KINDS];
} schema;

schema schema_blank(char separator);
const char *role_name(role of);

static inline bool schema_has(const schema *self, role wanted)
{
    return self->column[wanted] != CROWDCUT_NONE;
}

/* The role whose column tells frames apart. */
role schema_stamp(const schema *self);

uint64_t schema_header_id(span line);

/* Reads lines by a schema. Each thread needs its own. */
typedef struct parser {
    schema schema;
    GHashTable *labels; /* borrowed; gains the spelling of each id that is text */
    cells cells;
    double z, end_time, end_x, end_y; /* of the last row, where the schema has them */
} parser;

void parser_clear(parser *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parser, parser_clear)

/* *is_row is false for a blank line, a comment or the header again.
 * On failure, out->stamp is set if it was read. */
crowdcut_status parser_read(parser *self, span line, int64_t number, row *out, bool *is_row,
                            crowdcut_error *err);

/* Whether it starts with # or *, but not with a spreadsheet's error such as #DIV/0!. */
bool line_is_comment(span line);
