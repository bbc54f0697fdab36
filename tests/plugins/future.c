/* A plug-in built for a later crowdcut. */
#include <crowdcut.h>

const crowdcut_partitioner_type crowdcut_plugin = {.abi_version = CROWDCUT_ABI_VERSION + 1};
