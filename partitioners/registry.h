/* The built-in partitioners; crowdcut_builtin_at walks them. */
#pragma once

#include "partitioners/crowdcut.h"

/* The Debian package whose absence left this built-in out of the build, or NULL. */
const char *registry_missing_package(const char *name);

/* The peer libraries in this build, for manifests. */
typedef struct library_version {
    const char *name, *version;
} library_version;

/* Ends with {0}. */
const library_version *registry_libraries(void);
