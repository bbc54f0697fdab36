/* Passing failures up to the caller. */
#pragma once

#include "partitioners/crowdcut.h"

/* Returns from the calling function unless the status is CROWDCUT_OK. */
#define TRY(expression)                                                                            \
    do {                                                                                           \
        const crowdcut_status tried = (expression);                                                \
        if (tried != CROWDCUT_OK)                                                                  \
            return tried;                                                                          \
    } while (0)

crowdcut_status fail_memory(crowdcut_error *err);

/* Puts "<place>: " before the message unless the status is CROWDCUT_OK. Returns status. */
crowdcut_status fail_within(crowdcut_error *err, crowdcut_status status, const char *place);

/* Reports an unknown name of a `kind` of thing, with the nearest known name or else all of them. */
crowdcut_status fail_unknown(crowdcut_error *err, const char *kind, const char *name,
                             const char *const *known, size_t count);
