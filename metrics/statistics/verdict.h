/* Decides who leads a contest, how surely, and at which prices. */
#pragma once

#include "metrics/statistics/summary.h"

/* Sorts the entrants, and sets their standings and the contest's verdicts. */
void verdict_judge(contest *self, const results *study);
