/* Writes a source's frames as CSV: frame,id,x,y, then weight and rank if the frames bring them. */
#pragma once

#include <glib.h>

#include "scenarios/source.h"

crowdcut_status export_csv(source *from, const char *path, crowdcut_error *err);

/* Appends a cell, and returns `row`. Text that a spreadsheet would take for a formula gets an
 * apostrophe in front. */
GString *csv_append_text(GString *row, const char *text);

/* Writes the walkable area as WKT, for --geometry. */
crowdcut_status export_walls(source *from, const char *path, crowdcut_error *err);
