/* The shapes that elements give, as well-known text. */
#pragma once

#include "scenarios/crowd/file/document.h"

/* Which attribute gives the element's shape or place, or NULL. More than one is a fault. */
crowdcut_status element_shape_kind(const element *from, const char **kind, crowdcut_error *err);

/* Appends the element's polygons, or those of the places that it names. `at` gives a square metre.
 */
crowdcut_status element_append_shape(const element *from, GString *wkt, crowdcut_error *err);
