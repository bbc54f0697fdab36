/* Run under mpirun: a collective call of our recursive bisection beside a bare call of Zoltan's
 * parallel RCB, on the same agents and ranks. The agents are a drifting cloud, and go where each
 * call sends them. Both return every agent's rank. Usage: bench_bisection AGENTS_PER_RANK
 * DIMENSIONS */
#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <stdio.h>

#include "partitioners/crowdcut_mpi.h"

#ifdef CROWDCUT_ZOLTAN
#include <zoltan.h>

enum { CALLS = 21 };

typedef struct agent {
    uint64_t id;
    double at[CROWDCUT_MAX_AXES], velocity[CROWDCUT_MAX_AXES];
} agent;

static GArray *own;
static int dimensions;

/* NOLINTBEGIN(readability-non-const-parameter): Zoltan dictates the callbacks' types. */
static int count_objects(G_GNUC_UNUSED void *data, int *status)
{
    *status = ZOLTAN_OK;
    return (int)own->len;
}

static int count_dimensions(G_GNUC_UNUSED void *data, int *status)
{
    *status = ZOLTAN_OK;
    return dimensions;
}

static void list_objects(void *data, int id_words, int local_words, ZOLTAN_ID_PTR id,
                         ZOLTAN_ID_PTR local, int weights, float *weight, int *status)
{
    (void)data, (void)id_words, (void)local_words, (void)weights, (void)weight;
    for (guint i = 0; i < own->len; i++) {
        id[i] = (ZOLTAN_ID_TYPE)g_array_index(own, agent, i).id;
        local[i] = i;
    }
    *status = ZOLTAN_OK;
}

static void list_positions(void *data, int id_words, int local_words, int count, ZOLTAN_ID_PTR id,
                           ZOLTAN_ID_PTR local, int axes, double *position, int *status)
{
    (void)data, (void)id_words, (void)local_words, (void)id;
    for (int i = 0; i < count; i++)
        for (int a = 0; a < axes; a++)
            position[i * axes + a] = g_array_index(own, agent, local[i]).at[a];
    *status = ZOLTAN_OK;
}
/* NOLINTEND(readability-non-const-parameter) */

/* At its quickest: no weights, no renaming, and each cut starts from the last. */
static struct Zoltan_Struct *create_zoltan(void)
{
    struct Zoltan_Struct *handle = Zoltan_Create(MPI_COMM_WORLD);
    const char *const settings[][2] = {
        {"DEBUG_LEVEL", "0"}, {"LB_METHOD", "RCB"}, {"RETURN_LISTS", "EXPORT"},  {"REMAP", "0"},
        {"CHECK_GEOM", "0"},  {"RCB_REUSE", "1"},   {"RCB_LOCK_DIRECTIONS", "1"}};
    for (size_t s = 0; s < G_N_ELEMENTS(settings); s++)
        Zoltan_Set_Param(handle, settings[s][0], settings[s][1]);
    Zoltan_Set_Num_Obj_Fn(handle, count_objects, NULL);
    Zoltan_Set_Obj_List_Fn(handle, list_objects, NULL);
    Zoltan_Set_Num_Geom_Fn(handle, count_dimensions, NULL);
    Zoltan_Set_Geom_Multi_Fn(handle, list_positions, NULL);
    return handle;
}

static void ask_zoltan(struct Zoltan_Struct *handle, int rank, int *to)
{
    int changes = 0, words = 0, count[2] = {0}, *process[2] = {0}, *part[2] = {0};
    ZOLTAN_ID_PTR id[2] = {0}, local[2] = {0};
    g_assert(Zoltan_LB_Partition(handle, &changes, &words, &words, count, id, local, process, part,
                                 count + 1, id + 1, local + 1, process + 1, part + 1) >= ZOLTAN_OK);
    for (guint i = 0; i < own->len; i++)
        to[i] = rank;
    for (int i = 0; i < count[1]; i++)
        to[local[1][i]] = process[1][i];
    for (int list = 0; list < 2; list++)
        Zoltan_LB_Free_Part(id + list, local + list, process + list, part + list);
}

