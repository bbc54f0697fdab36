/* The partitioner with which calibration hands sectors over at a rate of its choice. It balances
 * nothing, so it is in no list. */
#pragma once

#include "partitioners/crowdcut.h"

#define STRIPES_NAME "calibration-stripes"

extern const crowdcut_partitioner_type stripes_type;
