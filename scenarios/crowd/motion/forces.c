/* The spatial hash lays the rows of a grid of cells round a ring of buckets, each row a fixed
 * stride on from the one below. Agents that are close in the ring therefore have all their
 * neighbours in three stretches of it, and a block of them meets each candidate in one vector
 * operation. Strangers that share a bucket are out of range, and add nothing. */
#include "scenarios/crowd/motion/forces.h"

#include <string.h>

#include "partitioners/core/simd.h"

enum { BLOCK = 16, CHUNK = 64 * BLOCK, RANGE = (int)(CROWD_RANGE_M)*METRE };

/* The force is FORCE_ONE at about half a metre, and is softened within the core. */
static const float STIFFNESS = 0.25F, CORE = 0.3F * METRE;
/* A body of 0.4 m, and what it may close in on another before its next look. */
static const float WIDTH = 0.43F * METRE;

static inline bool has_wide_vectors(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx512f");
#else
    return false;
#endif
}

static inline uint32_t stride_of(int bits)
{
    return 0x61c88647U >> (32 - bits) | 1; /* the golden section keeps near rows far apart */
}

static inline uint32_t bucket_of(int32_t x, int32_t y, int bits)
{
    const uint32_t column = (uint32_t)(x + FARTHEST_UNITS) / RANGE;
    const uint32_t row = (uint32_t)(y + FARTHEST_UNITS) / RANGE;
    return (row * stride_of(bits) + column) & ((1U << bits) - 1);
}

static void make_room(forces *self, size_t count)
{
    self->count = count;
    self->bits = (int)g_bit_storage(MAX(count, BLOCK));
    if (count <= self->capacity && count >= self->capacity / 4)
        return;
    self->capacity = count + count / 4;
    const size_t padded = self->capacity + BLOCK;
    self->bucket_start = g_renew(uint32_t, self->bucket_start, 2 * padded + 1);
    self->slot = g_renew(uint32_t, self->slot, padded);
    self->x = g_renew(int32_t, self->x, padded);
    self->y = g_renew(int32_t, self->y, padded);
    self->net = g_renew(force, self->net, padded);
}

VECTORISED static box reach_of(const agents *own)
{
    box b = box_round((point){own->x[0], own->y[0]}, 0);
    for (size_t i = 0; i < own->count; i++)
        b = box_union(b, box_round((point){own->x[i], own->y[i]}, 0));
    return box_widen(b, RANGE);
}

static void keep_near_halo(forces *self, const agents *own, const crowd_position *halo,
                           size_t halo_count)
{
    if (!self->near_halo)
        self->near_halo = g_array_new(FALSE, FALSE, sizeof(point));
    g_array_set_size(self->near_halo, (guint)halo_count);
    const box reach = halo_count > 0 ? reach_of(own) : (box){0};
    guint kept = 0;
    for (size_t i = 0; i < halo_count; i++) {
        const point p = {halo[i].x, halo[i].y};
        g_array_index(self->near_halo, point, kept) = p;
        kept += box_holds(reach, p);
    }
    g_array_set_size(self->near_halo, kept);
}

VECTORISED static void sort_into_buckets(const forces *self, const agents *own)
{
    const point *halo = (const point *)self->near_halo->data;
    const size_t own_count = own->count;
    const size_t count = self->count;
    const int bits = self->bits;
    uint32_t *start = self->bucket_start;
    uint32_t *slot = self->slot;
    for (size_t i = 0; i < own_count; i++)
        slot[i] = bucket_of(own->x[i], own->y[i], bits);
    for (size_t i = own_count; i < count; i++)
        slot[i] = bucket_of(halo[i - own_count].x, halo[i - own_count].y, bits);

    memset(start, 0, sizeof *start << bits);
    for (size_t i = 0; i < count; i++)
        start[slot[i]]++;
    uint32_t sum = 0;
    for (size_t bucket = 0; bucket < 1U << bits; bucket++)
        start[bucket] = sum += start[bucket];

    /* In a loop of their own, many of these cache misses overlap. */
    for (size_t i = 0; i < count; i++)
        slot[i] = --start[slot[i]];
    for (size_t i = 0; i < own_count; i++) {
        self->x[slot[i]] = own->x[i];
        self->y[slot[i]] = own->y[i];
    }
    for (size_t i = own_count; i < count; i++) {
        self->x[slot[i]] = halo[i - own_count].x;
        self->y[slot[i]] = halo[i - own_count].y;
    }
    memset(self->x + count, 0, BLOCK * sizeof *self->x);
    memset(self->y + count, 0, BLOCK * sizeof *self->y);
}

/* Where a bucket starts, counting on through further turns of the ring. */
static inline size_t ring_position(const forces *self, uint32_t bucket)
{
    return (bucket >> self->bits) * self->count +
           self->bucket_start[bucket & ((1U << self->bits) - 1)];
}

/* Unsigned, so that a huge pile of agents wraps the same way everywhere. */
typedef struct block_sums {
    uint32_t x[BLOCK], y[BLOCK], contact[BLOCK], overlap_x[BLOCK], overlap_y[BLOCK];
} block_sums;

/* Its square is the force for each unit of distance, which falls about as the inverse cube. */
static inline float nearness(float squared_distance)
{
    return sqrtf(STIFFNESS * FORCE_ONE / METRE) * METRE * METRE / (squared_distance + CORE * CORE);
}

