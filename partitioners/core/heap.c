#include "partitioners/core/heap.h"

#include <stdlib.h>
#include <string.h>

static int compare_keyed(const void *a, const void *b)
{
    const keyed *first = a;
    const keyed *second = b;
    return keyed_precedes(*second, *first) - keyed_precedes(*first, *second);
}

void keyed_sort(keyed *entries, int count)
{
    qsort(entries, (size_t)count, sizeof *entries, compare_keyed);
}

static bool grow(heap *self, arena *memory)
{
    const int capacity = 2 * self->capacity + 32;
    keyed *grown = ARENA_NEW(memory, keyed, capacity);
    if (!grown)
        return false;
    if (self->count > 0)
        memcpy(grown, self->at, (size_t)self->count * sizeof *grown);
    self->at = grown;
    self->capacity = capacity;
    return true;
}

void heap_push(heap *self, arena *memory, double key, int item)
{
    if (self->count == self->capacity && !grow(self, memory))
        return;
    const keyed entry = {key, item};
    int hole = self->count++;
    for (; hole > 0 && keyed_precedes(entry, self->at[(hole - 1) / 2]); hole = (hole - 1) / 2)
        self->at[hole] = self->at[(hole - 1) / 2];
    self->at[hole] = entry;
}

keyed heap_pop(heap *self)
{
    const keyed first = self->at[0];
    const keyed last = self->at[--self->count];
    int hole = 0;
    for (int child = 1; child < self->count; child = 2 * hole + 1) {
        child += keyed_precedes(self->at[child + 1], self->at[child]);
        if (!keyed_precedes(self->at[child], last))
            break;
        self->at[hole] = self->at[child];
        hole = child;
    }
    self->at[hole] = last;
    return first;
}
