/* Reads a table's rows, on several threads. */
#pragma once

#include "scenarios/traces/table/schema.h"

crowdcut_status body_read(reading *from, const schema *table, crowdcut_error *err);

/* Whether a line shows where a file was cut off, given how parser_read took it. */
bool line_is_cut(bool stream_broke, span line, crowdcut_status parsed, const parser *by);
