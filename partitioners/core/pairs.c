#include "partitioners/core/pairs.h"

#include <stdlib.h>
#include <string.h>

#include "partitioners/core/memory.h"
#include "partitioners/core/status.h"

typedef struct entry {
    int sector, agents;
} entry;

typedef VECTOR(entry) sorted_row;

struct pairs {
    int row_count;
    size_t entry_count;
    bool flattened; /* the three arrays below show the rows as they are */
    VECTOR(int) start, sector;
    VECTOR(int64_t) agents;
    sorted_row rows[];
};

pairs *pairs_create(int sectors)
{
    pairs *self = calloc(1, sizeof *self + (size_t)sectors * sizeof *self->rows);
    if (self)
        self->row_count = sectors;
    return self;
}

void pairs_destroy(pairs *self)
{
    if (!self)
        return;
    for (int r = 0; r < self->row_count; r++)
        free(self->rows[r].at);
    free(self->start.at);
    free(self->sector.at);
    free(self->agents.at);
    free(self);
}

static size_t lower_bound(const sorted_row *row, int sector)
{
    enum { SHORT = 8 };
    size_t low = 0;
    size_t high = row->count;
    while (high - low > SHORT) {
        const size_t middle = (low + high) / 2;
        if (row->at[middle].sector < sector)
            low = middle + 1;
        else
            high = middle;
    }
    /* Counting has no branch to mispredict, and most rows are short. */
    size_t below = low;
    for (size_t i = low; i < high; i++)
        below += row->at[i].sector < sector;
    return below;
}

int pairs_add(pairs *self, int row, int sector, int agents)
{
    sorted_row *entries = &self->rows[row];
    const size_t at = lower_bound(entries, sector);
    self->flattened = false;
    if (at == entries->count || entries->at[at].sector != sector) {
        if (!VECTOR_RESERVE(*entries, entries->count + 1))
            return -1;
        memmove(entries->at + at + 1, entries->at + at, (entries->count++ - at) * sizeof(entry));
        entries->at[at] = (entry){sector, 0};
        self->entry_count++;
    }
    const int total = entries->at[at].agents += agents;
    if (total == 0) {
        memmove(entries->at + at, entries->at + at + 1, (--entries->count - at) * sizeof(entry));
        self->entry_count--;
    }
    return total;
}

void pairs_clear(pairs *self)
{
    for (int r = 0; r < self->row_count; r++)
        self->rows[r].count = 0;
    self->entry_count = 0;
    self->flattened = false;
}

static bool flatten(pairs *self)
{
    if (self->entry_count > INT32_MAX || !VECTOR_RESIZE(self->start, (size_t)self->row_count + 1) ||
        !VECTOR_RESIZE(self->sector, self->entry_count) ||
        !VECTOR_RESIZE(self->agents, self->entry_count))
        return false;
    int filled = 0;
    for (int r = 0; r < self->row_count; r++) {
        self->start.at[r] = filled;
        for (size_t i = 0; i < self->rows[r].count; i++, filled++) {
            self->sector.at[filled] = self->rows[r].at[i].sector;
            self->agents.at[filled] = self->rows[r].at[i].agents;
        }
    }
    self->start.at[self->row_count] = filled;
    self->flattened = true;
    return true;
}

crowdcut_status pairs_rows(pairs *self, crowdcut_rows *out, crowdcut_error *err)
{
    if (!self->flattened && !flatten(self))
        return fail_memory(err);
    *out = (crowdcut_rows){self->start.at, self->sector.at, self->agents.at};
    return CROWDCUT_OK;
}
