#include "harness/live/engine/roll.h"

#include <stdbool.h>
#include <string.h>

static void merge(const roll_entry *from, size_t first, size_t middle, size_t end, roll_entry *to)
{
    size_t a = first;
    size_t b = middle;
    to += first;
    while (a < middle && b < end) {
        const bool second = from[b].id < from[a].id;
        *to++ = from[second ? b : a];
        a += !second;
        b += second;
    }
    memcpy(mempcpy(to, from + a, (middle - a) * sizeof *to), from + b, (end - b) * sizeof *to);
}

static size_t first_of(const post *post, int rank, size_t record_size)
{
    return post->start[MIN(rank, post->ranks)] / record_size;
}

const roll_entry *roll_call(roll *self, const post *post, size_t record_size, size_t *count)
{
    *count = post->in.size / record_size;
    self->sorted.size = self->spare.size = 0;
    roll_entry *from = parcel_extend(&self->sorted, *count * sizeof *from);
    roll_entry *to = parcel_extend(&self->spare, *count * sizeof *to);
    for (int r = 0; r < post->ranks; r++) {
        const size_t end = first_of(post, r + 1, record_size);
        for (size_t i = first_of(post, r, record_size); i < end; i++)
            from[i] = (roll_entry){*(uint64_t *)(post->in.bytes + i * record_size), (uint32_t)i, r};
    }
    for (int width = 1; width < post->ranks; width *= 2) {
        for (int r = 0; r < post->ranks; r += 2 * width)
            merge(from, first_of(post, r, record_size), first_of(post, r + width, record_size),
                  first_of(post, r + 2 * width, record_size), to);
        roll_entry *merged = to;
        to = from;
        from = merged;
    }
    return from;
}

void roll_release(roll *self)
{
    g_free(self->sorted.bytes);
    g_free(self->spare.bytes);
}
