/* The sort for large arrays: a stable radix sort of whole-number keys, several times as fast as
 * qsort. To sort records, sort their keys and indices, and then gather. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct sort_entry {
    uint64_t key;
    size_t index;
} sort_entry;

/* `spare` has room for as many entries. */
void radix_sort(sort_entry *entries, sort_entry *spare, size_t count);
