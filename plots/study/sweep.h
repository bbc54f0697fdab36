/* The overhead along each axis that a study sweeps. */
#pragma once

#include "metrics/statistics/summary.h"

/* The figures for the axes swept within this contest, and for the ranks and views of its source if
 * it is the first contest along them. The caller owns the figures and the array. */
GPtrArray *sweep_figures(const summary *study, const contest *group);
