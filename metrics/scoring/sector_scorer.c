/* Scores the levels whose halo is made of whole sectors, at a cost that follows what changed. */
#include <glib.h>

#include "metrics/scoring/pieces.h"
#include "metrics/scoring/scorer.h"
#include "partitioners/core/status.h"

typedef struct sector_scorer {
    scorer base;
    occupancy *occupancy;
    GArray *slot_rank; /* of int, where ranks own agents */
    double pieces;
    int64_t cut;
} sector_scorer;

static void destroy(scorer *base)
{
    sector_scorer *self = (sector_scorer *)base;
    occupancy_destroy(self->occupancy);
    g_array_unref(self->slot_rank);
    g_free(self);
}

static int subscribers(const scorer *base, int sector)
{
    return occupancy_subscribers(((const sector_scorer *)base)->occupancy, sector);
}

static bool only_sight_changed(const agent_change *change)
{
    return change->from == change->to && change->old_weight == change->new_weight;
}

/* Under the owners of the frame before. The migrations allow for this frame's handovers: those who
 * entered a sector that changes hands are taken off here, since hand_over counts all in it. */
static void move_between_sectors(sector_scorer *self, const tracked_frame *tracked,
                                 const int *next_owner, frame_score *score)
{
    const census *census = tracked->census;
    const int *owner = occupancy_owners(self->occupancy);
    for (size_t c = 0; c < tracked->change_count; c++) {
        const agent_change *change = &tracked->changes[c];
        const int from = change->from;
        const int to = change->to;
        if (only_sight_changed(change))
            continue;
        if (from != CROWDCUT_NONE)
            occupancy_stand(self->occupancy, owner[from], from, -1, -(int64_t)change->old_weight);
        if (to == CROWDCUT_NONE)
            continue;
        occupancy_stand(self->occupancy, owner[to], to, 1, change->new_weight);
        score->migrations += (from != CROWDCUT_NONE && owner[from] != next_owner[to]) -
                             (owner[to] != next_owner[to]);
    }
    for (size_t c = 0; c < census->sight_changes.count; c++) {
        const sight_change *change = &census->sight_changes.at[c];
        occupancy_see(self->occupancy, owner[change->from], &change->to, 1, change->sign);
    }
}

static crowdcut_status hand_over(sector_scorer *self, const census *census, const int *next_owner,
                                 frame_score *score, crowdcut_error *err)
{
    const int *owner = occupancy_owners(self->occupancy);
    crowdcut_rows sees;
    TRY(pairs_rows(census->sees, &sees, err));
    for (int s = 0; s < self->base.owned->grid->sectors.count; s++) {
        if (owner[s] == next_owner[s])
            continue;
        if (census->agents[s] > 0) {
            const int *seen = sees.sector + sees.start[s];
            const int seen_count = sees.start[s + 1] - sees.start[s];
            occupancy_see(self->occupancy, owner[s], seen, seen_count, -1);
            occupancy_stand(self->occupancy, owner[s], s, -census->agents[s], -census->load[s]);
            occupancy_stand(self->occupancy, next_owner[s], s, census->agents[s], census->load[s]);
            occupancy_see(self->occupancy, next_owner[s], seen, seen_count, +1);
        }
        occupancy_hand_over(self->occupancy, s, next_owner[s]);
        score->migrations += census->agents[s];
        score->handovers++;
    }
    return CROWDCUT_OK;
}

static void move_agents(sector_scorer *self, const tracked_frame *tracked, const int *next_rank)
{
    g_array_set_size(self->slot_rank, (guint)tracked->slot_count);
    for (size_t c = 0; c < tracked->change_count; c++) {
        const agent_change *change = &tracked->changes[c];
        int *rank = &g_array_index(self->slot_rank, int, change->slot);
        if (change->from == CROWDCUT_NONE)
            *rank = next_rank[change->slot];
        const int *lost = tracker_sight_change(tracked->tracker, change);
        occupancy_see(self->occupancy, *rank, lost, change->lost, -1);
        occupancy_see(self->occupancy, *rank, lost + change->lost, change->gained, +1);
        if (only_sight_changed(change))
            continue;
        if (change->from != CROWDCUT_NONE)
            occupancy_stand(self->occupancy, *rank, change->from, -1, -(int64_t)change->old_weight);
        if (change->to != CROWDCUT_NONE)
            occupancy_stand(self->occupancy, *rank, change->to, 1, change->new_weight);
    }
}

