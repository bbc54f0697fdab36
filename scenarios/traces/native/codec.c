#include "scenarios/traces/native/codec.h"

#include "partitioners/core/simd.h"
#include "scenarios/traces/native/column.h"

enum { X, Y, WEIGHT, RANK, Z, ROAD, COLUMNS };

typedef struct frame_head {
    double time, ticks;
    uint32_t columns; /* a bit for each that is stored */
    uint32_t departures, arrivals;
    uint32_t has_box; /* which follows */
} frame_head;

struct codec {
    size_t count, capacity;
    uint64_t *id;
    column columns[COLUMNS];
    uint32_t used; /* a bit for each column that any frame has stored */
    crowdcut_box box;
    uint32_t *scratch;
    GArray *departed; /* uint32_t: places in the old frame */
    GArray *arrived;  /* uint32_t: places in the new frame */
    GArray *new_ids;  /* uint64_t: each arrival's id minus that of the agent before it */
};

codec *codec_create(void)
{
    codec *self = g_new0(codec, 1);
    self->departed = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    self->arrived = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    self->new_ids = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    return self;
}

void codec_destroy(codec *self)
{
    for (int c = 0; c < COLUMNS; c++) {
        g_free(self->columns[c].value);
        g_free(self->columns[c].step);
    }
    g_array_unref(self->departed);
    g_array_unref(self->arrived);
    g_array_unref(self->new_ids);
    g_free(self->scratch);
    g_free(self->id);
    g_free(self);
}

static void reserve(codec *self, size_t count, uint32_t columns)
{
    if (count >= self->capacity) {
        self->capacity = count + count / 4 + 1;
        self->id = g_renew(uint64_t, self->id, self->capacity);
        self->scratch = g_renew(uint32_t, self->scratch, self->capacity);
    } else if (!(columns & ~self->used))
        return;
    for (int c = 0; c < COLUMNS; c++) {
        column *values = &self->columns[c];
        if (self->used >> c & 1)
            *values = (column){g_renew(uint32_t, values->value, self->capacity),
                               g_renew(uint32_t, values->step, self->capacity)};
        else if (columns >> c & 1)
            *values = (column){g_new0(uint32_t, self->capacity), g_new0(uint32_t, self->capacity)};
    }
    self->used |= columns;
}

/* Closes the gaps that departures leave in an array, and opens a zeroed one for each arrival. */
static void rearrange(const codec *self, void *array, size_t size)
{
    char *bytes = array;
    const uint32_t *departed = (const uint32_t *)self->departed->data;
    for (size_t d = 0; d < self->departed->len; d++) {
        const size_t from = departed[d] + 1;
        const size_t end = d + 1 < self->departed->len ? departed[d + 1] : self->count;
        memmove(bytes + (from - d - 1) * size, bytes + from * size, (end - from) * size);
    }
    size_t end = self->count - self->departed->len + self->arrived->len;
    for (size_t a = self->arrived->len; a > 0; a--) {
        const size_t to = g_array_index(self->arrived, uint32_t, a - 1) + 1;
        memmove(bytes + to * size, bytes + (to - a) * size, (end - to) * size);
        end = to - 1;
        memset(bytes + end * size, 0, size);
    }
}

static void change_members(codec *self, uint32_t columns)
{
    const size_t count = self->count - self->departed->len + self->arrived->len;
    reserve(self, count, columns);
    rearrange(self, self->id, sizeof *self->id);
    for (int c = 0; c < COLUMNS; c++)
        if (self->used >> c & 1) {
            rearrange(self, self->columns[c].value, sizeof(uint32_t));
            rearrange(self, self->columns[c].step, sizeof(uint32_t));
        }
    for (guint a = 0; a < self->arrived->len; a++) {
        const uint32_t at = g_array_index(self->arrived, uint32_t, a);
        self->id[at] = (at ? self->id[at - 1] : 0) + g_array_index(self->new_ids, uint64_t, a);
    }
    self->count = count;
}

/* An arrival's first value came as a step from 0, which it will not repeat. */
static void halt_arrivals(const codec *self, const column *values)
{
    for (guint a = 0; a < self->arrived->len; a++)
        values->step[g_array_index(self->arrived, uint32_t, a)] = 0;
}

static void compare_members(codec *self, const frame *next)
{
    g_array_set_size(self->departed, 0);
    g_array_set_size(self->arrived, 0);
    g_array_set_size(self->new_ids, 0);
    if (next->count == self->count && self->count > 0 &&
        memcmp(next->id, self->id, self->count * sizeof *self->id) == 0)
        return;
    for (uint32_t old = 0, now = 0; old < self->count || now < next->count;)
        if (now == next->count || (old < self->count && self->id[old] < next->id[now]))
            g_array_append_vals(self->departed, &(uint32_t){old++}, 1);
        else if (old == self->count || next->id[now] < self->id[old]) {
            const uint64_t gap = next->id[now] - (now ? next->id[now - 1] : 0);
            g_array_append_val(self->new_ids, gap);
            g_array_append_vals(self->arrived, &(uint32_t){now++}, 1);
        } else {
            old++;
            now++;
        }
}

