/* A build with another default interval. */
#define BANDS_INTERVAL 250
#define BANDS_SKEW 0.0
#include "bands.h"
