#include <criterion/criterion.h>
#include <png.h>

#include "plots/film.h"
#include "plots/palette.h"
#include "plots/raster.h"
#include "tests/support/scratch.h"

enum { RANKS = 5 };

/* Agents strewn over a square world and a little beyond it, with ranks drawn at random. */
typedef struct strewn {
    arena memory;
    grid *world;
    frame present;
    scene shown;
} strewn;

static void strew(strewn *self, int side, size_t agents, int ranks, uint32_t seed)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    const crowdcut_world world = {.x1 = side, .y1 = side, .sector_size = 1, .periodic_x = seed % 2};
    *self = (strewn){0};
    cr_assert_eq(grid_create(&world, (scale){.per_unit = 100}, &self->world, NULL), CROWDCUT_OK);
    uint64_t *id = ARENA_NEW(&self->memory, uint64_t, agents);
    int32_t *x = ARENA_NEW(&self->memory, int32_t, agents);
    int32_t *y = ARENA_NEW(&self->memory, int32_t, agents);
    int *rank = ARENA_NEW(&self->memory, int, agents);
    int *owner = ARENA_NEW(&self->memory, int, side *side);
    int *subscribers = ARENA_NEW(&self->memory, int, side *side);
    for (size_t i = 0; i < agents; i++) {
        id[i] = 3 * i;
        x[i] = (int32_t)(id[i] * 7919 % (110 * (uint64_t)side)) - 5 * side;
        y[i] = (int32_t)(id[i] * 104729 % (109 * (uint64_t)side)) - 5 * side;
        rank[i] = g_rand_int_range(dice, 0, ranks);
    }
    for (int s = 0; s < side * side; s++) {
        owner[s] = g_rand_int_range(dice, 0, ranks);
        subscribers[s] = g_rand_int_range(dice, 0, 2);
    }
    self->present = (frame){.count = agents, .id = id, .x = x, .y = y};
    self->shown = (scene){.grid = self->world,
                          .frame = &self->present,
                          .ranks = ranks,
                          .agent_rank = rank,
                          .sector_owner = owner,
                          .subscribers = subscribers};
}

static void strewn_release(strewn *self)
{
    grid_destroy(self->world);
    arena_release(&self->memory);
}

Test(raster, the_ranks_images_combine_to_the_whole_in_any_order)
{
    for (uint32_t seed = 0; seed < 20; seed++) {
        strewn crowd;
        strew(&crowd, 7, 3000, RANKS, seed);
        if (seed % 4 > 1)
            crowd.shown.sector_owner = NULL;
        g_autoptr(raster) whole = raster_fit(crowd.world, 90, 120);
        raster_draw(whole, &crowd.shown, CROWDCUT_NONE);

        g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)raster_destroy);
        for (int rank = 0; rank < RANKS; rank++) {
            g_ptr_array_add(parts, raster_fit(crowd.world, 90, 120));
            raster_draw(parts->pdata[rank], &crowd.shown, rank);
        }
        const size_t size = 90 * 90 * sizeof *whole->keys;
        cr_assert_arr_neq(((raster *)parts->pdata[0])->keys, whole->keys, size);
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        while (parts->len > 1) {
            g_autoptr(raster) part =
                g_ptr_array_steal_index(parts, g_rand_int_range(dice, 0, (int)parts->len));
            raster_merge(parts->pdata[g_rand_int_range(dice, 0, (int)parts->len)], part, 0, 0);
        }
        cr_assert_arr_eq(((raster *)parts->pdata[0])->keys, whole->keys, size, "seed %u", seed);
        strewn_release(&crowd);
    }
}

/* The colour at a share of the width and height, from the lower left corner. */
static uint32_t colour_at(const raster *image, double x, double y)
{
    g_autoptr(GBytes) file = NULL;
    cr_assert_eq(raster_encode(image, &file, NULL), CROWDCUT_OK);
    png_image png = {.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_memory(&png, g_bytes_get_data(file, NULL),
                                               g_bytes_get_size(file)));
    png.format = PNG_FORMAT_ARGB;
    g_autofree uint32_t *pixels = g_malloc(PNG_IMAGE_SIZE(png));
    cr_assert(png_image_finish_read(&png, NULL, pixels, 0, NULL));
    return GUINT32_FROM_BE(
               pixels[(int)((1 - y) * image->height) * image->width + (int)(x * image->width)]) &
           0xffffff;
}

