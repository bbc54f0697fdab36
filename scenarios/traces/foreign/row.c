#include "scenarios/traces/foreign/row.h"

#include "partitioners/core/sort.h"

/* Keys ascend as the stamps or ids do. */
static inline uint64_t key_of(const row *self, row_order order)
{
    if (order == BY_ID)
        return self->id;
    uint64_t bits = 0;
    memcpy(&bits, &self->stamp, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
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

    g_autofree sort_entry *sorted = g_new(sort_entry, 2 * count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (sort_entry){key_of(&at[i], order), i};
    radix_sort(sorted, sorted + count, count);
    g_autofree row *before = g_memdup2(at, count * sizeof *at);
    for (size_t i = 0; i < count; i++)
        rows_of(rows)[i] = before[sorted[i].index];
}
