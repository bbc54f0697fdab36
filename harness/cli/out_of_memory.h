/* GLib ends the process with a trap when an allocation fails. This makes that a plain failure. */
#pragma once

#include <stdbool.h>

/* A worker ends with this status and says nothing, since the study retries with fewer runs. */
enum { OUT_OF_MEMORY_STATUS = 12 };

#define OUT_OF_MEMORY_MESSAGE                                                                      \
    "ran out of memory; allow more, or ask for less: fewer --agents or --jobs, or a larger "       \
    "--sector-size"

void out_of_memory_catch(bool is_worker);
