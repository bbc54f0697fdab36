/* Moves agents as a trace says. Every rank reads the trace for itself, and takes from a frame only
 * the rows of the agents that it holds and of the newcomers that appear on it. So no frame travels
 * between ranks, and an agent changes rank only by a real migration. */
#include "harness/live/engine/mover.h"
#include "partitioners/core/status.h"

/* The last two do not travel in a plane without a graph. */
enum { X, Y, WEIGHT, RECORDED_RANK, Z, SECTOR, COLUMNS };

typedef struct trace_row {
    uint64_t id;
    int32_t value[COLUMNS];
} trace_row;

typedef struct trace_mover {
    mover base;
    source *trace;
    comm *comm;
    ownership *owned;
    const frame *whole;
    buffer present; /* the ids of that frame */
    buffer rows;    /* of this rank, in ascending order of id */
    buffer spare;   /* for the next frame's rows */
    buffer columns; /* the rows as a frame has them */
} trace_mover;

static const int32_t **column_of(frame *self, int column)
{
    const int32_t **const all[COLUMNS] = {&self->x,    &self->y, (const int32_t **)&self->weight,
                                          &self->rank, &self->z, &self->sector};
    return all[column];
}

static trace_row *rows_of(const trace_mover *self, size_t *count)
{
    *count = self->rows.count / sizeof(trace_row);
    return (trace_row *)self->rows.at;
}

/* The columns are those of the whole frame, even on a rank without agents. */
static void show(trace_mover *self)
{
    frame *own = &self->base.frame;
    *own = *self->whole;
    const trace_row *rows = rows_of(self, &own->count);
    self->columns.count = 0;
    uint64_t *id = buffer_extend(&self->columns, self->rows.count);
    own->id = id;
    for (size_t i = 0; i < own->count; i++)
        id[i] = rows[i].id;
    int32_t *values = (int32_t *)(id + own->count);
    for (int c = 0; c < COLUMNS; c++, values += own->count) {
        if (!*column_of(own, c))
            continue;
        *column_of(own, c) = values;
        for (size_t i = 0; i < own->count; i++)
            values[i] = rows[i].value[c];
    }
}

/* Moves *at on to the id, and gives whether it is there. Records start with their id. */
static bool seek(const buffer *records, size_t record_size, size_t *at, uint64_t id)
{
    while (*at < records->count && *(const uint64_t *)(records->at + *at) < id)
        *at += record_size;
    return *at < records->count && *(const uint64_t *)(records->at + *at) == id;
}

static void pick_rows(trace_mover *self)
{
    frame whole = *self->whole;
    const int32_t *columns[COLUMNS];
    size_t row_size = sizeof(uint64_t);
    for (int c = 0; c < COLUMNS; c++)
        row_size += (columns[c] = *column_of(&whole, c)) ? sizeof(int32_t) : 0;
    self->comm->usage.bytes[CHANNEL_TRACE] += (int64_t)(whole.count * row_size);
    self->comm->usage.messages[CHANNEL_TRACE]++;

    const buffer held = self->rows;
    self->rows = self->spare;
    self->spare = held;
    self->rows.count = 0;
    for (size_t i = 0, in_held = 0, in_present = 0; i < whole.count; i++) {
        const uint64_t id = whole.id[i];
        if (seek(&self->present, sizeof id, &in_present, id)
                ? !seek(&held, sizeof(trace_row), &in_held, id)
                : rank_of_newcomer(self->owned, id, frame_coordinates(&whole, i),
                                   whole.sector ? whole.sector[i] : CROWDCUT_NONE) !=
                      self->comm->rank)
            continue;
        trace_row *row = buffer_extend(&self->rows, sizeof *row);
        row->id = id;
        for (int c = 0; c < COLUMNS; c++)
            row->value[c] = columns[c] ? columns[c][i] : 0;
    }
    self->present.count = 0;
    buffer_append(&self->present, whole.id, whole.count * sizeof *whole.id);
}

static crowdcut_status advance(mover *base, G_GNUC_UNUSED const buffer *halo, crowdcut_error *err)
{
    trace_mover *self = (trace_mover *)base;
    TRY(source_next(self->trace, &self->whole, err));
    if (!self->whole)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the trace ends before its last frame");
    pick_rows(self);
    show(self);
    return CROWDCUT_OK;
}

static void take(mover *base, const size_t *indices, size_t count, void *records)
{
    trace_mover *self = (trace_mover *)base;
    size_t held = 0;
    trace_row *rows = rows_of(self, &held);
    size_t taken = 0;
    for (size_t i = 0; i < held; i++)
        if (taken < count && indices[taken] == i)
            memcpy((char *)records + taken++ * base->record_size, &rows[i], base->record_size);
        else
            rows[i - taken] = rows[i];
    self->rows.count -= taken * sizeof *rows;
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
    g_autofree trace_row *arrivals = g_new0(trace_row, count);
    for (size_t i = 0; i < count; i++)
        memcpy(&arrivals[i], (const char *)records + i * base->record_size, base->record_size);
    qsort(arrivals, count, sizeof *arrivals, by_id);
    buffer_extend(&self->rows, count * sizeof *arrivals);
    size_t to = 0;
    trace_row *rows = rows_of(self, &to);
    for (size_t old = to - count; count > 0; to--) {
        const bool is_old = old > 0 && rows[old - 1].id > arrivals[count - 1].id;
        rows[to - 1] = is_old ? rows[--old] : arrivals[--count];
    }
    show(self);
}

static void destroy(mover *base)
{
    trace_mover *self = (trace_mover *)base;
    free(self->present.at);
    free(self->rows.at);
    free(self->spare.at);
    free(self->columns.at);
    g_free(self);
}

mover *mover_for_trace(source *trace, comm *comm, ownership *owned)
{
    const crowdcut_sectors *sectors = &owned->grid->sectors;
    const size_t record_size = sectors->dimensions == 3 || sectors->graph
                                   ? sizeof(trace_row)
                                   : offsetof(trace_row, value[Z]);
    trace_mover *self = g_new(trace_mover, 1);
    *self = (trace_mover){.base = {record_size, {0}, advance, take, merge, destroy},
                          .trace = trace,
                          .comm = comm,
                          .owned = owned};
    return &self->base;
}
