/* Scores a level whose halo is ghosts. Every move may change those, so each frame is counted anew.
 */
#include <glib.h>
#include <math.h>
#include <string.h>

#include "metrics/scoring/scorer.h"
#include "partitioners/core/status.h"

typedef struct region_scorer {
    scorer base;
    rank_counts *counts;
    GArray *slot_rank; /* of int, in the frame before */
    ghost_list ghosts;
    pairs *messages;  /* by receiver and sender, in this frame */
    int *last_sender; /* by receiver, which spares most ghosts the search */
} region_scorer;

static bool count_message(region_scorer *self, int receiver, int sender)
{
    if (receiver == sender || self->last_sender[receiver] == sender)
        return true;
    self->last_sender[receiver] = sender;
    const int ghosts = pairs_add(self->messages, receiver, sender, 1);
    self->counts[receiver].messages += ghosts == 1;
    return ghosts > 0;
}

static crowdcut_status advance(scorer *base, const tracked_frame *tracked, frame_score *out,
                               crowdcut_error *err)
{
    region_scorer *self = (region_scorer *)base;
    const regions *tiling = base->owned->regions;
    const frame *now = tracked->frame;
    *out = (frame_score){.counts = self->counts, .called = base->owned->called};
    memset(self->counts, 0, (size_t)tiling->ranks * sizeof *self->counts);
    if (!self->messages && !(self->messages = pairs_create(tiling->ranks)))
        return fail_memory(err);
    pairs_clear(self->messages);
    for (int r = 0; r < tiling->ranks; r++)
        self->last_sender[r] = r;
    int *slot_rank =
        (int *)(void *)g_array_set_size(self->slot_rank, (guint)tracked->slot_count)->data;
    for (size_t c = 0; c < tracked->change_count; c++)
        if (tracked->changes[c].from == CROWDCUT_NONE)
            slot_rank[tracked->changes[c].slot] = CROWDCUT_NONE;

    for (size_t i = 0; i < now->count; i++) {
        const coordinates position = frame_coordinates(now, i);
        const int rank = regions_rank_at(tiling, position);
        int *before = &slot_rank[tracked->slot[i]];
        out->migrations += *before != rank && *before != CROWDCUT_NONE;
        *before = rank;
        self->counts[rank].load += frame_weight(now, i);
        if (!regions_ghosts(tiling, position, rank, &self->ghosts))
            return fail_memory(err);
        for (size_t g = 0; g < self->ghosts.count; g++) {
            self->counts[self->ghosts.at[g].rank].halo++;
            if (!count_message(self, self->ghosts.at[g].rank, rank))
                return fail_memory(err);
        }
    }
    return CROWDCUT_OK;
}

static int subscribers(G_GNUC_UNUSED const scorer *self, G_GNUC_UNUSED int sector)
{
    return 0;
}

static void destroy(scorer *base)
{
    region_scorer *self = (region_scorer *)base;
    g_free(self->counts);
    g_array_unref(self->slot_rank);
    free(self->ghosts.at);
    pairs_destroy(self->messages);
    g_free(self->last_sender);
    g_free(self);
}

scorer *scorer_for_ghosts(const ownership *owned)
{
    const gsize ranks = (gsize)owned->ranks;
    region_scorer *self = g_new(region_scorer, 1);
    *self = (region_scorer){.base = {owned, advance, subscribers, destroy},
                            .counts = g_new(rank_counts, ranks),
                            .slot_rank = g_array_new(FALSE, FALSE, sizeof(int)),
                            .last_sender = g_new(int, ranks)};
    return &self->base;
}
