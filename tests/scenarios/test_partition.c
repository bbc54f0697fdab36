/* Reading a partition, and putting it in force. */
#include <criterion/criterion.h>

#include "partitioners/core/status.h"
#include "scenarios/partition/file.h"
#include "tests/support/scratch.h"

/* Three by two cells of side 10, on three ranks. */
static const crowdcut_world WORLD = {0, 0, 30, 20, .sector_size = 10};

static crowdcut_status apply(const char *text, const crowdcut_call *call, GString *outcome,
                             crowdcut_error *err)
{
    const char *path = scratch_write("partition.csv", text);
    g_autoptr(partition) read = NULL;
    TRY(partition_load(path, &read, err));
    int owner[6] = {0};
    crowdcut_cut cuts[2];
    const bool boxes = call->setup->level == CROWDCUT_LEVEL_REGIONS;
    TRY(boxes ? partition_cut(read, call, cuts, owner, err)
              : partition_assign(read, call, owner, err));
    for (int i = 0; i < (boxes ? 3 : 6); i++)
        g_string_append_printf(outcome, "%d", owner[i]);
    for (int c = 0; boxes && c < 2; c++)
        g_string_append_printf(outcome, " %c=%g", 'x' + cuts[c].axis, cuts[c].position);
    return CROWDCUT_OK;
}

static void expect(crowdcut_level level, const char *const *names, int64_t frame, const char *text,
                   const char *expected)
{
    grid *cells = NULL;
    cr_assert_eq(grid_create(&WORLD, (scale){.per_unit = 1}, &cells, NULL), CROWDCUT_OK);
    crowdcut_sectors sectors = cells->sectors;
    const crowdcut_graph graph = {.name = names};
    sectors.graph = names ? &graph : NULL;
    const crowdcut_setup setup = {level, 3, .sectors = &sectors};
    g_autoptr(GString) outcome = g_string_new(NULL);
    crowdcut_error err;
    if (apply(text, &(crowdcut_call){&setup, .frame = frame}, outcome, &err) != CROWDCUT_OK)
        g_string_assign(outcome, err.message);
    cr_expect(strstr(outcome->str, expected), "expected '%s' in '%s'", expected, outcome->str);
    grid_destroy(cells);
}

Test(partition, sectors_go_by_their_names)
{
    const char *const roads[] = {"a", "-a", "=b", "c,d", "007", "7"};
    const crowdcut_level level = CROWDCUT_LEVEL_SECTORS;
    const char *rows =
        "frame,sector,rank\n4,a,2\n0,7,0\n0,007,1\n0,\"c,d\",2\n0,'=b,1\n0,-a,1\n0,a,0\n";
    expect(level, roads, 3, rows, "011210");
    expect(level, roads, 4, rows, "211210");
    expect(level, roads, 0,
           "\xef\xbb\xbfOur cut\r\n\r\nPart;Edge "
           "ID\r\n1;a\r\n;\r\n1,0;-a\r\n2;=b\r\n0;c,d\r\n0;7\r\n0;007\r\n2;:J_0",
           "112000");
    expect(level, (const char *[]){"1", "2", "3", "4", "5", "caf\xc3\xa9"}, 0,
           "room,rank\n1,0\n2,0\n3,0\n4,0\n5,0\ncafe\xcc\x81,2\n", "000002");
    expect(level, roads, 0, "id rank\na 0\n", "for 5 of the 6 sectors, such as '-a'");
    expect(level, roads, 0, "sector,rank\nb,0\n", "line 2: there is no sector 'b'");
    expect(level, roads, 0, "sector,rank\na,0\na,1\n",
           "line 3: it gives rank 1 a sector that line 2");
    expect(level, roads, 0, "sector,rank\na,3\n", "line 2: the rank is 3");
    expect(level, roads, 0, "sector,rank\na,0.5\n", "line 2: rank is '0.5'");
    expect(level, roads, 0, "frame,sector,rank\n1,a,0\n", "no rows for frame 0");
}

Test(partition, cells_go_by_their_places)
{
    const crowdcut_level level = CROWDCUT_LEVEL_SECTORS;
    expect(level, NULL, 0, "rank,x0,y0,x1,y1\n1,-50,0,12,20\n2,12,0,99,9\n0,12,9,99,20\n",
           "122100");
    expect(level, NULL, 0, "sector,rank,x0,y0,x1,y1\n8,1,0,0,10,10\n9,2,10,0,20,10\n", "122122");
    expect(level, NULL, 0, "rank,x0,y0,x1,y1\n1,100,0,200,20\n", "none of its boxes");
    expect(level, NULL, 0, "rank,x0,y0,z0,x1,y1,z1\n1,0,0,0,9,9,9\n", "--dimensions 3");
}

Test(partition, boxes_become_cuts)
{
    const crowdcut_level level = CROWDCUT_LEVEL_REGIONS;
    expect(level, NULL, 0, "rank,xlo,xhi,ylo,yhi\n0,12,30,9,20\n1,0,12,0,20\n2,12,30,0,9\n",
           "120 x=12 y=9");
    expect(level, NULL, 0, "rank,x0,x1,y0,y1\n0,12,30,0,20\n1,0,12,0,20\n2,12,12,0,20\n",
           "120 x=12 x=12");
    expect(level, NULL, 0, "rank,x0,x1,y0,y1\n0,0,10,0,20\n1,11,20,0,20\n2,20,30,0,20\n",
           "leave a gap");
    expect(level, NULL, 0, "rank,x0,x1,y0,y1\n0,0,12,0,20\n1,10,20,0,20\n2,20,30,0,20\n",
           "overlap");
    expect(level, NULL, 0, "rank,x0,x1,y0,y1\n0,0,30,0,20\n", "each of the 3 ranks needs one");
}
