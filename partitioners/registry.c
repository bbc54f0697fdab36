#include "partitioners/registry.h"

#include <metis.h>
#include <stdio.h>
#include <string.h>

#ifdef CROWDCUT_ZOLTAN
#include <zoltan.h>
#define IF_ZOLTAN(...) __VA_ARGS__
#else
#define IF_ZOLTAN(...)
#endif

#ifdef CROWDCUT_SCOTCH
#include <scotch.h>
#define IF_SCOTCH(...) __VA_ARGS__
#else
#define IF_SCOTCH(...)
#endif

/* A line here adds the type crowdcut_NAME to listing, lookup and the tests. */
// clang-format off
#define EACH_BUILTIN(X)       \
    X(kmeans)                 \
    X(qhull)                  \
    X(peschlow)               \
    X(bisection)              \
    X(hybrid)                 \
    X(kdtree)                 \
    X(takahashi)              \
    X(static)                 \
    X(lammps_shift)           \
    X(lammps_rcb)             \
    X(metis)                  \
    IF_SCOTCH(X(scotch))      \
    IF_ZOLTAN(X(zoltan_rcb))  \
    IF_ZOLTAN(X(zoltan_rib))  \
    IF_ZOLTAN(X(zoltan_hsfc)) \
    IF_ZOLTAN(X(zoltan_phg))  \
    X(lookahead)
// clang-format on

#define DECLARE(name) extern const crowdcut_partitioner_type crowdcut_##name;
#define ADDRESS(name) &crowdcut_##name,

EACH_BUILTIN(DECLARE)
static const crowdcut_partitioner_type *const builtins[] = {EACH_BUILTIN(ADDRESS)};

size_t crowdcut_builtin_count(void)
{
    return sizeof builtins / sizeof *builtins; // NOLINT(bugprone-sizeof-expression)
}

const crowdcut_partitioner_type *crowdcut_builtin_at(size_t index)
{
    return index < crowdcut_builtin_count() ? builtins[index] : NULL;
}

const missing_builtin *registry_missing(void)
{
    static const missing_builtin missing[] = {
#ifndef CROWDCUT_SCOTCH
        {"scotch", "libscotch-dev"},
#endif
#ifndef CROWDCUT_ZOLTAN
        {"zoltan-rcb", "libtrilinos-zoltan-dev"},
        {"zoltan-rib", "libtrilinos-zoltan-dev"},
        {"zoltan-hsfc", "libtrilinos-zoltan-dev"},
        {"zoltan-phg", "libtrilinos-zoltan-dev"},
#endif
        {0},
    };
    return missing;
}

const char *registry_missing_package(const char *name)
{
    const missing_builtin *each = registry_missing();
    while (each->name && strcmp(name, each->name) != 0)
        each++;
    return each->package;
}

#define TEXT(number) #number
#define DOTTED(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)
#define EXPANDED(number) TEXT(number)

const library_version *registry_libraries(void)
{
    // clang-format off
    static const library_version versions[] = {
        {"metis", DOTTED(METIS_VER_MAJOR, METIS_VER_MINOR, METIS_VER_SUBMINOR)},
        IF_SCOTCH({"scotch", DOTTED(SCOTCH_VERSION, SCOTCH_RELEASE, SCOTCH_PATCHLEVEL)},)
        IF_ZOLTAN({"zoltan", EXPANDED(ZOLTAN_VERSION_NUMBER)},)
        {0},
    };
    // clang-format on
    return versions;
}