/* Ascending places are stored as the number of places skipped before each. */
static void put_places(const GArray *places, GByteArray *bytes)
{
    for (uint32_t i = 0, first_free = 0; i < places->len; i++) {
        const uint32_t skipped = g_array_index(places, uint32_t, i) - first_free;
        g_byte_array_append(bytes, (const uint8_t *)&skipped, sizeof skipped);
        first_free += skipped + 1;
    }
}

void codec_encode(codec *self, const frame *next, GByteArray *bytes)
{
    const void *const values[COLUMNS] = {next->x,    next->y, next->weight,
                                         next->rank, next->z, next->road};
    uint32_t columns = 1U << X | 1U << Y;
    for (int c = 0; c < COLUMNS; c++)
        columns |= values[c] ? 1U << c : 0;
    compare_members(self, next);
    const frame_head head = {
        .time = next->time_s,
        .ticks = next->ticks,
        .columns = columns,
        .departures = self->departed->len,
        .arrivals = self->arrived->len,
        .has_box = next->box != NULL,
    };
    g_byte_array_append(bytes, (const uint8_t *)&head, sizeof head);
    if (next->box)
        g_byte_array_append(bytes, (const uint8_t *)next->box, sizeof *next->box);
    put_places(self->departed, bytes);
    put_places(self->arrived, bytes);
    g_byte_array_append(bytes, (uint8_t *)self->new_ids->data, head.arrivals * sizeof(uint64_t));
    change_members(self, head.columns);
    for (int c = 0; c < COLUMNS; c++)
        if (head.columns >> c & 1) {
            column_encode(&self->columns[c], values[c], self->count, self->scratch, bytes);
            halt_arrivals(self, &self->columns[c]);
        }
}

static bool get_array(cursor *bytes, uint32_t count, GArray *array)
{
    const uint8_t *values = cursor_take(bytes, (size_t)count * g_array_get_element_size(array));
    return values && g_array_append_vals(g_array_set_size(array, 0), values, count);
}

static bool get_places(cursor *bytes, uint32_t count, size_t limit, GArray *places)
{
    if (!get_array(bytes, count, places))
        return false;
    size_t first_free = 0;
    for (uint32_t i = 0; i < count; i++) {
        first_free += (size_t)g_array_index(places, uint32_t, i) + 1;
        g_array_index(places, uint32_t, i) = (uint32_t)first_free - 1;
    }
    return first_free <= limit;
}

static bool ids_ascend(const codec *self)
{
    for (guint a = 0; a < self->arrived->len; a++) {
        const uint32_t at = g_array_index(self->arrived, uint32_t, a);
        if ((at > 0 && self->id[at - 1] >= self->id[at]) ||
            (at + 1 < self->count && self->id[at] >= self->id[at + 1]))
            return false;
    }
    return true;
}

VECTORISED static bool weights_fit(const uint32_t *weight, size_t count)
{
    uint32_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = MAX(most, weight[i]);
    return most <= FRAME_MAX_WEIGHT;
}

bool codec_decode(codec *self, const GByteArray *bytes, size_t *offset, frame *out)
{
    cursor in = {bytes->data + *offset, bytes->len - *offset};
    frame_head head;
    if (!cursor_read(&in, &head, sizeof head) || head.columns >> COLUMNS ||
        ~head.columns & (1U << X | 1U << Y) ||
        (head.has_box && !cursor_read(&in, &self->box, sizeof self->box)) ||
        !get_places(&in, head.departures, self->count, self->departed))
        return false;
    const size_t count = self->count - head.departures + head.arrivals;
    if (count > FRAME_MAX_AGENTS || !get_places(&in, head.arrivals, count, self->arrived) ||
        !get_array(&in, head.arrivals, self->new_ids))
        return false;
    change_members(self, head.columns);

    const uint32_t *values[COLUMNS] = {0};
    for (int c = 0; c < COLUMNS; c++)
        if (head.columns >> c & 1) {
            if (!column_decode(&self->columns[c], &in, count, self->scratch))
                return false;
            halt_arrivals(self, &self->columns[c]);
            values[c] = self->columns[c].value;
        }
    *out = (frame){.index = out->index,
                   .time_s = head.time,
                   .ticks = head.ticks,
                   .count = count,
                   .id = self->id,
                   .x = (const int32_t *)values[X],
                   .y = (const int32_t *)values[Y],
                   .z = (const int32_t *)values[Z],
                   .weight = values[WEIGHT],
                   .rank = (const int *)values[RANK],
                   .road = (const int *)values[ROAD],
                   .box = head.has_box ? &self->box : NULL};
    *offset = bytes->len - in.left;
    return ids_ascend(self) && (!out->weight || weights_fit(out->weight, count));
}
