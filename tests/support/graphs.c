#include "tests/support/graphs.h"

#include "scenarios/sectors/borders.h"

static int add_numbered(sector_map *map)
{
    g_autofree char *name = g_strdup_printf("s%u", map->names->len);
    return sector_map_add(map, name);
}

sector_map *random_roads(GRand *random, int count)
{
    sector_map *map = sector_map_new(false);
    for (int s = 0; s < count; s++) {
        add_numbered(map);
        int x = g_rand_int_range(random, 0, 100);
        int y = g_rand_int_range(random, 0, 80);
        for (int paths = g_rand_int_range(random, 1, 4); paths > 0; paths--) {
            for (int points = g_rand_int_range(random, 1, 7); points > 0; points--)
                sector_map_add_point(map, x += g_rand_int_range(random, -2, 3) * 3,
                                     y += g_rand_int_range(random, -2, 3) * 4);
            sector_map_end_path(map);
        }
        sector_map_link(map, s, g_rand_int_range(random, 0, s + 1));
    }
    g_assert_true(sector_map_seal(map, NULL) == CROWDCUT_OK);
    return map;
}

sector_map *random_polygons(GRand *random, int side)
{
    sector_map *map = sector_map_new(true);
    const int corners = side + 1;
    const int step = 100 / side;
    g_autofree int *shift = g_new(int, (gsize)(2 * corners * corners));
    for (int i = 0; i < 2 * corners * corners; i++)
        shift[i] = g_rand_int_range(random, 0, 2) * (step / 4);
    for (int face = 0; face < side * side; face++) {
        if (face > 0 && g_rand_int_range(random, 0, 5) == 0)
            continue;
        add_numbered(map);
        for (int c = 0; c < 4; c++) {
            const int column = face % side + (c == 1 || c == 2);
            const int row = face / side + (c >= 2);
            const int *by = shift + 2 * (row * corners + column);
            sector_map_add_point(map, column * step + by[0], row * step + by[1]);
        }
        sector_map_end_path(map);
    }
    g_assert_true(borders_link(map, NULL, (double[2]){0}, NULL) == CROWDCUT_OK);
    return map;
}
