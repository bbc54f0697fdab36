/* Particles on MPI ranks, balanced by libcrowdcut. A cloud drifts through a periodic box; now and
 * then rank 0 learns where the particles are, and tells each where to go.
 *
 *   mpicc particles.c -o particles $(pkg-config --cflags --libs crowdcut)
 *   mpirun -n 2 ./particles [PARTITIONER] */
#include <crowdcut.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { PARTICLES = 20000, BOX = 400, TICKS = 1000, TICKS_PER_FRAME = 100 };

typedef struct particle {
    uint64_t id;
    double x, y, vx, vy;
} particle;

static int my_rank, ranks, count;
static particle mine[PARTICLES];

static void check(crowdcut_status status, const crowdcut_error *err)
{
    if (status != CROWDCUT_OK) {
        fprintf(stderr, "particles: %s\n", err->message);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

/* Every particle is born on rank 0. */
static void create_particles(void)
{
    for (; my_rank == 0 && count < PARTICLES; count++)
        mine[count] = (particle){(uint64_t)count, count * 7919 % 10007 / 50.0, count % 997 / 10.0,
                                 0.1 + count % 13 / 500.0, count % 7 / 200.0};
}

/* The library wraps positions in a periodic world. */
static void move_particles(void)
{
    for (int i = 0; i < count; i++) {
        mine[i].x += mine[i].vx;
        mine[i].y += mine[i].vy;
    }
}

/* Lays the ranks' shares end to end, and returns their total. */
static int lay_out(const int *counts, int *starts)
{
    int total = 0;
    for (int r = 0; r < ranks; total += counts[r++])
        starts[r] = total;
    return total;
}

/* Collective. Fills in the rank that each of my particles should be on. */
static void ask_for_ranks(crowdcut_partitioner *partitioner, int tick, int *wanted)
{
    static uint64_t id[PARTICLES];
    static double x[PARTICLES], y[PARTICLES];
    static int counts[CROWDCUT_MAX_RANKS], starts[CROWDCUT_MAX_RANKS];
    for (int i = 0; i < count; i++)
        id[i] = mine[i].id, x[i] = mine[i].x, y[i] = mine[i].y;
    MPI_Gather(&count, 1, MPI_INT, counts, 1, MPI_INT, 0, MPI_COMM_WORLD);
    const crowdcut_agents agents = {
        .count = (size_t)lay_out(counts, starts), .id = id, .x = x, .y = y};
    const bool is_root = my_rank == 0;
    MPI_Gatherv(is_root ? MPI_IN_PLACE : id, count, MPI_UINT64_T, id, counts, starts, MPI_UINT64_T,
                0, MPI_COMM_WORLD);
    MPI_Gatherv(is_root ? MPI_IN_PLACE : x, count, MPI_DOUBLE, x, counts, starts, MPI_DOUBLE, 0,
                MPI_COMM_WORLD);
    MPI_Gatherv(is_root ? MPI_IN_PLACE : y, count, MPI_DOUBLE, y, counts, starts, MPI_DOUBLE, 0,
                MPI_COMM_WORLD);

    crowdcut_assignment result = {0};
    if (is_root) {
        crowdcut_error err;
        check(crowdcut_partitioner_assign(partitioner, &agents, &result, &err), &err);
        printf("tick %4d: rank 0 had %5d of %zu particles; %zu change rank\n", tick, count,
               agents.count, result.move_count);
    }
    MPI_Scatterv(result.rank, counts, starts, MPI_INT, wanted, count, MPI_INT, 0, MPI_COMM_WORLD);
}

/* Collective. Sends each particle to its rank. */
static void migrate(const int *wanted, MPI_Datatype particle_type)
{
    static particle sorted[PARTICLES];
    static int out_starts[CROWDCUT_MAX_RANKS], in[CROWDCUT_MAX_RANKS],
        in_starts[CROWDCUT_MAX_RANKS];
    int out[CROWDCUT_MAX_RANKS] = {0};
    int placed[CROWDCUT_MAX_RANKS] = {0};
    for (int i = 0; i < count; i++)
        out[wanted[i]]++;
    lay_out(out, out_starts);
    for (int i = 0; i < count; i++)
        sorted[out_starts[wanted[i]] + placed[wanted[i]]++] = mine[i];
    MPI_Alltoall(out, 1, MPI_INT, in, 1, MPI_INT, MPI_COMM_WORLD);
    count = lay_out(in, in_starts);
    MPI_Alltoallv(sorted, out, out_starts, particle_type, mine, in, in_starts, particle_type,
                  MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &my_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Datatype particle_type;
    MPI_Type_contiguous(sizeof(particle), MPI_BYTE, &particle_type);
    MPI_Type_commit(&particle_type);

    const crowdcut_config config = {
        .partitioner = argc > 1 ? argv[1] : "lookahead",
        .ranks = ranks,
        .ticks_per_frame = TICKS_PER_FRAME,
        .world = {0, 0, BOX, BOX, .sector_size = 10, .view = 2, .periodic_x = true,
                  .periodic_y = true},
    };
    crowdcut_partitioner *partitioner = NULL;
    crowdcut_error err;
    if (my_rank == 0)
        check(crowdcut_partitioner_create(&config, &partitioner, &err), &err);

    create_particles();
    for (int tick = 0; tick <= TICKS; tick++) {
        static int wanted[PARTICLES];
        if (tick % TICKS_PER_FRAME == 0) {
            ask_for_ranks(partitioner, tick, wanted);
            migrate(wanted, particle_type);
        }
        move_particles();
    }

    crowdcut_partitioner_destroy(partitioner);
    MPI_Type_free(&particle_type);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
