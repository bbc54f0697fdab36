#include <criterion/criterion.h>
#include <math.h>

#include "scenarios/crowd/crowd.h"
#include "tests/support/walk.h"

enum { MOST_RANKS = 7 };

/* Everything that an agent can do, packed tightly and round an obstacle. */
static const char *const BUSY =
    "<area box='-10 -10 20 15'/><wall polygon='0 0, 6 1, 2 7'/>"
    "<group count='150' weight='1..9'><goal/><goal/><loop/></group>"
    "<group count='60' box='-9 -9 -5 -5'><goal by='9 3'/><restart/></group>"
    "<group count='30' at='10 10'><goal at='15 0'/></group>"
    "<spawn time='1' every='0..2' waves='20'>"
    "<group count='0..20'><exit box='19 -10 20 -8'/></group></spawn>";

static crowd *open_crowd(const char *name, source_options options)
{
    crowd *opened = NULL;
    crowdcut_error err;
    cr_assert_eq(crowd_open(name, &options, &opened, &err), CROWDCUT_OK, "%s", err.message);
    return opened;
}

typedef struct split {
    int ranks, rank;
    crowd *share[MOST_RANKS];
    GRand *random;
} split;

static bool is_mine(void *context, const crowd_agent *newcomer)
{
    const split *self = context;
    return (newcomer->id + (uint64_t)abs(newcomer->x)) % (uint64_t)self->ranks ==
           (uint64_t)self->rank;
}

static bool in_range_of_any(const frame *own, crowd_position p)
{
    for (size_t i = 0; i < own->count; i++)
        if (pow(own->x[i] - p.x, 2) + pow(own->y[i] - p.y, 2) < pow(1000 * CROWD_RANGE_M, 2))
            return true;
    return false;
}

/* Those in range and a random few of the others, shuffled. */
static GArray *halo_of(const split *self, int rank)
{
    GArray *halo = g_array_new(FALSE, FALSE, sizeof(crowd_position));
    for (int other = 0; other < self->ranks && crowd_steers(self->share[rank]); other++) {
        const frame *theirs = crowd_frame(self->share[other]);
        for (size_t i = 0; i < theirs->count && other != rank; i++) {
            const crowd_position p = {theirs->x[i], theirs->y[i]};
            if (g_rand_double(self->random) < 0.2 ||
                in_range_of_any(crowd_frame(self->share[rank]), p))
                g_array_insert_val(halo, g_rand_int(self->random) % (halo->len + 1), p);
        }
    }
    return halo;
}

static void migrate_some(const split *self)
{
    crowd *from = self->share[g_rand_int_range(self->random, 0, self->ranks)];
    const size_t held = crowd_frame(from)->count;
    g_autofree size_t *indices = g_new(size_t, held);
    g_autofree crowd_agent *leavers = g_new(crowd_agent, held);
    const double share = g_rand_double_range(self->random, -0.2, 1.2);
    size_t count = 0;
    for (size_t i = 0; i < held; i++)
        if (g_rand_double(self->random) < share)
            indices[count++] = i;
    crowd_take(from, indices, count, leavers);
    if (count > 1) {
        const crowd_agent first = leavers[0];
        leavers[0] = leavers[count - 1];
        leavers[count - 1] = first;
    }
    crowd_merge(self->share[g_rand_int_range(self->random, 0, self->ranks)], leavers, count);
}

/* Spawns, migrates and steps once, and returns the checksum before the step. */
static uint64_t advance(split *self)
{
    for (self->rank = 0; self->rank < self->ranks; self->rank++)
        crowd_spawn(self->share[self->rank], is_mine, self);
    migrate_some(self);
    uint64_t checksum = 0;
    GArray *halos[MOST_RANKS];
    for (int r = 0; r < self->ranks; r++) {
        const frame *own = crowd_frame(self->share[r]);
        for (size_t i = 1; i < own->count; i++)
            if (own->id[i - 1] >= own->id[i])
                cr_assert_fail("ids are out of order");
        checksum += frame_checksum(own);
        halos[r] = halo_of(self, r);
    }
    for (int r = 0; r < self->ranks; r++) {
        crowd_step(self->share[r], (const crowd_position *)halos[r]->data, halos[r]->len);
        g_array_unref(halos[r]);
    }
    return checksum;
}

Test(crowd, any_split_with_any_migrations_moves_as_the_whole_does)
{
    const char *file = walk_file(BUSY);
    for (int ranks = 1; ranks <= MOST_RANKS; ranks += 3) {
        const source_options options = {.seed = (uint64_t)ranks, .duration_s = 30};
        g_autoptr(GRand) random = g_rand_new_with_seed((guint32)ranks);
        split parts = {.ranks = ranks, .random = random};
        for (int r = 0; r < ranks; r++)
            parts.share[r] = open_crowd(file, options);
        source *whole = walk_open(file, options);
        for (const frame *now; (now = walk_next(whole));)
            cr_assert_eq(advance(&parts), frame_checksum(now), "%d ranks at %g s", ranks,
                         now->time_s);
        source_close(whole);
        for (int r = 0; r < ranks; r++)
            crowd_destroy(parts.share[r]);
    }
}

