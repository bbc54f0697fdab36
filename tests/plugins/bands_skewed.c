/* A build that balances worse. */
#define BANDS_INTERVAL 10
#define BANDS_SKEW 0.2
#include "bands.h"
