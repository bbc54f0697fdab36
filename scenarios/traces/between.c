/* Imbalance and halo are paid on every tick, and a frame straight after a call is the best of its
 * interval. So an interval is cut into pieces in which agents move by about half their spacing,
 * along straight lines, and is summed by the trapezoid rule: the last piece is shared between the
 * state just before the own frame, as an added frame, and that frame itself, on which a call may
 * change all owners. The error then falls with the square of a piece's length.
 *
 * The pieces follow from the movement alone, not from ranks, view or sectors, so all runs of a
 * source see the same frames. */
#include "scenarios/traces/between.h"

#include <math.h>

#include "partitioners/core/simd.h"
#include "partitioners/core/status.h"
#include "scenarios/traces/motion.h"
#include "scenarios/traces/world.h"

/* Strides are in spacings. A trace is dense if its mean stride is about that of a piece. One with
 * frames as close as simulators usually rebalance may have longer strides, so that its counts stay
 * those that the simulator itself reports. */
static const double PIECE_STRIDE = 0.5;
static const double DENSE_STRIDE = 0.7;
static const double CLOSE_STRIDE = 1.5;
static const double CLOSE_TICKS = 100;

/* An agent that moves this many strides has jumped. */
static const double JUMP_STRIDES = 8;

/* These divide the intervals that people choose, so that added frames fall on round steps. */
static const int PIECES[] = {1, 2, 4, 5, 10, 20, 25, 50};

typedef struct between {
    source base;
    source *inner;
    char **notes;
    double spacing;             /* in the frames' coordinates, as are the next two */
    double start[3], period[3]; /* 0 for an axis that does not wrap */

    const frame *own; /* the inner source's latest */
    frame earlier;    /* the own frame before, in arrays of ours */
    crowdcut_box earlier_box, box;
    GByteArray *kept;
    void *work; /* holds the next three */
    double *step[3];
    int32_t *position[3];
    int *later_sector; /* in the own frame */
    int pieces, given; /* of the present interval; it has `added` frames, and then the own */
    int added;
    frame frame;
} between;

static int count_pieces(const between *self, double stride, double ticks)
{
    size_t p = 0;
    while (p + 1 < G_N_ELEMENTS(PIECES) && PIECES[p] * PIECE_STRIDE * self->spacing < stride)
        p++;
    return (int)fmax(1, fmin(PIECES[p], floor(ticks)));
}

static const void *keep_array(uint8_t **to, const void *from, size_t size)
{
    if (!from)
        return NULL;
    *to += size;
    return memcpy(*to - size, from, size);
}

/* The inner source's arrays do not outlast its next frame. */
static void keep_earlier(between *self)
{
    const frame *own = self->own;
    const size_t size = own->count * sizeof(int32_t);
    uint8_t *to = g_byte_array_set_size(self->kept, (guint)(8 * size + 1))->data;
    frame *kept = &self->earlier;
    *kept = *own;
    kept->id = keep_array(&to, own->id, 2 * size);
    for (int a = 0; a < 3; a++)
        kept->position[a] = keep_array(&to, own->position[a], size);
    kept->weight = keep_array(&to, own->weight, size);
    kept->rank = keep_array(&to, own->rank, size);
    kept->sector = keep_array(&to, own->sector, size);
    if (own->box) {
        self->earlier_box = *own->box;
        kept->box = &self->earlier_box;
    }
}

/* One that leaves or jumps stays where it is until the own frame. */
static void find_steps(between *self, double jump)
{
    const frame *from = &self->earlier;
    const frame *to = self->own;
    const int axes = frame_dimensions(from);
    const size_t count = from->count;
    self->work = g_realloc_n(self->work, count, 3 * sizeof(double) + 4 * sizeof(int32_t));
    for (int a = 0; a < 3; a++) {
        self->step[a] = (double *)self->work + (size_t)a * count;
        self->position[a] = (int32_t *)((double *)self->work + 3 * count) + (size_t)a * count;
    }
    self->later_sector = self->position[2] + count;
    for (size_t i = 0, j = 0; i < count; i++) {
        while (j < to->count && to->id[j] < from->id[i])
            j++;
        const bool stays = j < to->count && to->id[j] == from->id[i];
        double step[3] = {0};
        for (int a = 0; a < axes && stays; a++)
            step[a] = motion_step(from->position[a][i], to->position[a][j], self->period[a]);
        const bool jumps = step[0] * step[0] + step[1] * step[1] + step[2] * step[2] > jump * jump;
        for (int a = 0; a < axes; a++)
            self->step[a][i] = jumps ? 0 : step[a];
        if (from->sector)
            self->later_sector[i] = stays && !jumps && to->sector ? to->sector[j] : from->sector[i];
    }
}

