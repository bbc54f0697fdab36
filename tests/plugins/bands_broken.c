/* A build whose runs fail. */
#define BANDS_INTERVAL 10
#define BANDS_SKEW (-1.0)
#include "bands.h"
