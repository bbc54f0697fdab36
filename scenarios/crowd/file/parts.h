/* The steps that turn a document into a script, in the order in which they run. */
#pragma once

#include "scenarios/crowd/file/document.h"
#include "scenarios/crowd/script.h"

/* The ground, the world's box and scale, and the visibility graph. */
crowdcut_status script_read_terrain(script *story, const element *root, crowdcut_error *err);

/* The standing room within these polygons, or all of it for "". The script owns *out. */
crowdcut_status script_read_region(script *story, const element *from, const char *wkt,
                                   const region **out, crowdcut_error *err);

/* The standing room where the element says: at a spot, in a shape, or else anywhere. */
crowdcut_status script_read_place(script *story, const element *from, const region **out,
                                  crowdcut_error *err);

/* Appends an <agent> or <group> to the script's groups. */
crowdcut_status script_read_group(script *story, const element *from, crowdcut_error *err);

/* The groups and when they appear. `agents`, unless 0, replaces their total. */
crowdcut_status script_read_waves(script *story, const element *root, int64_t agents,
                                  crowdcut_error *err);
