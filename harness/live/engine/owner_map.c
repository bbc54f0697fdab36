#include "harness/live/engine/owner_map.h"

crowdcut_status owner_map_init(owner_map *self, const grid *grid, crowdcut_level level, int ranks,
                               crowdcut_error *err)
{
    *self = (owner_map){.grid = grid, .ranks = ranks};
    if (level == CROWDCUT_LEVEL_AGENTS)
        return newcomers_init(&self->newcomers, grid, err);
    self->owner = g_new0(int, (gsize)grid->sectors.count);
    return CROWDCUT_OK;
}

void owner_map_release(owner_map *self)
{
    g_free(self->owner);
    newcomers_release(&self->newcomers);
}

const handover *owner_map_adopt(owner_map *self, comm *comm, const int *next, size_t *count)
{
    int *table = self->owner ? self->owner : self->newcomers.majority;
    for (int s = 0; comm->rank == 0 && s < self->grid->sectors.count; s++)
        if (next[s] != table[s])
            BUFFER_PUSH(&comm->out[0], handover, s, next[s]);
    comm_allgather(comm, CHANNEL_PARTITIONING);
    const handover *changes = comm_received(comm, 0, sizeof *changes, count);
    for (size_t c = 0; c < *count; c++)
        table[changes[c].sector] = changes[c].rank;
    if (!self->owner && *count > 0)
        newcomers_forget_answers(&self->newcomers);
    self->initialised = true;
    return changes;
}

int owner_of_newcomer(owner_map *self, uint64_t id, int32_t x, int32_t y)
{
    if (!self->initialised)
        return (int)(id % (uint64_t)self->ranks);
    const int sector = grid_sector_at(self->grid, x, y);
    return self->owner ? self->owner[sector] : newcomers_rank(&self->newcomers, sector);
}
