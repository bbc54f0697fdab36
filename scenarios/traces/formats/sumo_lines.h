/* SUMO writes each agent as one line, <vehicle id="a" x="1.5" .../>. Such lines are read here, on
 * any thread and several times as fast as by an XML parser, which gets all the others. */
#pragma once

#include "scenarios/traces/table/body.h"

/* A block_parser, whose context is `parsers` with the kinds' weights in their schema. It gives a
 * row without a stamp for each such line, and a sumo_run for each stretch of them, or of other
 * lines. */
void sumo_parse_lines(void *context, int thread, block *into);

typedef struct sumo_run {
    guint size, rows; /* the bytes of its text, and 0 rows if it is for the XML parser */
} sumo_run;
