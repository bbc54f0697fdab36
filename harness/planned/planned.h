/* Partitioners that cut once, before the run: `planned`, and the two ways in which people use METIS
 * for that. Those that read a pilot run are no part of the library, which reads no files. */
#pragma once

#include "partitioners/calls/choice.h"
#include "scenarios/source.h"

extern const crowdcut_partitioner_type planned_type, metis_traffic_type, metis_network_type;

bool planned_needs_pilot(const crowdcut_partitioner_type *type);

/* Tells such a choice where its pilot is, as source_open takes it, and how to open it. The strings
 * must last as long as the process. */
void planned_bind(choice *self, const char *opens_as, const source_options *options);
