#include "partitioners/core/census.h"

#include <stdlib.h>

#include "partitioners/core/status.h"

crowdcut_status census_create(int sectors, census **out, crowdcut_error *err)
{
    census *self = *out = calloc(1, sizeof *self);
    if (!self)
        return fail_memory(err);
    self->agents = ARENA_NEW(&self->memory, int64_t, sectors);
    self->load = ARENA_NEW(&self->memory, int64_t, sectors);
    self->sees = pairs_create(sectors);
    if (self->sees && !self->memory.failed)
        return CROWDCUT_OK;
    census_destroy(self);
    *out = NULL;
    return fail_memory(err);
}

void census_destroy(census *self)
{
    if (!self)
        return;
    pairs_destroy(self->sees);
    free(self->sight_changes.at);
    arena_release(&self->memory);
    free(self);
}

static bool count_sight(census *self, int from, const int *seen, int count, int sign)
{
    for (int i = 0; i < count; i++) {
        if (seen[i] == from)
            continue;
        const int seers = pairs_add(self->sees, from, seen[i], sign);
        if (seers < 0)
            return false;
        if (seers == (sign > 0) &&
            !VECTOR_PUSH(self->sight_changes, (sight_change){from, seen[i], sign}))
            return false;
    }
    return true;
}

crowdcut_status census_advance(census *self, const tracked_frame *tracked, crowdcut_error *err)
{
    self->sight_changes.count = 0;
    for (size_t c = 0; c < tracked->change_count; c++) {
        const agent_change *change = &tracked->changes[c];
        if (change->from != CROWDCUT_NONE) {
            self->agents[change->from]--;
            self->load[change->from] -= change->old_weight;
        }
        if (change->to != CROWDCUT_NONE) {
            self->agents[change->to]++;
            self->load[change->to] += change->new_weight;
        }
        /* From another sector, even what stays in sight is seen anew. */
        const int renewed = change->from == change->to ? 0 : change->kept;
        const int *lost = tracked->seen + change->first_seen;
        const int *gained = lost + change->lost + change->kept;
        if (!count_sight(self, change->from, lost, change->lost + renewed, -1) ||
            !count_sight(self, change->to, gained - renewed, change->gained + renewed, +1))
            return fail_memory(err);
    }
    return CROWDCUT_OK;
}

crowdcut_status census_count_arrivals(const tracked_frame *tracked, pairs *arrivals,
                                      crowdcut_error *err)
{
    for (size_t c = 0; c < tracked->change_count; c++) {
        const agent_change *change = &tracked->changes[c];
        if (change->from != change->to && change->from != CROWDCUT_NONE &&
            change->to != CROWDCUT_NONE && pairs_add(arrivals, change->to, change->from, 1) < 0)
            return fail_memory(err);
    }
    return CROWDCUT_OK;
}

crowdcut_status census_view(const census *self, pairs *arrivals, crowdcut_census *out,
                            crowdcut_error *err)
{
    *out = (crowdcut_census){.agents = self->agents, .load = self->load};
    TRY(pairs_rows(self->sees, &out->sees, err));
    return pairs_rows(arrivals, &out->arrivals, err);
}
