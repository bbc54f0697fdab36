/* Items in ascending order of a key. Ties go to the lowest item, so the order is the same
 * everywhere. */
#pragma once

#include "partitioners/core/memory.h"

typedef struct keyed {
    double key;
    int item;
} keyed;

static inline bool keyed_precedes(keyed a, keyed b)
{
    return a.key < b.key || (a.key == b.key && a.item < b.item);
}

void keyed_sort(keyed *entries, int count);

/* Starts as {0}. at[0] is the first entry. */
typedef struct heap {
    keyed *at;
    int count, capacity;
} heap;

/* Grows in `memory`, and drops the entry if that fails. */
void heap_push(heap *self, arena *memory, double key, int item);

/* The heap must not be empty. */
keyed heap_pop(heap *self);
