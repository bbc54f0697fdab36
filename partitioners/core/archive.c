#include "partitioners/core/archive.h"

#include <string.h>

bool crowdcut_archive_restores(const crowdcut_archive *self)
{
    return self->restoring;
}

void crowdcut_archive_bytes(crowdcut_archive *self, void *bytes, size_t size)
{
    if (size == 0 || self->failed)
        return;
    self->failed =
        self->restoring ? size > self->left : !VECTOR_RESIZE(self->saved, self->saved.count + size);
    if (self->failed)
        return;
    if (self->restoring) {
        memcpy(bytes, self->unread, size);
        self->unread += size;
        self->left -= size;
    } else {
        memcpy(self->saved.at + self->saved.count - size, bytes, size);
    }
}

size_t archive_count(crowdcut_archive *self, size_t count, size_t size)
{
    ARCHIVE(self, count);
    self->failed |= self->restoring && count > self->left / size;
    return self->failed && self->restoring ? 0 : count;
}
