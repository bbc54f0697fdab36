/* Makes a source's frames on a second thread, while the first replays the earlier ones. */
#pragma once

#include "scenarios/source.h"

typedef struct prefetch prefetch;

/* Until prefetch_stop, nothing but the source's info may be used. */
prefetch *prefetch_start(source *from);

/* As source_next. */
crowdcut_status prefetch_next(prefetch *self, const frame **out, crowdcut_error *err);

/* Accepts NULL. */
void prefetch_stop(prefetch *self);
