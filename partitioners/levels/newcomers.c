#include "partitioners/levels/newcomers.h"

#include "partitioners/core/status.h"

static void fill(int *array, int count, int value)
{
    for (int i = 0; i < count; i++)
        array[i] = value;
}

crowdcut_status newcomers_init(newcomers *self, const grid *grid, crowdcut_error *err)
{
    *self = (newcomers){.grid = grid};
    self->majority = ARENA_NEW(&self->memory, int, grid->sectors.count);
    self->nearest = ARENA_NEW(&self->memory, int, grid->sectors.count);
    if (self->memory.failed)
        return fail_memory(err);
    fill(self->majority, grid->sectors.count, CROWDCUT_NONE);
    newcomers_forget_answers(self);
    return CROWDCUT_OK;
}

void newcomers_release(newcomers *self)
{
    arena_release(&self->memory);
}

void newcomers_forget_answers(newcomers *self)
{
    bool anybody = false;
    for (int s = 0; s < self->grid->sectors.count; s++) {
        self->nearest[s] = self->majority[s];
        anybody |= self->majority[s] != CROWDCUT_NONE;
    }
    if (!anybody)
        fill(self->nearest, self->grid->sectors.count, 0);
}

/* `votes` is all zero before and after. */
static int most_common(const int *rank, const int64_t *agents, const int *next, int first,
                       int *votes)
{
    int best = CROWDCUT_NONE;
    int most = 0;
    for (int i = first; i != CROWDCUT_NONE; i = next[i]) {
        const int count = votes[rank[i]] += agents ? (int)agents[i] : 1;
        if (count > most || (count == most && rank[i] < best)) {
            best = rank[i];
            most = count;
        }
    }
    for (int i = first; i != CROWDCUT_NONE; i = next[i])
        votes[rank[i]] = 0;
    return best;
}

crowdcut_status majority_by_sector(communicator *comm, size_t count, const int *sector,
                                   const int *rank, int ranks, int sectors, int *majority,
                                   crowdcut_error *err)
{
    SCOPED_ARENA(scratch);
    label_counts all = {0};
    if (comm) {
        TRY(count_by_labels(comm, count, sector, rank, &scratch, &all, err));
        count = all.count;
        sector = all.first;
        rank = all.second;
    }
    bool *mixed = ARENA_NEW(&scratch, bool, sectors);
    int *first = ARENA_NEW(&scratch, int, sectors);
    int *next = ARENA_NEW(&scratch, int, count);
    int *votes = ARENA_NEW(&scratch, int, ranks);
    if (scratch.failed)
        return fail_memory(err);

    /* Most sectors hold one rank's agents, and need no vote. */
    fill(majority, sectors, CROWDCUT_NONE);
    for (size_t i = 0; i < count; i++) {
        if (rank[i] == CROWDCUT_NONE)
            continue;
        int *last = &majority[sector[i]];
        mixed[sector[i]] |= (*last != CROWDCUT_NONE) & (*last != rank[i]);
        *last = rank[i];
    }
    fill(first, sectors, CROWDCUT_NONE);
    for (size_t i = 0; i < count; i++)
        if (mixed[sector[i]] && rank[i] != CROWDCUT_NONE) {
            next[i] = first[sector[i]];
            first[sector[i]] = (int)i;
        }
    for (int s = 0; s < sectors; s++)
        if (mixed[s])
            majority[s] = most_common(rank, all.agents, next, first[s], votes);
    return CROWDCUT_OK;
}

crowdcut_status newcomers_learn(newcomers *self, communicator *comm, size_t count,
                                const int *sector, const int *rank, int ranks, crowdcut_error *err)
{
    TRY(majority_by_sector(comm, count, sector, rank, ranks, self->grid->sectors.count,
                           self->majority, err));
    newcomers_forget_answers(self);
    return CROWDCUT_OK;
}

int newcomers_rank(newcomers *self, int sector)
{
    if (self->nearest[sector] == CROWDCUT_NONE)
        self->nearest[sector] =
            self->majority[self->grid->geometry->nearest(self->grid, sector, self->majority)];
    return self->nearest[sector];
}
