#pragma once

#include "scenarios/crowd/spec.h"

/* `name` is a built-in's or a file's. The caller owns *out. */
crowdcut_status spec_read(const char *name, const source_options *options, crowd_spec **out,
                          crowdcut_error *err);
void spec_destroy(crowd_spec *self);
