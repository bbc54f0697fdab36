/* The log that LAMMPS wrote beside a dump, which tells the ghost cutoff and the ranks. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

/* Makes that cutoff the view, with a note, unless the user gave one. `atoms` is a snapshot's count.
 */
void lammps_log_consult(reading *from, double atoms);

/* Text that changes with any log that could give the view. The caller releases it with g_free. */
char *lammps_log_survey(const char *dump_path);
