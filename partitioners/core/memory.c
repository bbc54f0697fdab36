#include "partitioners/core/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

union arena_block {
    union arena_block *next;
    max_align_t alignment;
};

void *arena_array(arena *self, size_t count, size_t size)
{
    union arena_block *block = NULL;
    if (size == 0 || count < SIZE_MAX / 2 / size)
        block = calloc(1, sizeof *block + count * size);
    if (!block) {
        self->failed = true;
        return NULL;
    }
    block->next = self->blocks;
    self->blocks = block;
    return block + 1;
}

void arena_release(arena *self)
{
    while (self->blocks) {
        union arena_block *next = self->blocks->next;
        free(self->blocks);
        self->blocks = next;
    }
    self->failed = false;
}

bool vector_grow(void *array_address, size_t *capacity, size_t needed, size_t size)
{
    if (needed > SIZE_MAX / 4 / size)
        return false;
    const size_t grown = needed + needed / 2 + 2;
    void *array = NULL;
    memcpy(&array, array_address, sizeof array);
    array = realloc(array, grown * size);
    if (!array)
        return false;
    memcpy(array_address, &array, sizeof array);
    *capacity = grown;
    return true;
}
