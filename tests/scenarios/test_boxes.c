/* Boxes recovered from the ranks of the agents in them. */
#include <criterion/criterion.h>
#include <glib.h>
#include <math.h>

#include "scenarios/boxes.h"

enum { AGENTS = 4000, MOST_RANKS = 24 };
static const double SIDE = 60;

typedef struct trial {
    crowdcut_sectors world;
    crowdcut_setup setup;
    crowdcut_call call;
    double position[3][AGENTS];
    int64_t load[AGENTS];
    int rank[AGENTS];
    crowdcut_cut cuts[MOST_RANKS];
    int owner[MOST_RANKS];
} trial;

/* The agents fill this share of each axis, from its start. */
static trial *scatter(GRand *random, int axes, int ranks, double share)
{
    trial *self = g_new0(trial, 1);
    self->world = (crowdcut_sectors){.dimensions = axes, .view = 2.8};
    self->setup = (crowdcut_setup){.ranks = ranks, .sectors = &self->world};
    self->call = (crowdcut_call){&self->setup, .items = {.count = AGENTS, .load = self->load}};
    for (int a = 0; a < axes; a++) {
        self->call.box.high[a] = SIDE;
        self->call.items.position[a] = self->position[a];
        for (int i = 0; i < AGENTS; i++) {
            self->position[a][i] = g_rand_double_range(random, 0, share * SIDE);
            self->load[i] = 1;
        }
    }
    return self;
}

static int rank_at(const crowdcut_cut *cuts, const int *owner, int parts, const double point[3])
{
    if (parts == 1)
        return *owner;
    const int n = cuts->parts_below;
    return point[cuts->axis] < cuts->position ? rank_at(cuts + 1, owner, n, point)
                                              : rank_at(cuts + n, owner + n, parts - n, point);
}

static int rank_of(const trial *self, const crowdcut_cut *cuts, const int *owner, int i)
{
    return rank_at(cuts, owner, self->setup.ranks,
                   (double[]){self->position[0][i], self->position[1][i], self->position[2][i]});
}

static void cut_at_random(GRand *random, int axes, crowdcut_cut *cuts, int parts, crowdcut_box box)
{
    if (parts == 1)
        return;
    const int a = g_rand_int_range(random, 0, axes);
    const int n = g_rand_int_range(random, 1, parts);
    const double share = (n + g_rand_double_range(random, -0.4, 0.4)) / parts;
    *cuts = (crowdcut_cut){a, n, box.low[a] + share * (box.high[a] - box.low[a])};
    crowdcut_box above = box;
    box.high[a] = above.low[a] = cuts->position;
    cut_at_random(random, axes, cuts + 1, n, box);
    cut_at_random(random, axes, cuts + n, parts - n, above);
}

static int recover_and_count_misplaced(trial *self)
{
    crowdcut_error err;
    cr_assert_eq(boxes_recover(&self->call, self->rank, self->cuts, self->owner, &err), CROWDCUT_OK,
                 "%s", err.message);
    int misplaced = 0;
    for (int i = 0; i < AGENTS; i++)
        misplaced += rank_of(self, self->cuts, self->owner, i) != self->rank[i];
    return misplaced;
}

Test(boxes, any_tree_with_any_numbering_is_found)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 60; round++) {
        const int axes = 2 + round % 2;
        const int ranks = 1 + round % MOST_RANKS;
        g_autofree trial *self = scatter(random, axes, ranks, 1);
        crowdcut_cut cuts[MOST_RANKS];
        int owner[MOST_RANKS] = {0};
        cut_at_random(random, axes, cuts, ranks, self->call.box);
        for (int part = 0; part < ranks; part++) {
            const int other = g_rand_int_range(random, 0, part + 1);
            owner[part] = owner[other];
            owner[other] = part;
        }
        for (int i = 0; i < AGENTS; i++)
            self->rank[i] = rank_of(self, cuts, owner, i);
        cr_assert_leq(recover_and_count_misplaced(self), AGENTS / 200, "round %d", round);
    }
}

Test(boxes, an_even_grid_keeps_the_boxes_of_its_empty_ranks)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autofree trial *self = scatter(random, 2, 12, 0.4);
    for (int i = 0; i < AGENTS; i++)
        self->rank[i] = (int)(self->position[0][i] / 15) * 3 + (int)(self->position[1][i] / 20);
    cr_assert_eq(recover_and_count_misplaced(self), 0);
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 3; row++)
            cr_expect_eq(rank_at(self->cuts, self->owner, 12,
                                 (double[]){15.0 * column + 0.01, 20.0 * row + 19.99, 0}),
                         3 * column + row);
}

Test(boxes, a_shifted_grid_keeps_the_box_of_an_empty_rank)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autofree trial *self = scatter(random, 2, 4, 1);
    for (int i = 0; i < AGENTS; i++) {
        self->position[1][i] *= self->position[0][i] < 11 ? 1 : 0.1;
        self->rank[i] = 2 * (self->position[0][i] >= 11) + (self->position[1][i] >= 7);
    }
    cr_assert_eq(recover_and_count_misplaced(self), 0);
    cr_expect_eq(rank_at(self->cuts, self->owner, 4, (double[]){40, 8, 0}), 3);
}

Test(boxes, agents_may_have_strayed_also_through_a_periodic_face)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autofree trial *self = scatter(random, 3, 3, 1);
    self->world.periodic_x = true;
    for (int i = 0; i < AGENTS; i++) {
        double *x = &self->position[0][i];
        self->rank[i] = (*x >= 9) + (*x >= 41);
        *x = fmod(*x + SIDE + g_rand_double_range(random, -0.15, 0.15), SIDE);
    }
    cr_assert_leq(recover_and_count_misplaced(self), AGENTS / 100);
    cr_expect_float_eq(self->cuts[0].position, 9, 0.1);
    cr_expect_float_eq(self->cuts[1].position, 41, 0.1);
}

Test(boxes, ranks_that_own_no_boxes_are_refused)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autofree trial *self = scatter(random, 2, 4, 1);
    for (int i = 0; i < AGENTS; i++)
        self->rank[i] = i % 4;
    crowdcut_error err;
    cr_assert_eq(boxes_recover(&self->call, self->rank, self->cuts, self->owner, &err),
                 CROWDCUT_ERR_INPUT);
    cr_expect(strstr(err.message, "given:level=agents"), "%s", err.message);
}
