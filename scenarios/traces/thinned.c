#include "scenarios/traces/thinned.h"

#include <glib.h>

#include "partitioners/core/status.h"

typedef struct thinned {
    source base;
    source *inner;
    int64_t every;
    frame frame;
} thinned;

static crowdcut_status thinned_next(source *base, const frame **out, crowdcut_error *err)
{
    thinned *self = (thinned *)base;
    double ticks = 0;
    do {
        TRY(source_next(self->inner, out, err));
        if (!*out)
            return CROWDCUT_OK;
        ticks += (*out)->ticks;
    } while ((*out)->index % self->every != 0);
    self->frame = **out;
    self->frame.index /= self->every;
    self->frame.ticks = self->frame.index > 0 ? ticks : base->info.ticks_per_frame;
    *out = &self->frame;
    return CROWDCUT_OK;
}

static const char *thinned_id_label(const source *base, uint64_t id)
{
    const source *inner = ((const thinned *)base)->inner;
    return inner->id_label ? inner->id_label(inner, id) : NULL;
}

static void thinned_destroy(source *base)
{
    source_close(((thinned *)base)->inner);
    g_free(base);
}

source *thinned_open(source *inner, int64_t every)
{
    if (every <= 1)
        return inner;
    thinned *self = g_new(thinned, 1);
    *self = (thinned){
        {inner->info, thinned_next, thinned_id_label, thinned_destroy}, inner, .every = every};
    source_info *info = &self->base.info;
    info->frames = (info->frames + every - 1) / every;
    info->frame_dt_s *= (double)every;
    info->ticks_per_frame *= (double)every;
    info->facts = NULL;
    return &self->base;
}
