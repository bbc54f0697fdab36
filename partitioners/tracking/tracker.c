#include "partitioners/tracking/tracker.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "partitioners/core/archive.h"
#include "partitioners/core/simd.h"
#include "partitioners/core/status.h"
#include "partitioners/geometry/sight.h"

/* What is kept of each agent, one array a word so that comparing frames vectorises. After the key
 * comes a box within which the key holds, as a lowest coordinate and a width on each axis. Only the
 * few that leave their box are looked at again. A newcomer's is empty, as is that of an agent
 * outside all sectors, whose nearest one may change with any move. */
enum { SECTOR, SLOT, WEIGHT, KEY };

/* A wide view in three dimensions holds thousands of sectors, too many to list for every agent. */
enum { SEEN_PER_AGENT = 8 };

typedef struct agent_words {
    VECTOR(uint64_t) ids;
    VECTOR(int32_t) words;
    size_t stride;
} agent_words;

struct tracker {
    grid grid; /* borrows its arrays */
    tracking what;
    int key_words, axes; /* without TRACK_SECTORS, no key, and one axis that marks newcomers */
    int words;           /* of an agent */
    agent_words now, before;
    bool weighted; /* some frame had weights */
    census census;

    size_t slot_count;
    VECTOR(int) free_slots;
    VECTOR(agent_change) changes;
    /* For each change, its lost and gained sectors. Once those fill the budget, its two keys. */
    VECTOR(int) seen;
    size_t seen_budget;

    arena memory;
    int32_t *keys; /* of one block */
    int *old_seen, *new_seen, *sorted;
    bool *marked; /* by sector; all false between uses */
};

crowdcut_status tracker_create(const grid *grid, tracking what, tracker **out, crowdcut_error *err)
{
    tracker *self = *out = calloc(1, sizeof *self);
    if (!self)
        return fail_memory(err);
    self->grid = *grid;
    self->what = what;
    if (!(what & (TRACK_SIGHT | TRACK_CENSUS)))
        self->grid.view = self->grid.x.reach = self->grid.y.reach = self->grid.z.reach = 0;
    self->key_words = what & TRACK_SECTORS ? sight_words(&self->grid) : 0;
    self->axes = what & TRACK_SECTORS ? grid->sectors.dimensions : 1;
    self->words = KEY + self->key_words + 2 * self->axes;
    self->keys =
        aligned_alloc(CACHE_LINE, (size_t)(self->key_words + 1) * SIGHT_BLOCK * sizeof(int32_t));
    self->old_seen = ARENA_NEW(&self->memory, int, grid->sectors.count);
    self->new_seen = ARENA_NEW(&self->memory, int, grid->sectors.count);
    self->sorted = ARENA_NEW(&self->memory, int, grid->sectors.count);
    self->marked = ARENA_NEW(&self->memory, bool, grid->sectors.count);
    if (!self->keys || self->memory.failed)
        return fail_memory(err);
    return what & TRACK_CENSUS ? census_init(&self->census, grid->sectors.count, err) : CROWDCUT_OK;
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
    census_release(&self->census);
    arena_release(&self->memory);
    free(self);
}

static int32_t *word(const agent_words *table, int which, size_t agent)
{
    return table->words.at + (size_t)which * table->stride + agent;
}

/* An agent's key, whose words lie `stride` apart. */
typedef struct key_words {
    const int32_t *first;
    size_t stride;
} key_words;

static key_words key_of(const agent_words *table, size_t agent)
{
    return (key_words){word(table, KEY, agent), table->stride};
}

static int list_seen(const tracker *self, key_words key, int own, int *sectors)
{
    return own == CROWDCUT_NONE ? 0
                                : sight_sectors(&self->grid, key.first, key.stride, own, sectors);
}

const int *tracker_seen(tracker *self, size_t agent, int *count)
{
    *count = list_seen(self, key_of(&self->now, agent), *word(&self->now, SECTOR, agent),
                       self->new_seen);
    return self->new_seen;
}

