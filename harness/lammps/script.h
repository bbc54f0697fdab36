/* The lines of a LAMMPS input script that apply a decomposition. */
#pragma once

#include "harness/study/study.h"
#include "partitioners/geometry/rank_grid.h"

/* What `processors` with these factors gives in the world's box. */
rank_grid lammps_grid(const crowdcut_world *world, int ranks, rank_grid wanted);

typedef struct lammps_lines {
    char *before_box, *before_run; /* either may be empty */
    bool is_tiled;
    bool lacks_weights; /* the run balanced weights, and their name in the script is unknown */
} lammps_lines;

/* For a run on the study's first source. False, with nothing to clear, if LAMMPS cannot do it. */
bool lammps_lines_create(const study *study, const run_result *run, lammps_lines *out);
void lammps_lines_clear(lammps_lines *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lammps_lines, lammps_lines_clear)

/* Writes before-box.lmp and before-run.lmp, with `suffix` before the ending, and under a comment.
 */
crowdcut_status lammps_lines_save(const lammps_lines *self, const char *comment, const char *folder,
                                  const char *suffix, crowdcut_error *err);

/* If the folder's partition.csv is one brick decomposition for all frames, writes the lines that
 * apply it beside that. */
crowdcut_status lammps_save_fixed_cuts(const char *folder, const char *comment,
                                       crowdcut_error *err);
