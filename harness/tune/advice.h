/* What `tune` tells the user. */
#pragma once

#include "harness/tune/tuning.h"
#include "reports/article/article.h"

/* The tunings are confirmed, and in ascending order of ranks. The caller owns the article. */
article *advice_create(const tuning *tunings, guint count);
