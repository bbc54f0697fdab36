/* The built-in partitioners; crowdcut_builtin_at walks them. */
#pragma once

#include "partitioners/crowdcut.h"

/* A built-in that is not in this build, for lack of a Debian package. */
typedef struct missing_builtin {
    const char *name, *package;
} missing_builtin;

/* Ends with {0}. */
const missing_builtin *registry_missing(void);

/* NULL unless the name is among those. */
const char *registry_missing_package(const char *name);

/* The peer libraries in this build, for manifests. */
typedef struct library_version {
    const char *name, *version;
} library_version;

/* Ends with {0}. */
const library_version *registry_libraries(void);
