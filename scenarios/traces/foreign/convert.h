/* Turns the rows of a foreign trace, all read, into the frames of a .trace file. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

crowdcut_status convert_reading(reading *from, const char *trace_path, crowdcut_error *err);
