#include "harness/live/engine/local_agents.h"

#include <string.h>

#include "partitioners/core/status.h"

crowdcut_status local_init(local_agents *self, mover *mover, const ownership *owned, halo *halo,
                           size_t agent_bytes, crowdcut_error *err)
{
    const size_t migrating = padding_up_to(agent_bytes, mover->record_size);
    *self = (local_agents){.mover = mover,
                           .owned = owned,
                           .comm = halo->comm,
                           .halo = halo,
                           .padding_stride = MAX(migrating, halo->padding_size),
                           .migrating_padding = migrating};
    return tracker_create(owned->grid, owned->level->to_call | (halo->follow ? TRACK_SIGHT : 0),
                          &self->tracker, err);
}

void local_release(local_agents *self)
{
    if (self->mover)
        self->mover->destroy(self->mover);
    free(self->ranks.at);
    tracker_destroy(self->tracker);
    free(self->born_in.at);
    free(self->padding.at);
    free(self->emigrants.at);
    free(self->records.at);
}

static void cover_slots(buffer *by_slot, size_t size)
{
    const size_t missing = size - by_slot->count;
    memset(buffer_extend(by_slot, missing), 1, missing);
}

/* Takes in the tracker's changes. Those who are new to this rank count as born in `born_in`. */
static void follow(local_agents *self, int64_t born_in)
{
    const tracked_frame *tracked = &self->tracked;
    cover_slots(&self->born_in, tracked->slot_count * sizeof born_in);
    cover_slots(&self->padding, tracked->slot_count * self->padding_stride);
    for (size_t c = 0; c < tracked->change_count; c++) {
        const agent_change *change = &tracked->changes[c];
        self->load += (int64_t)change->new_weight - change->old_weight;
        if (change->from == CROWDCUT_NONE)
            ((int64_t *)self->born_in.at)[change->slot] = born_in;
    }
    if (self->halo->follow)
        self->halo->follow(self->halo, tracked);
}

crowdcut_status local_follow_moves(local_agents *self, crowdcut_error *err)
{
    TRY(tracker_advance(self->tracker, &self->mover->frame, &self->tracked, err));
    follow(self, ++self->step);
    return CROWDCUT_OK;
}

halo_source local_halo_source(const local_agents *self)
{
    return (halo_source){&self->tracked, self->padding.at, self->padding_stride};
}

static char *padding_of(const local_agents *self, size_t agent)
{
    return self->padding.at + (size_t)self->tracked.slot[agent] * self->padding_stride;
}

static bool is_newcomer(const local_agents *self, size_t agent)
{
    const int64_t *born_in = (const void *)self->born_in.at;
    return born_in[self->tracked.slot[agent]] == self->step;
}

static int *room_for_ranks(local_agents *self)
{
    self->ranks.count = 0;
    return buffer_extend(&self->ranks, self->tracked.frame->count * sizeof(int));
}

const int *local_present_ranks(local_agents *self)
{
    int *rank = room_for_ranks(self);
    for (size_t i = 0; i < self->tracked.frame->count; i++)
        rank[i] = is_newcomer(self, i) ? CROWDCUT_NONE : self->comm->rank;
    return rank;
}

/* A migrant travels as its record and then its padding. Leaves their ranks in self->ranks. */
static crowdcut_records pack_emigrants(local_agents *self, int64_t *migrations)
{
    const size_t candidates = self->tracked.frame->count;
    int *rank = room_for_ranks(self);
    self->owned->level->place(self->owned, &self->tracked, rank);
    const int here = self->comm->rank;
    self->emigrants.count = self->records.count = 0;
    for (size_t i = 0; i < candidates; i++)
        if (rank[i] != here)
            BUFFER_PUSH(&self->emigrants, size_t, i);
    const size_t *emigrants = (const void *)self->emigrants.at;
    const size_t count = self->emigrants.count / sizeof *emigrants;
    const size_t size = self->mover->record_size;
    const size_t padded = size + self->migrating_padding;
    char *records = buffer_extend(&self->records, count * padded);
    if (count > 0)
        self->mover->take(self->mover, emigrants, count, records);
    for (size_t n = 0; n < count; n++) {
        rank[n] = rank[emigrants[n]];
        *migrations += !is_newcomer(self, emigrants[n]);
    }
    for (size_t n = count; padded > size && n-- > 0;) {
        memmove(records + n * padded, records + n * size, size);
        memcpy(records + n * padded + size, padding_of(self, emigrants[n]), padded - size);
    }
    return (crowdcut_records){count, padded, records};
}

static void unpack_immigrants(local_agents *self, crowdcut_records came)
{
    self->records.count = 0;
    for (size_t n = 0; n < came.count; n++)
        buffer_append(&self->records, (const char *)came.bytes + n * came.size,
                      self->mover->record_size);
    if (came.count > 0)
        self->mover->merge(self->mover, self->records.at, came.count);
}

static size_t index_of(const frame *local, uint64_t id)
{
    size_t low = 0;
    for (size_t span = local->count; span > 1; span -= span / 2)
        low += local->id[low + span / 2] <= id ? span / 2 : 0;
    return low;
}

static void unpack_padding(const local_agents *self, crowdcut_records came)
{
    for (size_t n = 0; n < came.count; n++) {
        const char *record = (const char *)came.bytes + n * came.size;
        memcpy(padding_of(self, index_of(self->tracked.frame, *(const uint64_t *)record)),
               record + self->mover->record_size, self->migrating_padding);
    }
}

crowdcut_status local_migrate(local_agents *self, int64_t *migrations, crowdcut_error *err)
{
    const bool first = self->tracked.frame->index == 0;
    crowdcut_records migrants = pack_emigrants(self, migrations);
    const size_t left = migrants.count;
    TRY(comm_send_records(self->comm, first ? CHANNEL_PARTITIONING : CHANNEL_MIGRATION,
                          (const void *)self->ranks.at, &migrants, err));
    if (left == 0 && migrants.count == 0)
        return CROWDCUT_OK;
    unpack_immigrants(self, migrants);
    TRY(tracker_advance(self->tracker, &self->mover->frame, &self->tracked, err));
    follow(self, -1);
    if (self->migrating_padding > 0)
        unpack_padding(self, migrants);
    return CROWDCUT_OK;
}
