/* The last chunk of a .trace file: a JSON object with all that is known without the frames. */
#pragma once

#include <jansson.h>

#include "scenarios/source.h"

/* What the numbers stored with each frame mean. A foreign trace is stored in its file's own
 * measure of time, since its median interval is known only at its end. */
typedef struct trace_clock {
    double seconds_per_time; /* NAN without a clock */
    double length_per_tick;  /* a frame of length 0 counts as a median one */
} trace_clock;

typedef struct trace_summary {
    source_info info; /* without ground, notes and the pointers to the next three */
    source_facts facts;
    extent reach, bulk;
    trace_clock clock;
    const char *ground_wkt; /* or NULL */
    json_t *notes;          /* an array of strings */
    int64_t labels_offset;  /* where the frames end, and the chunk of id labels starts */
} trace_summary;

json_t *summary_to_json(const trace_summary *self);

/* *out borrows from the JSON. Gives false if anything is missing or impossible. */
bool summary_from_json(json_t *json, uint32_t version, trace_summary *out);
