#include "partitioners/core/sort.h"

#include <string.h>

void radix_sort(sort_entry *entries, sort_entry *spare, size_t count)
{
    enum { MOST_BITS = 11 };
    const int bits =
        count >> MOST_BITS ? MOST_BITS : 8; /* few entries would not repay a large table */
    const uint64_t mask = (UINT64_C(1) << bits) - 1;
    sort_entry *from = entries;
    sort_entry *to = spare;
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++)
        differing |= entries[i].key ^ entries[0].key;
    for (int shift = 0; shift < 64; shift += bits) {
        if ((differing >> shift & mask) == 0)
            continue;
        size_t next[(1 << MOST_BITS) + 1];
        memset(next, 0, (mask + 2) * sizeof *next);
        for (size_t i = 0; i < count; i++)
            next[(from[i].key >> shift & mask) + 1]++;
        for (size_t d = 1; d <= mask; d++)
            next[d] += next[d - 1];
        for (size_t i = 0; i < count; i++)
            to[next[from[i].key >> shift & mask]++] = from[i];
        sort_entry *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != entries)
        memcpy(entries, from, count * sizeof *from);
}
