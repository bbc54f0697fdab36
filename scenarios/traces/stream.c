#include "scenarios/traces/stream.h"

#include <glib.h>
#include <jansson.h>
#include <math.h>

#include "partitioners/core/status.h"

/* NULL if all ids are spelt as their numbers. */
static json_t *spell_ids(const source *from, const frame *now)
{
    bool any = false;
    for (size_t i = 0; from->id_label && i < now->count && !any; i++)
        any = from->id_label(from, now->id[i]) != NULL;
    json_t *labels = any ? json_array() : NULL;
    for (size_t i = 0; any && i < now->count; i++) {
        const char *label = from->id_label(from, now->id[i]);
        g_autofree char *text = label ? g_utf8_make_valid(label, -1)
                                      : g_strdup_printf("%" G_GUINT64_FORMAT, now->id[i]);
        json_array_append_new(labels, json_string(text));
    }
    return labels;
}

static void write_frame(const source *from, const frame *now, FILE *file)
{
    const source_info *info = &from->info;
    json_auto_t *head = json_pack(
        "{sI so* sf sI s{ss ss ss ss* ss* ss*} so*}", "frame", (json_int_t)now->index, "time_s",
        json_real(now->time_s), "ticks", now->ticks, "count", (json_int_t)now->count, "arrays",
        "id", "u8", "x", "f8", "y", "f8", "z", world_dimensions(&info->world) == 3 ? "f8" : NULL,
        "weight", info->has_weights ? "f8" : NULL, "rank", now->rank ? "i4" : NULL, "labels",
        spell_ids(from, now));
    json_dumpf(head, file, JSON_COMPACT);
    fputc('\n', file);
    if (now->count == 0)
        return;

    g_autofree double *reals = g_new(double, now->count);
    fwrite(now->id, sizeof *now->id, now->count, file);
    for (int a = 0; a < frame_dimensions(now); a++) {
        /* One division gives the double that the file's decimal stands for. */
        const double origin = round(info->scale.origin[a] * info->scale.per_unit);
        for (size_t i = 0; i < now->count; i++)
            reals[i] = (origin + now->position[a][i]) / info->scale.per_unit;
        fwrite(reals, sizeof *reals, now->count, file);
    }
    if (info->has_weights) {
        for (size_t i = 0; i < now->count; i++)
            reals[i] = frame_weight(now, i) / info->weight_unit;
        fwrite(reals, sizeof *reals, now->count, file);
    }
    if (now->rank)
        fwrite(now->rank, sizeof *now->rank, now->count, file);
}

crowdcut_status stream_frames(source *from, FILE *file, crowdcut_error *err)
{
    const frame *next = NULL;
    TRY(source_next(from, &next, err));
    while (next && !ferror(file)) {
        write_frame(from, next, file);
        TRY(source_next(from, &next, err));
    }
    return CROWDCUT_OK;
}
