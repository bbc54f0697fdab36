#include "scenarios/traces/foreign/spool.h"

#include <math.h>
#include <unistd.h>

#include "partitioners/core/frame.h"
#include "partitioners/core/status.h"
#include "scenarios/io/file.h"
#include "scenarios/traces/foreign/page.h"

enum { BATCH_ROWS = 1 << 18 };

/* Rows in order of stamp. */
typedef struct run {
    size_t start;
    size_t next, end; /* the bytes of the file with its pages that are not yet read */
    row *rows;        /* of the page that was read last */
    size_t taken, count;
    double stamp; /* of the first row not taken; INFINITY at the end */
} run;

struct spool {
    nameless_file file;
    size_t written;
    double last_stamp; /* written */
    GArray *batch;     /* rows that wait to be sorted */
    GArray *runs;
    bool taking;
    page page;
};

spool *spool_create(void)
{
    spool *self = g_new0(spool, 1);
    self->last_stamp = -INFINITY;
    self->batch = rows_new();
    self->runs = g_array_new(FALSE, TRUE, sizeof(run));
    return self;
}

void spool_destroy(spool *self)
{
    for (guint r = 0; r < self->runs->len; r++)
        g_free(g_array_index(self->runs, run, r).rows);
    g_array_unref(self->runs);
    g_array_unref(self->batch);
    nameless_file_close(&self->file);
    g_free(self);
}

/* Continues the last run if it can, so a file in order of time makes only one. */
static crowdcut_status write_sorted(spool *self, const row *rows, size_t count, crowdcut_error *err)
{
    if (count == 0)
        return CROWDCUT_OK;
    if (self->written == 0)
        TRY(nameless_file_open(&self->file, err));
    if (self->written == 0 || rows[0].stamp < self->last_stamp)
        g_array_append_vals(self->runs, &(run){.start = self->written, .next = self->written}, 1);
    for (size_t done = 0; done < count; done += PAGE_ROWS) {
        page_pack(&self->page, rows + done, MIN(count - done, PAGE_ROWS));
        const size_t size = sizeof(page_head) + page_values_size(&self->page.head);
        TRY(nameless_file_append(&self->file, &self->page, size, err));
        self->written += size;
    }
    self->last_stamp = rows[count - 1].stamp;
    g_array_index(self->runs, run, self->runs->len - 1).end = self->written;
    return CROWDCUT_OK;
}

static crowdcut_status write_batch(spool *self, crowdcut_error *err)
{
    rows_sort(self->batch, BY_STAMP);
    TRY(write_sorted(self, rows_of(self->batch), self->batch->len, err));
    g_array_set_size(self->batch, 0);
    return CROWDCUT_OK;
}

static bool continue_in_order(double stamp, const row *rows, size_t count)
{
    size_t i = 0;
    while (i < count && rows[i].stamp >= stamp)
        stamp = rows[i++].stamp;
    return i == count;
}

crowdcut_status spool_add(spool *self, const row *rows, size_t count, crowdcut_error *err)
{
    if (self->batch->len == 0 && count >= PAGE_ROWS / 4 &&
        continue_in_order(self->last_stamp, rows, count))
        return write_sorted(self, rows, count, err);
    g_array_append_vals(self->batch, rows, (guint)count);
    return self->batch->len >= BATCH_ROWS ? write_batch(self, err) : CROWDCUT_OK;
}

static bool read_on(const spool *self, run *from, void *bytes, size_t size)
{
    from->next += size;
    return pread(self->file.descriptor, bytes, size, (off_t)(from->next - size)) == (ssize_t)size;
}

static bool has_only_stamp(const page_head *head, double stamp)
{
    double first = 0;
    memcpy(&first, head->first, sizeof first);
    return !(head->listed & 1) && head->step[0] == 0 && first == stamp &&
           signbit(first) == signbit(stamp);
}

/* Finds the run's next stamp, in a new page if need be. Whole pages with the stamp that it had go
 * straight to `rows`, unless that is NULL. */
static crowdcut_status look_ahead(spool *self, run *from, GArray *rows, crowdcut_error *err)
{
    page *packed = &self->page;
    while (from->taken == from->count && from->next < from->end) {
        if (!read_on(self, from, &packed->head, sizeof packed->head) ||
            !read_on(self, from, packed->values, page_values_size(&packed->head)))
            return fail_read("a temporary file", err);
        if (rows && rows->len <= FRAME_MAX_AGENTS && has_only_stamp(&packed->head, from->stamp)) {
            const guint before = rows->len;
            page_unpack(packed,
                        rows_of(g_array_set_size(rows, before + packed->head.count)) + before);
            continue;
        }
        from->rows = from->rows ? from->rows : g_new(row, PAGE_ROWS);
        page_unpack(packed, from->rows);
        from->taken = 0;
        from->count = packed->head.count;
    }
    from->stamp = from->taken < from->count ? from->rows[from->taken].stamp : INFINITY;
    return CROWDCUT_OK;
}

static crowdcut_status take_from(spool *self, run *from, double stamp, GArray *rows,
                                 crowdcut_error *err)
{
    /* Agents that each add up their own time differ in its last digits. */
    const double last = stamp + fmin(1e-12 * fabs(stamp), 1e-6);
    while (from->stamp <= last) {
        const size_t first = from->taken;
        while (from->taken < from->count && from->rows[from->taken].stamp <= last)
            from->taken++;
        g_array_append_vals(rows, from->rows + first, (guint)(from->taken - first));
        TRY(look_ahead(self, from, rows, err));
        if (rows->len > FRAME_MAX_AGENTS)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "the frame at %.15g has more rows than the limit of %d", stamp,
                                 FRAME_MAX_AGENTS);
    }
    return CROWDCUT_OK;
}

void spool_rewind(spool *self)
{
    for (guint r = 0; r < self->runs->len; r++) {
        run *each = &g_array_index(self->runs, run, r);
        each->next = each->start;
        each->taken = each->count = 0;
    }
    self->taking = false;
}

crowdcut_status spool_take_frame(spool *self, GArray *rows, crowdcut_error *err)
{
    if (!self->taking)
        TRY(write_batch(self, err));
    run *runs = (run *)self->runs->data;
    double stamp = INFINITY;
    for (guint r = 0; r < self->runs->len; r++) {
        if (!self->taking)
            TRY(look_ahead(self, &runs[r], NULL, err));
        stamp = MIN(stamp, runs[r].stamp);
    }
    self->taking = true;
    g_array_set_size(rows, 0);
    for (guint r = 0; r < self->runs->len && stamp < INFINITY; r++)
        TRY(take_from(self, &runs[r], stamp, rows, err));
    return CROWDCUT_OK;
}
