#include "partitioners/core/frame.h"

#include "partitioners/core/simd.h"

static inline uint32_t mix(uint32_t hash, uint32_t value)
{
    hash = (hash ^ value) * 0x9e3779b1U;
    return hash ^ hash >> 15;
}

/* 32-bit steps vectorise well, and a sum of many such hashes still fills 64 bits. */
static inline uint32_t agent_hash(const frame *self, size_t i, uint32_t salt)
{
    uint32_t hash = mix(salt + (uint32_t)(self->id[i] >> 32) * 0x85ebca6bU, (uint32_t)self->id[i]);
    hash = mix(hash, (uint32_t)self->x[i]);
    return mix(hash, (uint32_t)self->y[i]);
}

VECTORISED uint64_t frame_checksum(const frame *self)
{
    const uint32_t salt = mix(0xc2b2ae35U, (uint32_t)self->index);
    uint64_t sum = 0;
    if (self->between)
        return 0;
    if (self->z)
        for (size_t i = 0; i < self->count; i++)
            sum += mix(mix(agent_hash(self, i, salt), (uint32_t)self->z[i]), frame_weight(self, i));
    else if (self->weight)
        for (size_t i = 0; i < self->count; i++)
            sum += mix(agent_hash(self, i, salt), self->weight[i]);
    else
        for (size_t i = 0; i < self->count; i++)
            sum += mix(agent_hash(self, i, salt), 1);
    return sum * 0x9e3779b97f4a7c15U;
}
