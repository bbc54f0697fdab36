/* Random numbers that depend only on the seed and on what they are for, never on an order. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum random_stream {
    STREAM_START,
    STREAM_SPEED,
    STREAM_WEIGHT,
    STREAM_GOAL,
    STREAM_COUNT,
    STREAM_TIME,
    STREAM_WAVES,
    STREAM_NOISE,
    STREAM_LANE
} random_stream;

/* Two independent numbers, each from 0 to just under 1. */
typedef struct uniform_pair {
    double first, second;
} uniform_pair;

uniform_pair random_pair(uint64_t seed, random_stream stream, uint64_t subject, uint64_t turn);

/* A parameter of a scenario: even from low to high, or normal and held within them. */
typedef struct distribution {
    double low, high;
    bool whole, normal;
    double mean, deviation;
} distribution;

double distribution_draw(const distribution *self, uniform_pair random);
