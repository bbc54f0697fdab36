#include "harness/live/engine/holding.h"

#include <string.h>

#include "partitioners/core/status.h"

crowdcut_status holding_init(holding *self, mover *mover, const homes *homes, directory *directory,
                             post *post, size_t agent_bytes, crowdcut_error *err)
{
    const size_t missing = MAX(agent_bytes, mover->record_size) - mover->record_size;
    *self = (holding){.mover = mover,
                      .post = post,
                      .directory = directory,
                      .ballast_size = (missing + 7) / 8 * 8};
    TRY(tracker_create(homes->grid, &self->tracker, err));
    if (!homes->owner)
        return CROWDCUT_OK;
    TRY(census_create(homes->grid->sectors.count, &self->census, err));
    self->arrivals = pairs_create(homes->grid->sectors.count);
    return self->arrivals ? CROWDCUT_OK : fail_memory(err);
}

void holding_release(holding *self)
{
    if (self->mover)
        self->mover->destroy(self->mover);
    census_destroy(self->census);
    pairs_destroy(self->arrivals);
    tracker_destroy(self->tracker);
    g_free(self->born_in.bytes);
    g_free(self->ballast.bytes);
    g_free(self->leavers.bytes);
    g_free(self->records.bytes);
}

static void cover_slots(parcel *by_slot, size_t size)
{
    const size_t missing = size - by_slot->size;
    memset(parcel_extend(by_slot, missing), 1, missing);
}

/* Takes in the tracker's changes. Those who are new to this rank count as born in `born_in`. */
static crowdcut_status follow(holding *self, int64_t born_in, crowdcut_error *err)
{
    const tracked_frame *tracked = &self->tracked;
    cover_slots(&self->born_in, tracked->slot_count * sizeof born_in);
    cover_slots(&self->ballast, tracked->slot_count * self->ballast_size);
    for (size_t c = 0; c < tracked->change_count; c++) {
        const agent_change *change = &tracked->changes[c];
        self->load += (int64_t)change->new_weight - change->old_weight;
        if (change->from == CROWDCUT_NONE)
            ((int64_t *)self->born_in.bytes)[change->slot] = born_in;
    }
    directory_follow(self->directory, tracked);
    return self->census ? census_advance(self->census, tracked, err) : CROWDCUT_OK;
}

crowdcut_status holding_follow_moves(holding *self, crowdcut_error *err)
{
    TRY(tracker_advance(self->tracker, &self->mover->frame, &self->tracked, err));
    TRY(follow(self, self->mover->frame.index, err));
    return self->census ? census_count_arrivals(&self->tracked, self->arrivals, err) : CROWDCUT_OK;
}

static char *ballast_of(const holding *self, size_t agent)
{
    return self->ballast.bytes + (size_t)self->tracked.slot[agent] * self->ballast_size;
}

static int rank_of(const tracked_frame *tracked, destinations where, size_t agent)
{
    return where.rank[where.by_sector ? (size_t)tracked->sector[agent] : agent];
}

/* Spares most frames the pass over all agents. */
static bool may_anybody_leave(const holding *self, destinations where)
{
    for (size_t c = 0; !where.renewed && c < self->tracked.change_count; c++) {
        const int sector = self->tracked.changes[c].to;
        if (sector != CROWDCUT_NONE && where.rank[sector] != self->post->rank)
            return true;
    }
    return where.renewed;
}

/* Gives how many leave. */
static size_t pack_leavers(holding *self, destinations where, int64_t *migrations)
{
    const tracked_frame tracked = self->tracked;
    const size_t suspects = may_anybody_leave(self, where) ? tracked.frame->count : 0;
    const int here = self->post->rank;
    self->leavers.size = self->records.size = 0;
    for (size_t i = 0; i < suspects; i++)
        if (rank_of(&tracked, where, i) != here)
            PARCEL_ADD(&self->leavers, size_t, i);
    const size_t *leavers = (const void *)self->leavers.bytes;
    const size_t count = self->leavers.size / sizeof *leavers;
    if (count == 0)
        return 0;

    const size_t size = self->mover->record_size;
    char *records = parcel_extend(&self->records, count * size);
    self->mover->take(self->mover, leavers, count, records);
    for (size_t n = 0; n < count; n++) {
        const size_t i = leavers[n];
        parcel *to = &self->post->out[rank_of(&tracked, where, i)];
        memcpy(parcel_extend(to, size), records + n * size, size);
        memcpy(parcel_extend(to, self->ballast_size), ballast_of(self, i), self->ballast_size);
        *migrations += !holding_is_newcomer(self, i);
    }
    return count;
}

static void admit_arrivals(holding *self, const parcel *in)
{
    const size_t size = self->mover->record_size;
    self->records.size = 0;
    for (size_t at = 0; at < in->size; at += size + self->ballast_size)
        memcpy(parcel_extend(&self->records, size), in->bytes + at, size);
    if (in->size > 0)
        self->mover->merge(self->mover, self->records.bytes, self->records.size / size);
}

static size_t index_of(const frame *held, uint64_t id)
{
    size_t low = 0;
    for (size_t span = held->count; span > 1; span -= span / 2)
        low += held->id[low + span / 2] <= id ? span / 2 : 0;
    return low;
}

static void stow_ballast(const holding *self, const parcel *in)
{
    const size_t size = self->mover->record_size;
    for (size_t at = 0; at < in->size; at += size + self->ballast_size) {
        const size_t agent = index_of(self->tracked.frame, *(const uint64_t *)(in->bytes + at));
        memcpy(ballast_of(self, agent), in->bytes + at + size, self->ballast_size);
    }
}

crowdcut_status holding_migrate(holding *self, destinations where, int64_t *migrations,
                                crowdcut_error *err)
{
    post *post = self->post;
    const bool first = self->tracked.frame->index == 0;
    const size_t leavers = pack_leavers(self, where, migrations);
    post_surprise(post, first ? CHANNEL_PARTITIONING : CHANNEL_MIGRATION);
    if (leavers == 0 && post->in.size == 0)
        return CROWDCUT_OK;
    admit_arrivals(self, &post->in);
    TRY(tracker_exchange(self->tracker, &self->mover->frame, &self->tracked, err));
    TRY(follow(self, -1, err));
    if (self->ballast_size > 0)
        stow_ballast(self, &post->in);
    return CROWDCUT_OK;
}