static uint64_t checksum_of(const char *name, source_options options)
{
    source *scenario = walk_open(name, options);
    uint64_t sum = 0;
    for (const frame *now; (now = walk_next(scenario));)
        sum += frame_checksum(now);
    source_close(scenario);
    return sum;
}

Test(crowd, movement_depends_on_the_seed_but_not_on_threads_or_view)
{
    source_options options = {.seed = 1, .agents = 40000, .duration_s = 3, .threads = 1};
    const uint64_t first = checksum_of("station", options);
    options.threads = 3;
    options.has_view = true;
    cr_expect_eq(checksum_of("station", options), first);
    options.seed = 2;
    cr_expect_neq(checksum_of("station", options), first);
}

/* The sanitizer build does not vectorise, so passing in both builds compares vector widths. A new
 * figure also means that recorded baselines no longer hold. */
Test(crowd, every_build_computes_the_same_bits)
{
    const char *file = walk_file("<area box='-99 -99 99 99'/><group count='500' box='0 0 15 15'>"
                                 "<goal box='0 0 15 15'/><goal by='3 -4'/></group>");
    const uint64_t checksum = checksum_of(file, (source_options){.seed = 1, .duration_s = 20});
    cr_expect_eq(checksum, 0x2f69cf666982181fU, "%#llx", (unsigned long long)checksum);
}

static double share_nearer_than(const frame *now, double gap_m)
{
    size_t near = 0;
    for (size_t i = 0; i < now->count; i++) {
        size_t other = 0;
        while (other < now->count && (other == i || walk_gap(now, i, other) >= gap_m))
            other++;
        near += other < now->count;
    }
    return (double)near / (double)now->count;
}

Test(crowd, a_queue_takes_up_room_and_a_door_limits_its_flow)
{
    source *scenario = walk_open(walk_file("<area box='0 0 50 40'/><wall line='40 0, 40 19'/>"
                                           "<wall line='40 21, 40 40'/><group count='1000' "
                                           "box='0 0 39 40'><exit box='41 0 50 40'/></group>"),
                                 (source_options){0});
    const frame *now = walk_until(scenario, 60);
    cr_expect(now->count > 600 && now->count < 900, "%zu are left", now->count);
    cr_expect_lt(share_nearer_than(now, 0.2), 0.01);
    cr_expect_lt(share_nearer_than(now, 0.4), 0.2);
    cr_expect_lt(walk_until_empty(scenario, 1.5), 600);
    source_close(scenario);
}

Test(crowd, agents_on_one_spot_spread_out_and_come_to_rest)
{
    static const char *const groups[] = {"<group count='200' at='0 0'/>",
                                         "<group count='2' at='0 0'/>",
                                         "<group count='200' at='0 0' speed='1'>"
                                         "<goal at='20 0'/></group>"};
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        g_autofree char *body = g_strconcat("<area box='-50 -50 50 50'/>", groups[i], NULL);
        source *scenario = walk_open(walk_file(body), (source_options){0});
        frame then = *walk_until(scenario, 500);
        cr_expect_eq(share_nearer_than(&then, 0.4), 0, "%s", groups[i]);
        const uint64_t before = frame_checksum(&then);
        frame later = *walk_until(scenario, 510);
        later.index = then.index;
        cr_expect_eq(frame_checksum(&later), before, "%s", groups[i]);
        source_close(scenario);
    }
}

Test(crowd, two_agents_head_on_step_aside_and_stop_at_their_goals)
{
    source *scenario = walk_open(walk_file("<area box='0 0 30 10'/>"
                                           "<agent at='5 5' speed='1.5'><goal at='25 5'/></agent>"
                                           "<agent at='25 5' speed='1.5'><goal at='5 5'/></agent>"),
                                 (source_options){0});
    const frame *now = NULL;
    while ((now = walk_next(scenario))->time_s < 16)
        cr_assert_gt(walk_gap(now, 0, 1), 0.4, "at %g s", now->time_s);
    cr_expect_lt(walk_distance(now, 0, 25, 5), 0.06);
    cr_expect_lt(walk_distance(now, 1, 5, 5), 0.06);
    source_close(scenario);
}

Test(crowd, agents_steer_on_two_ticks_in_five)
{
    crowd *everyone = open_crowd(walk_file(BUSY), (source_options){0});
    int steering = 0;
    for (int tick = 0; tick < 100; tick++) {
        steering += crowd_steers(everyone);
        crowd_step(everyone, NULL, 0);
    }
    cr_expect_eq(steering, 40);
    crowd_destroy(everyone);
}
