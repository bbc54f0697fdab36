/* A foreign trace while it is read: where a format's reader puts all that it learns. */
#pragma once

#include "scenarios/source.h"
#include "scenarios/traces/foreign/spool.h"
#include "scenarios/traces/foreign/units.h"
#include "scenarios/traces/foreign/weights.h"
#include "scenarios/traces/text/input.h"

/* Limits on what a file may hold, far above any real one. */
#define READING_MAX_LENGTH 1e15
#define READING_MAX_STAMP 1e19

typedef enum stamp_kind {
    STAMP_FRAME,
    STAMP_STEP, /* of the simulator, so that intervals are ticks */
    STAMP_TIME
} stamp_kind;

typedef struct reading {
    const char *name;
    const source_options *options;
    input input;
    double file_stamp; /* in a series, the number in the file's name; else NAN */

    /* For the format's reader to set. */
    const char *format;
    const char *line_word; /* what messages call row.line */
    stamp_kind stamps;
    double stamps_per_second; /* NAN without a clock */
    bool clock_assumed;       /* --frame-dt may overrule it */
    double seconds_per_step;  /* of the simulator; 0 unless the file implies it */
    bool z_is_height;         /* of a body or a road, so it is 3-D only by --dimensions */
    bool has_z, has_weights, has_ranks, has_box, takes_kinds;
    bool spells_kinds;    /* in every id, as vehicle:0 */
    crowdcut_world world; /* the box, and which axes wrap */
    ground *ground;
    GHashTable *labels;   /* id to spelling, owned, where that is not the plain number */
    GHashTable *real_ids; /* if not empty, from each row's id to the agent's; see kinds.h */
    char *id_advice;      /* owned: what to do about a duplicate id; may be NULL */
    source_facts as_read; /* rows above 0 if the rows added are not the file's own */

    /* Kept by the functions below. */
    const length_unit *unit; /* NULL if unknown */
    bool unit_is_stated;     /* by the file */
    GPtrArray *notes;
    spool *spool;
    extent extent;
    weight_range weights;
    double per_unit;   /* the least power of ten that makes all positions whole */
    double last_stamp; /* INFINITY if the rows are not in order of time */
    double end_stamp;  /* frames from here on are not whole */
    int64_t missing, missing_lines[3];
} reading;

/* Needs a reading_close, even if it fails. Borrows the name and the options. */
crowdcut_status reading_open(reading *self, const char *name, const source_options *options,
                             crowdcut_error *err);
void reading_close(reading *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reading, reading_close)

void reading_note(reading *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* What the file says, before any row is added. It outranks --unit. Accepts NULL. */
void reading_state_unit(reading *self, const length_unit *unit);

/* Converts the rows to metres, in place, and keeps them. */
crowdcut_status reading_add(reading *self, row *rows, size_t count, crowdcut_error *err);

/* Reports where the file breaks off: an error, or a note under --allow-truncated. */
crowdcut_status reading_truncated(reading *self, crowdcut_error *err, const char *where, ...)
    G_GNUC_PRINTF(3, 4);

/* After the last row: replaces `rows` by the next frame's agents, in order of id.
 * *stamp is INFINITY after the last frame. */
crowdcut_status reading_take_frame(reading *self, GArray *rows, double *stamp, crowdcut_error *err);

/* An id as the file spells it. The caller releases it with g_free. */
char *reading_spell_id(const reading *self, uint64_t id);

/* An error in the input, at a line. */
crowdcut_status fail_at_line(crowdcut_error *err, int64_t line, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
