/* Saving and restoring with one function for each part of the state, which passes its members
 * through an archive that either writes or reads them. A failure sticks, and is checked at the end.
 */
#pragma once

#include "partitioners/core/memory.h"
#include "partitioners/crowdcut.h"

/* Starts as {0} to save. */
struct crowdcut_archive {
    bool restoring, failed;
    VECTOR(char) saved;
    const char *unread;
    size_t left;
};

#define ARCHIVE(archive, member) crowdcut_archive_bytes(archive, &(member), sizeof(member))
#define ARCHIVE_ARRAY(archive, array, count)                                                       \
    crowdcut_archive_bytes(archive, array, (size_t)(count) * sizeof *(array))

/* Passes a count of things of that size, and gives it. A count that cannot be right gives 0. */
size_t archive_count(crowdcut_archive *self, size_t count, size_t size);

#define ARCHIVE_VECTOR(archive, v)                                                                 \
    do {                                                                                           \
        const size_t archived = archive_count(archive, (v).count, sizeof *(v).at);                 \
        (archive)->failed |= !VECTOR_RESIZE(v, archived);                                          \
        ARCHIVE_ARRAY(archive, (v).at, (v).count);                                                 \
    } while (0)
