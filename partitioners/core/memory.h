/* Allocation that reports failure, with one check and one release for many arrays. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Starts as {0}. `failed` stays set once an allocation has returned NULL. */
typedef struct arena {
    union arena_block *blocks;
    bool failed;
} arena;

/* A zeroed array that lasts until arena_release. */
void *arena_array(arena *self, size_t count, size_t size);
#define ARENA_NEW(self, type, count) ((type *)arena_array(self, (size_t)(count), sizeof(type)))

void arena_release(arena *self);

/* Declares an arena that is released when its scope ends. */
#define SCOPED_ARENA(name) __attribute__((cleanup(arena_release))) arena name = {0}

/* A growing array that starts as {0}; its owner frees `at`. */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *at; /* NOLINT(bugprone-macro-parentheses) */                                         \
        size_t count, capacity;                                                                    \
    }

bool vector_grow(void *array_address, size_t *capacity, size_t needed, size_t size);

/* These give false if memory ran out. New elements are not initialised. */
#define VECTOR_RESERVE(v, needed)                                                                  \
    ((needed) < (v).capacity || vector_grow(&(v).at, &(v).capacity, needed, sizeof *(v).at))
#define VECTOR_RESIZE(v, size) (VECTOR_RESERVE(v, size) && ((v).count = (size), true))
#define VECTOR_PUSH(v, ...)                                                                        \
    (VECTOR_RESERVE(v, (v).count + 1) && ((v).at[(v).count++] = (__VA_ARGS__), true))
