/* Prices from LAMMPS runs that the user has made. */
#pragma once

#include "harness/lammps/log.h"
#include "harness/workers/pool.h"
#include "metrics/profile.h"

typedef struct logged_run {
    const char *log;
    lammps_run run;
    bool cores_shared; /* its loop time means little, and was not fitted */
    double fitted_s;   /* what the prices give for that time */
} logged_run;

/* The settings' sources are logs and dumps; a log belongs to the dump before it, or else to the
 * first. Appends a logged_run to `runs` for each log. `scratch` is a folder for the replays. */
crowdcut_status lammps_calibrate(settings *settings, pool *pool, const char *scratch,
                                 cost_profile *out, GArray *runs, crowdcut_error *err);
