/* libcrowdcut: assigns moving agents to ranks.
 *
 * Units: lengths are in the caller's unit (metres, say), time in ticks (simulator steps), and
 * prices in agent steps, the time that an agent of weight 1 takes for one tick.
 * Ownership: const inputs are borrowed for the call; `create` pairs with `destroy`.
 * Threads: different partitioners may be used at once, each by one thread at a time.
 * Growth: start every struct from zero, as an initialiser does. A later version adds members in
 * the place of `reserved`, and zero keeps the earlier behaviour.
 * Nothing prints, exits or starts MPI. crowdcut_mpi.h has the collective calls. */
#ifndef CROWDCUT_H
#define CROWDCUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CROWDCUT_API __attribute__((visibility("default")))
#define CROWDCUT_ABI_VERSION 2

/* A value for each axis, which can be read by its own name or from the array. */
#define CROWDCUT_BY_AXIS(type, array, along_x, along_y, along_z)                                   \
    __extension__ union {                                                                          \
        __extension__ struct {                                                                     \
            type along_x;                                                                          \
            type along_y;                                                                          \
            type along_z;                                                                          \
        };                                                                                         \
        type array[CROWDCUT_MAX_AXES];                                                             \
    }

enum {
    CROWDCUT_NONE = -1, /* no rank, or no sector */
    CROWDCUT_MAX_AXES = 3,
    CROWDCUT_MAX_LEVELS = 8,
    CROWDCUT_MAX_RANKS = 65536,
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
    CROWDCUT_LEVEL_REGIONS, /* ranks own boxes, and agents run where they stand */
    CROWDCUT_LEVEL_COUNT
} crowdcut_level;

enum {
    CROWDCUT_CELL_GROUND = 1,     /* the cell has walkable ground, so it is a sector */
    CROWDCUT_CELL_OPEN_EAST = 2,  /* one can walk into the next column */
    CROWDCUT_CELL_OPEN_NORTH = 4, /* one can walk into the next row */
    CROWDCUT_CELL_OPEN_UP = 8     /* one can move into the next layer */
};

/* Sparse rows: row i holds entries start[i] to start[i + 1] - 1, in ascending order of sector. */
typedef struct crowdcut_rows {
    const int *start;
    const int *sector;
    const int64_t *agents; /* how many agents the entry counts; NULL for neighbours */
} crowdcut_rows;

/* Sectors of any shape in the plane. Each has one or more paths, and each path its points. */
typedef struct crowdcut_graph {
    int count;
    bool areas;             /* the paths are the rings of polygons, not lines such as roads */
    const int *first_path;  /* for each sector, and then the number of paths */
    const int *first_point; /* for each path, and then the number of points */
    const double *x, *y;
    crowdcut_rows neighbours; /* those between which one can move, listed from both sides */
    const char *const *name;  /* may be NULL */
    uint64_t reserved[8];
} crowdcut_graph;

/* A box with its sectors: a grid of half-open squares or cubes from its lowest corner, or else the
 * graph's. A periodic axis wraps, and stretches its cells to fit. */
typedef struct crowdcut_world {
    double x0, y0, x1, y1;
    double sector_size;
    double view; /* an agent sees the sectors nearer than this */
    bool periodic_x, periodic_y;
    const uint8_t *cells; /* CROWDCUT_CELL_* flags, with x varying fastest; NULL for open ground */
    int dimensions;       /* 2 or 3; 0 means 2 */
    double z0, z1;
    bool periodic_z;
    const crowdcut_graph *graph; /* NULL for the grid */
    uint64_t reserved[8];
} crowdcut_world;

/* The shape of the world's grid, and so of `cells`. */
CROWDCUT_API crowdcut_status crowdcut_world_measure(const crowdcut_world *world, int *columns,
                                                    int *rows, crowdcut_error *err);
