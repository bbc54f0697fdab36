/* Renames the parts of a fresh partition so that as many agents as possible keep their rank. */
#pragma once

#include "partitioners/crowdcut.h"

crowdcut_status relabel(const crowdcut_items *items, int ranks, int *owner, crowdcut_error *err);
