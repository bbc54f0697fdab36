#include "scenarios/traces/foreign/row.h"

typedef struct entry {
    uint64_t key;
    size_t index;
} entry;

/* Keys ascend as the stamps or ids do. */
static inline uint64_t key_of(const row *self, row_order order)
{
    if (order == BY_ID)
        return self->id;
    uint64_t bits = 0;
    memcpy(&bits, &self->stamp, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

static void sort_by_byte(const entry *from, entry *to, size_t count, unsigned shift)
{
    uint32_t start[257] = {0};
    for (size_t i = 0; i < count; i++)
        start[(from[i].key >> shift & 255) + 1]++;
    for (size_t b = 1; b < 256; b++)
        start[b] += start[b - 1];
    for (size_t i = 0; i < count; i++)
        to[start[from[i].key >> shift & 255]++] = from[i];
}

void rows_sort(GArray *rows, row_order order)
{
    const row *at = rows_of(rows);
    const size_t count = rows->len;
    size_t ordered = 1;
    while (ordered < count && key_of(&at[ordered - 1], order) <= key_of(&at[ordered], order))
        ordered++;
    if (ordered >= count)
        return;

    g_autofree entry *entries = g_new(entry, 2 * count);
    entry *sorted = entries;
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = (entry){key_of(&at[i], order), i};
        differing |= sorted[i].key ^ sorted[0].key;
    }
    for (unsigned shift = 0; shift < 64; shift += 8)
        if (differing >> shift & 255) {
            entry *other = sorted == entries ? entries + count : entries;
            sort_by_byte(sorted, other, count, shift);
            sorted = other;
        }
    g_autofree row *before = g_memdup2(at, count * sizeof *at);
    for (size_t i = 0; i < count; i++)
        rows_of(rows)[i] = before[sorted[i].index];
}
