/* The first partition of Lui and Chan (2002), after Thiel (2013), fig. 2.11. */
#pragma once

#include "partitioners/crowdcut.h"

/* Splits the heaviest part in two until there is one for each rank. Each part is connected within
 * each connected piece of the world. */
crowdcut_status halving_start(const crowdcut_call *call, int *owner, crowdcut_error *err);