/* The same for any number of axes. An axis that the world lacks has one cell. */
CROWDCUT_API crowdcut_status crowdcut_world_measure_axes(const crowdcut_world *world,
                                                         int cells[CROWDCUT_MAX_AXES],
                                                         crowdcut_error *err);

/* Half open. An axis that the world lacks runs from 0 to 0. */
typedef struct crowdcut_box {
    double low[CROWDCUT_MAX_AXES], high[CROWDCUT_MAX_AXES];
} crowdcut_box;

/* A plane that splits a box and its parts. The ranks - 1 cuts of a world form a tree, listed as:
 * a box's cut, then all cuts below it, then all cuts above it. Parts count in the same order. */
typedef struct crowdcut_cut {
    int axis;
    int parts_below;
    double position; /* an agent on the plane is above it */
} crowdcut_cut;

typedef struct crowdcut_costs {
    double halo;         /* a tick of one foreign agent in sight */
    double migration;    /* one agent changing rank */
    double sector;       /* a tick of one subscribed sector */
    double message;      /* a tick of receiving from one rank */
    double call;         /* one call of the algorithm */
    double subscription; /* starting to subscribe to a sector */
    double handover;     /* one sector changing its owner */
    double pair;         /* a tick of two agents within the view of each other */
    double rebuild;      /* in perfect ticks: a call that is due, made or not */
    double operation;    /* about a nanosecond of the work that a call counts */
    double reserved[6];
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
    uint64_t reserved[8];
} crowdcut_config;

/* One frame: the agents present, in any order. */
typedef struct crowdcut_agents {
    size_t count;
    const uint64_t *id; /* distinct and lasting; NULL numbers the agents from 0 */
    const double *x, *y;
    const uint32_t *weight; /* NULL gives each the weight 1 */
    const double *z;        /* in a world of three dimensions */
    const int *rank;   /* that holds each now, or CROWDCUT_NONE; NULL for the last assignment's */
    const int *sector; /* of a graph; NULL or CROWDCUT_NONE for the nearest */
    const crowdcut_box *box; /* if it shrinks and grows on axes that do not wrap, else NULL */
    uint64_t reserved[8];
} crowdcut_agents;

typedef struct crowdcut_move {
    size_t agent; /* index into the frame */
    int from, to;
} crowdcut_move;

