/* A clock without a date that passes midnight. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

/* After the last row: moves the frames after midnight to the next day, with a note. */
crowdcut_status midnight_unwrap(reading *from, crowdcut_error *err);
