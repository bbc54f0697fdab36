/* Fixed cuts, as LAMMPS's `balance` takes them by hand. */
#pragma once

#include "partitioners/crowdcut.h"

/* If the folder's partition.csv is one brick decomposition for all frames, writes the lines that
 * apply it beside that. */
crowdcut_status lammps_save_fixed_cuts(const char *folder, const char *comment,
                                       crowdcut_error *err);
