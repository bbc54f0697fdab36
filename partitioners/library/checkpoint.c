/* A checkpoint is a header, the state as it lies in memory, and a hash of both. The header names
 * everything that gives the state its shape, so that only a like partitioner takes it. */
#include <stdio.h>
#include <string.h>

#include "partitioners/core/status.h"
#include "partitioners/distributed/communicator.h"
#include "partitioners/library/partitioner.h"

enum { FORMAT_VERSION = 1, HEADER_SIZE = 320 };

/* FNV-1a. */
static uint64_t hash_of(const void *bytes, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    return hash;
}

static void describe(const crowdcut_partitioner *self, char header[HEADER_SIZE])
{
    const crowdcut_sectors *sectors = &self->grid->sectors;
    const ownership *owned = driver_ownership(self->driver);
    memset(header, 0, HEADER_SIZE);
    snprintf(header, HEADER_SIZE,
             "format %d of crowdcut %s, %.60s:level=%s, rank %d of %d, %d sectors, view %g, world "
             "and parameters %016llx",
             FORMAT_VERSION, CROWDCUT_VERSION, self->choice.type->name, owned->level->name,
             self->comm ? self->comm->rank : CROWDCUT_NONE, owned->ranks, sectors->count,
             sectors->view,
             (unsigned long long)(hash_of(&sectors->box, sizeof sectors->box) ^
                                  hash_of(sectors->periodic, sizeof sectors->periodic) ^
                                  hash_of(self->choice.params, sizeof self->choice.params)));
}

static crowdcut_status pass_state(crowdcut_partitioner *self, crowdcut_archive *archive,
                                  crowdcut_error *err)
{
    ARCHIVE(archive, self->frame.index);
    ARCHIVE_VECTOR(archive, self->slot_rank);
    ARCHIVE_VECTOR(archive, self->cell_owner);
    tracker_checkpoint(self->tracker, archive);
    TRY(driver_checkpoint(self->driver, archive, err));
    return archive->failed ? fail_memory(err) : CROWDCUT_OK;
}

crowdcut_status crowdcut_partitioner_save(crowdcut_partitioner *self, const void **bytes,
                                          size_t *size, crowdcut_error *err)
{
    if (self->broken)
        return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER,
                             "an earlier frame failed halfway, so there is no state to save");
    crowdcut_archive *archive = &self->checkpoint;
    archive->saved.count = 0;
    archive->failed = false;
    char header[HEADER_SIZE];
    describe(self, header);
    ARCHIVE(archive, header);
    TRY(pass_state(self, archive, err));
    uint64_t hash = hash_of(archive->saved.at, archive->saved.count);
    ARCHIVE(archive, hash);
    *bytes = archive->saved.at;
    *size = archive->saved.count;
    return archive->failed ? fail_memory(err) : CROWDCUT_OK;
}

static crowdcut_status check_saved(const crowdcut_partitioner *self, const char *bytes, size_t size,
                                   crowdcut_error *err)
{
    if (self->frame.index > 0 || self->broken)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "restore into a new partitioner, before its first frame");
    uint64_t hash = 0;
    if (size >= HEADER_SIZE + sizeof hash)
        memcpy(&hash, bytes + size - sizeof hash, sizeof hash);
    if (size < HEADER_SIZE + sizeof hash || hash != hash_of(bytes, size - sizeof hash))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the saved state is cut short or damaged; leave it out to start "
                             "afresh from the agents' present ranks");
    char header[HEADER_SIZE];
    describe(self, header);
    if (memcmp(header, bytes, HEADER_SIZE) != 0)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the state was saved as %.*s, but this is %s; use the same config, or "
                             "leave the state out to start afresh from the agents' present ranks",
                             HEADER_SIZE, bytes, header);
    return CROWDCUT_OK;
}

crowdcut_status crowdcut_partitioner_restore(crowdcut_partitioner *self, const void *bytes,
                                             size_t size, crowdcut_error *err)
{
    TRY(communicator_agree(self->comm, check_saved(self, bytes, size, err), err));
    crowdcut_archive archive = {.restoring = true,
                                .unread = (const char *)bytes + HEADER_SIZE,
                                .left = size - HEADER_SIZE - sizeof(uint64_t)};
    self->broken = true;
    TRY(communicator_agree(self->comm, pass_state(self, &archive, err), err));
    int64_t frames[] = {self->frame.index, -self->frame.index};
    communicator_reduce(self->comm, MPI_MAX, MPI_INT64_T, frames, 2);
    if (frames[0] != -frames[1])
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the ranks' states were saved after %lld to %lld frames; restore "
                             "those of one checkpoint",
                             (long long)-frames[1], (long long)frames[0]);
    self->broken = false;
    return CROWDCUT_OK;
}
