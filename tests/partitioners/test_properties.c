/* What every registered partitioner promises, at each level, on seeded awkward inputs. Odd seeds
 * have three dimensions. */
#include <criterion/criterion.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "partitioners/algorithms/shared/random.h"
#include "tests/support/scratch.h"
#include "tests/support/swarm.h"

enum { FRAMES = 7, MOST_CELLS = 20 * 20, MOST_AGENTS = 500 };

#define PICK(random, ...)                                                                          \
    ((double[]){__VA_ARGS__})[random_below(random, G_N_ELEMENTS(((double[]){__VA_ARGS__})))]

/* One partitioner on the input that a seed stands for. */
typedef struct fixture {
    const char *choice;
    uint64_t seed, random;
    int ranks, shape[CROWDCUT_MAX_AXES], cell_count;
    uint8_t cells[MOST_CELLS];
    uint32_t weight[MOST_AGENTS];
    double reach;
    bool comes_and_goes;
    swarm *swarm;
    crowdcut_partitioner *partitioner;
    crowdcut_assignment result;
    uint64_t fingerprint; /* of all ranks so far */
    bool is_valid;
} fixture;

/* PROPERTY_SEEDS asks for a longer search. */
static uint64_t seed_count(uint64_t usual)
{
    const char *asked = g_getenv("PROPERTY_SEEDS");
    return asked ? g_ascii_strtoull(asked, NULL, 10) : usual;
}

static crowdcut_world draw_world(fixture *self)
{
    uint64_t *random = &self->random;
    const bool is_deep = self->seed % 2;
    int *shape = self->shape;
    shape[0] = (int)(is_deep ? PICK(random, 1, 2, 7, 7) : PICK(random, 1, 2, 5, 12, 20, 20));
    shape[1] = (int)(is_deep ? PICK(random, 1, 3, 6) : PICK(random, 1, 3, 9, 20));
    shape[2] = is_deep ? (int)PICK(random, 1, 2, 9, 9) : 1;
    self->cell_count = shape[0] * shape[1] * shape[2];
    crowdcut_world world =
        is_deep ? open_space(shape[0], shape[1], shape[2]) : open_world(shape[0], shape[1]);
    world.periodic_z = is_deep && random_below(random, 4) == 0;
    world.view = PICK(random, 0.1, 5, 5, 10, 24);
    world.periodic_x = random_below(random, 4) == 0;
    world.periodic_y = random_below(random, 4) == 0;
    const int percent_closed = (int)PICK(random, 0, 0, 10, 35);
    for (int c = 0; c < self->cell_count; c++)
        for (unsigned flag = CROWDCUT_CELL_GROUND; flag <= CROWDCUT_CELL_OPEN_UP; flag *= 2)
            if (c == 0 || random_below(random, 100) >= percent_closed)
                self->cells[c] |= flag;
    world.cells = self->cells;
    return world;
}

static fixture *fixture_create(const char *choice, uint64_t seed)
{
    fixture *self = g_new(fixture, 1);
    *self = (fixture){.choice = choice, .seed = seed, .random = seed, .is_valid = true};
    uint64_t *random = &self->random;
    const crowdcut_world world = draw_world(self);
    const size_t count = (size_t)PICK(random, 0, 1, 3, 20, 100, MOST_AGENTS, MOST_AGENTS);
    self->swarm = swarm_create(world, count, PICK(random, 0, 0.2, 1, 1), seed);
    self->ranks = (int)PICK(random, 1, 2, 3, 8, 8, 13, 70);
    self->reach = PICK(random, 0, 3, 3, 30);
    self->comes_and_goes = random_below(random, 3) == 0;
    const int percent_huge = (int)PICK(random, 0, 0, 2, 100);
    for (size_t i = 0; i < count; i++)
        self->weight[i] = random_below(random, 100) < percent_huge ? 1000000 : 1;
    self->swarm->agents.weight = percent_huge ? self->weight : NULL;
    self->partitioner = partitioner_for(choice, self->ranks, world, seed);
    return self;
}

