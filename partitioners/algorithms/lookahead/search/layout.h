/* A partition from nothing: recursive bisection into compact parts, which suit unknown movement. */
#pragma once

#include "partitioners/crowdcut.h"

/* Deals out the items that have agents, and keeps as many on their ranks as renaming can. Parts
 * are about `aspect` times as wide as high. */
crowdcut_status lay_out(const crowdcut_call *call, double aspect, int *owner, crowdcut_error *err);
