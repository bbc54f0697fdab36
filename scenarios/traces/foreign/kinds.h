/* What SUMO's XML and its tables share: the kinds of agents, and the doubt about degrees. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

enum { KIND_VEHICLE, KIND_PERSON, KIND_CONTAINER, KINDS };
extern const char *const KIND_NAMES[KINDS];

/* Each kind's weight, from --weight. */
crowdcut_status kinds_read_weights(reading *from, float weight[KINDS], crowdcut_error *err);

/* An id for the time of reading, since a bus and its rider may have the same name. `labels` may be
 * NULL, and else gains "kind:name". */
uint64_t kinds_id(GHashTable *labels, int kind, span name);

/* Once, after the last file's last row: gives those agents their real ids, by name. The kind stays
 * in front for those that share a name. */
void kinds_name_agents(reading *from);

/* Lane E_0 is on the edge E. Empty if the name is no lane's. */
span sumo_edge_of_lane(span lane);

/* A row's road, from its lane or else its edge; either may be empty. `roads` may be NULL, and else
 * gains the name. */
uint64_t sumo_road(GHashTable *roads, span lane, span edge);

/* What the options that SUMO echoes in a file say of its positions. */
typedef enum sumo_claim { SUMO_SAYS_NOTHING, SUMO_SAYS_METRES, SUMO_SAYS_DEGREES } sumo_claim;

/* After the last row: chooses metres or degrees, unless --unit has. */
crowdcut_status sumo_settle_unit(reading *from, sumo_claim claim, crowdcut_error *err);
