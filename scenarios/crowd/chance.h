/* Random numbers that depend only on the seed and on what they are for, never on an order. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum purpose {
    FOR_START,
    FOR_SPEED,
    FOR_WEIGHT,
    FOR_GOAL,
    FOR_COUNT,
    FOR_TIME,
    FOR_WAVES,
    FOR_JOSTLING
} purpose;

/* Two independent numbers, each from 0 to just under 1. */
typedef struct dice {
    double first, second;
} dice;

dice dice_roll(uint64_t seed, purpose why, uint64_t subject, uint64_t turn);

/* A parameter of a scenario: even from low to high, or normal and held within them. */
typedef struct chance {
    double low, high;
    bool whole, normal;
    double mean, deviation;
} chance;

double chance_draw(const chance *self, dice roll);
