/* The options that only a live run has. */
#pragma once

#include "harness/cli/options.h"

typedef struct live_terms {
    sync_mode sync;
    bool check, watch, paused;
    double agent_work_s; /* for each tick and unit of weight */
    size_t agent_bytes, halo_bytes, sector_bytes;
    const char *pictures; /* their folder, or NULL */
    int64_t picture_every;
} live_terms;

/* The whole words that bring a record of `size` bytes up to `wanted`. */
static inline size_t padding_up_to(size_t wanted, size_t size)
{
    const size_t word = size % 8 ? 4 : 8;
    return (MAX(wanted, size) - size + word - 1) / word * word;
}

/* For a run of that many frames. */
live_terms live_terms_of(const settings *settings, int64_t frames);
