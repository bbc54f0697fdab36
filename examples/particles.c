/* A small simulator on MPI ranks, balanced by libcrowdcut: a block of soft discs bursts from one
 * corner of a box. Each rank has only its own particles, and copies of those near them. Forces are
 * summed in whole numbers, so the outcome is the same on any number of ranks.
 *
 *   mpicc particles.c -o particles $(pkg-config --cflags --libs crowdcut) -lm
 *   mpirun -n 4 ./particles [PARTITIONER [PARTICLES [TICKS]]] */
#include <crowdcut_mpi.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double RANGE = 3;      /* of the force; particles start 1 apart */
static const double STEP = 1e-9;    /* the velocity that one unit of force adds */
static const double STRENGTH = 1e7; /* of the force between two particles that touch */

typedef struct particle {
    uint64_t id;
    double x, y, vx, vy;
} particle;

typedef struct simulation {
    crowdcut_partitioner *partitioner;
    double side;
    particle *all; /* this rank's own, and then the halo */
    size_t own, count;
    uint64_t *id; /* of its own, as the library takes them */
    double *x, *y;
} simulation;

static crowdcut_error err;

/* A failure has reached all ranks. */
static void check(crowdcut_status status)
{
    if (status != CROWDCUT_OK) {
        fprintf(stderr, "particles: %s\n", err.message);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

static void *resize(void *array, size_t count, size_t size)
{
    void *resized = realloc(array, (count + 1) * size);
    check(resized ? CROWDCUT_OK : crowdcut_fail(&err, CROWDCUT_ERR_MEMORY, "out of memory"));
    return resized;
}

static crowdcut_agents own_agents(simulation *self)
{
    self->id = resize(self->id, self->own, sizeof *self->id);
    self->x = resize(self->x, self->own, sizeof *self->x);
    self->y = resize(self->y, self->own, sizeof *self->y);
    for (size_t i = 0; i < self->own; i++) {
        self->id[i] = self->all[i].id;
        self->x[i] = self->all[i].x;
        self->y[i] = self->all[i].y;
    }
    return (crowdcut_agents){.count = self->own, .id = self->id, .x = self->x, .y = self->y};
}

/* Sends particle i to rank to[i], and puts those that come here after the first `kept`. */
static void send_particles(simulation *self, const particle *sent, size_t count, const int *to,
                           size_t kept)
{
    crowdcut_records came;
    check(crowdcut_mpi_exchange(self->partitioner, (crowdcut_records){count, sizeof *sent, sent},
                                to, &came, &err));
    self->count = kept + came.count;
    self->all = resize(self->all, self->count, sizeof *self->all);
    memcpy(self->all + kept, came.bytes, came.count * came.size);
}

/* Gives how many particles left this rank. */
static size_t migrate(simulation *self)
{
    const crowdcut_agents agents = own_agents(self);
    crowdcut_assignment assignment;
    check(crowdcut_partitioner_assign(self->partitioner, &agents, &assignment, &err));
    send_particles(self, self->all, self->own, assignment.rank, 0);
    self->own = self->count;
    return assignment.move_count;
}

static void exchange_halo(simulation *self)
{
    const crowdcut_agents agents = own_agents(self);
    crowdcut_halo_plan plan;
    check(crowdcut_mpi_plan_halo(self->partitioner, &agents, &plan, &err));
    particle *copies = resize(NULL, plan.count, sizeof *copies);
    for (size_t c = 0; c < plan.count; c++)
        copies[c] = self->all[plan.agent[c]]; /* in a periodic world, add plan.shift */
    send_particles(self, copies, plan.count, plan.to, self->own);
    free(copies);
}

/* Cells as wide as the range are hashed, so that memory follows this rank's particles. */
static size_t bucket_of(long column, long row, size_t buckets)
{
    return (size_t)(column + row * 7919 + 7920) % buckets;
}

static void accelerate(simulation *self)
{
    const size_t buckets = self->count + 1;
    size_t *first = calloc(buckets + self->count, sizeof *first); /* 1 + an index, or 0 */
    check(first ? CROWDCUT_OK : crowdcut_fail(&err, CROWDCUT_ERR_MEMORY, "out of memory"));
    size_t *next = first + buckets;
    for (size_t i = 0; i < self->count; i++) {
        size_t *head = &first[bucket_of((long)(self->all[i].x / RANGE),
                                        (long)(self->all[i].y / RANGE), buckets)];
        next[i] = *head;
        *head = i + 1;
    }
    for (particle *one = self->all; one < self->all + self->own; one++) {
        long long force_x = 0, force_y = 0;
        for (int cell = 0; cell < 9; cell++) {
            const long column = (long)(one->x / RANGE) + cell % 3 - 1;
            const long row = (long)(one->y / RANGE) + cell / 3 - 1;
            for (size_t j = first[bucket_of(column, row, buckets)]; j > 0; j = next[j - 1]) {
                const particle *other = &self->all[j - 1];
                const double dx = one->x - other->x, dy = one->y - other->y;
                const double overlap = 1 - sqrt(dx * dx + dy * dy) / RANGE;
                if (overlap > 0 && (long)(other->x / RANGE) == column &&
                    (long)(other->y / RANGE) == row) {
                    force_x += llround(STRENGTH * overlap * overlap * dx);
                    force_y += llround(STRENGTH * overlap * overlap * dy);
                }
            }
        }
        one->vx += STEP * (double)force_x;
        one->vy += STEP * (double)force_y;
    }
    free(first);
}

static void drift(double *position, double *velocity, double side)
{
    if (*position + *velocity < 0 || *position + *velocity >= side)
        *velocity = -*velocity;
    else
        *position += *velocity;
}

/* Each rank makes a run of the block's particles. The library finds them wherever they are. */
static void create_particles(simulation *self, size_t total, size_t rank, size_t ranks)
{
    const size_t columns = (size_t)ceil(sqrt((double)total));
    const size_t first = total * rank / ranks;
    self->side = 2 * (double)columns;
    self->own = total * (rank + 1) / ranks - first;
    self->all = resize(NULL, self->own, sizeof *self->all);
    for (size_t id = first; id < first + self->own; id++) {
        const size_t row = id / columns;
        const double x = (double)(id % columns) + 0.5 + 0.4 * sin((double)id);
        const double y = (double)row + 0.5 + 0.4 * sin(2.3 * (double)id);
        self->all[id - first] = (particle){id, x, y, x / self->side, y / self->side / 2};
    }
}

static void report(const simulation *self, int tick, size_t migrations, int rank)
{
    unsigned long long sums[] = {migrations, 0}, most = self->own;
    for (size_t i = 0; i < self->own; i++)
        sums[1] +=
            (self->all[i].id + 1) * (unsigned long long)(1e6 * (self->all[i].x + self->all[i].y));
    MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_UNSIGNED_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_UNSIGNED_LONG_LONG, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0)
        printf("tick %4d: at most %llu particles on a rank, %llu migrations so far, checksum "
               "%016llx\n",
               tick, most, sums[0], sums[1]);
}

int main(int argc, char **argv)
{
    int rank = 0, ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const size_t particles = argc > 2 ? strtoul(argv[2], NULL, 10) : 10000;
    const int ticks = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 200;

    simulation self = {0};
    create_particles(&self, particles, (size_t)rank, (size_t)ranks);
    const crowdcut_config config = {
        .partitioner = argc > 1 ? argv[1] : "lammps-rcb:every=20",
        .world = {.x1 = self.side, .y1 = self.side, .sector_size = 2 * RANGE, .view = RANGE},
    };
    check(crowdcut_mpi_create(&config, MPI_COMM_WORLD, &self.partitioner, &err));

    size_t migrations = 0;
    for (int tick = 0; tick <= ticks; tick++) {
        migrations += migrate(&self);
        if (tick % 100 == 0 || tick == ticks)
            report(&self, tick, migrations, rank);
        exchange_halo(&self);
        accelerate(&self);
        for (particle *one = self.all; one < self.all + self.own; one++) {
            drift(&one->x, &one->vx, self.side);
            drift(&one->y, &one->vy, self.side);
        }
    }

    crowdcut_partitioner_destroy(self.partitioner);
    free(self.all);
    free(self.id);
    free(self.x);
    free(self.y);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
