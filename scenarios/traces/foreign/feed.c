#include "scenarios/traces/foreign/feed.h"

#include "scenarios/traces/foreign/overlap.h"

/* Handing a smaller frame over takes longer than it saves, and a larger one much memory. */
enum { BUFFERS = 3, LEAST_ROWS = 1000, MOST_ROWS = 1000000 };

typedef struct buffer {
    GArray *rows;
    double stamp;
    crowdcut_status status;
    crowdcut_error err;
} buffer;

struct feed {
    reading *from;
    GThread *thread;
    GAsyncQueue *empty, *full; /* the feed itself in the first stops the thread */
    buffer *given;
    buffer buffers[BUFFERS];
};

/* Whether more may follow. */
static bool fill(const feed *self, buffer *into)
{
    into->status = reading_take_frame(self->from, into->rows, &into->stamp, &into->err);
    return into->status == CROWDCUT_OK && into->stamp < INFINITY;
}

static void *fill_all(void *context)
{
    feed *self = context;
    bool more = true;
    for (void *next; more && (next = g_async_queue_pop(self->empty)) != self;) {
        more = fill(self, next);
        g_async_queue_push(self->full, next);
    }
    return NULL;
}

feed *feed_start(reading *from)
{
    feed *self = g_new(feed, 1);
    *self = (feed){from, .empty = g_async_queue_new(), g_async_queue_new(), self->buffers};
    for (int b = 0; b < BUFFERS; b++) {
        self->buffers[b].rows = rows_new();
        if (b > 0)
            g_async_queue_push(self->empty, &self->buffers[b]);
    }
    return self;
}

void feed_stop(feed *self)
{
    g_async_queue_push_front(self->empty, self);
    g_clear_pointer(&self->thread, g_thread_join);
    for (int b = 0; b < BUFFERS; b++)
        g_array_unref(self->buffers[b].rows);
    g_async_queue_unref(self->empty);
    g_async_queue_unref(self->full);
    g_free(self);
}

crowdcut_status feed_take(feed *self, GArray **rows, double *stamp, crowdcut_error *err)
{
    if (self->thread) {
        g_async_queue_push(self->empty, self->given);
        self->given = g_async_queue_pop(self->full);
    } else if (fill(self, self->given) && self->from->options->threads > 1 &&
               self->given->rows->len >= LEAST_ROWS && self->given->rows->len <= MOST_ROWS)
        self->thread = g_thread_try_new("frames", fill_all, self, NULL);
    const buffer *next = self->given;
    *rows = next->rows;
    *stamp = next->stamp;
    return next->status == CROWDCUT_OK ? CROWDCUT_OK
                                       : crowdcut_fail(err, next->status, "%s", next->err.message);
}
