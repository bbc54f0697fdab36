/* Each finished run in a file of its own, which is how workers deliver it and how a study resumes.
 * The files last only until the study ends, and are read only by the build that wrote them. */
#pragma once

#include <glib.h>

#include "metrics/results.h"

enum { JOURNAL_WORKER_SIZE = 256 };

typedef struct journal_note {
    char worker[JOURNAL_WORKER_SIZE]; /* the host and its processor */
    double shared_s;                  /* the batch's time outside the algorithms */
} journal_note;

/* A note from this host. */
journal_note journal_note_here(double shared_s);

/* Stores the run's outcome, from `failure` to `steps`. The file appears whole or not at all. */
crowdcut_status journal_store(const char *folder, size_t number, const run_result *run,
                              const journal_note *note, crowdcut_error *err);

/* Fills the outcome, which borrows from the bytes returned. NULL if the run is not stored. */
GBytes *journal_fetch(const char *folder, size_t number, run_result *run, journal_note *note);

/* The caller releases the path with g_free. */
char *journal_film_path(const char *folder, size_t number);

/* Has a run made again. */
void journal_forget(const char *folder, size_t number);
