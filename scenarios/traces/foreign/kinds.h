/* What SUMO's XML and its tables share: the kinds of agents, and the doubt about degrees. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

enum { KINDS = 3 };
extern const char *const KIND_NAMES[KINDS];

/* Each kind's weight, from --weight. */
crowdcut_status kinds_read_weights(reading *from, uint32_t weight[KINDS], crowdcut_error *err);

/* What the options that SUMO echoes in a file say of its positions. */
typedef enum sumo_claim { SUMO_SAYS_NOTHING, SUMO_SAYS_METRES, SUMO_SAYS_DEGREES } sumo_claim;

/* After the last row: chooses metres or degrees, unless --unit has. */
crowdcut_status sumo_settle_unit(reading *from, sumo_claim claim, crowdcut_error *err);
