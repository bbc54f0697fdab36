/* A clock without a date, which may be written as HHMMSS, and may pass midnight. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

/* After the last row: makes its times seconds, and those after midnight the next day's. */
crowdcut_status midnight_unwrap(reading *from, crowdcut_error *err);
