#include "scenarios/traces/native/column.h"

#include "partitioners/core/simd.h"

enum { MAX_PLANES = 4 };

typedef struct column_head {
    uint16_t coasts; /* 1 predicts the same step again, 0 the same value */
    uint16_t planes; /* how many low bytes of every residual follow, a plane each */
    uint32_t patches;
} column_head;

/* A residual that the planes cannot hold. */
typedef struct patch {
    uint32_t index, residual;
} patch;

/* Maps 0, -1, 1, -2, ... to 0, 1, 2, 3, ... */
static inline uint32_t fold(uint32_t value)
{
    return value << 1 ^ -(value >> 31);
}

static inline uint32_t unfold(uint32_t residual)
{
    return residual >> 1 ^ -(residual & 1);
}

/* Each agent has one vote, so that a few jumps do not decide for everyone. */
VECTORISED static bool coasting_predicts_better(const column *self, const uint32_t *next,
                                                size_t count)
{
    int64_t gain = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t step = next[i] - self->value[i];
        const uint32_t resting = fold(step);
        const uint32_t coasting = fold(step - self->step[i]);
        gain += (coasting < resting) - (resting < coasting);
    }
    return gain > 0;
}

VECTORISED static void find_residuals(uint32_t *restrict value, uint32_t *restrict step,
                                      const uint32_t *next, size_t count, uint32_t kept,
                                      uint32_t *restrict residual)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t moved = next[i] - value[i];
        residual[i] = fold(moved - (step[i] & kept));
        step[i] = moved;
        value[i] = next[i];
    }
}

VECTORISED static void apply_residuals(uint32_t *restrict value, uint32_t *restrict step,
                                       const uint32_t *residual, size_t count, uint32_t kept)
{
    for (size_t i = 0; i < count; i++) {
        step[i] = (step[i] & kept) + unfold(residual[i]);
        value[i] += step[i];
    }
}

VECTORISED static uint32_t count_above(const uint32_t *residual, size_t count, uint32_t most)
{
    uint32_t above = 0;
    for (size_t i = 0; i < count; i++)
        above += residual[i] > most;
    return above;
}

VECTORISED static void split_plane(const uint32_t *residual, size_t count, unsigned shift,
                                   uint8_t *restrict plane)
{
    for (size_t i = 0; i < count; i++)
        plane[i] = (uint8_t)(residual[i] >> shift);
}

VECTORISED static void join_planes(const uint8_t *planes, unsigned plane_count, size_t count,
                                   uint32_t *restrict residual)
{
    if (plane_count == 0)
        memset(residual, 0, count * sizeof *residual);
    else
        for (size_t i = 0; i < count; i++)
            residual[i] = planes[i];
    for (unsigned p = 1; p < plane_count; p++)
        for (size_t i = 0; i < count; i++)
            residual[i] |= (uint32_t)planes[p * count + i] << 8 * p;
}

static uint32_t most_in(unsigned planes)
{
    return (uint32_t)((UINT64_C(1) << 8 * planes) - 1);
}

void column_encode(column *self, const uint32_t *next, size_t count, uint32_t *scratch,
                   GByteArray *bytes)
{
    column_head head = {.coasts = coasting_predicts_better(self, next, count)};
    find_residuals(self->value, self->step, next, count, head.coasts ? UINT32_MAX : 0, scratch);
    /* A sparse plane packs to little, so patches pay only while they are few. */
    while ((head.patches = count_above(scratch, count, most_in(head.planes))) > count / 64)
        head.planes++;

    g_byte_array_append(bytes, (const uint8_t *)&head, sizeof head);
    for (unsigned p = 0; p < head.planes; p++) {
        g_byte_array_set_size(bytes, bytes->len + (guint)count);
        split_plane(scratch, count, 8 * p, bytes->data + bytes->len - count);
    }
    const uint32_t most = most_in(head.planes);
    for (uint32_t i = 0, left = head.patches; left > 0; i++)
        if (scratch[i] > most) {
            g_byte_array_append(bytes, (const uint8_t *)&(patch){i, scratch[i]}, sizeof(patch));
            left--;
        }
}

bool column_decode(column *self, cursor *bytes, size_t count, uint32_t *scratch)
{
    column_head head;
    if (!cursor_read(bytes, &head, sizeof head) || head.planes > MAX_PLANES)
        return false;
    const uint8_t *planes = cursor_take(bytes, head.planes * count);
    if (!planes)
        return false;
    join_planes(planes, head.planes, count, scratch);
    for (uint32_t p = 0; p < head.patches; p++) {
        patch fix;
        if (!cursor_read(bytes, &fix, sizeof fix) || fix.index >= count)
            return false;
        scratch[fix.index] = fix.residual;
    }
    apply_residuals(self->value, self->step, scratch, count, head.coasts ? UINT32_MAX : 0);
    return true;
}
