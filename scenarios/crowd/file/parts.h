/* The steps that turn a document into a spec, in the order in which they run. */
#pragma once

#include "scenarios/crowd/file/document.h"
#include "scenarios/crowd/spec.h"

/* The ground, the world's box and scale, and the visibility graph. */
crowdcut_status spec_read_terrain(crowd_spec *spec, const element *root, crowdcut_error *err);

/* The world's graph, if the file has <sector> elements. */
crowdcut_status spec_read_sectors(crowd_spec *spec, const element *root, crowdcut_error *err);

/* The standing room within the shapes of an element and its next `count` - 1 siblings, or all of it
 * if `count` is 0. The spec owns *out. */
crowdcut_status spec_read_region(crowd_spec *spec, const element *from, int count,
                                 const region **out, crowdcut_error *err);

/* The standing room where the element says: at a spot, in a shape, or else anywhere. */
crowdcut_status spec_read_place(crowd_spec *spec, const element *from, const region **out,
                                crowdcut_error *err);

/* Appends an <agent> or <group> to the spec's groups. */
crowdcut_status spec_read_group(crowd_spec *spec, const element *from, crowdcut_error *err);

/* The groups and when they appear. `agents`, unless 0, replaces their total. */
crowdcut_status spec_read_waves(crowd_spec *spec, const element *root, int64_t agents,
                                crowdcut_error *err);
