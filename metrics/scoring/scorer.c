#include "metrics/scoring/scorer.h"

#include <glib.h>

#include "metrics/scoring/pieces.h"
#include "partitioners/core/status.h"

struct scorer {
    const grid *grid;
    int ranks;
    ledger *ledger;
    GArray *slot_rank; /* of int, at level agents */
    double pieces;
};

scorer *scorer_create(const grid *grid, int ranks, crowdcut_level level)
{
    scorer *self = g_new(scorer, 1);
    *self = (scorer){.grid = grid,
                     .ranks = ranks,
                     .ledger = ledger_create(grid->sectors.count, ranks, level),
                     .slot_rank = g_array_new(FALSE, FALSE, sizeof(int))};
    return self;
}

void scorer_destroy(scorer *self)
{
    if (!self)
        return;
    ledger_destroy(self->ledger);
    g_array_unref(self->slot_rank);
    g_free(self);
}

int scorer_subscribers(const scorer *self, int sector)
{
    return ledger_subscribers(self->ledger, sector);
}

static bool only_sight_changed(const agent_change *change)
{
    return change->from == change->to && change->old_weight == change->new_weight;
}

/* Under the owners of the frame before. The migrations allow for this frame's handovers: those who
 * entered a sector that changes hands are taken off here, since hand_over counts all in it. */
static void move_between_sectors(scorer *self, const tracked_frame *tracked, const census *census,
                                 const int *next_owner, frame_score *score)
{
    const int *owner = ledger_owners(self->ledger);
    for (size_t c = 0; c < tracked->change_count; c++) {
        const agent_change *change = &tracked->changes[c];
        const int from = change->from;
        const int to = change->to;
        if (only_sight_changed(change))
            continue;
        if (from != CROWDCUT_NONE)
            ledger_stand(self->ledger, owner[from], from, -1, -(int64_t)change->old_weight);
        if (to == CROWDCUT_NONE)
            continue;
        ledger_stand(self->ledger, owner[to], to, 1, change->new_weight);
        score->migrations += (from != CROWDCUT_NONE && owner[from] != next_owner[to]) -
                             (owner[to] != next_owner[to]);
    }
    for (size_t c = 0; c < census->sight_changes.count; c++) {
        const sight_change *change = &census->sight_changes.at[c];
        ledger_see(self->ledger, owner[change->from], &change->to, 1, change->sign);
    }
}

static crowdcut_status hand_over(scorer *self, const census *census, const int *next_owner,
                                 frame_score *score, crowdcut_error *err)
{
    const int *owner = ledger_owners(self->ledger);
    crowdcut_rows sees;
    TRY(pairs_rows(census->sees, &sees, err));
    for (int s = 0; s < self->grid->sectors.count; s++) {
        if (owner[s] == next_owner[s])
            continue;
        if (census->agents[s] > 0) {
            const int *seen = sees.sector + sees.start[s];
            const int seen_count = sees.start[s + 1] - sees.start[s];
            ledger_see(self->ledger, owner[s], seen, seen_count, -1);
            ledger_stand(self->ledger, owner[s], s, -census->agents[s], -census->load[s]);
            ledger_stand(self->ledger, next_owner[s], s, census->agents[s], census->load[s]);
            ledger_see(self->ledger, next_owner[s], seen, seen_count, +1);
        }
        ledger_hand_over(self->ledger, s, next_owner[s]);
        score->migrations += census->agents[s];
        score->handovers++;
    }
    return CROWDCUT_OK;
}

static void move_agents(scorer *self, const tracked_frame *tracked, const int *next_rank)
{
    g_array_set_size(self->slot_rank, (guint)tracked->slot_count);
    for (size_t c = 0; c < tracked->change_count; c++) {
        const agent_change *change = &tracked->changes[c];
        int *rank = &g_array_index(self->slot_rank, int, change->slot);
        if (change->from == CROWDCUT_NONE)
            *rank = next_rank[change->slot];
        const int *lost = tracked->seen + change->first_seen;
        ledger_see(self->ledger, *rank, lost, change->lost, -1);
        ledger_see(self->ledger, *rank, lost + change->lost + change->kept, change->gained, +1);
        if (only_sight_changed(change))
            continue;
        if (change->from != CROWDCUT_NONE)
            ledger_stand(self->ledger, *rank, change->from, -1, -(int64_t)change->old_weight);
        if (change->to != CROWDCUT_NONE)
            ledger_stand(self->ledger, *rank, change->to, 1, change->new_weight);
    }
}

static void migrate_agents(scorer *self, tracker *tracker, const tracked_frame *tracked,
                           const int *next_rank, frame_score *score)
{
    for (size_t i = 0; i < tracked->frame->count; i++) {
        int *rank = &g_array_index(self->slot_rank, int, tracked->slot[i]);
        const int next = next_rank[tracked->slot[i]];
        if (*rank == next)
            continue;
        const int64_t weight = frame_weight(tracked->frame, i);
        int seen_count = 0;
        const int *seen = tracker_seen(tracker, i, &seen_count);
        ledger_see(self->ledger, *rank, seen, seen_count, -1);
        ledger_stand(self->ledger, *rank, tracked->sector[i], -1, -weight);
        ledger_stand(self->ledger, next, tracked->sector[i], 1, weight);
        ledger_see(self->ledger, next, seen, seen_count, +1);
        *rank = next;
        score->migrations++;
    }
}

crowdcut_status scorer_advance(scorer *self, tracker *tracker, const tracked_frame *tracked,
                               const census *census, const assignment *placed, frame_score *out,
                               crowdcut_error *err)
{
    *out = (frame_score){.counts = ledger_counts(self->ledger), .called = placed->called};
    if (placed->sector_owner) {
        move_between_sectors(self, tracked, census, placed->sector_owner, out);
        if (placed->called)
            TRY(hand_over(self, census, placed->sector_owner, out, err));
    } else {
        move_agents(self, tracked, placed->slot_rank);
        if (placed->called)
            migrate_agents(self, tracker, tracked, placed->slot_rank, out);
    }
    const bool first = tracked->frame->index == 0;
    if (first || out->handovers > 0 || (placed->called && !placed->sector_owner))
        self->pieces = pieces_per_rank(self->ledger, &self->grid->sectors, self->ranks);
    out->pieces = self->pieces;
    if (first)
        out->handovers = 0;
    return CROWDCUT_OK;
}
