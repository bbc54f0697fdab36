/* libcrowdcut: assigns moving agents to ranks.
 *
 * Units: lengths are in the caller's unit (metres, say), time in ticks (simulator steps), and
 * prices in agent steps, the time that an agent of weight 1 takes for one tick.
 * Ownership: const inputs are borrowed for the call; `create` pairs with `destroy`.
 * Threads: different partitioners may be used at once, each by one thread at a time.
 * Nothing here is collective, prints, exits or starts MPI. */
#ifndef CROWDCUT_H
#define CROWDCUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CROWDCUT_API __attribute__((visibility("default")))
#define CROWDCUT_ABI_VERSION 1

enum {
    CROWDCUT_NONE = -1, /* no rank, or no sector */
    CROWDCUT_MAX_RANKS = 4096,
    CROWDCUT_MAX_PARAMS = 16,
    CROWDCUT_MESSAGE_SIZE = 1024
};

typedef enum crowdcut_status {
    CROWDCUT_OK,
    CROWDCUT_ERR_PARAM,      /* a name or setting is wrong */
    CROWDCUT_ERR_INPUT,      /* the data is wrong or past a limit */
    CROWDCUT_ERR_MEMORY,     /* an allocation failed */
    CROWDCUT_ERR_SYSTEM,     /* a file, process or library failed */
    CROWDCUT_ERR_PARTITIONER /* an algorithm failed or broke its contract */
} crowdcut_status;

typedef struct crowdcut_error {
    char message[CROWDCUT_MESSAGE_SIZE];
} crowdcut_error;

/* Formats the message into err, which may be NULL, and returns status. */
CROWDCUT_API crowdcut_status crowdcut_fail(crowdcut_error *err, crowdcut_status status,
                                           const char *format, ...)
    __attribute__((format(printf, 3, 4)));

CROWDCUT_API const char *crowdcut_version(void);

/* ---- For simulators ---- */

typedef enum crowdcut_level {
    CROWDCUT_LEVEL_SECTORS, /* ranks own sectors, and agents run where they stand */
    CROWDCUT_LEVEL_AGENTS,  /* ranks own agents */
    CROWDCUT_LEVEL_COUNT
} crowdcut_level;

enum {
    CROWDCUT_CELL_GROUND = 1,    /* the cell has walkable ground, so it is a sector */
    CROWDCUT_CELL_OPEN_EAST = 2, /* one can walk into the next column */
    CROWDCUT_CELL_OPEN_NORTH = 4 /* one can walk into the next row */
};

/* A grid of half-open square cells from (x0, y0) that covers the box. A periodic axis wraps, and
 * stretches its cells to fit. */
typedef struct crowdcut_world {
    double x0, y0, x1, y1;
    double sector_size;
    double view; /* an agent sees the sectors nearer than this */
    bool periodic_x, periodic_y;
    const uint8_t *cells; /* CROWDCUT_CELL_* flags, row by row from y0; NULL for open ground */
} crowdcut_world;

/* The dimensions of the world's grid, and so of `cells`. */
CROWDCUT_API crowdcut_status crowdcut_world_measure(const crowdcut_world *world, int *columns,
                                                    int *rows, crowdcut_error *err);

typedef struct crowdcut_costs {
    double halo;      /* a tick of one foreign agent in sight */
    double migration; /* one agent changing rank */
    double sector;    /* a tick of one subscribed sector */
    double message;   /* a tick of receiving from one rank */
    double call;      /* one call of the algorithm */
} crowdcut_costs;

typedef struct crowdcut_partitioner_type crowdcut_partitioner_type;

typedef struct crowdcut_config {
    const char *partitioner;               /* as for -p: "kmeans:level=agents:every=10" */
    const crowdcut_partitioner_type *type; /* your own algorithm of that name, or NULL */
    int ranks;
    uint64_t seed;
    double ticks_per_frame;      /* ticks between two calls of `assign`; 0 means 1 */
    const crowdcut_costs *costs; /* NULL means the walksim profile */
    crowdcut_world world;
} crowdcut_config;

/* One frame: the agents present, in any order. */
typedef struct crowdcut_agents {
    size_t count;
    const uint64_t *id; /* distinct and lasting; NULL numbers the agents from 0 */
    const double *x, *y;
    const uint32_t *weight; /* NULL gives each the weight 1 */
} crowdcut_agents;

typedef struct crowdcut_move {
    size_t agent; /* index into the frame */
    int from, to;
} crowdcut_move;

/* Belongs to the partitioner, and lasts until its next `assign`. */
typedef struct crowdcut_assignment {
    const int *rank;            /* for each agent, in the frame's order */
    const crowdcut_move *moves; /* agents whose rank differs from that in the frame before */
    size_t move_count;
    const int *cell_owner; /* at level sectors, for each cell (CROWDCUT_NONE without ground) */
} crowdcut_assignment;

typedef struct crowdcut_partitioner crowdcut_partitioner;