Test(raster, the_png_shows_an_agent_where_it_stands_with_y_upwards)
{
    strewn crowd;
    strew(&crowd, 2, 1, RANKS, 0);
    crowd.present.x = (const int32_t[]){155};
    crowd.present.y = (const int32_t[]){25};
    crowd.shown.agent_rank = (const int[]){3};
    crowd.shown.sector_owner = (const int[]){0, 0, 1, 0};
    crowd.shown.subscribers = NULL;
    g_autoptr(raster) image = raster_fit(crowd.world, 20, 20);
    raster_draw(image, &crowd.shown, CROWDCUT_NONE);
    cr_expect_eq(colour_at(image, 0.775, 0.125), palette_rank(3));
    cr_expect_eq(colour_at(image, 0.125, 0.875), palette_tint(palette_rank(1), 0.2));
    strewn_release(&crowd);
}

typedef struct probe {
    double x, y;
    uint32_t colour;
} probe;

/* The probes hold for the scene, for its ranks' shares combined, and for its film. */
static void expect_picture(const scene *shown, const probe *probes, size_t count)
{
    g_autoptr(film) movie = film_create(1);
    film_add(movie, shown);
    for (int way = 0; way < 3; way++) {
        g_autoptr(raster) image = raster_fit(shown->grid, 104, 104);
        image->dot_radius = 2;
        if (way == 0)
            raster_draw(image, shown, CROWDCUT_NONE);
        for (int rank = 0; way == 1 && rank < shown->ranks; rank++)
            raster_draw(image, shown, rank);
        if (way == 2)
            film_draw(movie, 0, image);
        for (size_t i = 0; i < count; i++)
            cr_expect_eq(colour_at(image, probes[i].x, probes[i].y), probes[i].colour,
                         "way %d, probe %zu", way, i);
    }
}

static const grid cube = {
    .sectors = {.dimensions = 3},
    .scale = {.per_unit = 1},
    .axis = {{.size = 50, .cells = 1}, {.size = 50, .cells = 1}, {.size = 50, .cells = 1}}};
static const frame nobody = {0};

Test(raster, space_is_shown_from_three_sides_with_the_nearest_agent_in_front)
{
    const frame two = {.count = 2,
                       .id = (const uint64_t[]){1, 2},
                       .x = (const int32_t[]){10, 10},
                       .y = (const int32_t[]){20, 20},
                       .z = (const int32_t[]){40, 5}};
    const uint32_t upper = palette_rank(0), lower = palette_rank(1);
    const probe probes[] = {{10 / 104.0, 20 / 104.0, upper}, {10 / 104.0, 94 / 104.0, upper},
                            {10 / 104.0, 59 / 104.0, lower}, {74 / 104.0, 94 / 104.0, upper},
                            {74 / 104.0, 59 / 104.0, lower}, {0.75, 0.25, 0xffffff}};
    expect_picture(
        &(scene){.grid = &cube, .frame = &two, .ranks = 2, .agent_rank = (const int[]){0, 1}},
        probes, G_N_ELEMENTS(probes));
}

Test(raster, boxes_have_their_ranks_colours)
{
    grid square = cube;
    square.sectors.dimensions = 2;
    const crowdcut_box boxes[] = {{{15, 0}, {50, 50}}, {{0, 0}, {15, 50}}};
    const probe probes[] = {{0.25, 0.5, palette_tint(palette_rank(1), 0.2)},
                            {0.35, 0.5, palette_tint(palette_rank(0), 0.2)}};
    expect_picture(&(scene){.grid = &square, .frame = &nobody, .ranks = 2, .boxes = boxes}, probes,
                   G_N_ELEMENTS(probes));
}

Test(raster, the_last_rank_keeps_its_colour_and_its_film_stays_small)
{
    strewn crowd;
    strew(&crowd, 1, 0, CROWDCUT_MAX_RANKS, 0);
    crowd.shown.sector_owner = (const int[]){CROWDCUT_MAX_RANKS - 1};
    crowd.shown.subscribers = NULL;
    expect_picture(&crowd.shown,
                   &(probe){0.5, 0.5, palette_tint(palette_rank(CROWDCUT_MAX_RANKS - 1), 0.2)}, 1);
    g_autoptr(film) movie = film_create(1000);
    for (int64_t index = 0; index < 1000; index++)
        if (film_wants(movie, index))
            film_add(movie, &crowd.shown);
    cr_expect_eq(film_length(movie), 3);
    strewn_release(&crowd);
}