static void migrate_agents(sector_scorer *self, const tracked_frame *tracked, const int *next_rank,
                           frame_score *score)
{
    for (size_t i = 0; i < tracked->frame->count; i++) {
        int *rank = &g_array_index(self->slot_rank, int, tracked->slot[i]);
        const int next = next_rank[tracked->slot[i]];
        if (*rank == next)
            continue;
        const int64_t weight = frame_weight(tracked->frame, i);
        int seen_count = 0;
        const int *seen = tracker_seen(tracked->tracker, i, &seen_count);
        occupancy_see(self->occupancy, *rank, seen, seen_count, -1);
        occupancy_stand(self->occupancy, *rank, tracked->sector[i], -1, -weight);
        occupancy_stand(self->occupancy, next, tracked->sector[i], 1, weight);
        occupancy_see(self->occupancy, next, seen, seen_count, +1);
        *rank = next;
        score->migrations++;
    }
}

/* Counting pieces takes a pass over all sectors, so it waits for a change of owners. */
static void finish(sector_scorer *self, const frame *frame, bool reassigned, frame_score *score)
{
    const ownership *owned = self->base.owned;
    if (reassigned)
        self->pieces = pieces_per_rank(self->occupancy, &owned->grid->sectors, owned->ranks);
    score->pieces = self->pieces;
    const int64_t began = occupancy_end_frame(self->occupancy, owned->tick, owned->linger_ticks);
    score->subscriptions = frame->index > 0 ? began : 0;
    score->counts = occupancy_counts(self->occupancy);
    score->called = owned->called;
}

static crowdcut_status advance_sectors(scorer *base, const tracked_frame *tracked, frame_score *out,
                                       crowdcut_error *err)
{
    sector_scorer *self = (sector_scorer *)base;
    const bool first = tracked->frame->index == 0;
    *out = (frame_score){0};
    move_between_sectors(self, tracked, base->owned->sector_owner, out);
    if (base->owned->called)
        TRY(hand_over(self, tracked->census, base->owned->sector_owner, out, err));
    const bool reassigned = first || out->handovers > 0;
    if (reassigned)
        self->cut = cut_between_owners(&base->owned->grid->sectors, base->owned->sector_owner);
    finish(self, tracked->frame, reassigned, out);
    out->cut = self->cut;
    out->handovers = first ? 0 : out->handovers;
    return CROWDCUT_OK;
}

static crowdcut_status advance_agents(scorer *base, const tracked_frame *tracked, frame_score *out,
                                      G_GNUC_UNUSED crowdcut_error *err)
{
    sector_scorer *self = (sector_scorer *)base;
    *out = (frame_score){0};
    move_agents(self, tracked, base->owned->slot_rank);
    if (base->owned->called)
        migrate_agents(self, tracked, base->owned->slot_rank, out);
    finish(self, tracked->frame, base->owned->called, out);
    return CROWDCUT_OK;
}

static scorer *create(scorer base)
{
    sector_scorer *self = g_new(sector_scorer, 1);
    const ownership *owned = base.owned;
    *self = (sector_scorer){
        .base = base,
        .occupancy = occupancy_create(owned->grid->sectors.count, owned->ranks, owned->level->halo),
        .slot_rank = g_array_new(FALSE, FALSE, sizeof(int))};
    return &self->base;
}

scorer *scorer_for_owned_sectors(const ownership *owned)
{
    return create((scorer){owned, advance_sectors, subscribers, destroy});
}

scorer *scorer_for_occupied_sectors(const ownership *owned)
{
    return create((scorer){owned, advance_agents, subscribers, destroy});
}
