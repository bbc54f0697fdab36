/* The pilot runs that a study's partitioners read. */
#pragma once

#include "harness/study/study.h"

/* Reads the choice's pilot, the first time that it is named, and tells whether it is the very
 * movement that the request would score it on. */
crowdcut_status pilots_prepare(study *study, const run_request *request, const choice *chosen,
                               bool *hindsight, crowdcut_error *err);