/* The caller owns *out, which is NULL on failure. config->type must outlive it. */
CROWDCUT_API crowdcut_status crowdcut_partitioner_create(const crowdcut_config *config,
                                                         crowdcut_partitioner **out,
                                                         crowdcut_error *err);

/* Takes the next frame, runs the algorithm if it is due, and places every agent. */
CROWDCUT_API crowdcut_status crowdcut_partitioner_assign(crowdcut_partitioner *self,
                                                         const crowdcut_agents *agents,
                                                         crowdcut_assignment *out,
                                                         crowdcut_error *err);

/* Accepts NULL. */
CROWDCUT_API void crowdcut_partitioner_destroy(crowdcut_partitioner *self);

/* ---- For algorithms ---- */

/* Sparse rows: row i holds entries start[i] to start[i + 1] - 1, in ascending order of sector. */
typedef struct crowdcut_rows {
    const int *start;
    const int *sector;
    const int64_t *agents; /* how many agents the entry counts; NULL for neighbours */
} crowdcut_rows;

/* The cells with ground, numbered row by row. Fixed for a run. */
typedef struct crowdcut_sectors {
    int count, columns, rows;
    double x0, y0, width, height; /* the grid's corner, and the size of a cell */
    double view;
    bool periodic_x, periodic_y;
    const int *of_cell;  /* the sector at [row * columns + column], or CROWDCUT_NONE */
    const int *cell;     /* the inverse */
    const double *x, *y; /* centres */
    crowdcut_rows neighbours;
} crowdcut_sectors;

/* All that an algorithm learns of the agents at level sectors. */
typedef struct crowdcut_census {
    const int64_t *agents, *load;
    crowdcut_rows sees;     /* the other sectors seen from each, and by how many */
    crowdcut_rows arrivals; /* the sectors that agents came from since the last call */
} crowdcut_census;

/* The things to assign: all sectors, empty ones too, or the agents in ascending order of id. */
typedef struct crowdcut_items {
    int count;
    const uint64_t *id;
    const double *x, *y;
    const int64_t *load;
    const int64_t *agents; /* how many migrate if the item changes rank */
    const int *sector;
    const int *previous; /* the rank in the frame before; CROWDCUT_NONE for a new item */
    const int *recorded; /* the ranks that the trace's own simulator chose, or NULL */
} crowdcut_items;

/* Fixed for a run, and outlives the algorithm's state. */
typedef struct crowdcut_setup {
    crowdcut_level level;
    int ranks;
    uint64_t seed;
    double interval_ticks; /* between two frames on which a call is due */
    crowdcut_costs costs;
    const crowdcut_sectors *sectors;
    const double *params; /* in the order of the type's list */
    const char *path;     /* the value of the CROWDCUT_PARAM_PATH parameter, or "" */
} crowdcut_setup;

typedef struct crowdcut_call {
    const crowdcut_setup *setup;
    int64_t number; /* calls before this one */
    int64_t frame;
    double tick; /* since frame 0 */
    crowdcut_items items;
    const crowdcut_census *census; /* NULL at level agents */
} crowdcut_call;

typedef enum crowdcut_param_kind {
    CROWDCUT_PARAM_REAL,
    CROWDCUT_PARAM_INTEGER,
    CROWDCUT_PARAM_PATH /* at most one for a type */
} crowdcut_param_kind;

typedef struct crowdcut_param {
    const char *name;
    crowdcut_param_kind kind;
    double initial, min, max;
    const char *tries; /* the values that `tune` tries, as "0.02/0.05/0.1"; NULL for none */
    const char *help;
} crowdcut_param;

/* A plug-in exports one of these under the name `crowdcut_plugin`. */
struct crowdcut_partitioner_type {
    int abi_version;
    const char *name, *summary;
    const crowdcut_param *params; /* ends with {0}; may be NULL */
    crowdcut_level default_level;
    double interval_ticks[CROWDCUT_LEVEL_COUNT]; /* the default; 0 for an unsupported level */
    bool from_scratch; /* parts are renamed after each call so that most agents stay in place */
    bool uses_costs;   /* the assignment depends on the prices */
    bool needs_mpi;    /* the program must have started MPI */
    size_t state_size; /* of the zeroed block that the functions get as `state` */

    /* Optional. `stop` follows even if this fails. */
    crowdcut_status (*start)(void *state, const crowdcut_setup *setup, crowdcut_error *err);
    /* owner[] holds a valid rank for each item, the one that it would keep without this call. */
    crowdcut_status (*assign)(void *state, const crowdcut_call *call, int *owner,
                              crowdcut_error *err);
    /* Optional. Frees what the state points to. */
    void (*stop)(void *state);
};

CROWDCUT_API extern const crowdcut_partitioner_type crowdcut_plugin;

CROWDCUT_API size_t crowdcut_builtin_count(void);
CROWDCUT_API const crowdcut_partitioner_type *crowdcut_builtin_at(size_t index);

#ifdef __cplusplus
}
#endif

#endif
