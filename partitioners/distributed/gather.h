/* Brings what an algorithm needs to the root, for one that cannot run distributed. Each function is
 * collective, and takes the status so far as a communicator's do. */
#pragma once

#include "partitioners/core/sort.h"
#include "partitioners/levels/level.h"

/* Starts as {0}. */
typedef struct agent_gathering {
    VECTOR(struct agent_record) records;
    VECTOR(sort_entry) order;
    VECTOR(uint64_t) id;
    VECTOR(int) columns;
} agent_gathering;

/* Puts all ranks' agents, merged by id, in place of the root's own. */
crowdcut_status gather_agents(agent_gathering *self, communicator *comm, crowdcut_status status,
                              agent_table *agents, crowdcut_error *err);

/* Gives each rank the outcome for its own agents, from the root's table. */
void scatter_ranks(agent_gathering *self, communicator *comm, const agent_table *whole, int *own);

void agent_gathering_release(agent_gathering *self);

/* Starts as {0}. */
typedef struct census_gathering {
    census sent, whole; /* this rank's share as the root knows it; on the root, the sum of all */
    int64_t *recent_sent, *recent_whole; /* likewise, and in their memory */
    pairs *arrivals;
    VECTOR(struct census_change) changes;
} census_gathering;

/* Puts the sum of all ranks' censuses in place of the root's own. Only what has changed is sent. */
crowdcut_status gather_census(census_gathering *self, communicator *comm, crowdcut_status status,
                              int sectors, crowdcut_census *own, crowdcut_error *err);

/* Tells all ranks the owners that differ from `previous` on the root. */
crowdcut_status share_owners(census_gathering *self, communicator *comm, crowdcut_status status,
                             int sectors, const int *previous, int *owner, crowdcut_error *err);

void census_gathering_release(census_gathering *self);
