#include "partitioners/core/tracker.h"

#include <stdlib.h>
#include <string.h>

#include "partitioners/core/sight.h"
#include "partitioners/core/simd.h"
#include "partitioners/core/status.h"

/* What is kept of each agent, one array a word so that comparing frames vectorises. UNSETTLED marks
 * those to look at whatever their key: newcomers, and agents outside every sector. */
enum { SECTOR, SLOT, UNSETTLED, WEIGHT, KEY };

typedef struct roster {
    VECTOR(uint64_t) ids;
    VECTOR(int32_t) words;
    size_t stride;
} roster;

struct tracker {
    const grid *grid;
    int words; /* of an agent */
    roster now, before;
    bool weighted; /* some frame had weights */

    size_t slot_count;
    VECTOR(int) free_slots;
    VECTOR(agent_change) changes;
    VECTOR(int) seen;

    arena memory;
    int32_t *keys; /* of one block */
    int *old_seen, *new_seen;
    bool *marked; /* by sector; all false between uses */
};

crowdcut_status tracker_create(const grid *grid, tracker **out, crowdcut_error *err)
{
    tracker *self = *out = calloc(1, sizeof *self);
    if (!self)
        return fail_memory(err);
    self->grid = grid;
    self->words = KEY + sight_words(grid);
    self->keys =
        aligned_alloc(CACHE_LINE, (size_t)sight_words(grid) * SIGHT_BLOCK * sizeof(int32_t));
    self->old_seen = ARENA_NEW(&self->memory, int, grid->sectors.count);
    self->new_seen = ARENA_NEW(&self->memory, int, grid->sectors.count);
    self->marked = ARENA_NEW(&self->memory, bool, grid->sectors.count);
    if (self->keys && !self->memory.failed)
        return CROWDCUT_OK;
    tracker_destroy(self);
    *out = NULL;
    return fail_memory(err);
}

void tracker_destroy(tracker *self)
{
    if (!self)
        return;
    free(self->now.ids.at);
    free(self->now.words.at);
    free(self->before.ids.at);
    free(self->before.words.at);
    free(self->free_slots.at);
    free(self->changes.at);
    free(self->seen.at);
    free(self->keys);
    arena_release(&self->memory);
    free(self);
}

static int32_t *word(const roster *roster, int which, size_t agent)
{
    return roster->words.at + (size_t)which * roster->stride + agent;
}

static int list_seen(const tracker *self, const roster *roster, size_t agent, int *sectors)
{
    const int own = *word(roster, SECTOR, agent);
    if (own == CROWDCUT_NONE)
        return 0;
    return sight_sectors(self->grid, word(roster, KEY, agent), roster->stride, own, sectors);
}

const int *tracker_seen(tracker *self, size_t agent, int *count)
{
    *count = list_seen(self, &self->now, agent, self->new_seen);
    return self->new_seen;
}

/* Sorts old_seen and new_seen into lost, kept and gained, and lists the change if there is one. */
static bool record(tracker *self, agent_change change, int old_count, int new_count)
{
    if (!VECTOR_RESERVE(self->seen, self->seen.count + (size_t)(old_count + new_count)))
        return false;
    int *out = self->seen.at + self->seen.count;
    for (int i = 0; i < new_count; i++)
        self->marked[self->new_seen[i]] = true;
    for (int i = 0; i < old_count; i++)
        if (!self->marked[self->old_seen[i]])
            out[change.lost++] = self->old_seen[i];
    for (int i = 0; i < old_count; i++)
        if (self->marked[self->old_seen[i]]) {
            self->marked[self->old_seen[i]] = false;
            out[change.lost + change.kept++] = self->old_seen[i];
        }
    for (int i = 0; i < new_count; i++)
        if (self->marked[self->new_seen[i]]) {
            self->marked[self->new_seen[i]] = false;
            out[old_count + change.gained++] = self->new_seen[i];
        }
    if (!change.lost && !change.gained && change.from == change.to &&
        change.old_weight == change.new_weight)
        return true;
    change.first_seen = self->seen.count;
    self->seen.count += (size_t)(old_count + change.gained);
    return VECTOR_PUSH(self->changes, change);
}

static agent_change state_of(const roster *roster, size_t agent)
{
    return (agent_change){.slot = *word(roster, SLOT, agent),
                          .from = *word(roster, SECTOR, agent),
                          .to = CROWDCUT_NONE,
                          .old_weight = (uint32_t)*word(roster, WEIGHT, agent)};
}

static void admit(tracker *self, size_t agent)
{
    for (int w = 0; w < self->words; w++)
        *word(&self->now, w, agent) = 0;
    *word(&self->now, SECTOR, agent) = CROWDCUT_NONE;
    *word(&self->now, UNSETTLED, agent) = 1;
    *word(&self->now, SLOT, agent) = self->free_slots.count
                                         ? self->free_slots.at[--self->free_slots.count]
                                         : (int)self->slot_count++;
}

static size_t common_run(const uint64_t *a, const uint64_t *b, size_t limit)
{
    enum { LEAP = 32 };
    size_t run = 0;
    while (run + LEAP <= limit && memcmp(a + run, b + run, LEAP * sizeof *a) == 0)
        run += LEAP;
    while (run < limit && a[run] == b[run])
        run++;
    return run;
}

