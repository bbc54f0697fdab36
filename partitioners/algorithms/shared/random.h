/* Seeded random numbers that are the same on every machine: SplitMix64 (Steele et al., 2014). */
#pragma once

#include <stdint.h>

static inline uint64_t random_next(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

static inline int random_below(uint64_t *state, int limit)
{
    return (int)(random_next(state) % (uint64_t)limit);
}

/* A positive seed for a library that takes an int. */
static inline int random_library_seed(uint64_t seed)
{
    return 1 + random_below(&seed, INT32_MAX - 1);
}