static void ask_ours(crowdcut_partitioner *partitioner, int *to)
{
    g_autofree uint64_t *id = g_new(uint64_t, own->len);
    g_autofree double *at = g_new(double, CROWDCUT_MAX_AXES * own->len);
    for (guint i = 0; i < own->len; i++) {
        id[i] = g_array_index(own, agent, i).id;
        for (int a = 0; a < dimensions; a++)
            at[(guint)a * own->len + i] = g_array_index(own, agent, i).at[a];
    }
    const crowdcut_agents agents = {.count = own->len,
                                    .id = id,
                                    .x = at,
                                    .y = at + own->len,
                                    .z = dimensions == 3 ? at + 2 * own->len : NULL};
    crowdcut_assignment out;
    g_assert(crowdcut_partitioner_assign(partitioner, &agents, &out, NULL) == CROWDCUT_OK);
    memcpy(to, out.rank, own->len * sizeof *to);
}

/* The median seconds of the slowest rank, the first call aside. */
static double time_calls(const char *partitioner_name, guint per_rank, int rank)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)rank);
    g_array_set_size(own, per_rank);
    for (guint i = 0; i < per_rank; i++) {
        agent *each = &g_array_index(own, agent, i);
        each->id = (uint64_t)rank * per_rank + i;
        for (int a = 0; a < dimensions; a++) {
            each->at[a] = 200 + 300 * (g_rand_double(random) + g_rand_double(random));
            each->velocity[a] = g_rand_double_range(random, -1, 2);
        }
    }
    const crowdcut_config config = {
        .partitioner = partitioner_name ? partitioner_name : "static:level=regions",
        .ticks_per_frame = 1000,
        .world = {.x1 = 1000, .y1 = 1000, .z1 = 1000, .dimensions = dimensions, .view = 2}};
    crowdcut_partitioner *partitioner = NULL;
    g_assert(crowdcut_mpi_create(&config, MPI_COMM_WORLD, &partitioner, NULL) == CROWDCUT_OK);
    struct Zoltan_Struct *handle = create_zoltan();
    double spent_s[CALLS];
    for (int call = 0; call < CALLS; call++) {
        g_autofree int *to = g_new(int, own->len + 1);
        MPI_Barrier(MPI_COMM_WORLD);
        const double start_s = MPI_Wtime();
        partitioner_name ? ask_ours(partitioner, to) : ask_zoltan(handle, rank, to);
        spent_s[call] = MPI_Wtime() - start_s;
        crowdcut_records came;
        g_assert(crowdcut_mpi_exchange(partitioner,
                                       (crowdcut_records){own->len, sizeof(agent), own->data}, to,
                                       &came, NULL) == CROWDCUT_OK);
        g_array_append_vals(g_array_set_size(own, 0), came.bytes, (guint)came.count);
        for (guint i = 0; i < own->len; i++)
            for (int a = 0; a < dimensions; a++)
                g_array_index(own, agent, i).at[a] += g_array_index(own, agent, i).velocity[a];
    }
    Zoltan_Destroy(&handle);
    crowdcut_partitioner_destroy(partitioner);
    MPI_Allreduce(MPI_IN_PLACE, spent_s, CALLS, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return gsl_stats_median(spent_s + 1, 1, CALLS - 1);
}

int main(int argc, char **argv)
{
    int rank = 0, ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const guint per_rank = argc > 1 ? (guint)strtoul(argv[1], NULL, 10) : 2000;
    dimensions = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 2;
    own = g_array_new(FALSE, TRUE, sizeof(agent));
    const double zoltan_s = time_calls(NULL, per_rank, rank);
    const double ours_s = time_calls("lammps-rcb", per_rank, rank);
    if (rank == 0)
        printf(
            "%2d ranks, %6u agents each, %d-D: ours %7.3f ms, Zoltan %7.3f ms: %.2f of its time\n",
            ranks, per_rank, dimensions, 1e3 * ours_s, 1e3 * zoltan_s, ours_s / zoltan_s);
    MPI_Finalize();
    return 0;
}
#else
int main(void)
{
    puts("Skipped: this build has no Zoltan.");
    return 0;
}
#endif
