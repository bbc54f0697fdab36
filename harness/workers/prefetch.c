/* Frames are copied into buffers that go to and fro between two queues. A buffer holds many small
 * frames, since waking a thread takes as long as replaying one of them. */
#include "harness/workers/prefetch.h"

#include <glib.h>
#include <stdatomic.h>

enum { BUFFERS = 3, BUFFER_FRAMES = 64, BUFFER_AGENTS = 1 << 16 };
enum { ARRAYS = 5 + CROWDCUT_MAX_AXES };

typedef struct stored_frame {
    frame frame;
    GByteArray *arrays[ARRAYS];
} stored_frame;

typedef struct buffer {
    stored_frame frames[BUFFER_FRAMES];
    int count, taken;
    bool last;
} buffer;

struct prefetch {
    source *source;
    GThread *thread;
    GAsyncQueue *empty, *full;
    atomic_bool stopping;
    crowdcut_status status; /* with which the last buffer ends */
    crowdcut_error error;
    buffer *current;
    buffer buffers[BUFFERS];
};

static const void *copy(GByteArray **into, const void *data, size_t size)
{
    if (!data)
        return NULL;
    *into = *into ? g_byte_array_set_size(*into, 0) : g_byte_array_sized_new(1);
    return g_byte_array_append(*into, data, (guint)size)->data;
}

static void store(stored_frame *self, const frame *from)
{
    GByteArray **array = self->arrays;
    frame *to = &self->frame;
    *to = *from;
    to->id = copy(array++, from->id, from->count * sizeof *from->id);
    to->weight = copy(array++, from->weight, from->count * sizeof *from->weight);
    to->rank = copy(array++, from->rank, from->count * sizeof *from->rank);
    to->sector = copy(array++, from->sector, from->count * sizeof *from->sector);
    to->box = copy(array++, from->box, sizeof *from->box);
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        to->position[a] = copy(array++, from->position[a], from->count * sizeof *from->x);
}

static void release(stored_frame *self)
{
    for (int a = 0; a < ARRAYS; a++)
        g_clear_pointer(&self->arrays[a], g_byte_array_unref);
}

static void fill(prefetch *self, buffer *into)
{
    const int before = into->count;
    into->count = into->taken = 0;
    for (size_t agents = 0; !into->last && into->count < BUFFER_FRAMES && agents < BUFFER_AGENTS;) {
        const frame *next = NULL;
        if (!self->stopping)
            self->status = source_next(self->source, &next, &self->error);
        into->last = self->status != CROWDCUT_OK || !next;
        if (!into->last) {
            store(&into->frames[into->count++], next);
            agents += next->count;
        }
    }
    for (int f = into->count; f < before; f++)
        release(&into->frames[f]);
}

static void *produce(void *data)
{
    prefetch *self = data;
    for (bool last = false; !last;) {
        buffer *next = g_async_queue_pop(self->empty);
        fill(self, next);
        last = next->last;
        g_async_queue_push(self->full, next);
    }
    return NULL;
}

prefetch *prefetch_start(source *from)
{
    prefetch *self = g_new0(prefetch, 1);
    self->source = from;
    self->empty = g_async_queue_new();
    self->full = g_async_queue_new();
    self->current = self->buffers;
    for (int b = 1; b < BUFFERS; b++)
        g_async_queue_push(self->empty, &self->buffers[b]);
    self->thread = g_thread_new("crowdcut-source", produce, self);
    return self;
}

crowdcut_status prefetch_next(prefetch *self, const frame **out, crowdcut_error *err)
{
    while (self->current->taken == self->current->count && !self->current->last) {
        g_async_queue_push(self->empty, self->current);
        self->current = g_async_queue_pop(self->full);
    }
    buffer *now = self->current;
    *out = now->taken < now->count ? &now->frames[now->taken++].frame : NULL;
    if (*out || self->status == CROWDCUT_OK)
        return CROWDCUT_OK;
    return crowdcut_fail(err, self->status, "%s", self->error.message);
}

void prefetch_stop(prefetch *self)
{
    if (!self)
        return;
    self->stopping = true;
    g_async_queue_push(self->empty, self->current);
    g_thread_join(self->thread);
    g_async_queue_unref(self->empty);
    g_async_queue_unref(self->full);
    for (int b = 0; b < BUFFERS; b++)
        for (int f = 0; f < BUFFER_FRAMES; f++)
            release(&self->buffers[b].frames[f]);
    g_free(self);
}
