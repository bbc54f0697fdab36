/* A foreign trace while it is read: where a format's reader puts all that it learns. */
#pragma once

#include "scenarios/source.h"
#include "scenarios/traces/foreign/filenames.h"
#include "scenarios/traces/foreign/spool.h"
#include "scenarios/traces/foreign/units.h"
#include "scenarios/traces/foreign/weights.h"
#include "scenarios/traces/spread.h"
#include "scenarios/traces/text/input.h"

/* Limits on what a file may hold, far above any real one. */
#define READING_MAX_LENGTH 1e15
#define READING_MAX_STAMP 1e19

typedef enum stamp_kind {
    STAMP_FRAME,
    STAMP_STEP, /* of the simulator, so that intervals are ticks */
    STAMP_TIME
} stamp_kind;

/* A file of a series, or a stretch of a file in which the steps do not go back. Once a row is
 * added, the high bits of its line tell its part. */
typedef struct part {
    const char *file;
    double first_stamp, last_stamp;
    double end_stamp; /* its frames from here on are not whole */
    bool is_restart;
} part;

/* How many rows have something in common, and the lines of the first. */
typedef struct line_list {
    int64_t count, first[3];
} line_list;

static inline void line_list_add(line_list *self, int64_t line)
{
    if (self->count++ < (int64_t)G_N_ELEMENTS(self->first))
        self->first[self->count - 1] = line;
}

typedef struct reading {
    char **files;
    numbering fields;
    size_t file_index;
    const char *name; /* of the present file */
    const source_options *options;
    input input;
    double file_stamp; /* in a series, the number in the file's name; else NAN */

    GThread *opener; /* unpacks the start of the next file meanwhile, into the next three */
    input next_input;
    crowdcut_status next_status;
    crowdcut_error next_err;

    /* For the format's reader to set. */
    const char *format;
    const char *line_word; /* what messages call row.line */
    stamp_kind stamps;
    double stamps_per_second; /* NAN without a clock */
    bool clock_assumed;       /* --frame-dt may overrule it */
    double seconds_per_step;  /* of the simulator; 0 unless the file implies it */
    bool z_is_height;         /* of a body or a road, so it is 3-D only by --dimensions */
    bool has_z, has_weights, has_ranks, has_box, has_view, takes_kinds;
    int ranks;         /* that its simulator had, if that is stated; some may never hold an agent */
    double call_ticks; /* as in source_info */
    bool spells_kinds; /* in every id, as vehicle:0 */
    crowdcut_world world; /* the box, the view, and which axes wrap */
    ground *ground;
    GHashTable *labels;   /* id to spelling, owned, where that is not the plain number */
    GHashTable *roads;    /* a row's road to its name, owned */
    GHashTable *real_ids; /* if not empty, from each row's id to the agent's; see kinds.h */
    char *id_advice;      /* owned: what to do about a duplicate id; may be NULL */
    GHashTable *boxes;    /* stamp to crowdcut_box, both owned; empty if the box never changes */
    source_facts as_read; /* rows above 0 if the rows added are not the file's own */

    /* Kept by the functions below. */
    const length_unit *unit; /* NULL if unknown */
    bool unit_is_stated;     /* by the file */
    GPtrArray *notes;
    spool *spool;
    GArray *parts;
    extent extent;
    spread spread;
    weight_range weights;
    double per_unit; /* the least power of ten that makes all x and y whole */
    double z_per_unit;
    double last_stamp; /* INFINITY if the rows are not in order of time */
    double end_stamp;  /* frames from here on are not whole */
    double first_stamp, highest_stamp;
    bool hangs_on_world; /* the options for view, sectors and box bear on how it is read */
    line_list missing, repeated;
    row too_far; /* the first whose position is past the limit, if any; it may yet prove a stray */
    int64_t replaced_rows, replaced_frames; /* by a restart */
} reading;

/* Needs a reading_close, even if it fails. Borrows the options. The name may be a series'. */
crowdcut_status reading_open(reading *self, const char *name, const source_options *options,
                             crowdcut_error *err);
crowdcut_status reading_open_files(reading *self, const char *const *files, numbering fields,
                                   const source_options *options, crowdcut_error *err);
void reading_close(reading *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reading, reading_close)

/* Turns to the next file of a series, and gives *more as false after the last. */
crowdcut_status reading_next_file(reading *self, bool *more, crowdcut_error *err);

/* The rows added from now on may repeat earlier frames. */
void reading_begin_part(reading *self);
part *reading_part_of(const reading *self, int64_t line);

/* A note that is there already is not added again. */
void reading_note(reading *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* What the file says, before any row is added. It outranks --unit. Accepts NULL. */
void reading_state_unit(reading *self, const length_unit *unit);

/* Converts the rows to metres, in place, and keeps them. */
crowdcut_status reading_add(reading *self, row *rows, size_t count, crowdcut_error *err);

/* Once strays are gone, refuses positions past the limit. */
crowdcut_status reading_check_lengths(const reading *self, crowdcut_error *err);

/* Counts a position into an extent and the spread. */
static inline void reading_observe(reading *self, extent *box, const row *at)
{
    extent_include(box, at->position);
    if (self->spread.skip-- == 0)
        spread_add(&self->spread, at->id, at->position);
}

/* Reports where the file breaks off: an error, or a note under --allow-truncated. */
crowdcut_status reading_truncated(reading *self, crowdcut_error *err, const char *where, ...)
    G_GNUC_PRINTF(3, 4);

/* An id as the file spells it. The caller releases it with g_free. */
char *reading_spell_id(const reading *self, uint64_t id);

/* As "lines 4 and 6", with the files of a series. The caller releases it with g_free. */
char *reading_spell_lines(const reading *self, const line_list *lines);

/* An error in the input, at a line. */
crowdcut_status fail_at_line(crowdcut_error *err, int64_t line, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
