/* Checks a live run's log, and its pictures, against a replay in this one process. */
#pragma once

#include "harness/live/job.h"

/* Describes the first difference, if there is one. It also films the replay, if the job asks. */
crowdcut_status audit_job(const job *job, crowdcut_error *difference, crowdcut_error *err);
