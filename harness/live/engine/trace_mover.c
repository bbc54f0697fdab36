/* Moves agents as a trace says. For each frame, rank 0 gathers the ids that the ranks hold and
 * scatters those agents' next rows, so an agent changes rank only by a real migration. */
#include "harness/live/engine/mover.h"
#include "partitioners/core/status.h"

typedef struct trace_row {
    uint64_t id;
    int32_t x, y;
    uint32_t weight;
    int recorded_rank;
} trace_row;

/* Goes before the rows. */
typedef struct trace_head {
    int64_t index;
    double time_s, ticks;
    int has_weights, has_ranks;
} trace_head;

typedef struct trace_mover {
    mover base;
    source *trace;
    comm *comm;
    ownership *owned;
    trace_head head;
    GArray *rows;   /* in ascending order of id */
    buffer columns; /* the same, as a frame has them */
} trace_mover;

static trace_row *row_at(const trace_mover *self, size_t index)
{
    return &g_array_index(self->rows, trace_row, index);
}

static void show(trace_mover *self)
{
    const size_t count = self->rows->len;
    self->columns.count = 0;
    uint64_t *id = buffer_extend(&self->columns, count * sizeof(trace_row));
    int32_t *x = (int32_t *)(id + count);
    int32_t *y = x + count;
    uint32_t *weight = (uint32_t *)(y + count);
    int *rank = (int *)(weight + count);
    for (size_t i = 0; i < count; i++) {
        const trace_row *row = row_at(self, i);
        id[i] = row->id;
        x[i] = row->x;
        y[i] = row->y;
        weight[i] = row->weight;
        rank[i] = row->recorded_rank;
    }
    self->base.frame = (frame){.index = self->head.index,
                               .time_s = self->head.time_s,
                               .ticks = self->head.ticks,
                               .count = count,
                               .id = id,
                               .x = x,
                               .y = y,
                               .weight = self->head.has_weights ? weight : NULL,
                               .rank = self->head.has_ranks ? rank : NULL};
}

static crowdcut_status pack_next_frame(trace_mover *self, crowdcut_error *err)
{
    comm *comm = self->comm;
    const frame *next = NULL;
    TRY(source_next(self->trace, &next, err));
    if (!next)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the trace ends before its last frame");
    for (int r = 0; r < comm->ranks; r++)
        BUFFER_PUSH(&comm->out[r], trace_head, next->index, next->time_s, next->ticks,
                    next->weight != NULL, next->rank != NULL);
    size_t count = 0;
    const received_id *held = comm_merge_by_id(comm, sizeof(uint64_t), &count);
    const received_id *end = held + count;
    for (size_t i = 0; i < next->count; i++) {
        const uint64_t id = next->id[i];
        while (held < end && held->id < id)
            held++;
        const int holder = held < end && held->id == id
                               ? held->rank
                               : rank_of_newcomer(self->owned, id, frame_coordinates(next, i));
        BUFFER_PUSH(&comm->out[holder], trace_row, id, next->x[i], next->y[i],
                    frame_weight(next, i), next->rank ? next->rank[i] : CROWDCUT_NONE);
    }
    return CROWDCUT_OK;
}

static crowdcut_status advance(mover *base, G_GNUC_UNUSED const buffer *halo, crowdcut_error *err)
{
    trace_mover *self = (trace_mover *)base;
    comm *comm = self->comm;
    for (guint i = 0; i < self->rows->len; i++)
        BUFFER_PUSH(&comm->out[0], uint64_t, row_at(self, i)->id);
    comm_gather(comm, CHANNEL_TRACE);
    if (comm->rank == 0)
        TRY(pack_next_frame(self, err));
    comm_scatter(comm, CHANNEL_TRACE);
    const trace_head *head = (const void *)comm->in.at;
    self->head = *head;
    g_array_set_size(self->rows, 0);
    g_array_append_vals(self->rows, head + 1,
                        (guint)((comm->in.count - sizeof *head) / sizeof(trace_row)));
    show(self);
    return CROWDCUT_OK;
}

static void take(mover *base, const size_t *indices, size_t count, void *records)
{
    trace_mover *self = (trace_mover *)base;
    trace_row *emigrants = records;
    size_t taken = 0;
    for (size_t i = 0; i < self->rows->len; i++)
        if (taken < count && indices[taken] == i)
            emigrants[taken++] = *row_at(self, i);
        else
            *row_at(self, i - taken) = *row_at(self, i);
    g_array_set_size(self->rows, self->rows->len - (guint)taken);
    show(self);
}

static int by_id(const void *first, const void *second)
{
    const trace_row *a = first;
    const trace_row *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

static void merge(mover *base, const void *records, size_t count)
{
    trace_mover *self = (trace_mover *)base;
    g_autofree trace_row *arrivals = g_memdup2(records, count * sizeof *arrivals);
    qsort(arrivals, count, sizeof *arrivals, by_id);
    size_t old = self->rows->len;
    g_array_set_size(self->rows, (guint)(old + count));
    for (size_t to = old + count; count > 0; to--) {
        const bool is_old = old > 0 && row_at(self, old - 1)->id > arrivals[count - 1].id;
        *row_at(self, to - 1) = is_old ? *row_at(self, --old) : arrivals[--count];
    }
    show(self);
}

static void destroy(mover *base)
{
    trace_mover *self = (trace_mover *)base;
    g_array_unref(self->rows);
    free(self->columns.at);
    g_free(self);
}

mover *mover_for_trace(source *trace, comm *comm, ownership *owned)
{
    trace_mover *self = g_new(trace_mover, 1);
    *self = (trace_mover){.base = {sizeof(trace_row), {0}, advance, take, merge, destroy},
                          .trace = trace,
                          .comm = comm,
                          .owned = owned,
                          .rows = g_array_new(FALSE, FALSE, sizeof(trace_row))};
    return &self->base;
}
