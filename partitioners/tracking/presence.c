#include "partitioners/tracking/presence.h"

#include <stdlib.h>
#include <string.h>

/* Waits until many moves are outdated, so that each is shifted about once. */
static void forget_old_moves(presence *self, double tick)
{
    if (self->moves.count == 0 || tick - self->moves.at[0].tick < 2 * CROWDCUT_RECENT_TICKS)
        return;
    size_t old = 0;
    while (old < self->moves.count && tick - self->moves.at[old].tick >= CROWDCUT_RECENT_TICKS)
        old++;
    self->moves.count -= old;
    memmove(self->moves.at, self->moves.at + old, self->moves.count * sizeof *self->moves.at);
}

bool presence_follow(presence *self, const tracked_frame *tracked, double tick)
{
    forget_old_moves(self, tick);
    if (tick == 0 || tracked->frame->ticks >= CROWDCUT_RECENT_TICKS)
        return true;
    for (size_t c = 0; c < tracked->change_count; c++) {
        const agent_change *change = &tracked->changes[c];
        if (change->from != change->to &&
            !VECTOR_PUSH(self->moves,
                         (recent_move){tick - tracked->frame->ticks, change->from, change->to}))
            return false;
    }
    return true;
}

void presence_sum(const presence *self, double tick, int sectors, const int64_t *agents,
                  int64_t *recent)
{
    for (int s = 0; s < sectors; s++)
        recent[s] = CROWDCUT_RECENT_TICKS * agents[s];
    for (size_t m = self->moves.count; m-- > 0;) {
        const recent_move *move = &self->moves.at[m];
        const int64_t ticks_before = CROWDCUT_RECENT_TICKS - (int64_t)(tick - move->tick + 0.5);
        if (ticks_before <= 0)
            break;
        if (move->from != CROWDCUT_NONE)
            recent[move->from] += ticks_before;
        if (move->to != CROWDCUT_NONE)
            recent[move->to] -= ticks_before;
    }
}

void presence_checkpoint(presence *self, crowdcut_archive *archive)
{
    ARCHIVE_VECTOR(archive, self->moves);
}

void presence_release(presence *self)
{
    free(self->moves.at);
}
