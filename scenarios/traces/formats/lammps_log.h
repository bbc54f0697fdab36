/* The log that LAMMPS wrote beside a dump, which tells the ghost cutoff. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

/* Makes that cutoff the view, with a note, if it is found. `atoms` is a snapshot's count. */
void lammps_log_find_view(reading *from, double atoms);
