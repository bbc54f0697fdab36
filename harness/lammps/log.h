/* What a LAMMPS log says of the runs in it: how they were decomposed, and how long they took. */
#pragma once

#include <glib.h>

#include "partitioners/crowdcut.h"

typedef struct lammps_run {
    int ranks;
    double atoms, steps;
    double cutoff; /* for ghosts; 0 if the log does not tell */
    /* Interned. "given:level=regions" where only the dump can tell how ranks shared the atoms. */
    const char *partitioner;
    double loop_s; /* without output */
    double pair_s; /* the ranks' mean for pair forces and neighbour lists; 0 after `post no` */
    double list_s, builds; /* of the neighbour lists alone, and how often they were built */
    double comm_s;         /* of the rank that waited least; likewise */
    double lost_s;         /* the ranks' mean time without a processor; likewise */
    bool dumped;           /* a dump was being written */
} lammps_run;

/* Whether the file starts like a log. */
bool lammps_is_log(const char *path);

/* Adds up the last runs that together made about that many steps. If the log wrote a dump, only
 * the runs that wrote it count. */
crowdcut_status lammps_log_read(const char *path, double steps, lammps_run *out,
                                crowdcut_error *err);
