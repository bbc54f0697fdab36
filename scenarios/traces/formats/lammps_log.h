/* The log that LAMMPS wrote beside a dump, which tells the ghost cutoff and the ranks. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

/* Makes that cutoff the view, with a note, unless the user gave one. `atoms` is a snapshot's count.
 */
void lammps_log_consult(reading *from, double atoms);
