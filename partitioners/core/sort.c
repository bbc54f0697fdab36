#include "partitioners/core/sort.h"

#include <string.h>

void radix_sort(sort_entry *entries, sort_entry *spare, size_t count)
{
    enum { BITS = 11, DIGITS = 1 << BITS };
    sort_entry *from = entries;
    sort_entry *to = spare;
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++)
        differing |= entries[i].key ^ entries[0].key;
    for (int shift = 0; shift < 64; shift += BITS) {
        if ((differing >> shift) % DIGITS == 0)
            continue;
        size_t next[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            next[(from[i].key >> shift) % DIGITS + 1]++;
        for (size_t d = 1; d < DIGITS; d++)
            next[d] += next[d - 1];
        for (size_t i = 0; i < count; i++)
            to[next[(from[i].key >> shift) % DIGITS]++] = from[i];
        sort_entry *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != entries)
        memcpy(entries, from, count * sizeof *from);
}