/* Positive floats are ordered as their bits are, and the maximum of those is one instruction. */
static inline float excess(float value, float least)
{
    union {
        float real;
        int32_t bits;
    } a = {value}, b = {least};
    a.bits = MAX(a.bits, b.bits);
    return a.real - least;
}

/* Needs neither a branch nor a square root. The force ends at RANGE, and the overlap at WIDTH. */
static inline void add_pair(block_sums *sums, size_t lane, float x, float y, bool with_overlap)
{
    const float near = nearness(x * x + y * y);
    const float within_range = excess(near, nearness((float)RANGE * RANGE));
    const float strength = within_range * within_range;
    sums->x[lane] += (uint32_t)(int32_t)(strength * x);
    sums->y[lane] += (uint32_t)(int32_t)(strength * y);
    sums->contact[lane] += (uint32_t)(int32_t)strength;
    const float depth = with_overlap ? excess(near, nearness(WIDTH * WIDTH)) : 0;
    sums->overlap_x[lane] += (uint32_t)(int32_t)(depth * x);
    sums->overlap_y[lane] += (uint32_t)(int32_t)(depth * y);
}

/* To half the depth of a shallow overlap. A deep one gives more than an agent can move. */
static inline uint32_t overlap_length(uint32_t sum)
{
    const float unit =
        (WIDTH * WIDTH + CORE * CORE) / (4 * WIDTH * WIDTH * nearness(WIDTH * WIDTH));
    return (uint32_t)(int32_t)(unit * (float)(int32_t)sum);
}

/* Of two agents at this distance. */
static inline uint32_t contact_at(float distance)
{
    const float within_range =
        excess(nearness(distance * distance), nearness((float)RANGE * RANGE));
    return (uint32_t)(within_range * within_range);
}

/* Tells whether any agent has so much contact that it may overlap another. */
G_ALWAYS_INLINE static inline bool compute_block(const forces *self, size_t first, size_t lanes,
                                                 bool with_overlap)
{
    const int32_t *x = self->x;
    const int32_t *y = self->y;
    const size_t last = MIN(first + lanes, self->count) - 1;
    const uint32_t stride = stride_of(self->bits);
    const uint32_t below = (1U << self->bits) - stride;
    const uint32_t low = below + bucket_of(x[first], y[first], self->bits) - 1;
    const uint32_t high = below + bucket_of(x[last], y[last], self->bits) + 2;

    block_sums sums;
    for (size_t i = 0; i < lanes; i++) {
        sums.x[i] = sums.y[i] = sums.overlap_x[i] = sums.overlap_y[i] = 0;
        sums.contact[i] = -contact_at(0); /* each meets itself */
    }
    size_t at = ring_position(self, low);
    const size_t full_turn = at + self->count;
    for (uint32_t row = 0; row < 3; row++) {
        at = MAX(at, ring_position(self, low + row * stride));
        const size_t end = MIN(full_turn, ring_position(self, high + row * stride));
        while (at < end) {
            const size_t from = (uint32_t)at % (uint32_t)self->count;
            const size_t length = MIN(end - at, self->count - from);
            for (size_t j = from; j < from + length; j++)
#pragma omp simd
                for (size_t i = 0; i < lanes; i++)
                    add_pair(&sums, i, (float)(x[first + i] - x[j]), (float)(y[first + i] - y[j]),
                             with_overlap);
            at += length;
        }
    }
    uint32_t most_contact = 0;
    for (size_t i = 0; i < lanes; i++) {
        const uint32_t overlap =
            overlap_length(sums.overlap_x[i]) + (overlap_length(sums.overlap_y[i]) << 16);
        self->net[first + i] = (force){(int32_t)sums.x[i], (int32_t)sums.y[i],
                                       (int32_t)sums.contact[i], (int32_t)overlap};
        most_contact = MAX(most_contact, sums.contact[i]);
    }
    return most_contact >= contact_at(WIDTH);
}

/* Overlaps are a third of the work, and are sought only in and after a crowded block. */
G_ALWAYS_INLINE static inline void compute_range(const forces *self, size_t from, size_t to,
                                                 size_t lanes)
{
    bool is_crowded = false;
    for (size_t first = from; first < to; first += lanes)
        if (is_crowded || compute_block(self, first, lanes, false))
            is_crowded = compute_block(self, first, lanes, true);
}

/* A block that is wider than one vector would only meet more strangers. */
VECTORISED static void compute_blocks(const forces *self, size_t from, size_t to)
{
    if (has_wide_vectors())
        compute_range(self, from, to, BLOCK);
    else
        compute_range(self, from, to, BLOCK / 2);
}

void forces_compute(forces *self, const agents *own, const crowd_position *halo, size_t halo_count,
                    int threads)
{
    keep_near_halo(self, own, halo, halo_count);
    make_room(self, own->count + self->near_halo->len);
    sort_into_buckets(self, own);
#pragma omp parallel for num_threads(threads) schedule(static, 1)
    for (size_t first = 0; first < self->count; first += CHUNK)
        compute_blocks(self, first, MIN(first + CHUNK, self->count));
}

void forces_clear(forces *self)
{
    g_free(self->bucket_start);
    g_free(self->slot);
    g_free(self->x);
    g_free(self->y);
    g_free(self->net);
    g_clear_pointer(&self->near_halo, g_array_unref);
    *self = (forces){0};
}