/* Belongs to the partitioner, and lasts until its next `assign`. */
typedef struct crowdcut_assignment {
    const int *rank;            /* for each agent, in the frame's order */
    const crowdcut_move *moves; /* agents whose rank differs from their present one */
    size_t move_count;
    const int *cell_owner;     /* at level sectors, for each cell (CROWDCUT_NONE without ground) */
    const int *sector_owner;   /* at level sectors, for each sector */
    const crowdcut_box *boxes; /* at level regions, for each rank */
    const crowdcut_cut *cuts;  /* likewise, the tree that makes them */
    uint64_t reserved[8];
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

/* The state after the latest frame, for a restart file. The bytes belong to the partitioner, and
 * last until it is next saved. On MPI ranks, each saves its own. */
CROWDCUT_API crowdcut_status crowdcut_partitioner_save(crowdcut_partitioner *self,
                                                       const void **bytes, size_t *size,
                                                       crowdcut_error *err);

/* Lets a new partitioner with the same config go on as the saved one would have. */
CROWDCUT_API crowdcut_status crowdcut_partitioner_restore(crowdcut_partitioner *self,
                                                          const void *bytes, size_t size,
                                                          crowdcut_error *err);

/* Accepts NULL. */
CROWDCUT_API void crowdcut_partitioner_destroy(crowdcut_partitioner *self);

/* ---- For algorithms ---- */

/* The cells with ground, numbered with x varying fastest, or a graph's sectors. Fixed for a run. */
typedef struct crowdcut_sectors {
    int count, dimensions;
    double view;
    crowdcut_box box; /* the world's */
    CROWDCUT_BY_AXIS(bool, periodic, periodic_x, periodic_y, periodic_z);
    CROWDCUT_BY_AXIS(const double *, centre, x, y, z);
    crowdcut_rows neighbours;
    const crowdcut_graph *graph; /* NULL for a grid */

    /* The grid that covers the world. */
    CROWDCUT_BY_AXIS(int, cells, columns, rows, layers);
    CROWDCUT_BY_AXIS(double, corner, x0, y0, z0);
    CROWDCUT_BY_AXIS(double, size, width, height, depth); /* of a cell */
    const int *of_cell; /* the sector at [(layer * rows + row) * columns + column], or NONE */
    const int *cell;    /* the inverse; both are NULL for a graph */
    uint64_t reserved[8];
} crowdcut_sectors;

enum { CROWDCUT_RECENT_TICKS = 10 };

/* All that an algorithm learns of the agents at level sectors. */
typedef struct crowdcut_census {
    const int64_t *agents, *load;
    crowdcut_rows sees;     /* the other sectors seen from each, and by how many */
    crowdcut_rows arrivals; /* the sectors that agents came from since the last call */
    const int64_t *recent;  /* each one's agents, summed over the last CROWDCUT_RECENT_TICKS */
    uint64_t reserved[7];
} crowdcut_census;

/* The things to assign: all sectors, empty ones too, or the agents in ascending order of id. */
typedef struct crowdcut_items {
    int count;
    const uint64_t *id;
    CROWDCUT_BY_AXIS(const double *, position, x, y, z); /* z is NULL in two dimensions */
    const int64_t *load;
    const int64_t *agents; /* how many migrate if the item changes rank */
    const int *sector;     /* NULL at level regions */
    const int *previous;   /* the rank before this call; CROWDCUT_NONE for a new item */
    const int *recorded;   /* the ranks that the trace's own simulator chose, or NULL */
    uint64_t reserved[8];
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
    double trigger;       /* the imbalance above which later calls are made; negative for any */
    double weight_unit;   /* the load of an agent of weight 1; `costs` are in units of load */
    void *context;        /* the type's */
    const void
        *mpi_comm; /* points to an MPI_Comm while the algorithm runs distributed, else NULL */
    struct crowdcut_rounds *rounds; /* for the functions below */
} crowdcut_setup;

/* How an algorithm that is shown agents runs on MPI ranks. A census is always summed on one rank.
 */
typedef enum crowdcut_distribution {
    CROWDCUT_GATHERED,    /* one rank runs it, on all agents */
    CROWDCUT_DISTRIBUTED, /* each rank runs it on its own, to the same result as one would on all */
    CROWDCUT_DISTRIBUTED_INEXACT,   /* likewise, but the result depends on where the agents are */
    CROWDCUT_DISTRIBUTED_AT_REGIONS /* exactly, and gathered at level agents */
} crowdcut_distribution;

typedef enum crowdcut_reduction { CROWDCUT_SUM, CROWDCUT_MIN, CROWDCUT_MAX } crowdcut_reduction;

/* A distributed algorithm works in rounds, each of which combines the ranks' values and leaves the
 * outcome with all. Every rank must make the same rounds. In one process they change nothing. */
CROWDCUT_API void crowdcut_reduce(const crowdcut_setup *setup, crowdcut_reduction reduction,
                                  int64_t *values, size_t count);
CROWDCUT_API void crowdcut_reduce_max_real(const crowdcut_setup *setup, double *values,
                                           size_t count);
/* Fails on all ranks if it has on one. Whatever can fail before a round needs this after it. */
CROWDCUT_API crowdcut_status crowdcut_agree(const crowdcut_setup *setup, crowdcut_status status,
                                            crowdcut_error *err);

/* Adds to the work that this call is charged for. An operation takes about a nanosecond. */
CROWDCUT_API void crowdcut_count_operations(const crowdcut_setup *setup, int64_t operations);

/* Skips the calls that fall due in the next so many ticks. Unless the user chose an interval, the
 * first frame after that gets a call. All ranks must give the same. */
CROWDCUT_API void crowdcut_rest(const crowdcut_setup *setup, double ticks);

/* Lists an agent's own sector and then the others that it sees, and gives their number. `sectors`
 * needs room for all there are. */
CROWDCUT_API int crowdcut_see(const crowdcut_setup *setup, const double position[CROWDCUT_MAX_AXES],
                              int own, int *sectors);

/* Saves the bytes, or fills them with what was saved. */
typedef struct crowdcut_archive crowdcut_archive;
CROWDCUT_API void crowdcut_archive_bytes(crowdcut_archive *archive, void *bytes, size_t size);
CROWDCUT_API bool crowdcut_archive_restores(const crowdcut_archive *archive);

/* What the ticks since the last call cost, that call included, as runs.csv would count them. */
typedef struct crowdcut_interval {
    double ticks, overhead, imbalance, halo, halo_max, migrations, mean_work;
    double reserved[8];
} crowdcut_interval;

typedef struct crowdcut_call {
    const crowdcut_setup *setup;
    int64_t number; /* calls before this one */
    int64_t frame;
    double tick; /* since frame 0 */
    crowdcut_items items;
    const crowdcut_census *census; /* only at level sectors */
    crowdcut_box box;              /* the world's box in this frame */
    const crowdcut_interval *last; /* see `learns`; NULL in the first call, and in a simulator */
} crowdcut_call;

typedef enum crowdcut_param_kind {
    CROWDCUT_PARAM_REAL,
    CROWDCUT_PARAM_INTEGER,
    CROWDCUT_PARAM_PATH, /* at most one for a type */
    CROWDCUT_PARAM_GRID  /* of ranks, as 4x1x2: x + 2^17 y + 2^34 z, where 0 leaves an axis open */
} crowdcut_param_kind;

typedef struct crowdcut_param {
    const char *name;
    crowdcut_param_kind kind;
    double initial, min, max;
    const char *tries; /* the values that `tune` tries, as "0.02/0.05/0.1"; NULL for none */
    const char *help;
    uint64_t reserved[4];
} crowdcut_param;

/* A plug-in exports one of these under the name `crowdcut_plugin`. */
struct crowdcut_partitioner_type {
    int abi_version;
    const char *name, *summary;
    const crowdcut_param *params; /* ends with {0}; may be NULL */
    crowdcut_level default_level;
    double interval_ticks[CROWDCUT_MAX_LEVELS]; /* the default; 0 for an unsupported level */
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

    /* Takes the place of `assign` at level regions. cuts[] holds the present ranks - 1 cuts, and
     * owner[] the rank of each part. Before the first call, part 0 is the whole world. */
    crowdcut_status (*cut)(void *state, const crowdcut_call *call, crowdcut_cut *cuts, int *owner,
                           crowdcut_error *err);
    bool works_in_3d;        /* else it is refused in a world of three dimensions */
    bool works_without_grid; /* else it may assume a grid, and is refused on a graph */
    bool learns;             /* it is shown what the last interval cost; only if it is gathered */
    void *context;           /* for its functions, in the setup */
    size_t state_size_per_rank; /* more room in the block, for an array at its end */
    crowdcut_distribution distribution;
    int operations_per_item; /* charged in a call, for each halving of the ranks */
    /* Passes the state through the archive, in the same order to save it and, after `start`, to
     * restore it. A type without `stop` may leave this out, if its state holds no pointers. */
    crowdcut_status (*checkpoint)(void *state, const crowdcut_setup *setup,
                                  crowdcut_archive *archive, crowdcut_error *err);
    uint64_t reserved[16];
};

CROWDCUT_API extern const crowdcut_partitioner_type crowdcut_plugin;

CROWDCUT_API size_t crowdcut_builtin_count(void);
CROWDCUT_API const crowdcut_partitioner_type *crowdcut_builtin_at(size_t index);

#ifdef __cplusplus
}
#endif

#endif
