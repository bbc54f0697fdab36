/* libcrowdcut for a simulator on MPI ranks, each of which has only its own agents.
 *
 * A step goes: move the agents; `assign` tells where each belongs; `exchange` sends them there;
 * `plan_halo` tells who needs copies of which; `exchange` sends those.
 *
 * Every function here is collective, and so are `assign`, `restore` and `destroy` on a partitioner
 * made here. If one fails on any rank, it fails on all, with the lowest such rank's message. */
#ifndef CROWDCUT_MPI_H
#define CROWDCUT_MPI_H

#include <mpi.h>

#include "crowdcut.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As crowdcut_partitioner_create, with the same config on all ranks. Its `ranks` may be left 0.
 * `assign` then takes this rank's agents, whose ids must be distinct across all ranks. They count
 * as being here, unless their `rank` is CROWDCUT_NONE, which has them placed as newcomers. The
 * library talks on its own copy of the communicator. Destroy the partitioner before MPI_Finalize.
 */
CROWDCUT_API crowdcut_status crowdcut_mpi_create(const crowdcut_config *config, MPI_Comm comm,
                                                 crowdcut_partitioner **out, crowdcut_error *err);

/* Records of the caller's own type, side by side. */
typedef struct crowdcut_records {
    size_t count, size;
    const void *bytes;
} crowdcut_records;

/* Sends record i to rank to[i], which may be this one. *received has those that came, in order of
 * their senders and then as sent. It lasts until the next call here or of `assign`. */
CROWDCUT_API crowdcut_status crowdcut_mpi_exchange(crowdcut_partitioner *self,
                                                   crowdcut_records records, const int *to,
                                                   crowdcut_records *received, crowdcut_error *err);

/* The copies of this rank's agents that ranks need. Lasts until the next plan. */
typedef struct crowdcut_halo_plan {
    size_t count;
    const size_t *agent; /* index into the frame */
    const int *to;
    /* At level regions, what to add to each copy's position, which is then a periodic image beside
     * its receiver's box. That may be this rank. At other levels, all are 0. */
    const double *shift[CROWDCUT_MAX_AXES];
    uint64_t reserved[8];
} crowdcut_halo_plan;

/* Takes this rank's agents after they have gone to their ranks. Each rank that gets its copies has
 * every agent within the view of its own. */
CROWDCUT_API crowdcut_status crowdcut_mpi_plan_halo(crowdcut_partitioner *self,
                                                    const crowdcut_agents *agents,
                                                    crowdcut_halo_plan *out, crowdcut_error *err);

#ifdef __cplusplus
}
#endif

#endif