/* Lines the roster up with the next frame's ids, and records the departures. */
static bool align(tracker *self, const frame *next)
{
    const roster spare = self->before;
    self->before = self->now;
    self->now = spare;
    const roster *before = &self->before;
    roster *now = &self->now;
    now->stride = next->count;
    if (!VECTOR_RESIZE(now->ids, next->count) ||
        !VECTOR_RESIZE(now->words, next->count * (size_t)self->words))
        return false;
    if (next->count)
        memcpy(now->ids.at, next->id, next->count * sizeof *next->id);

    size_t old = 0;
    size_t agent = 0;
    while (old < before->ids.count || agent < next->count) {
        if (agent == next->count ||
            (old < before->ids.count && before->ids.at[old] < next->id[agent])) {
            if (!record(self, state_of(before, old), list_seen(self, before, old, self->old_seen),
                        0))
                return false;
            old++;
        } else if (old == before->ids.count || next->id[agent] < before->ids.at[old]) {
            admit(self, agent++);
        } else {
            const size_t old_left = before->ids.count - old;
            const size_t new_left = next->count - agent;
            const size_t run = common_run(before->ids.at + old, next->id + agent,
                                          old_left < new_left ? old_left : new_left);
            for (int w = 0; w < self->words; w++)
                memcpy(word(now, w, agent), word(before, w, old), run * sizeof(int32_t));
            old += run;
            agent += run;
        }
    }
    /* Only now, so that no slot stands for two agents within a frame. */
    for (size_t c = 0; c < self->changes.count; c++)
        if (!VECTOR_PUSH(self->free_slots, self->changes.at[c].slot))
            return false;
    return true;
}

VECTORISED static void flag_changed(const tracker *self, const frame *next, size_t first,
                                    size_t count, uint8_t *restrict changed)
{
    _Alignas(CACHE_LINE) int32_t differs[SIGHT_BLOCK];
    memcpy(differs, word(&self->now, UNSETTLED, first), count * sizeof *differs);
    for (int w = KEY; w < self->words; w++) {
        const int32_t *restrict old = word(&self->now, w, first);
        const int32_t *restrict fresh = self->keys + (w - KEY) * SIGHT_BLOCK;
        for (size_t i = 0; i < count; i++)
            differs[i] |= old[i] ^ fresh[i];
    }
    if (self->weighted) {
        const int32_t *restrict old = word(&self->now, WEIGHT, first);
        for (size_t i = 0; i < count; i++)
            differs[i] |= old[i] ^ (int32_t)frame_weight(next, first + i);
    }
    if (next->sector) {
        const int32_t *restrict old = word(&self->now, SECTOR, first);
        for (size_t i = 0; i < count; i++)
            differs[i] |= old[i] ^ next->sector[first + i];
    }
    for (size_t i = 0; i < count; i++)
        changed[i] = differs[i] != 0;
}

static bool update(tracker *self, const frame *next, size_t agent, const int32_t *key)
{
    const roster *now = &self->now;
    agent_change change = state_of(now, agent);
    const int old_count = list_seen(self, now, agent, self->old_seen);

    change.new_weight = frame_weight(next, agent);
    change.to = next->sector ? next->sector[agent] : sight_home(self->grid, key, SIGHT_BLOCK);
    *word(now, UNSETTLED, agent) = change.to == CROWDCUT_NONE;
    if (change.to == CROWDCUT_NONE)
        change.to = self->grid->geometry->locate(self->grid, frame_coordinates(next, agent));
    *word(now, SECTOR, agent) = change.to;
    *word(now, WEIGHT, agent) = (int32_t)change.new_weight;
    for (int w = KEY; w < self->words; w++)
        *word(now, w, agent) = key[(w - KEY) * SIGHT_BLOCK];
    return record(self, change, old_count, list_seen(self, now, agent, self->new_seen));
}

static bool update_block(tracker *self, const frame *next, size_t first, size_t count)
{
    uint8_t changed[SIGHT_BLOCK];
    sight_keys(self->grid, next, first, count, self->keys);
    flag_changed(self, next, first, count, changed);
    const uint8_t *end = changed + count;
    for (const uint8_t *at = changed; (at = memchr(at, 1, (size_t)(end - at))); at++)
        if (!update(self, next, first + (size_t)(at - changed), self->keys + (at - changed)))
            return false;
    return true;
}

static bool is_settled(const tracker *self, size_t first, size_t count)
{
    const int32_t *unsettled = word(&self->now, UNSETTLED, first);
    int32_t any = 0;
    for (size_t i = 0; i < count; i++)
        any |= unsettled[i];
    return !any;
}

static crowdcut_status follow(tracker *self, const frame *next, bool moved, tracked_frame *out,
                              crowdcut_error *err)
{
    self->changes.count = 0;
    self->seen.count = 0;
    self->weighted |= next->weight != NULL;
    const bool same_agents = next->count > 0 && next->count == self->now.ids.count &&
                             !memcmp(next->id, self->now.ids.at, next->count * sizeof *next->id);
    if (!same_agents && !align(self, next))
        return fail_memory(err);
    for (size_t first = 0; first < next->count; first += SIGHT_BLOCK) {
        const size_t count = next->count - first < SIGHT_BLOCK ? next->count - first : SIGHT_BLOCK;
        if ((moved || !is_settled(self, first, count)) && !update_block(self, next, first, count))
            return fail_memory(err);
    }
    *out = (tracked_frame){.frame = next,
                           .sector = word(&self->now, SECTOR, 0),
                           .slot = word(&self->now, SLOT, 0),
                           .slot_count = self->slot_count,
                           .changes = self->changes.at,
                           .change_count = self->changes.count,
                           .seen = self->seen.at};
    return CROWDCUT_OK;
}

crowdcut_status tracker_advance(tracker *self, const frame *next, tracked_frame *out,
                                crowdcut_error *err)
{
    return follow(self, next, true, out, err);
}

crowdcut_status tracker_exchange(tracker *self, const frame *next, tracked_frame *out,
                                 crowdcut_error *err)
{
    return follow(self, next, false, out, err);
}
