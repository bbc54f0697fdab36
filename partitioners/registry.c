#include "partitioners/registry.h"

extern const crowdcut_partitioner_type crowdcut_lookahead;

static const crowdcut_partitioner_type *const builtins[] = {
    &crowdcut_lookahead,
};

size_t crowdcut_builtin_count(void)
{
    return sizeof builtins / sizeof *builtins; // NOLINT(bugprone-sizeof-expression)
}

const crowdcut_partitioner_type *crowdcut_builtin_at(size_t index)
{
    return index < crowdcut_builtin_count() ? builtins[index] : NULL;
}

const char *registry_missing_package(const char *name)
{
    (void)name;
    return NULL;
}

const library_version *registry_libraries(void)
{
    static const library_version versions[] = {{0}};
    return versions;
}