/* Fills `sorted` with the sectors lost and then those gained, and `old_seen` with those kept, whose
 * number it gives. */
static int compare_sight(tracker *self, agent_change *change, key_words old, key_words new)
{
    const int old_count = list_seen(self, old, change->from, self->old_seen);
    const int new_count = list_seen(self, new, change->to, self->new_seen);
    int *out = self->sorted;
    int kept = 0;
    change->lost = change->gained = 0;
    for (int i = 0; i < new_count; i++)
        self->marked[self->new_seen[i]] = true;
    for (int i = 0; i < old_count; i++) {
        const int sector = self->old_seen[i];
        if (self->marked[sector])
            self->old_seen[kept++] = sector;
        else
            out[change->lost++] = sector;
        self->marked[sector] = false;
    }
    for (int i = 0; i < new_count; i++)
        if (self->marked[self->new_seen[i]]) {
            self->marked[self->new_seen[i]] = false;
            out[change->lost + change->gained++] = self->new_seen[i];
        }
    return kept;
}

const int *tracker_sight_change(tracker *self, const agent_change *change)
{
    const int *stored = self->seen.at + change->first_seen;
    if (change->first_seen < self->seen_budget)
        return stored;
    agent_change again = *change;
    compare_sight(self, &again, (key_words){stored, 1}, (key_words){stored + self->key_words, 1});
    return self->sorted;
}

static bool store_sight(tracker *self, agent_change *change, key_words old, key_words new)
{
    change->first_seen = self->seen.count;
    const bool listed = change->first_seen < self->seen_budget;
    const size_t size = (size_t)(listed ? change->lost + change->gained : 2 * self->key_words);
    if (!VECTOR_RESIZE(self->seen, change->first_seen + size))
        return false;
    int *out = self->seen.at + change->first_seen;
    for (size_t i = 0; listed && i < size; i++)
        out[i] = self->sorted[i];
    for (size_t w = 0; !listed && w < size / 2; w++) {
        out[w] = old.first[w * old.stride];
        out[size / 2 + w] = new.first[w * new.stride];
    }
    return true;
}

static bool count_in_census(tracker *self, const agent_change *change, int kept)
{
    census *sums = &self->census;
    if (change->from != CROWDCUT_NONE) {
        sums->agents[change->from]--;
        sums->load[change->from] -= change->old_weight;
    }
    if (change->to != CROWDCUT_NONE) {
        sums->agents[change->to]++;
        sums->load[change->to] += change->new_weight;
    }
    /* From another sector, even what stays in sight is seen anew. */
    const int renewed = change->from == change->to ? 0 : kept;
    return census_see(sums, change->from, self->sorted, change->lost, -1) &&
           census_see(sums, change->from, self->old_seen, renewed, -1) &&
           census_see(sums, change->to, self->old_seen, renewed, +1) &&
           census_see(sums, change->to, self->sorted + change->lost, change->gained, +1);
}

/* Lists the change, if there is one. */
static bool record(tracker *self, agent_change change, key_words old, key_words new)
{
    const int kept =
        self->what & (TRACK_SIGHT | TRACK_CENSUS) ? compare_sight(self, &change, old, new) : 0;
    const bool stayed = change.from == change.to && change.old_weight == change.new_weight;
    if (stayed && !change.lost && !change.gained)
        return true;
    if (self->what & TRACK_CENSUS && !count_in_census(self, &change, kept))
        return false;
    if (self->what & TRACK_SIGHT)
        return store_sight(self, &change, old, new) && VECTOR_PUSH(self->changes, change);
    return stayed || VECTOR_PUSH(self->changes, change);
}

static agent_change state_of(const agent_words *table, size_t agent)
{
    return (agent_change){.slot = *word(table, SLOT, agent),
                          .from = *word(table, SECTOR, agent),
                          .to = CROWDCUT_NONE,
                          .old_weight = (uint32_t)*word(table, WEIGHT, agent)};
}