static void fixture_destroy(fixture *self)
{
    crowdcut_partitioner_destroy(self->partitioner);
    swarm_destroy(self->swarm);
    g_free(self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fixture, fixture_destroy)

static void note_rank(fixture *self, int rank)
{
    self->is_valid &= rank >= 0 && rank < self->ranks;
    self->fingerprint = self->fingerprint * 1099511628211 + (uint64_t)rank + 1;
}

/* Each agent stands in its rank's box, and the boxes fill the world. */
static bool boxes_fit(const fixture *self, const crowdcut_agents *agents)
{
    const crowdcut_world *world = &self->swarm->world;
    const int axes = world->dimensions == 3 ? 3 : 2;
    const double *position[] = {agents->x, agents->y, agents->z};
    const double length[] = {world->x1, world->y1, world->z1};
    const double slack = 0.01; /* positions are rounded, even across a seam */
    for (size_t i = 0; i < agents->count; i++)
        for (int a = 0; a < axes; a++) {
            const crowdcut_box *box = &self->result.boxes[self->result.rank[i]];
            if (position[a][i] < box->low[a] - slack ||
                fmod(position[a][i] + slack, length[a]) > box->high[a] + 2 * slack)
                return false;
        }
    double filled = 0;
    for (int r = 0; r < self->ranks; r++) {
        double volume = 1;
        for (int a = 0; a < axes; a++)
            volume *= (self->result.boxes[r].high[a] - self->result.boxes[r].low[a]) / length[a];
        filled += volume;
    }
    return fabs(filled - 1) < 1e-9;
}

static void fixture_step(fixture *self, int frame)
{
    static const double present[FRAMES] = {0, 0.01, 1, 0.5, 0, 1, 1};
    swarm_step(self->swarm, self->reach);
    crowdcut_agents agents = self->swarm->agents;
    if (self->comes_and_goes)
        agents.count = (size_t)((double)agents.count * present[frame]);
    self->result = partitioner_assign(self->partitioner, &agents);
    for (size_t i = 0; i < agents.count; i++)
        note_rank(self, self->result.rank[i]);
    self->is_valid = self->is_valid && (!self->result.boxes || boxes_fit(self, &agents));
    for (int c = 0; self->result.cell_owner && c < self->cell_count; c++)
        if (self->cells[c] & CROWDCUT_CELL_GROUND)
            note_rank(self, self->result.cell_owner[c]);
}

static void *fixture_run(void *self)
{
    for (int frame = 0; frame < FRAMES; frame++)
        fixture_step(self, frame);
    return self;
}

TestSuite(properties, .init = start_lone_mpi);

/* Sends stdout and stderr to a file, or back. */
static void swap_output(int others[2])
{
    fflush(NULL);
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        const int present = dup(stream);
        dup2(others[stream - 1], stream);
        close(others[stream - 1]);
        others[stream - 1] = present;
    }
}

Test(properties, everything_gets_a_valid_rank_and_nothing_is_printed)
{
    const char *log = scratch_write("printed", "");
    int others[] = {open(log, O_WRONLY | O_APPEND), open(log, O_WRONLY | O_APPEND)};
    g_auto(GStrv) choices = every_builtin_choice();
    for (char **choice = choices; *choice; choice++)
        for (uint64_t seed = 0; seed < seed_count(150); seed++) {
            swap_output(others);
            g_autoptr(fixture) self = fixture_run(fixture_create(*choice, seed));
            swap_output(others);
            g_autofree char *printed = NULL;
            g_file_get_contents(log, &printed, NULL, NULL);
            cr_assert(self->is_valid && !*printed, "%s, seed %lu: %s", *choice, seed, printed);
        }
}

Test(properties, a_run_is_the_same_alone_among_others_and_on_two_threads)
{
    g_auto(GStrv) choices = every_builtin_choice();
    for (char **choice = choices; *choice; choice++)
        for (uint64_t seed = 0; seed < seed_count(20); seed++) {
            g_autoptr(fixture) alone = fixture_run(fixture_create(*choice, seed));
            g_autoptr(fixture) among = fixture_create(*choice, seed);
            g_autoptr(fixture) other = fixture_create(*choice, seed + 1000);
            for (int frame = 0; frame < FRAMES; frame++) {
                fixture_step(other, frame);
                fixture_step(among, frame);
            }
            g_autoptr(fixture) here = fixture_create(*choice, seed);
            g_autoptr(fixture) there = fixture_create(*choice, seed);
            GThread *thread = g_thread_new("there", fixture_run, there);
            fixture_run(here);
            g_thread_join(thread);
            cr_assert(among->fingerprint == alone->fingerprint &&
                          here->fingerprint == alone->fingerprint &&
                          there->fingerprint == alone->fingerprint,
                      "%s, seed %lu", *choice, seed);
        }
}

static int root_of(const int *parent, int cell)
{
    return parent[cell] == cell ? cell : root_of(parent, parent[cell]);
}

