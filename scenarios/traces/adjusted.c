#include "scenarios/traces/adjusted.h"

#include <math.h>

#include "partitioners/core/status.h"
#include "scenarios/sectors/layout.h"
#include "scenarios/traces/motion.h"
#include "scenarios/traces/world.h"

/* The tick that the default prices stand for. */
static const double TICK_S = 0.04;

typedef struct adjusted {
    source base;
    source *inner;
    ground *ground; /* from --geometry */
    uint8_t *cells;
    sector_layout layout;
    GPtrArray *notes;
    GArray *moved[3]; /* int32_t: coordinates that are not the inner source's */
    crowdcut_box box;
    bool follows_box;  /* the frames' boxes lie in the world */
    double ticks_gone; /* the inner source's, since frame 0 */
    frame frame;
} adjusted;

/* Gives the frame the world's axes, and wraps those that are periodic. */
static void place(adjusted *self, frame *next)
{
    const source_info *info = &self->base.info;
    const crowdcut_box box = world_box(&info->world);
    const bool is_deep = world_dimensions(&info->world) == 3;
    for (int a = 0; a < 3; a++) {
        const int32_t *in = next->position[a];
        if (!world_is_periodic(&info->world, a) && (a < 2 || in || !is_deep))
            continue;
        int32_t *out = (int32_t *)g_array_set_size(self->moved[a], (guint)next->count + 1)->data;
        if (in)
            motion_wrap(in, next->count,
                        (box.low[a] - info->scale.origin[a]) * info->scale.per_unit,
                        (box.high[a] - info->scale.origin[a]) * info->scale.per_unit, out);
        next->position[a] = out;
    }
    next->z = is_deep ? next->z : NULL;
    if (next->box && self->follows_box) {
        self->box = box;
        for (int a = 0; a < world_dimensions(&info->world); a++)
            if (!world_is_periodic(&info->world, a) && next->box->low[a] < next->box->high[a]) {
                self->box.low[a] = next->box->low[a];
                self->box.high[a] = next->box->high[a];
            }
    }
    next->box = next->box && self->follows_box ? &self->box : NULL;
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
    place(self, next);
    *out = next;
    return layout_place(&self->layout, self->inner, next, err);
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
    layout_clear(&self->layout);
    g_ptr_array_unref(self->notes);
    for (int a = 0; a < 3; a++)
        g_array_unref(self->moved[a]);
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
}

static void settle_tick(source_info *info, const source_options *options, GPtrArray *notes)
{
    const char *reason = info->ticks_assumed ? "which is assumed" : "as the file implies";
    if (options->ticks_per_frame > 0) {
        info->ticks_per_frame = options->ticks_per_frame;
        info->ticks_assumed = false;
        return;
    }
    if (info->ticks_assumed && info->ticks_per_frame == 1 && info->frames > 1 &&
        !isnan(info->frame_dt_s)) {
        info->ticks_per_frame = fmax(1, round(info->frame_dt_s / TICK_S));
        reason = "which assumes a tick of about 0.04 s";
    }
    if (info->reach)
        g_ptr_array_add(notes, g_strdup_printf("a median frame counts as %g tick%s, %s; "
                                               "--ticks-per-frame sets it",
                                               info->ticks_per_frame,
                                               info->ticks_per_frame == 1 ? "" : "s", reason));
}

static crowdcut_status settle_dimensions(source_info *info, const source_options *options,
                                         GPtrArray *notes, crowdcut_error *err)
{
    const int own = world_dimensions(&info->world);
    const int asked = source_dimensions_asked(options);
    const bool has_walls = info->ground || options->geometry || layout_is_graph(info, options);
    if (asked == 3 && (has_walls || !info->reach))
        return crowdcut_fail(
            err, CROWDCUT_ERR_PARAM,
            "scenarios, walls and --sectors have two dimensions; leave out --dimensions 3, "
            "and give --world four numbers");
    info->world.dimensions = asked ? asked : has_walls ? 2 : own;
    if (own > info->world.dimensions)
        g_ptr_array_add(notes, g_strdup("z is left out, so positions are projected onto x and y"));
    if (own != 3 || info->world.dimensions != 3) {
        info->world.z0 = info->world.z1 = info->scale.origin_z = 0;
        info->world.periodic_z = false;
    }
    return CROWDCUT_OK;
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
    if (info->facts && info->facts->dropouts > 0)
        g_ptr_array_add(self->notes,
                        g_strdup_printf("%" G_GINT64_FORMAT
                                        " time%s an agent vanishes for a frame or two and returns; "
                                        "it then counts as a newcomer, and its migration is missed",
                                        info->facts->dropouts,
                                        info->facts->dropouts > 1 ? "s" : ""));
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
    settle_tick(info, options, self->notes);
    self->follows_box =
        !options->geometry && !options->world_axes && !layout_is_graph(info, options);
    TRY(settle_dimensions(info, options, self->notes, err));
    if (options->geometry)
        TRY(read_geometry(self, options->geometry, err));
    TRY(layout_settle(&self->layout, info, options, self->notes, err));
    source_options for_world = *options;
    for_world.sector_size = info->world.graph ? 0 : options->sector_size;
    TRY(world_settle(info, &for_world, self->notes, err));
    if (info->ground && !info->world.graph)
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
        .frame = {.index = -1},
    };
    for (int a = 0; a < 3; a++)
        self->moved[a] = g_array_new(FALSE, TRUE, sizeof(int32_t));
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
