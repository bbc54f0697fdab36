/* Reads a table's rows, on several threads. */
#pragma once

#include "scenarios/traces/table/schema.h"
#include "scenarios/traces/text/blocks.h"

/* A parser for each thread. */
typedef struct parsers {
    reading *from;
    int count;
    parser *at;
} parsers;

parsers parsers_start(reading *from, const schema *table);

/* Gives the reading the names that they have learnt. Their threads must have ended. */
void parsers_finish(parsers *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parsers, parsers_finish)

crowdcut_status body_read(reading *from, const schema *table, crowdcut_error *err);

/* Whether a line shows where a file was cut off, given how parser_read took it. */
bool line_is_cut(bool stream_broke, span line, crowdcut_status parsed, const parser *by);
