/* The build that a baseline records. */
#define BANDS_INTERVAL 10
#define BANDS_SKEW 0.0
#include "bands.h"
