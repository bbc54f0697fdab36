#include "partitioners/distributed/label_counts.h"

#include "partitioners/core/sort.h"
#include "partitioners/core/status.h"
#include "partitioners/distributed/communicator.h"

/* Leaves an entry for each pair of labels, whose index is its count, and gives their number. */
static size_t count_own(size_t count, const int *first, const int *second, sort_entry *entries)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (second[i] != CROWDCUT_NONE)
            entries[kept++].key = (uint64_t)first[i] << 32 | (uint32_t)second[i];
    radix_sort(entries, entries + count, kept);
    size_t pairs = 0;
    for (size_t start = 0, end = 0; start < kept; start = end) {
        while (end < kept && entries[end].key == entries[start].key)
            end++;
        entries[pairs++] = (sort_entry){entries[start].key, end - start};
    }
    return pairs;
}

crowdcut_status count_by_labels(communicator *comm, size_t count, const int *first,
                                const int *second, arena *memory, label_counts *out,
                                crowdcut_error *err)
{
    sort_entry *entries = ARENA_NEW(memory, sort_entry, 2 * count);
    crowdcut_records records = {entries ? count_own(count, first, second, entries) : 0,
                                sizeof *entries, entries};
    TRY(communicator_gather(comm, entries ? CROWDCUT_OK : fail_memory(err), TO_ALL, &records, err));
    *out = (label_counts){records.count, ARENA_NEW(memory, int, records.count),
                          ARENA_NEW(memory, int, records.count),
                          ARENA_NEW(memory, int64_t, records.count)};
    if (memory->failed)
        return fail_memory(err);
    const sort_entry *all = records.bytes;
    for (size_t i = 0; i < records.count; i++) {
        out->first[i] = (int)(all[i].key >> 32);
        out->second[i] = (int)(uint32_t)all[i].key;
        out->agents[i] = (int64_t)all[i].index;
    }
    return CROWDCUT_OK;
}