/* Joins the cells between which one can walk; with `owner`, only those of one rank. */
static void find_pieces(const fixture *self, const int *owner, int *parent)
{
    const crowdcut_world *world = &self->swarm->world;
    const int cells = self->cell_count;
    const bool periodic[] = {world->periodic_x, world->periodic_y, world->periodic_z};
    for (int c = 0; c < cells; c++)
        parent[c] = c;
    for (int a = 0, stride = 1; a < CROWDCUT_MAX_AXES; stride *= self->shape[a++])
        for (int c = 0; c < cells; c++) {
            const bool wraps = c / stride % self->shape[a] == self->shape[a] - 1;
            const int next = c + stride - (wraps ? stride * self->shape[a] : 0);
            if (self->cells[c] & CROWDCUT_CELL_OPEN_EAST << a && (!wraps || periodic[a]) &&
                self->cells[c] & self->cells[next] & CROWDCUT_CELL_GROUND &&
                (!owner || owner[c] == owner[next]))
                parent[root_of(parent, next)] = root_of(parent, c);
        }
}

static bool parts_are_connected(const fixture *self)
{
    const int *owner = self->result.cell_owner;
    int in_world[MOST_CELLS];
    int in_part[MOST_CELLS];
    find_pieces(self, NULL, in_world);
    find_pieces(self, owner, in_part);
    for (int a = 0; a < self->cell_count; a++)
        for (int b = 0; in_part[a] == a && b < a; b++)
            if (in_part[b] == b && owner[a] == owner[b] &&
                root_of(in_world, a) == root_of(in_world, b))
                return false;
    return true;
}

static int count_torn_frames(const char *choice)
{
    int torn = 0;
    for (uint64_t seed = 0; seed < seed_count(300); seed++) {
        g_autoptr(fixture) self = fixture_create(choice, seed);
        for (int frame = 0; frame < FRAMES; frame++) {
            fixture_step(self, frame);
            torn += !parts_are_connected(self);
        }
    }
    return torn;
}

Test(properties, bisection_and_hybrid_stay_connected_where_peschlow_does_not)
{
    cr_expect_eq(count_torn_frames("bisection"), 0);
    cr_expect_eq(count_torn_frames("hybrid"), 0);
    cr_expect_gt(count_torn_frames("peschlow"), 0);
}

enum { PARTS = 6, CROWD = 3000 };

/* Max load / average - 1 after a few calls on a crowd that fills `spread` of each side. */
static double imbalance_of(crowdcut_partitioner *partitioner, crowdcut_world world, double spread)
{
    g_autoptr(swarm) crowd = swarm_create(world, CROWD, spread, 1);
    const int *rank = NULL;
    for (int frame = 0; frame < 5; frame++) {
        swarm_step(crowd, 0.2);
        rank = partitioner_assign(partitioner, &crowd->agents).rank;
    }
    int load[PARTS] = {0};
    int most = 0;
    for (int i = 0; i < CROWD; i++) {
        load[rank[i]]++;
        most = MAX(most, load[rank[i]]);
    }
    return (double)most * PARTS / CROWD - 1;
}

/* These are blind to load, only ever halve it, or give it up for a cheaper cut. */
static double imbalance_allowed(const char *choice)
{
    static const char *const rough[] = {"kmeans", "kdtree", "bisection"};
    for (size_t r = 0; r < G_N_ELEMENTS(rough); r++)
        if (g_str_has_prefix(choice, rough[r]))
            return 1.5;
    return 0.25;
}

Test(properties, loads_are_balanced_in_a_plane_a_cube_and_a_shaft)
{
    const crowdcut_world worlds[] = {open_world(36, 24), open_space(12, 12, 12),
                                     open_space(1, 1, 240)};
    g_auto(GStrv) choices = every_builtin_choice();
    for (char **choice = choices; *choice; choice++)
        for (size_t w = 0; w < G_N_ELEMENTS(worlds); w++) {
            g_autoptr(crowdcut_partitioner) p = partitioner_for(*choice, PARTS, worlds[w], 1);
            /* The control balances only a crowd that fills the world. */
            const double imbalance =
                imbalance_of(p, worlds[w], g_str_has_prefix(*choice, "static") ? 1 : 0.5);
            cr_expect_leq(imbalance, imbalance_allowed(*choice), "%s, world %zu: %g", *choice, w,
                          imbalance);
        }
}

static crowdcut_status do_nothing(void *state, const crowdcut_call *call,
                                  int *owner, // NOLINT(readability-non-const-parameter)
                                  crowdcut_error *err)
{
    (void)state, (void)call, (void)owner, (void)err;
    return CROWDCUT_OK;
}

static crowdcut_status cut_nothing(void *state, const crowdcut_call *call, crowdcut_cut *cuts,
                                   int *owner, crowdcut_error *err)
{
    (void)cuts;
    return do_nothing(state, call, owner, err);
}

