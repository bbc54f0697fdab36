#include "harness/live/engine/homes.h"

crowdcut_status homes_init(homes *self, const grid *grid, crowdcut_level level, int ranks,
                           crowdcut_error *err)
{
    *self = (homes){.grid = grid, .ranks = ranks};
    if (level == CROWDCUT_LEVEL_AGENTS)
        return newcomers_init(&self->newcomers, grid, err);
    self->owner = g_new0(int, (gsize)grid->sectors.count);
    return CROWDCUT_OK;
}

void homes_release(homes *self)
{
    g_free(self->owner);
    newcomers_release(&self->newcomers);
}

const home_change *homes_adopt(homes *self, post *post, const int *next, size_t *count)
{
    int *table = self->owner ? self->owner : self->newcomers.majority;
    for (int s = 0; post->rank == 0 && s < self->grid->sectors.count; s++)
        if (next[s] != table[s])
            PARCEL_ADD(&post->out[0], home_change, s, next[s]);
    post_share(post, CHANNEL_PARTITIONING);
    const home_change *changes = post_from(post, 0, sizeof *changes, count);
    for (size_t c = 0; c < *count; c++)
        table[changes[c].sector] = changes[c].rank;
    if (!self->owner && *count > 0)
        newcomers_forget_answers(&self->newcomers);
    self->settled = true;
    return changes;
}

int homes_of_newcomer(homes *self, uint64_t id, int32_t x, int32_t y)
{
    if (!self->settled)
        return (int)(id % (uint64_t)self->ranks);
    const int sector = grid_sector_at(self->grid, x, y);
    return self->owner ? self->owner[sector] : newcomers_rank(&self->newcomers, sector);
}
