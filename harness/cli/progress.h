/* What a command shows while it works: notes, and on a terminal a progress line. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    const char *label;
    bool on_terminal;
    int64_t start_us, shown_us;
} progress;

progress progress_start(const char *label);

/* Whether it is time to redraw. */
bool progress_is_due(const progress *self);

void progress_show(progress *self, double fraction);

/* Clears the line. */
void progress_end(const progress *self);

/* Whether standard output takes colour. */
bool terminal_has_colour(void);

/* What was assumed about a source, mended in it or left out of it, as soon as it is read. `name`
 * may be NULL where there is only one source. `notes` ends with NULL. */
void notes_print(const char *name, const char *const *notes);