static void admit(tracker *self, size_t agent)
{
    for (int w = 0; w < self->words; w++)
        *word(&self->now, w, agent) = 0;
    *word(&self->now, SECTOR, agent) = CROWDCUT_NONE;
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

/* Lines the table up with the next frame's ids, and records the departures. */
static bool align(tracker *self, const frame *next)
{
    const agent_words spare = self->before;
    self->before = self->now;
    self->now = spare;
    const agent_words *before = &self->before;
    agent_words *now = &self->now;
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
            if (!record(self, state_of(before, old), key_of(before, old), key_of(before, old)))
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

static uint32_t *box_low(const tracker *self, int axis, size_t agent)
{
    return (uint32_t *)word(&self->now, KEY + self->key_words + 2 * axis, agent);
}

static uint32_t *box_width(const tracker *self, int axis, size_t agent)
{
    return box_low(self, axis, agent) + self->now.stride;
}

/* Empties the boxes of those whose weight or named sector has changed, and flags all outside
 * theirs. */
VECTORISED static void flag_moved(const tracker *self, const frame *next, size_t first,
                                  size_t count, uint8_t *restrict flagged)
{
    uint32_t *restrict first_width = box_width(self, 0, first);
    const int32_t *restrict weight = word(&self->now, WEIGHT, first);
    const int32_t *restrict sector = word(&self->now, SECTOR, first);
    if (self->weighted)
        for (size_t i = 0; i < count; i++)
            first_width[i] =
                weight[i] == (int32_t)frame_weight(next, first + i) ? first_width[i] : 0;
    if (next->sector && self->key_words > 0)
        for (size_t i = 0; i < count; i++)
            first_width[i] = sector[i] == next->sector[first + i] ? first_width[i] : 0;
    for (int a = 0; a < self->axes; a++) {
        const uint32_t *restrict position = (const uint32_t *)next->position[a] + first;
        const uint32_t *low = box_low(self, a, first);
        const uint32_t *width = a == 0 ? first_width : box_width(self, a, first);
        for (size_t i = 0; i < count; i++)
            flagged[i] |= position[i] - low[i] >= width[i];
    }
}

static bool update(tracker *self, const frame *next, size_t agent, const int32_t *key)
{
    const agent_words *now = &self->now;
    agent_change change = state_of(now, agent);
    change.new_weight = frame_weight(next, agent);
    change.to = self->key_words == 0 ? 0
                : next->sector       ? next->sector[agent]
                                     : sight_home(&self->grid, key, SIGHT_BLOCK);
    if (change.to == CROWDCUT_NONE) {
        change.to = self->grid.geometry->locate(&self->grid, frame_coordinates(next, agent));
        *box_width(self, 0, agent) = 0;
    }
    if (!record(self, change, key_of(now, agent), (key_words){key, SIGHT_BLOCK}))
        return false;
    *word(now, SECTOR, agent) = change.to;
    *word(now, WEIGHT, agent) = (int32_t)change.new_weight;
    for (int w = 0; w < self->key_words; w++)
        *word(now, KEY + w, agent) = key[w * SIGHT_BLOCK];
    return true;
}

/* Gives up to SIGHT_BLOCK agents new keys and boxes. */
static void renew_boxes(tracker *self, const frame *next, const size_t *agents, size_t count)
{
    _Alignas(CACHE_LINE) int32_t position[CROWDCUT_MAX_AXES][SIGHT_BLOCK];
    _Alignas(CACHE_LINE) sight_boxes boxes;
    for (int a = 0; a < self->axes; a++)
        for (size_t i = 0; i < count; i++)
            position[a][i] = next->position[a][agents[i]];
    sight_keys(&self->grid, (const int32_t *const[]){position[0], position[1], position[2]}, count,
               self->keys, &boxes);
    for (int a = 0; a < self->axes; a++) {
        uint32_t *low = box_low(self, a, 0);
        uint32_t *width = box_width(self, a, 0);
        for (size_t i = 0; i < count; i++) {
            low[agents[i]] = (uint32_t)position[a][i] - (uint32_t)boxes.down[a][i];
            width[agents[i]] = (uint32_t)(boxes.down[a][i] + boxes.up[a][i] + 1);
        }
    }
}

static bool update_all(tracker *self, const frame *next, const size_t *agents, size_t count)
{
    int32_t differs[SIGHT_BLOCK];
    uint32_t *first_width = box_width(self, 0, 0);
    for (size_t i = 0; i < count; i++) {
        differs[i] = first_width[agents[i]] == 0;
        first_width[agents[i]] = UINT32_MAX;
    }
    if (self->key_words > 0)
        renew_boxes(self, next, agents, count);
    for (int w = 0; w < self->key_words; w++) {
        const int32_t *old = word(&self->now, KEY + w, 0);
        for (size_t i = 0; i < count; i++)
            differs[i] |= old[agents[i]] ^ self->keys[(size_t)w * SIGHT_BLOCK + i];
    }
    for (size_t i = 0; i < count; i++)
        if (differs[i] && !update(self, next, agents[i], self->keys + i))
            return false;
    return true;
}

static bool update_moved(tracker *self, const frame *next)
{
    size_t agents[SIGHT_BLOCK];
    size_t waiting = 0;
    for (size_t first = 0; first < next->count; first += SIGHT_BLOCK) {
        const size_t count = next->count - first < SIGHT_BLOCK ? next->count - first : SIGHT_BLOCK;
        uint64_t flagged[SIGHT_BLOCK / 8] = {0}; /* a byte an agent, lowest first */
        flag_moved(self, next, first, count, (uint8_t *)flagged);
        for (size_t w = 0; w < SIGHT_BLOCK / 8; w++)
            for (uint64_t flags = le64toh(flagged[w]); flags; flags &= flags - 1) {
                agents[waiting++] = first + 8 * w + (size_t)__builtin_ctzll(flags) / 8;
                if (waiting == SIGHT_BLOCK && !update_all(self, next, agents, waiting))
                    return false;
                waiting %= SIGHT_BLOCK;
            }
    }
    return waiting == 0 || update_all(self, next, agents, waiting);
}

crowdcut_status tracker_advance(tracker *self, const frame *next, tracked_frame *out,
                                crowdcut_error *err)
{
    self->changes.count = 0;
    self->seen.count = 0;
    self->seen_budget = SEEN_PER_AGENT * (next->count + self->now.ids.count);
    self->census.sight_changes.count = 0;
    self->weighted |= next->weight != NULL;
    const bool same_agents = next->count > 0 && next->count == self->now.ids.count &&
                             !memcmp(next->id, self->now.ids.at, next->count * sizeof *next->id);
    if ((!same_agents && !align(self, next)) || !update_moved(self, next))
        return fail_memory(err);
    *out = (tracked_frame){.frame = next,
                           .sector = word(&self->now, SECTOR, 0),
                           .slot = word(&self->now, SLOT, 0),
                           .slot_count = self->slot_count,
                           .changes = self->changes.at,
                           .change_count = self->changes.count,
                           .census = &self->census,
                           .tracker = self};
    return CROWDCUT_OK;
}

void tracker_checkpoint(tracker *self, crowdcut_archive *archive)
{
    agent_words *now = &self->now;
    ARCHIVE_VECTOR(archive, now->ids);
    ARCHIVE_VECTOR(archive, now->words);
    ARCHIVE_VECTOR(archive, self->free_slots);
    ARCHIVE(archive, self->slot_count);
    ARCHIVE(archive, self->weighted);
    now->stride = now->ids.count;
    /* The census follows from the agents, as if they had all just come. */
    for (size_t i = 0;
         archive->restoring && !archive->failed && self->what & TRACK_CENSUS && i < now->ids.count;
         i++) {
        const agent_change state = state_of(now, i);
        const agent_change arrival = {
            .from = CROWDCUT_NONE, .to = state.from, .new_weight = state.old_weight};
        archive->failed = !record(self, arrival, key_of(now, i), key_of(now, i));
    }
}
