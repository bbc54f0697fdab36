/* What the log beside a dump tells. */
#include <criterion/criterion.h>

#include "scenarios/traces/single.h"
#include "tests/support/scratch.h"

static const char DUMP[] =
    "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS ff ff pp\n"
    "0 30\n0 10\n-1 1\nITEM: ATOMS id x y proc\n1 2 2 0\n2 12 7 1\n";

static void write_log(const char *name, int ranks, double cutoff, const char *dump)
{
    g_autofree char *text = g_strdup_printf(
        "LAMMPS (29 Sep 2021)\n  %d by 1 by 1 MPI processor grid\ndump 1 all custom 50 %s id x y "
        "proc\n"
        "  ghost atom cutoff = %g\nLoop time of 1 on 24 procs for 9 steps with 2 atoms\n",
        ranks, dump, cutoff);
    scratch_write(name, text);
}

/* A view of 0 stands for an assumed one. */
static void expect_found(source_options options, double view, int ranks)
{
    g_autoptr(source) from = NULL;
    cr_assert_eq(source_open_once(scratch_write("run.dump", DUMP), &options, &from, NULL),
                 CROWDCUT_OK);
    cr_expect_eq(from->info.view_assumed ? 0 : from->info.world.view, view);
    cr_expect_eq(from->info.recorded_ranks, ranks);
}

Test(lammps_log, one_that_names_the_dump_gives_view_and_ranks)
{
    expect_found((source_options){0}, 0, 2);
    write_log("log.other", 8, 4.5, "other.dump");
    expect_found((source_options){0}, 4.5, 2);
    write_log("log.lammps", 3, 2.8, "run.dump");
    expect_found((source_options){0}, 2.8, 3);
    expect_found((source_options){.has_view = true, .view = 1}, 1, 3);
}

Test(lammps_log, those_that_disagree_give_nothing)
{
    write_log("log.a", 3, 2.8, "run.dump");
    write_log("log.b", 4, 3.3, "run.dump");
    expect_found((source_options){0}, 0, 2);
}
