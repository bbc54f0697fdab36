#include "tests/support/examples.h"

#include <math.h>

#include "scenarios/traces/single.h"
#include "tests/support/scratch.h"

static void describe_frame(const source *from, const frame *next, GString *text)
{
    const scale units = from->info.scale;
    g_string_append_c(text, '[');
    if (!isnan(next->time_s))
        g_string_append_printf(text, "%.9gs ", next->time_s);
    const double ticks = next->ticks / (from->info.ticks_assumed ? from->info.ticks_per_frame : 1);
    if (ticks != 1)
        g_string_append_printf(text, "%.9gt ", ticks);
    for (size_t i = 0; i < next->count; i++) {
        const char *label = from->id_label(from, next->id[i]);
        g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, next->id[i]);
        g_string_append_printf(text, "%s%s@%.12g,%.12g", i ? " " : "", label ? label : number,
                               units.origin_x + next->x[i] / units.per_unit,
                               units.origin_y + next->y[i] / units.per_unit);
        if (next->z)
            g_string_append_printf(text, ",%.12g", units.origin_z + next->z[i] / units.per_unit);
        if (next->weight)
            g_string_append_printf(text, "w%g", next->weight[i] / from->info.weight_unit);
        if (next->rank)
            g_string_append_printf(text, "r%d", next->rank[i]);
    }
    g_string_append_c(text, ']');
}

char *describe(const char *content, const source_options *options)
{
    crowdcut_error err;
    g_autoptr(source) from = NULL;
    source_options own = *options;
    own.own_frames = true;
    if (source_open_once(scratch_write("trace", content), &own, &from, &err) != CROWDCUT_OK)
        return g_strconcat("error: ", err.message, NULL);
    GString *text = g_string_append_c(g_string_new(from->info.format), ' ');
    for (const frame *next = NULL; source_next(from, &next, &err) == CROWDCUT_OK && next;)
        describe_frame(from, next, text);
    const crowdcut_world *world = &from->info.world;
    g_string_append_printf(text, " world %g,%g,%g,%g %s%s", world->x0, world->y0, world->x1,
                           world->y1, world->periodic_x ? "x" : "", world->periodic_y ? "y" : "");
    for (const char *const *note = from->info.notes; *note; note++)
        g_string_append_printf(text, "; %s", *note);
    return g_string_free(text, FALSE);
}
