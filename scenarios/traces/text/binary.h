/* Says how to bring in a binary file that has no reader here. */
#pragma once

#include "partitioners/crowdcut.h"
#include "scenarios/traces/text/span.h"

/* Fails if these first bytes of the file are no text. */
crowdcut_status binary_refuse(span head, const char *name, crowdcut_error *err);
