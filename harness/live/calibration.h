/* Measures a cost profile with live runs, and tries it on others. */
#pragma once

#include "harness/cli/settings.h"
#include "metrics/profile.h"

enum { CALIBRATION_TRIALS = 7 };

/* A run that the fit has not seen. Times are those of a tick. */
typedef struct prediction {
    char name[64];
    double predicted_s, wall_s;
    double load_only_s; /* as predicted from the largest load alone */
    double busiest_s;   /* as usage_busiest_s */
} prediction;

typedef struct calibration {
    cost_profile profile;
    bool prices_waiting; /* enough of the fitted runs had their cores to themselves */
    double load_only_us; /* an agent step, in the best model that knows only the largest load */
    int fitted_runs;
    prediction trials[CALIBRATION_TRIALS];
    double wall_error, busiest_error, load_only_error; /* relative, and the trials' median */
    bool cores_shared;      /* among ranks or with other programs, so wall times mean little */
    bool left_ranks_behind; /* it failed in the midst of a run under a launcher */
} calibration;

/* The settings name the rank count, the partitioner and the kind of agent. Under a launcher, this
 * is for rank 0, while the others are in joined_serve. */
crowdcut_status calibrate(const settings *settings, const char *work, calibration *out,
                          crowdcut_error *err);
