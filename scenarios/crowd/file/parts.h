/* The steps that turn a document into a spec, in the order in which they run. */
#pragma once

#include "scenarios/crowd/file/document.h"
#include "scenarios/crowd/spec.h"

/* The ground, the world's box and scale, and the visibility graph. */
crowdcut_status spec_read_terrain(crowd_spec *spec, const element *root, crowdcut_error *err);

/* The standing room within these polygons, or all of it for "". The spec owns *out. */
crowdcut_status spec_read_region(crowd_spec *spec, const element *from, const char *wkt,
                                 const region **out, crowdcut_error *err);

/* The standing room where the element says: at a spot, in a shape, or else anywhere. */
crowdcut_status spec_read_place(crowd_spec *spec, const element *from, const region **out,
                                crowdcut_error *err);

/* Appends an <agent> or <group> to the spec's groups. */
crowdcut_status spec_read_group(crowd_spec *spec, const element *from, crowdcut_error *err);

/* The groups and when they appear. `agents`, unless 0, replaces their total. */
crowdcut_status spec_read_waves(crowd_spec *spec, const element *root, int64_t agents,
                                crowdcut_error *err);
