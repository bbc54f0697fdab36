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
    uint64_t *messages; /* a bit for each receiver and sender; all 0 between frames */
    GArray *used_words; /* of size_t */
} region_scorer;

static void count_message(region_scorer *self, int receiver, int sender)
{
    const size_t pair = (size_t)sender * (size_t)self->base.owned->ranks + (size_t)receiver;
    const size_t word = pair / 64;
    const uint64_t bit = UINT64_C(1) << pair % 64;
    if (receiver == sender || self->messages[word] & bit)
        return;
    if (!self->messages[word])
        g_array_append_val(self->used_words, word);
    self->messages[word] |= bit;
    self->counts[receiver].messages++;
}

static crowdcut_status advance(scorer *base, const tracked_frame *tracked, frame_score *out,
                               crowdcut_error *err)
{
    region_scorer *self = (region_scorer *)base;
    const regions *tiling = base->owned->regions;
    const frame *now = tracked->frame;
    *out = (frame_score){.counts = self->counts, .called = base->owned->called};
    memset(self->counts, 0, (size_t)tiling->ranks * sizeof *self->counts);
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
            count_message(self, self->ghosts.at[g].rank, rank);
        }
    }
    for (guint w = 0; w < self->used_words->len; w++)
        self->messages[g_array_index(self->used_words, size_t, w)] = 0;
    g_array_set_size(self->used_words, 0);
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
    g_free(self->messages);
    g_array_unref(self->used_words);
    g_free(self);
}

scorer *scorer_for_ghosts(const ownership *owned)
{
    const gsize ranks = (gsize)owned->ranks;
    region_scorer *self = g_new(region_scorer, 1);
    *self = (region_scorer){.base = {owned, advance, subscribers, destroy},
                            .counts = g_new(rank_counts, ranks),
                            .slot_rank = g_array_new(FALSE, FALSE, sizeof(int)),
                            .messages = g_new0(uint64_t, ranks * ranks / 64 + 1),
                            .used_words = g_array_new(FALSE, FALSE, sizeof(size_t))};
    return &self->base;
}
