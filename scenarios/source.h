/* Where frames come from: a built-in scenario, a scenario file or a trace. */
#pragma once

#include <string.h>

#include "partitioners/geometry/grid.h"
#include "scenarios/ground.h"

/* What the user asked for. Zero or NULL leaves a choice to the source. Borrows its strings. */
typedef struct source_options {
    uint64_t seed;
    int ranks;   /* for a scenario that grows with the rank count */
    int threads; /* never changes a result */
    double duration_s;
    int64_t agents; /* scales a scenario to this many */
    double sector_size;
    bool has_view;
    double view;
    int dimensions;  /* 2 or 3 */
    int world_axes;  /* 2 or 3 if `world` is given */
    double world[6]; /* the lower corner, then the upper, each of `world_axes` numbers */
    double ticks_per_frame;
    double frame_dt_s;
    const char *geometry; /* a WKT file */
    const char *sectors;  /* a SUMO network or GeoJSON file, or "none" for the grid */
    const char *periodic; /* "none", or any of the letters x, y and z */
    bool own_frames;      /* no frames are added between the source's */
    bool follows_ranks; /* nor are they, unless its simulator is known to have made no call there */

    /* Only for reading a foreign trace; see source_import. */
    const char *format, *columns, *unit, *weight;
    const char *run;     /* picks one run of a table that holds several */
    int64_t frame_count; /* frames 0 to this - 1 exist, with rows or without */
    bool allow_truncated;
    bool verbatim; /* stray positions, degrees under x and y, and times are taken as written */
} source_options;

/* 0 if the options leave it to the source. */
static inline int source_dimensions_asked(const source_options *options)
{
    return options->dimensions ? options->dimensions : options->world_axes == 3 ? 3 : 0;
}

static inline bool source_names_sectors(const source_options *options)
{
    return options->sectors && strcmp(options->sectors, "none") != 0;
}

/* Infinite, and the wrong way round, if it holds nothing. Without a z, that axis is 0 to 0. */
typedef union extent {
    struct {
        double xmin, xmax, ymin, ymax, zmin, zmax;
    };
    struct {
        double min, max;
    } axis[3];
} extent;

/* What a trace's original file held, before any sampling, projecting or wrapping. */
typedef struct source_facts {
    int64_t agents, rows, frames;
    extent extent;
    extent projected; /* if in degrees: the box that the flat map was made for */
    int64_t dropouts; /* times that an agent was missing for a frame or two, and came back */
    const char *unit; /* of the extent: "m", "deg", "unknown", ... */
} source_facts;

/* Known once a source is open, with the options applied. Belongs to the source. */
typedef struct source_info {
    const char *format;
    int64_t frames;              /* of its own, that source_next will yield */
    int64_t peak_agents;         /* at least as many as in any one frame */
    double frame_dt_s;           /* the median; NAN without a clock */
    double ticks_per_frame;      /* of a median frame */
    bool seeded;                 /* the movement depends on the seed */
    bool grows_with_ranks;       /* the movement depends on the rank count */
    bool view_assumed;           /* neither the source nor the user gave the view radius */
    bool has_weights, has_ranks; /* whether frames bring them */
    int recorded_ranks;          /* one more than the highest rank that frames bring; else 0 */
    double call_ticks;           /* between two calls of its simulator's balancer; 0 if unknown */
    double weight_unit;          /* the frames' weight for an agent of weight 1 */
    bool ticks_assumed;          /* neither the source nor the user gave the ticks per frame */
    scale scale;
    crowdcut_world world;
    const ground *ground;     /* NULL for open ground */
    const char *const *notes; /* a line for each thing assumed or left out; ends with NULL */

    /* Only for traces. */
    const char *const *roads; /* what the frames' `road` counts in */
    int road_count;
    const source_facts *facts; /* NULL if only some of the frames are replayed */
    const char *unit;          /* of the frames' lengths: "m", "lj", "unknown", ... */
    const extent *reach;       /* holds every position that source_next yields */
    const extent *bulk;        /* the reach, without the few that are far from all others */
    double stride;             /* how far agents move from frame to frame; 0 if unknown */
    bool adds_frames;          /* between its own, which `frames` does not count; see between.h */
    bool box_assumed;          /* chosen from the positions */
    bool sector_size_assumed;  /* likewise */
    size_t lasting_notes;      /* how many notes, from the first, hold under any options */
} source_info;

typedef struct source source;

/* Every kind of source starts with this. */
struct source {
    source_info info;
    crowdcut_status (*next)(source *self, const frame **out, crowdcut_error *err);
    /* The id as the user's file spells it. NULL, as function or result, if it is that number. */
    const char *(*id_label)(const source *self, uint64_t id);
    void (*destroy)(source *self);
};

/* Gives the name under which source_open takes what the user called `name`. A foreign trace, or
 * "-" for standard input, is read once into the .trace file `scratch_path`; anything else keeps its
 * name. *opens_as is `name` or `scratch_path`. */
crowdcut_status source_import(const char *name, const source_options *options,
                              const char *scratch_path, const char **opens_as, crowdcut_error *err);

/* Opens a built-in scenario, a scenario file or a .trace, quickly. The caller owns *out. */
crowdcut_status source_open(const char *name, const source_options *options, source **out,
                            crowdcut_error *err);

/* *out lasts until the next call, and is NULL after the last frame. */
crowdcut_status source_next(source *self, const frame **out, crowdcut_error *err);

/* Accepts NULL. */
void source_close(source *self);
