/* Run under mpirun: holds the collective calls against the serial ones, for every built-in at each
 * level. Every rank knows the whole swarm, and passes only its own agents. */
#include <math.h>
#include <stdio.h>

#include "partitioners/calls/balancer.h"
#include "partitioners/crowdcut_mpi.h"
#include "tests/support/swarm.h"

enum { AGENTS = 240, FRAMES = 9, RESTART = 4 };

static int my_rank, ranks;
static const char *subject = "";
static crowdcut_error err;

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define EXPECT_OK(call) EXPECT((call) == CROWDCUT_OK)

static void expect(bool holds, const char *what, int line)
{
    if (!holds) {
        fprintf(stderr, "%s, rank %d, line %d: %s (%s)\n", subject, my_rank, line, what,
                err.message);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

typedef struct copy {
    size_t index; /* in the swarm */
    double at[CROWDCUT_MAX_AXES];
} copy;

typedef struct share {
    size_t count, index[AGENTS];
    uint64_t id[AGENTS];
    double at[CROWDCUT_MAX_AXES][AGENTS];
    int rank[AGENTS];
} share;

/* Each agent is away for one frame, and comes back on some rank as a newcomer. */
static bool is_present(size_t agent, int frame)
{
    return frame == 0 || agent % (4 * FRAMES) != (size_t)frame;
}

/* `holder` is by agent, and CROWDCUT_NONE for a newcomer. Rank CROWDCUT_NONE takes all. */
static crowdcut_agents take_share(const swarm *all, int frame, const int *holder, int rank,
                                  share *out)
{
    const double *const position[] = {all->x, all->y, all->agents.z};
    out->count = 0;
    for (size_t i = AGENTS; i-- > 0;) {
        const int host = holder[i] == CROWDCUT_NONE ? (int)i % ranks : holder[i];
        if (!is_present(i, frame) || (rank != CROWDCUT_NONE && host != rank))
            continue;
        for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
            out->at[a][out->count] = position[a] ? position[a][i] : 0;
        out->id[out->count] = all->id[i];
        out->rank[out->count] = holder[i];
        out->index[out->count++] = i;
    }
    return (crowdcut_agents){.count = out->count,
                             .id = out->id,
                             .x = out->at[0],
                             .y = out->at[1],
                             .z = all->agents.z ? out->at[2] : NULL,
                             .rank = out->rank};
}

static bool is_among(const crowdcut_records *copies, size_t index, const double *at, bool anywhere)
{
    const copy *each = copies->bytes;
    for (size_t c = 0; c < copies->count; c++)
        if (each[c].index == index &&
            (anywhere || fabs(each[c].at[0] - at[0]) + fabs(each[c].at[1] - at[1]) < 1e-6))
            return true;
    return false;
}

/* Everybody within the view of one of this rank's agents is here, or has a copy here. */
static void check_halo(crowdcut_partitioner *parallel, const swarm *all, int frame,
                       const int *holder, bool has_images)
{
    static share own, everybody;
    const crowdcut_agents agents = take_share(all, frame, holder, my_rank, &own);
    take_share(all, frame, holder, CROWDCUT_NONE, &everybody);
    crowdcut_halo_plan plan;
    EXPECT_OK(crowdcut_mpi_plan_halo(parallel, &agents, &plan, &err));
    g_autofree copy *sent = g_new(copy, plan.count);
    for (size_t c = 0; c < plan.count; c++) {
        sent[c].index = own.index[plan.agent[c]];
        for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
            sent[c].at[a] = own.at[a][plan.agent[c]] + plan.shift[a][c];
    }
    crowdcut_records came;
    EXPECT_OK(crowdcut_mpi_exchange(parallel, (crowdcut_records){plan.count, sizeof *sent, sent},
                                    plan.to, &came, &err));
    EXPECT(came.count < 2 * AGENTS);
    const double period = all->world.x1;
    for (size_t i = 0; i < own.count; i++)
        for (size_t j = 0; j < everybody.count; j++) {
            const double turns = round((own.at[0][i] - everybody.at[0][j]) / period);
            const double near[] = {everybody.at[0][j] + turns * period, everybody.at[1][j],
                                   everybody.at[2][j]};
            const double distance = hypot(hypot(near[0] - own.at[0][i], near[1] - own.at[1][i]),
                                          near[2] - own.at[2][i]);
            const bool is_here = everybody.rank[j] == my_rank && (turns == 0 || !has_images);
            EXPECT(distance > all->world.view - 1e-3 || is_here ||
                   is_among(&came, everybody.index[j], near, !has_images));
        }
}

static crowdcut_partitioner *restart(crowdcut_partitioner *old, const crowdcut_config *config,
                                     bool parallel)
{
    const void *bytes = NULL;
    size_t size = 0;
    crowdcut_partitioner *fresh = NULL;
    EXPECT_OK(crowdcut_partitioner_save(old, &bytes, &size, &err));
    EXPECT_OK(parallel ? crowdcut_mpi_create(config, MPI_COMM_WORLD, &fresh, &err)
                       : crowdcut_partitioner_create(config, &fresh, &err));
    EXPECT(crowdcut_partitioner_restore(fresh, bytes, size - (my_rank == 1 || !parallel), &err) ==
           CROWDCUT_ERR_INPUT);
    EXPECT_OK(crowdcut_partitioner_restore(fresh, bytes, size, &err));
    crowdcut_partitioner_destroy(old);
    return fresh;
}

/* Gives each agent's rank after the frame, and checks the moves. */
static void assign(crowdcut_partitioner *self, const swarm *all, int frame, const int *holder,
                   int rank, int *next)
{
    static share own;
    const crowdcut_agents agents = take_share(all, frame, holder, rank, &own);
    crowdcut_assignment out;
    EXPECT_OK(crowdcut_partitioner_assign(self, &agents, &out, &err));
    for (int i = 0; i < AGENTS; i++)
        next[i] = CROWDCUT_NONE;
    size_t moves = 0;
    for (size_t i = 0; i < own.count; i++) {
        next[own.index[i]] = out.rank[i];
        moves += own.rank[i] != CROWDCUT_NONE && own.rank[i] != out.rank[i];
    }
    EXPECT(out.move_count == moves);
    for (const crowdcut_move *move = out.moves; move < out.moves + moves; move++)
        EXPECT(move->from == own.rank[move->agent] && move->to == out.rank[move->agent]);
    if (rank != CROWDCUT_NONE)
        MPI_Allreduce(MPI_IN_PLACE, next, AGENTS, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
}

/* One partitioner of each kind runs unbroken, and another is restarted on the way. */
static void compare(const char *name, crowdcut_world world)
{
    g_autofree char *text = g_strconcat(name, ":every=3", NULL);
    choice chosen;
    subject = text;
    world.periodic_x = true;
    EXPECT_OK(choice_parse(text, NULL, 0, &chosen, &err));
    const bool exact = !choice_is_distributed(&chosen) ||
                       chosen.type->distribution != CROWDCUT_DISTRIBUTED_INEXACT;
    const crowdcut_config config = {
        .partitioner = text, .ranks = ranks, .seed = 5, .ticks_per_frame = 20, .world = world};
    crowdcut_partitioner *serial[2], *parallel[2];
    for (int p = 0; p < 2; p++) {
        EXPECT_OK(crowdcut_partitioner_create(&config, &serial[p], &err));
        EXPECT_OK(crowdcut_mpi_create(&config, MPI_COMM_WORLD, &parallel[p], &err));
    }
    g_autoptr(swarm) all = swarm_create(world, AGENTS, 0.9, 3);
    int holder[AGENTS], next[4][AGENTS];
    for (int i = 0; i < AGENTS; i++)
        holder[i] = i * i % (ranks - 1) + 1; /* rank 0 starts without agents */
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == RESTART) {
            serial[1] = restart(serial[1], &config, false);
            parallel[1] = restart(parallel[1], &config, true);
        }
        for (int p = 0; p < 2; p++) {
            assign(serial[p], all, frame, holder, CROWDCUT_NONE, next[p]);
            assign(parallel[p], all, frame, holder, my_rank, next[2 + p]);
        }
        EXPECT(memcmp(next[0], next[1], sizeof holder) == 0);
        EXPECT(memcmp(next[2], next[3], sizeof holder) == 0);
        EXPECT(!exact || memcmp(next[0], next[2], sizeof holder) == 0);
        memcpy(holder, next[2], sizeof holder);
        check_halo(parallel[1], all, frame, holder, !level_has_sectors(chosen.level));
        swarm_step(all, 4);
    }
    for (int p = 0; p < 2; p++) {
        crowdcut_partitioner_destroy(serial[p]);
        crowdcut_partitioner_destroy(parallel[p]);
    }
}

static crowdcut_status fail_on_last_rank(void *state, const crowdcut_call *call, int *owner,
                                         crowdcut_error *said)
{
    (void)state;
    const bool fails = call->number > 0 && (!call->setup->mpi_comm || my_rank == ranks - 1);
    owner[0] = 0;
    return fails ? crowdcut_fail(said, CROWDCUT_ERR_SYSTEM, "on purpose") : CROWDCUT_OK;
}

static void check_failures(crowdcut_level level, crowdcut_distribution distribution)
{
    const crowdcut_partitioner_type type = {.abi_version = CROWDCUT_ABI_VERSION,
                                            .name = "failing",
                                            .default_level = level,
                                            .interval_ticks = {1, 1},
                                            .from_scratch = true,
                                            .assign = fail_on_last_rank,
                                            .distribution = distribution};
    subject = type.name;
    crowdcut_config config = {.type = &type, .world = open_world(4, 4)};
    crowdcut_partitioner *self = NULL;
    config.world.view = my_rank == 1 ? -1 : 1;
    EXPECT(crowdcut_mpi_create(&config, MPI_COMM_WORLD, &self, &err) == CROWDCUT_ERR_PARAM &&
           !self);
    EXPECT(strstr(err.message, "the view is -1"));
    config.world.view = 1;
    EXPECT_OK(crowdcut_mpi_create(&config, MPI_COMM_WORLD, &self, &err));

    const uint64_t id = (uint64_t)my_rank;
    double x = my_rank == 1 ? NAN : 1;
    const crowdcut_agents agent = {.count = 1, .id = &id, .x = &x, .y = &x};
    crowdcut_assignment out;
    EXPECT(crowdcut_partitioner_assign(self, &agent, &out, &err) == CROWDCUT_ERR_INPUT);
    x = 1;
    EXPECT_OK(crowdcut_partitioner_assign(self, &agent, &out, &err));
    crowdcut_records came;
    EXPECT(crowdcut_mpi_exchange(self, (crowdcut_records){1, sizeof x, &x}, &(int){my_rank + 1},
                                 &came, &err) == CROWDCUT_ERR_INPUT);
    EXPECT(crowdcut_partitioner_assign(self, &agent, &out, &err) == CROWDCUT_ERR_SYSTEM);
    EXPECT(strcmp(err.message, "failing: on purpose") == 0);
    crowdcut_partitioner_destroy(self);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &my_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    g_auto(GStrv) choices = argc > 1 ? g_strdupv(argv + 1) : every_builtin_choice();
    for (char **name = choices; *name; name++) {
        compare(*name, open_world(7, 5));
        compare(*name, open_space(4, 3, 3));
    }
    check_failures(CROWDCUT_LEVEL_SECTORS, CROWDCUT_GATHERED);
    check_failures(CROWDCUT_LEVEL_AGENTS, CROWDCUT_GATHERED);
    check_failures(CROWDCUT_LEVEL_AGENTS, CROWDCUT_DISTRIBUTED);
    if (my_rank == 0)
        printf("%u choices agree\n", g_strv_length(choices));
    MPI_Finalize();
    return 0;
}
