/* What one rank of a live run spent: time by phase, and traffic by channel. */
#pragma once

#include <stdint.h>

typedef enum phase {
    PHASE_AGENTS,
    PHASE_SYNCHRONISATION,
    PHASE_PARTITIONING,
    PHASE_MIGRATION,
    PHASE_WAITING, /* for other ranks; MPI polls, so this takes processor time too */
    PHASE_OUTPUT,  /* the log and the pictures */
    PHASE_START,   /* all of frame 0, which no other phase includes */
    PHASE_COUNT
} phase;

typedef enum channel {
    CHANNEL_HALO,
    CHANNEL_MIGRATION,
    CHANNEL_SUBSCRIPTION,
    CHANNEL_PARTITIONING, /* what a call needs and gives, and the first placing of the agents */
    CHANNEL_TRACE,
    CHANNEL_OUTPUT,
    CHANNEL_COUNT
} channel;

extern const char *const phase_names[PHASE_COUNT], *const phase_helps[PHASE_COUNT];
extern const char *const channel_names[CHANNEL_COUNT];

typedef struct rank_usage {
    double wall_s[PHASE_COUNT], cpu_s[PHASE_COUNT];
    int64_t bytes[CHANNEL_COUNT], messages[CHANNEL_COUNT]; /* sent to other ranks */
    int64_t peak_memory_bytes;
    double queued_s; /* waiting for a core after frame 0; NAN if the kernel does not tell */
} rank_usage;

/* The wall time of the frames after the first, on the slowest rank. */
double usage_wall_s(const rank_usage *usage, int ranks);

/* The busiest rank's processor time in those frames, without waiting. It stands in for the wall
 * time where ranks outnumber cores. */
double usage_busiest_s(const rank_usage *usage, int ranks);

/* What all ranks sent. */
int64_t usage_bytes(const rank_usage *usage, int ranks, channel which);
