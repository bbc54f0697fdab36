/* The CPU time of each partitioner's first call and of a later one, relabelling included, beside
 * METIS's; and for the peers, what the adapter adds to the library's own time.
 * Usage: [SEED=N] bench_partitioners [AGENTS SECTORS RANKS [PARTITIONER...]] */
#include <math.h>
#include <metis.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "partitioners/calls/choice.h"
#include "partitioners/calls/relabel.h"
#include "tests/support/swarm.h"

typedef struct input {
    int agents, sectors, ranks;
} input;

typedef struct timing {
    double start_s, call_s, library_s;
} timing;

static const crowdcut_partitioner_type *subject;
static double call_s, library_s;
static uint64_t seed;

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names. */
#define TIMED(function, parameters, ...)                                                           \
    int __real_##function parameters;                                                              \
    int __wrap_##function parameters                                                               \
    {                                                                                              \
        library_s -= cpu_seconds();                                                                \
        const int result = __real_##function(__VA_ARGS__);                                         \
        library_s += cpu_seconds();                                                                \
        return result;                                                                             \
    }

TIMED(METIS_PartGraphKway,
      (idx_t * a, idx_t *b, idx_t *c, idx_t *d, idx_t *e, idx_t *f, idx_t *g, idx_t *h, real_t *i,
       real_t *j, idx_t *k, idx_t *l, idx_t *m),
      a, b, c, d, e, f, g, h, i, j, k, l, m)
#ifdef CROWDCUT_SCOTCH
TIMED(SCOTCH_graphRepart, (void *a, int b, int *c, double d, const int *e, void *f, int *g), a, b,
      c, d, e, f, g)
#endif
#ifdef CROWDCUT_ZOLTAN
TIMED(Zoltan_LB_Partition,
      (void *a, int *b, int *c, int *d, int *e, void *f, void *g, int **h, int **i, int *j, void *k,
       void *l, int **m, int **n),
      a, b, c, d, e, f, g, h, i, j, k, l, m, n)

/* Placing the empty sectors takes a call each, too short to time. The lists are freed next. */
static bool is_placing;
int __real_Zoltan_LB_Point_PP_Assign(void *handle, double *at, int *process, int *part);
int __wrap_Zoltan_LB_Point_PP_Assign(void *handle, double *at, int *process, int *part)
{
    library_s -= is_placing ? 0 : cpu_seconds();
    is_placing = true;
    return __real_Zoltan_LB_Point_PP_Assign(handle, at, process, part);
}

int __real_Zoltan_LB_Free_Part(void *a, void *b, int **c, int **d);
int __wrap_Zoltan_LB_Free_Part(void *a, void *b, int **c, int **d)
{
    library_s += is_placing ? cpu_seconds() : 0;
    is_placing = false;
    return __real_Zoltan_LB_Free_Part(a, b, c, d);
}
#endif
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

static crowdcut_status timed_assign(void *state, const crowdcut_call *call, int *owner,
                                    crowdcut_error *err)
{
    call_s -= cpu_seconds();
    crowdcut_status status = subject->assign(state, call, owner, err);
    if (status == CROWDCUT_OK && subject->from_scratch)
        status = relabel(&call->items, call->setup->ranks, owner, err);
    call_s += cpu_seconds();
    return status;
}

/* A crowd on half of the ground spreads out, 0.5 m a call. Calls go on for a tenth of a second, and
 * their number is even, since peschlow's take turns. */
static timing measure(const char *text, input size)
{
    choice chosen;
    crowdcut_error err;
    if (choice_parse(text, NULL, 0, &chosen, &err) != CROWDCUT_OK)
        g_error("%s", err.message);
    subject = chosen.type;
    crowdcut_partitioner_type timed = *subject;
    timed.assign = timed_assign;
    timed.from_scratch = false;
    const int side = (int)lround(sqrt(size.sectors));
    g_autoptr(swarm) crowd = swarm_create(open_world(side, side), (size_t)size.agents, 0.7, seed);
    const crowdcut_config config = {text, &timed, size.ranks, .world = crowd->world};
    g_autoptr(crowdcut_partitioner) partitioner = NULL;
    if (crowdcut_partitioner_create(&config, &partitioner, &err) != CROWDCUT_OK)
        g_error("%s", err.message);

    call_s = 0;
    partitioner_assign(partitioner, &crowd->agents);
    const double start_s = call_s;
    call_s = library_s = 0;
    int calls = 0;
    for (const double began = cpu_seconds();
         cpu_seconds() < began + 0.1 || (calls % 2 && call_s < 1); calls++) {
        swarm_step(crowd, 0.5);
        partitioner_assign(partitioner, &crowd->agents);
    }
    return (timing){start_s, call_s / calls, library_s / calls};
}

static void print_table(input size, char *const *choices)
{
    printf("\n%d agents, %d sectors, %d ranks\n%-28s %10s %8s %10s %8s %8s\n", size.agents,
           size.sectors, size.ranks, "", "start ms", "/ metis", "call ms", "/ metis", "adapter");
    const timing metis = measure("metis:every=1", size);
    for (; *choices; choices++) {
        g_autofree char *text = g_strconcat(*choices, ":every=1", NULL);
        const timing took = g_str_equal(*choices, "metis") ? metis : measure(text, size);
        printf("%-28s %10.3f %8.2f %10.3f %8.2f", *choices, 1e3 * took.start_s,
               took.start_s / metis.start_s, 1e3 * took.call_s, took.call_s / metis.call_s);
        if (took.library_s > 0)
            printf(" %+7.1f%%", 100 * (took.call_s / took.library_s - 1));
        putchar('\n');
        fflush(stdout);
    }
}

static int argument(const char *text)
{
    return (int)g_ascii_strtoll(text, NULL, 10);
}

int main(int argc, char **argv)
{
    static const input sizes[] = {
        {25000, 2025, 8}, {100000, 25281, 102}, {1000000, 25281, 8}, {1000000, 250000, 1024}};
    seed = g_getenv("SEED") ? (uint64_t)argument(g_getenv("SEED")) : 1;
    start_lone_mpi();
    g_auto(GStrv) all = every_builtin_choice();
    if (argc > 3)
        print_table((input){argument(argv[1]), argument(argv[2]), argument(argv[3])},
                    argc > 4 ? argv + 4 : all);
    for (size_t s = 0; argc <= 3 && s < G_N_ELEMENTS(sizes); s++)
        print_table(sizes[s], all);
    return 0;
}