Test(raster, rooms_are_filled_around_their_holes_and_roads_are_lines)
{
    crowdcut_graph graph = {
        .count = 2,
        .areas = true,
        .first_path = (const int[]){0, 2, 3},
        .first_point = (const int[]){0, 4, 8, 11},
        .x = (const double[]){100, 152, 152, 100, 120, 130, 130, 120, 160, 204, 204},
        .y = (const double[]){0, 0, 104, 104, 40, 40, 60, 60, 10.5, 10.5, 104}};
    const grid plan = {.sectors = {.dimensions = 2, .box = {{100, 0}, {204, 104}}, .graph = &graph},
                       .scale = {.origin_x = 100, .per_unit = 10}};
    const scene shown = {
        .grid = &plan, .frame = &nobody, .ranks = 3, .sector_owner = (const int[]){2, 1}};
    const probe rooms[] = {{0.1, 0.5, palette_tint(palette_rank(2), 0.2)},
                           {0.24, 0.5, 0xffffff},
                           {0.9, 0.3, palette_tint(palette_rank(1), 0.2)},
                           {0.65, 0.8, 0xffffff}};
    expect_picture(&shown, rooms, G_N_ELEMENTS(rooms));
    graph.areas = false;
    const probe roads[] = {{0.8, 10.5 / 104, palette_tint(palette_rank(1), 0.55)},
                           {0.9, 0.3, 0xffffff}};
    expect_picture(&shown, roads, G_N_ELEMENTS(roads));
}

Test(film, halved_equals_the_film_of_every_second_frame)
{
    g_autoptr(film) halved = film_create(5);
    g_autoptr(film) sparse = film_create(5);
    for (uint32_t index = 0; index < 5; index++) {
        strewn crowd;
        strew(&crowd, 3, 40 - 2 * index, RANKS, 2 * index);
        crowd.present.id += index;
        crowd.present.count -= index;
        film_add(halved, &crowd.shown);
        if (index % 2 == 0)
            film_add(sparse, &crowd.shown);
        strewn_release(&crowd);
    }
    film_halve(halved);
    for (film_track t = 0; t < FILM_TRACK_COUNT; t++) {
        GArray *a = halved->tracks[t], *b = sparse->tracks[t];
        cr_assert_eq(a->len, b->len, "track %d", t);
        cr_expect(!a->len || !memcmp(a->data, b->data, a->len * g_array_get_element_size(a)),
                  "track %d", t);
    }
}

Test(film, stays_small_and_shows_the_same_agents_in_every_run)
{
    film *films[2];
    for (uint32_t run = 0; run < 2; run++) {
        strewn crowd;
        strew(&crowd, 500, 200000, 1024, 2 * run);
        g_autoptr(film) shown = film_create(1000000);
        for (crowd.present.index = 0; crowd.present.index < 1000000; crowd.present.index++)
            if (film_wants(shown, crowd.present.index))
                film_add(shown, &crowd.shown);
        cr_assert_eq(film_save(shown, scratch_path("film"), NULL), CROWDCUT_OK);
        cr_assert_eq(film_load(scratch_path("film"), &films[run], NULL), CROWDCUT_OK);
        strewn_release(&crowd);
    }
    const guint dots = films[0]->tracks[FILM_X]->len;
    cr_expect_eq(films[0]->tracks[FILM_SNAPSHOT]->len, FILM_SNAPSHOTS);
    cr_expect_leq(films[0]->tracks[FILM_CELL]->len, FILM_SNAPSHOTS * FILM_CELLS);
    cr_expect_float_eq((double)dots, FILM_SNAPSHOTS * FILM_AGENTS,
                       0.1 * FILM_SNAPSHOTS * FILM_AGENTS);
    cr_assert_eq(films[1]->tracks[FILM_X]->len, dots);
    cr_expect_arr_eq(film_values(films[0], FILM_X), film_values(films[1], FILM_X), 2 * dots);
    film_destroy(films[0]);
    film_destroy(films[1]);
}

Test(film, follows_agents_from_snapshot_to_snapshot)
{
    strewn crowd;
    strew(&crowd, 2, 3, RANKS, 0);
    g_autoptr(film) shown = film_create(2);
    crowd.shown.agent_rank = (const int[]){0, 1, 2};
    film_add(shown, &crowd.shown);
    crowd.present.id = (const uint64_t[]){3, 4, 6};
    crowd.shown.agent_rank = (const int[]){1, 4, 3};
    film_add(shown, &crowd.shown);
    const uint16_t ranks[] = {0, 1, 2, 1, 4, 3}, places_before[] = {0, 0, 0, 2, 0, 3};
    cr_expect_arr_eq(film_values(shown, FILM_AGENT), ranks, sizeof ranks);
    cr_expect_arr_eq(film_values(shown, FILM_BEFORE), places_before, sizeof places_before);
    strewn_release(&crowd);
}

Test(film, a_file_of_another_kind_is_refused)
{
    film *loaded = NULL;
    crowdcut_error err;
    cr_expect_eq(film_load(scratch_write("film", "frame,id,x,y\n"), &loaded, &err),
                 CROWDCUT_ERR_INPUT);
    cr_expect_null(loaded);
}
