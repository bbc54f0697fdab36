#include "scenarios/traces/adjusted.h"

#include <math.h>

#include "partitioners/core/simd.h"
#include "partitioners/core/status.h"
#include "scenarios/traces/world.h"

typedef struct adjusted {
    source base;
    source *inner;
    ground *ground; /* from --geometry */
    uint8_t *cells;
    GPtrArray *notes;
    GArray *wrapped_x, *wrapped_y; /* int32_t */
    double ticks_gone;             /* the inner source's, since frame 0 */
    frame frame;
} adjusted;

/* Moves coordinates into [start, end) by whole periods. Those inside stay as they are. */
VECTORISED static void wrap_values(const int32_t *in, size_t count, double start, double end,
                                   int32_t *restrict out)
{
    const double period = end - start;
    const double first = CLAMP(ceil(start - 1e-4), INT32_MIN, INT32_MAX);
    const double last = CLAMP(ceil(end - 1e-4) - 1, first, INT32_MAX);
    for (size_t i = 0; i < count; i++) {
        const double moved = rint(in[i] - floor((in[i] - start + 1e-4) / period) * period);
        out[i] = (int32_t)CLAMP(moved, first, last);
    }
}

static const int32_t *wrap(const adjusted *self, const int32_t *in, double start, double end,
                           GArray *out)
{
    const double per_unit = self->base.info.scale.per_unit;
    g_array_set_size(out, (guint)self->frame.count);
    wrap_values(in, out->len, start * per_unit, end * per_unit, (int32_t *)out->data);
    return (const int32_t *)out->data;
}

static crowdcut_status adjusted_next(source *base, const frame **out, crowdcut_error *err)
{
    adjusted *self = (adjusted *)base;
    const source_info *info = &base->info;
    const source_info *inner = &self->inner->info;
    frame *next = &self->frame;
    *out = NULL;
    if (next->index + 1 == info->frames)
        return CROWDCUT_OK;
    TRY(source_next(self->inner, out, err));
    if (!*out)
        return CROWDCUT_OK;

    *next = **out;
    self->ticks_gone += next->index > 0 ? next->ticks : 0;
    if (isnan(inner->frame_dt_s))
        next->time_s = self->ticks_gone / inner->ticks_per_frame * info->frame_dt_s;
    if (info->ticks_per_frame != inner->ticks_per_frame)
        next->ticks = next->ticks / inner->ticks_per_frame * info->ticks_per_frame;
    const crowdcut_world *world = &info->world;
    if (world->periodic_x)
        next->x = wrap(self, next->x, world->x0 - info->scale.origin_x,
                       world->x1 - info->scale.origin_x, self->wrapped_x);
    if (world->periodic_y)
        next->y = wrap(self, next->y, world->y0 - info->scale.origin_y,
                       world->y1 - info->scale.origin_y, self->wrapped_y);
    *out = next;
    return CROWDCUT_OK;
}

static const char *adjusted_id_label(const source *base, uint64_t id)
{
    const source *inner = ((const adjusted *)base)->inner;
    return inner->id_label ? inner->id_label(inner, id) : NULL;
}

static void adjusted_destroy(source *base)
{
    adjusted *self = (adjusted *)base;
    source_close(self->inner);
    g_clear_pointer(&self->ground, ground_destroy);
    g_free(self->cells);
    g_ptr_array_unref(self->notes);
    g_array_unref(self->wrapped_x);
    g_array_unref(self->wrapped_y);
    g_free(self);
}

static crowdcut_status read_geometry(adjusted *self, const char *path, crowdcut_error *err)
{
    g_autofree char *wkt = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &wkt, NULL, &error))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "--geometry: %s", error->message);
    const char *text = g_str_has_prefix(wkt, "\xef\xbb\xbf") ? wkt + 3 : wkt;
    TRY(fail_within(err, ground_from_wkt(text, &self->ground, err), path));
    source_info *info = &self->base.info;
    info->ground = self->ground;
    if (!info->world.periodic_x && !info->world.periodic_y)
        ground_bounds(self->ground, &info->world);
    info->box_assumed = false;
    return CROWDCUT_OK;
}

static void settle_clock(source_info *info, const source_options *options, GPtrArray *notes)
{
    if (isnan(info->frame_dt_s) && options->frame_dt_s > 0)
        info->frame_dt_s = options->frame_dt_s;
    else if (isnan(info->frame_dt_s))
        g_ptr_array_add(notes, g_strdup("the frame rate is missing, so seconds are unknown; give "
                                        "the seconds between frames with --frame-dt"));
    else if (options->frame_dt_s > 0 && fabs(options->frame_dt_s / info->frame_dt_s - 1) > 1e-4)
        g_ptr_array_add(notes, g_strdup_printf("--frame-dt is not used, since the source has a "
                                               "clock, with %g s between frames",
                                               info->frame_dt_s));
    if (options->ticks_per_frame > 0)
        info->ticks_per_frame = options->ticks_per_frame;
    else if (info->reach)
        g_ptr_array_add(notes, g_strdup_printf("a median frame counts as %g tick%s; "
                                               "--ticks-per-frame sets it",
                                               info->ticks_per_frame,
                                               info->ticks_per_frame == 1 ? "" : "s"));
}

static crowdcut_status settle(adjusted *self, const source_options *options, crowdcut_error *err)
{
    source_info *info = &self->base.info;
    if (!info->reach && (options->geometry || options->periodic))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--geometry and --periodic are for traces; a scenario has its own "
                             "walls");
    for (const char *const *note = info->notes; note && *note; note++)
        g_ptr_array_add(self->notes, g_strdup(*note));
    info->lasting_notes = self->notes->len;
    if (info->reach && options->agents > 0)
        g_ptr_array_add(self->notes, g_strdup("--agents is not used, since it scales scenarios"));
    const bool is_foreign = info->reach && !g_str_equal(info->format, "trace");
    if (!is_foreign && (options->format || options->columns || options->unit || options->weight ||
                        options->frame_count))
        g_ptr_array_add(self->notes,
                        g_strdup("--format, --columns, --unit, --weight and --frame-count are not "
                                 "used, since they are for other programs' files"));
    info->weight_unit = info->weight_unit > 0 ? info->weight_unit : 1;
    settle_clock(info, options, self->notes);
    if (options->geometry)
        TRY(read_geometry(self, options->geometry, err));
    TRY(world_settle(info, options, self->notes, err));
    if (info->ground)
        TRY(ground_cells(info->ground, &info->world, &self->cells, err));
    info->world.cells = self->cells;
    g_ptr_array_add(self->notes, NULL);
    info->notes = (const char *const *)self->notes->pdata;
    return CROWDCUT_OK;
}

crowdcut_status adjusted_open(source *inner, const source_options *options, source **out,
                              crowdcut_error *err)
{
    adjusted *self = g_new(adjusted, 1);
    *self = (adjusted){
        .base = {inner->info, adjusted_next, adjusted_id_label, adjusted_destroy},
        .inner = inner,
        .notes = g_ptr_array_new_with_free_func(g_free),
        .wrapped_x = g_array_new(FALSE, FALSE, sizeof(int32_t)),
        .wrapped_y = g_array_new(FALSE, FALSE, sizeof(int32_t)),
        .frame = {.index = -1},
    };
    const crowdcut_status status = settle(self, options, err);
    *out = status == CROWDCUT_OK ? &self->base : NULL;
    if (!*out)
        adjusted_destroy(&self->base);
    return status;
}

void adjusted_shorten(source *self, int64_t frames)
{
    if (frames < self->info.frames) {
        self->info.frames = frames;
        self->info.facts = NULL;
    }
}
