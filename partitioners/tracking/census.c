#include "partitioners/tracking/census.h"

#include <stdlib.h>

#include "partitioners/core/status.h"

crowdcut_status census_init(census *self, int sectors, crowdcut_error *err)
{
    *self = (census){.sees = pairs_create(sectors)};
    self->agents = ARENA_NEW(&self->memory, int64_t, sectors);
    self->load = ARENA_NEW(&self->memory, int64_t, sectors);
    return self->sees && !self->memory.failed ? CROWDCUT_OK : fail_memory(err);
}

void census_release(census *self)
{
    pairs_destroy(self->sees);
    free(self->sight_changes.at);
    arena_release(&self->memory);
}

bool census_see(census *self, int from, const int *seen, int count, int sign)
{
    for (int i = 0; i < count; i++) {
        if (seen[i] == from)
            continue;
        const int observers = pairs_add(self->sees, from, seen[i], sign);
        if (observers < 0)
            return false;
        if (observers == (sign > 0) &&
            !VECTOR_PUSH(self->sight_changes, (sight_change){from, seen[i], sign}))
            return false;
    }
    return true;
}

crowdcut_status census_view(const census *self, pairs *arrivals, crowdcut_census *out,
                            crowdcut_error *err)
{
    *out = (crowdcut_census){.agents = self->agents, .load = self->load};
    TRY(pairs_rows(self->sees, &out->sees, err));
    return pairs_rows(arrivals, &out->arrivals, err);
}
