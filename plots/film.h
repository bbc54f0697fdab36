/* A run's scenes at a few snapshots, thinned to a bounded size, for maps and the report's player.
 */
#pragma once

#include <glib.h>

#include "plots/palette.h"
#include "plots/raster.h"

enum {
    FILM_SNAPSHOTS = 120,
    FILM_RANKS = 1024,  /* with more, there are fewer snapshots */
    FILM_AGENTS = 2000, /* about this many in a snapshot, the same ones in every run */
    FILM_MOST_AGENTS = 2 * FILM_AGENTS,
    FILM_CELLS = 4096,   /* of a finer grid, a sample is shown */
    FILM_SHAPES = 32768, /* likewise for the sectors of a graph */
    FILM_WALLS = 8192,
    FILM_SPAN = 2000, /* the world's longest side, in the film's coordinates */

    /* A cell or shape is stored as its owner's colour and these flags. */
    FILM_RANK = PALETTE_RANKS - 1,
    FILM_UNOWNED = 0x2000,
    FILM_NO_GROUND = 0x4000,
    FILM_SUBSCRIBED = 0x8000
};

typedef struct film_snapshot {
    int64_t frame, migrations, agents;
    double time_s;
    int64_t first_dot, dots; /* its agents in the tracks FILM_BEFORE to FILM_AGENT */
} film_snapshot;

typedef enum film_track {
    FILM_SNAPSHOT, /* of film_snapshot; all other tracks are of uint16_t */
    FILM_WALL,     /* x0, y0, x1, y1 for each */
    FILM_PATH,     /* of a graph: the shape that each belongs to, and its number of points */
    FILM_POINT,    /* x, y for each of those */
    FILM_BEFORE,   /* an agent's place in the snapshot before, from 1; 0 if it was not there */
    FILM_X,
    FILM_Y,
    FILM_Z,     /* empty in two dimensions */
    FILM_AGENT, /* its rank */
    FILM_CELL,  /* for each snapshot, the shapes or else the cells row by row; none in space */
    FILM_BOX,   /* at level regions: for each snapshot, rank and axis, the low and the high end */
    FILM_LOAD,  /* for each snapshot and rank, in percent of the mean */
    FILM_TRACK_COUNT
} film_track;

typedef struct film_header {
    int64_t version, frames;
    int ranks, dimensions, columns, rows;
    int sampling; /* one sector in this many is shown */
    int areas;    /* whether the paths are rings */
    double size[CROWDCUT_MAX_AXES];
} film_header;

typedef struct film {
    film_header header;
    GArray *tracks[FILM_TRACK_COUNT];
    GArray *shown_sectors, *last_ids; /* only while recording */
} film;

/* For a movement of `frames` frames. The caller owns the film. */
film *film_create(int64_t frames);
/* Accepts NULL. */
void film_destroy(film *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(film, film_destroy)

bool film_wants(const film *self, int64_t frame_index);
void film_add(film *self, const scene *shown);

/* Drops every second snapshot of a finished film. */
void film_halve(film *self);

/* The film's box, for raster_fit. */
grid film_world(const film *self);
void film_draw(const film *self, size_t index, raster *image);

crowdcut_status film_save(const film *self, const char *path, crowdcut_error *err);
crowdcut_status film_load(const char *path, film **out, crowdcut_error *err);

static inline guint film_length(const film *self)
{
    return self->tracks[FILM_SNAPSHOT]->len;
}

static inline const film_snapshot *film_snapshot_at(const film *self, size_t index)
{
    return &g_array_index(self->tracks[FILM_SNAPSHOT], film_snapshot, index);
}

static inline const uint16_t *film_values(const film *self, film_track track)
{
    return (const uint16_t *)self->tracks[track]->data;
}
