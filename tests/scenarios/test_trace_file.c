/* The .trace format: what goes in comes out, and damage is named. */
#include <criterion/criterion.h>

#include "scenarios/traces/native/trace.h"
#include "scenarios/traces/single.h"
#include "tests/support/scratch.h"

enum { IDS = 300 };

/* Agents that walk, jump, leave and return at random, with weights and ranks that come and go. */
typedef struct wanderers {
    source base;
    GRand *random;
    uint32_t place[IDS][2];
    bool present[IDS];
    uint64_t id[IDS];
    int32_t x[IDS], y[IDS];
    uint32_t weight[IDS];
    int rank[IDS];
    frame frame;
} wanderers;

static crowdcut_status wander(source *base, const frame **out, crowdcut_error *err)
{
    (void)err;
    wanderers *self = (wanderers *)base;
    GRand *random = self->random;
    const int turnover = (int[]){0, 0, 2, 50, 100}[g_rand_int_range(random, 0, 5)];
    const int stride = 1 << g_rand_int_range(random, 0, 31);
    const bool empty = g_rand_int_range(random, 0, 10) == 0;
    size_t count = 0;
    for (uint32_t i = 0; i < IDS; i++) {
        self->present[i] ^= g_rand_int_range(random, 0, 100) < turnover;
        self->place[i][0] += (uint32_t)g_rand_int_range(random, 0, stride);
        self->place[i][1] += g_rand_int_range(random, 0, 200) ? i : g_rand_int(random);
        self->id[count] = i * (UINT64_MAX / (IDS - 1));
        self->x[count] = (int32_t)self->place[i][0];
        self->y[count] = (int32_t)self->place[i][1];
        self->weight[count] = 1 + self->place[i][0] % FRAME_MAX_WEIGHT;
        self->rank[count] = (int)(i % 9) - 1;
        count += self->present[i] && !empty;
    }
    const int64_t index = self->frame.index + 1;
    self->frame = (frame){
        index,  0.1 * (double)index, g_rand_double_range(random, 0.5, 3), count, self->id, self->x,
        self->y};
    self->frame.weight = g_rand_boolean(random) ? self->weight : NULL;
    self->frame.rank = index > 5 ? self->rank : NULL;
    *out = index < base->info.frames ? &self->frame : NULL;
    return CROWDCUT_OK;
}

static void destroy_wanderers(source *base)
{
    g_rand_free(((wanderers *)base)->random);
    g_free(base);
}

static source *make_wanderers(uint32_t seed, int64_t frames)
{
    wanderers *self = g_new(wanderers, 1);
    *self = (wanderers){{{.frames = frames,
                          .frame_dt_s = 0.1,
                          .ticks_per_frame = 1,
                          .scale = {.origin = {5, -5}, .per_unit = 1000},
                          .world = {0, 0, 90, 60, 30, 7}},
                         wander,
                         .destroy = destroy_wanderers},
                        g_rand_new_with_seed(seed),
                        .frame = {.index = -1}};
    return &self->base;
}

static const char *record_wanderers(uint32_t seed, int64_t frames)
{
    const char *path = scratch_path("wanderers.trace");
    g_autoptr(source) from = make_wanderers(seed, frames);
    crowdcut_error err;
    cr_assert_eq(trace_write(from, NULL, path, &err), CROWDCUT_OK, "%s", err.message);
    return path;
}

static bool same(const void *a, const void *b, size_t size)
{
    return a && b ? memcmp(a, b, size) == 0 : a == b;
}

Test(trace_file, any_frames_come_back_exactly)
{
    for (uint32_t seed = 0; seed < 10; seed++) {
        crowdcut_error err;
        g_autoptr(source) made = make_wanderers(seed, 40 * seed);
        g_autoptr(source) read = NULL;
        cr_assert_eq(
            source_open(record_wanderers(seed, 40 * seed), &(source_options){0}, &read, &err),
            CROWDCUT_OK, "%s", err.message);
        cr_assert_eq(read->info.frames, made->info.frames);
        cr_assert_eq(read->info.world.view, 7);
        for (const frame *a = NULL, *b = NULL;;) {
            source_next(made, &a, &err);
            cr_assert_eq(source_next(read, &b, &err), CROWDCUT_OK, "%s", err.message);
            cr_assert_eq(!a, !b);
            if (!a)
                break;
            const size_t size = 4 * a->count;
            cr_assert(a->index == b->index && a->time_s == b->time_s && a->ticks == b->ticks &&
                          a->count == b->count && same(a->id, b->id, 2 * size) &&
                          same(a->x, b->x, size) && same(a->y, b->y, size) &&
                          same(a->weight, b->weight, size) && same(a->rank, b->rank, size),
                      "seed %u, frame %ld", seed, a->index);
        }
    }
}

static crowdcut_status read_bytes(const char *bytes, size_t size, crowdcut_error *err)
{
    const char *path = scratch_path("changed.trace");
    FILE *file = fopen(path, "wb");
    fwrite(bytes, 1, size, file);
    fclose(file);
    g_autoptr(source) read = NULL;
    crowdcut_status status = trace_open(path, &read, err);
    for (const frame *next = &(frame){0}; status == CROWDCUT_OK && next;)
        status = source_next(read, &next, err);
    return status;
}

Test(trace_file, every_changed_byte_and_every_cut_is_noticed)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    g_file_get_contents(record_wanderers(3, 3), &bytes, &size, NULL);
    crowdcut_error err;
    cr_assert_eq(read_bytes(bytes, size, &err), CROWDCUT_OK);
    for (size_t at = 0; at < size; at++) {
        cr_assert_eq(read_bytes(bytes, at, &err), CROWDCUT_ERR_INPUT, "cut at %zu", at);
        cr_assert(strstr(err.message, "truncated"), "cut at %zu: %s", at, err.message);
        bytes[at] ^= 2;
        cr_assert_eq(read_bytes(bytes, size, &err), CROWDCUT_ERR_INPUT, "byte %zu", at);
        const char *cause = at / 4 == 2 ? "newer" : at >= size - 8 ? "truncated" : "damaged";
        cr_assert(strstr(err.message, cause), "byte %zu: %s", at, err.message);
        bytes[at] ^= 2;
    }
}