static void plan_interval(between *self)
{
    probes some;
    probes_take(&some, &self->earlier);
    const motion moved = motion_measure(&some, self->own, self->period);
    const double ticks = self->own->ticks;
    self->given = self->added = 0;
    /* Straight lines between unrelated places would only crowd the middle of the world. */
    if (moved.is_mixed || moved.stride == 0)
        return;
    self->pieces = count_pieces(self, moved.stride, ticks);
    self->added = ticks >= 2 * self->pieces ? self->pieces : self->pieces - 1;
    if (self->added > 0)
        find_steps(self, JUMP_STRIDES * fmax(moved.stride, self->spacing));
}

VECTORISED static void move_along(const int32_t *from, const double *step, size_t count,
                                  double share, int32_t *restrict to)
{
    for (size_t i = 0; i < count; i++)
        to[i] = (int32_t)CLAMP(rint(from[i] + share * step[i]), INT32_MIN, INT32_MAX);
}

static void make_added(between *self, double share, double ticks)
{
    const frame *from = &self->earlier;
    frame *next = &self->frame;
    *next = *from;
    next->index = self->own->index;
    next->between = true;
    /* A straight line leaves the roads, so the nearest one would often be a wrong one. */
    next->road = next->sector = from->sector && share > 0.5 ? self->later_sector : from->sector;
    next->ticks = ticks;
    next->time_s += share * (self->own->time_s - from->time_s);
    for (int a = 0; a < frame_dimensions(from); a++) {
        move_along(from->position[a], self->step[a], from->count, share, self->position[a]);
        if (self->period[a] > 0)
            motion_wrap(self->position[a], from->count, self->start[a],
                        self->start[a] + self->period[a], self->position[a]);
        next->position[a] = self->position[a];
    }
    const crowdcut_box *to = self->own->box;
    for (int a = 0; a < 3 && from->box && to; a++) {
        self->box.low[a] = from->box->low[a] + share * (to->low[a] - from->box->low[a]);
        self->box.high[a] = from->box->high[a] + share * (to->high[a] - from->box->high[a]);
        next->box = &self->box;
    }
}

static crowdcut_status between_next(source *base, const frame **out, crowdcut_error *err)
{
    between *self = (between *)base;
    *out = &self->frame;
    if (self->given > self->added || !self->own) {
        const bool is_first = !self->own;
        if (!is_first)
            keep_earlier(self);
        TRY(source_next(self->inner, &self->own, err));
        if (!self->own || is_first) {
            /* The first frame has had no time to go out of balance, so it counts as little. */
            *out = self->own ? &self->frame : NULL;
            self->frame = self->own ? *self->own : self->frame;
            self->frame.ticks = fmin(self->frame.ticks, 1);
            self->given = self->added + 1;
            return CROWDCUT_OK;
        }
        plan_interval(self);
    }
    const double ticks = self->own->ticks;
    const double piece = self->added > 0 ? ticks / self->pieces : ticks;
    const double last = self->added == self->pieces && self->added > 0 ? piece / 2 : piece;
    if (++self->given > self->added) {
        self->frame = *self->own;
        self->frame.ticks = last;
    } else if (self->given == self->pieces)
        make_added(self, 1 - 1 / ticks, last);
    else
        make_added(self, (double)self->given / self->pieces, piece);
    return CROWDCUT_OK;
}

static const char *between_id_label(const source *base, uint64_t id)
{
    const source *inner = ((const between *)base)->inner;
    return inner->id_label(inner, id);
}

static void between_destroy(source *base)
{
    between *self = (between *)base;
    source_close(self->inner);
    g_strfreev(self->notes);
    g_byte_array_unref(self->kept);
    g_free(self->work);
    g_free(self);
}

source *between_open(source *inner)
{
    const source_info *info = &inner->info;
    const double dense = info->ticks_per_frame <= CLOSE_TICKS ? CLOSE_STRIDE : DENSE_STRIDE;
    if (!info->reach || info->ticks_per_frame < 2 || info->stride <= dense * world_spacing(info))
        return inner;
    between *self = g_new(between, 1);
    *self = (between){.base = {*info, between_next, between_id_label, between_destroy},
                      .inner = inner,
                      .spacing = world_spacing(info) * info->scale.per_unit,
                      .kept = g_byte_array_new()};
    const crowdcut_box box = world_box(&info->world);
    for (int a = 0; a < 3; a++)
        if (world_is_periodic(&info->world, a)) {
            self->start[a] = (box.low[a] - info->scale.origin[a]) * info->scale.per_unit;
            self->period[a] = (box.high[a] - box.low[a]) * info->scale.per_unit;
        }
    g_autoptr(GStrvBuilder) notes = g_strv_builder_new();
    g_autofree char *note = g_strdup_printf(
        "agents move about %.2g between two frames, so frames are added along straight lines, "
        "and migrations come out low; --own-frames adds none",
        info->stride);
    g_strv_builder_addv(notes, (const char **)info->notes);
    g_strv_builder_add(notes, note);
    self->base.info.notes = (const char *const *)(self->notes = g_strv_builder_end(notes));
    self->base.info.adds_frames = true;
    return &self->base;
}
