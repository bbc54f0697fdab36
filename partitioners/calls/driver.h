/* Drives one run: keeps its clock, decides when the algorithm is called, and has the level do the
 * rest. Replay, the library and each rank of the live engine all go through it. */
#pragma once

#include "partitioners/calls/balancer.h"
#include "partitioners/levels/level.h"

typedef struct driver driver;

/* `comm` is NULL in a process that sees all agents, and must otherwise outlive the driver.
 * The caller owns *out, even on failure. */
crowdcut_status driver_create(const balancer_config *config, communicator *comm, driver **out,
                              crowdcut_error *err);
void driver_destroy(driver *self);

/* Lasts as long as the driver, and changes as that advances. */
ownership *driver_ownership(const driver *self);

/* Whether a call is due on this frame, which comes next. A trigger may still hold it back. */
bool driver_is_due(const driver *self, const frame *next);

/* Collective. Takes every frame in turn. `present` is as in level_input; a process that sees only
 * some agents must give it when a call is due, and only then do the ranks agree on the status. */
crowdcut_status driver_advance(driver *self, const tracked_frame *tracked, const int *present,
                               crowdcut_error *err);

crowdcut_status driver_checkpoint(driver *self, crowdcut_archive *archive, crowdcut_error *err);

/* As balancer_seconds. Only for the root. */
double driver_seconds(const driver *self);
