/* Measures a cost profile with live runs, and tries it on others. */
#pragma once

#include "harness/cli/settings.h"
#include "metrics/profile.h"

enum { CALIBRATION_TRIALS = 7 };

/* A run that the fit has not seen. Times are those of a tick. */
typedef struct prediction {
    char name[64];
    double predicted_s, wall_s;
    double busiest_s; /* as usage_busiest_s */
} prediction;

typedef struct calibration {
    cost_profile profile;
    int fitted_runs;
    prediction trials[CALIBRATION_TRIALS];
    double wall_error, busiest_error; /* relative, and the trials' median */
    bool cores_shared; /* among ranks or with other programs, so wall times mean little */
} calibration;

/* The settings name the rank count, the partitioner and the kind of agent. */
crowdcut_status calibrate(const settings *settings, const char *work, calibration *out,
                          crowdcut_error *err);