Test(properties, a_partitioner_that_does_nothing_is_not_balanced_at_any_level)
{
    const crowdcut_world worlds[] = {open_world(36, 24), open_space(12, 12, 12)};
    for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++)
        for (size_t w = 0; w < G_N_ELEMENTS(worlds); w++) {
            const crowdcut_partitioner_type idle = {
                CROWDCUT_ABI_VERSION,   "idle",
                .default_level = level, .interval_ticks = {1, 1, 1},
                .assign = do_nothing,   .cut = cut_nothing,
                .works_in_3d = true};
            const crowdcut_config config = {"idle", &idle, PARTS, .world = worlds[w]};
            g_autoptr(crowdcut_partitioner) p = NULL;
            cr_assert_eq(crowdcut_partitioner_create(&config, &p, NULL), CROWDCUT_OK);
            cr_expect_gt(imbalance_of(p, config.world, 0.5), imbalance_allowed("kmeans"),
                         "level %d, world %zu", level, w);
        }
}

Test(properties, a_flat_crowd_is_cut_alike_in_two_and_three_dimensions)
{
    g_auto(GStrv) choices = every_builtin_choice();
    for (char **choice = choices; *choice; choice++) {
        g_autoptr(swarm) crowd = swarm_create(open_world(14, 9), MOST_AGENTS, 0.8, 1);
        g_autoptr(crowdcut_partitioner) flat = partitioner_for(*choice, PARTS, crowd->world, 1);
        g_autoptr(crowdcut_partitioner) deep =
            partitioner_for(*choice, PARTS, open_space(14, 9, 1), 1);
        crowdcut_agents with_z = crowd->agents;
        with_z.z = crowd->z;
        for (int frame = 0; frame < FRAMES; frame++) {
            swarm_step(crowd, 3);
            const int *rank = partitioner_assign(flat, &crowd->agents).rank;
            cr_expect(
                !memcmp(rank, partitioner_assign(deep, &with_z).rank, MOST_AGENTS * sizeof *rank),
                "%s, frame %d", *choice, frame);
        }
    }
}

/* The thesis reports that qhull sways, and that Peschlow's two steps undo each other. */
static bool is_restless_by_design(const char *choice)
{
    return g_strv_contains((const char *[]){"qhull", "peschlow", "hybrid", NULL}, choice);
}

Test(properties, migrations_die_out_in_a_crowd_that_stands_still)
{
    enum { SETTLING = 30, WATCHED = 6 };
    g_auto(GStrv) choices = every_builtin_choice();
    for (char **choice = choices; *choice; choice++)
        for (uint64_t seed = 0; seed < seed_count(2) && !is_restless_by_design(*choice); seed++) {
            crowdcut_world world = seed % 2 ? open_space(5, 5, 6) : open_world(12, 12);
            world.view = seed % 2 ? 6 : 35;
            g_autoptr(swarm) crowd = swarm_create(world, 240, 0.7, seed);
            g_autoptr(crowdcut_partitioner) p =
                partitioner_for(*choice, seed % 3 ? 5 : 12, world, seed);
            size_t moves = 0;
            for (int call = 0; call < SETTLING + WATCHED; call++)
                moves += partitioner_assign(p, &crowd->agents).move_count * (call >= SETTLING);
            cr_expect_eq(moves, 0, "%s, seed %lu: %zu", *choice, seed, moves);
        }
}

Test(properties, the_most_ranks_work_on_a_small_world)
{
    g_auto(GStrv) choices = every_builtin_choice();
    for (char **choice = choices; *choice; choice++) {
        g_autoptr(fixture) self = fixture_create(*choice, 0);
        crowdcut_partitioner_destroy(self->partitioner);
        swarm_destroy(self->swarm);
        self->swarm = swarm_create(open_world(self->shape[0], self->shape[1]), 50, 1, 0);
        self->ranks = 4096;
        self->partitioner = partitioner_for(*choice, self->ranks, self->swarm->world, 0);
        fixture_run(self);
        cr_expect(self->is_valid, "%s", *choice);
    }
}

Test(properties, every_value_to_try_is_accepted)
{
    for (size_t t = 0; t < crowdcut_builtin_count(); t++) {
        const crowdcut_partitioner_type *type = crowdcut_builtin_at(t);
        for (const crowdcut_param *param = type->params; param && param->name; param++) {
            g_auto(GStrv) values = g_strsplit(param->tries ? param->tries : "", "/", -1);
            for (char **value = values; *value; value++) {
                g_autofree char *choice =
                    g_strdup_printf("%s:%s=%s", type->name, param->name, *value);
                for (uint64_t seed = 0; seed < seed_count(10); seed++) {
                    g_autoptr(fixture) self = fixture_run(fixture_create(choice, seed));
                    cr_expect(self->is_valid, "%s, seed %lu", choice, seed);
                }
            }
        }
    }
}
