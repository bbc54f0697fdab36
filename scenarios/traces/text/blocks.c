/* The caller parses too whenever its next block is not ready. The threads are GLib's, since a
 * program that has started OpenMP's cannot fork safely. */
#include "scenarios/traces/text/blocks.h"

enum { SLOTS_PER_THREAD = 3 };

typedef struct slot {
    block block;
    bool is_ready;
} slot;

typedef struct helper {
    blocks *owner;
    GThread *thread;
} helper;

struct blocks {
    input *from;
    bool splits_lines;
    block_parser *parse;
    void *context;
    helper helpers[BLOCKS_MAX_THREADS];

    GMutex lock;
    GCond changed;
    int64_t taken, given, released;
    bool is_taking, ended;
    int slot_count;
    slot slots[];
};

static void take_text(const blocks *self, block *into)
{
    input *from = self->from;
    span lines = span_of("");
    into->first_line = from->line + 1;
    into->status = input_take_lines(from, self->splits_lines, &lines, &into->err);
    into->line_count = from->line + 1 - into->first_line;
    into->cut_short = from->cut_short;
    g_string_append_len(g_string_truncate(into->text, 0), lines.at, (gssize)lines.size);
    g_array_set_size(into->rows, 0);
    g_array_set_size(into->marks, 0);
}

/* Makes the next block, or else waits for a change. Holds the lock before and after. */
static void work(blocks *self, int thread)
{
    if (self->is_taking || self->ended || self->taken - self->released == self->slot_count) {
        g_cond_wait(&self->changed, &self->lock);
        return;
    }
    slot *own = &self->slots[self->taken++ % self->slot_count];
    self->is_taking = true;
    g_mutex_unlock(&self->lock);
    take_text(self, &own->block);
    g_mutex_lock(&self->lock);
    self->is_taking = false;
    self->ended |= own->block.text->len == 0;
    g_cond_broadcast(&self->changed);
    g_mutex_unlock(&self->lock);
    if (own->block.text->len > 0)
        self->parse(self->context, thread, &own->block);
    g_mutex_lock(&self->lock);
    own->is_ready = true;
    g_cond_broadcast(&self->changed);
}

static void *help(void *context)
{
    const helper *own = context;
    blocks *self = own->owner;
    g_mutex_lock(&self->lock);
    while (!self->ended)
        work(self, (int)(own - self->helpers));
    g_mutex_unlock(&self->lock);
    return NULL;
}

blocks *blocks_start(input *from, int threads, bool splits_lines, block_parser *parse,
                     void *context)
{
    const bool is_short = from->ended && from->unread.size <= INPUT_BLOCK_SIZE;
    threads = is_short ? 1 : CLAMP(threads, 1, BLOCKS_MAX_THREADS);
    const int count = threads > 1 ? SLOTS_PER_THREAD * threads : 1;
    blocks *self = g_malloc0(sizeof *self + (size_t)count * sizeof(slot));
    *self = (blocks){from, splits_lines, parse, context, .slot_count = count};
    g_mutex_init(&self->lock);
    g_cond_init(&self->changed);
    for (int s = 0; s < count; s++)
        self->slots[s].block = (block){g_string_new(NULL), .rows = rows_new(),
                                       .marks = g_array_new(FALSE, FALSE, sizeof(guint))};
    for (helper *each = self->helpers + 1; each < self->helpers + threads; each++) {
        each->owner = self;
        each->thread = g_thread_try_new("parser", help, each, NULL);
    }
    return self;
}

void blocks_stop(blocks *self)
{
    g_mutex_lock(&self->lock);
    self->ended = true;
    g_cond_broadcast(&self->changed);
    g_mutex_unlock(&self->lock);
    for (int t = 1; t < BLOCKS_MAX_THREADS; t++)
        g_clear_pointer(&self->helpers[t].thread, g_thread_join);
    for (int s = 0; s < self->slot_count; s++) {
        g_string_free(self->slots[s].block.text, TRUE);
        g_array_unref(self->slots[s].block.rows);
        g_array_unref(self->slots[s].block.marks);
    }
    g_mutex_clear(&self->lock);
    g_cond_clear(&self->changed);
    g_free(self);
}

crowdcut_status blocks_next(blocks *self, block **out, crowdcut_error *err)
{
    g_mutex_lock(&self->lock);
    if (self->released < self->given) {
        self->slots[self->released++ % self->slot_count].is_ready = false;
        g_cond_broadcast(&self->changed);
    }
    slot *next = &self->slots[self->given % self->slot_count];
    while (!next->is_ready)
        work(self, 0);
    /* The empty block at the end stays the next. */
    *out = next->block.text->len > 0 ? &next->block : NULL;
    self->given += *out != NULL;
    g_mutex_unlock(&self->lock);
    return next->block.status == CROWDCUT_OK
               ? CROWDCUT_OK
               : crowdcut_fail(err, next->block.status, "%s", next->block.err.message);
}
