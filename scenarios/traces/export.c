#include "scenarios/traces/export.h"

#include <math.h>
#include <stdio.h>

#include "partitioners/core/status.h"
#include "scenarios/io/csv.h"
#include "scenarios/io/file.h"

enum { FLUSH_SIZE = 1 << 16 };

typedef struct exporter {
    source *from;
    GString *text;
    int decimals;
    int64_t weight_factor; /* with these decimals, it undoes the weight unit */
    int weight_decimals;
    int64_t origin[3]; /* in the frames' coordinates */
} exporter;

/* Appends the exact decimal of magnitude / 10^decimals and a comma, far quicker than printf. */
static void append_decimal(GString *text, bool negative, uint64_t magnitude, int decimals)
{
    char digits[64];
    char *const end = digits + sizeof digits;
    char *first = end;
    *--first = ',';
    for (int place = 0; magnitude > 0 || place <= decimals; place++, magnitude /= 10) {
        if (place == decimals && place > 0)
            *--first = '.';
        *--first = (char)('0' + magnitude % 10);
    }
    if (negative)
        *--first = '-';
    g_string_append_len(text, first, end - first);
}

static void append_number(GString *text, int64_t value, int decimals)
{
    append_decimal(text, value < 0, (uint64_t)ABS(value), decimals);
}

static void append_row(const exporter *self, const frame *frame, size_t i)
{
    const source_info *info = &self->from->info;
    GString *text = self->text;
    append_number(text, frame->index, 0);
    const char *label =
        self->from->id_label ? self->from->id_label(self->from, frame->id[i]) : NULL;
    if (label)
        g_string_append_c(csv_append_text(text, label), ',');
    else
        append_decimal(text, false, frame->id[i], 0);
    for (int a = 0; a < frame_dimensions(frame); a++)
        append_number(text, self->origin[a] + frame->position[a][i], self->decimals);
    if (info->has_weights)
        append_number(text, frame_weight(frame, i) * self->weight_factor, self->weight_decimals);
    if (info->has_ranks && frame->rank && frame->rank[i] >= 0)
        append_number(text, frame->rank[i], 0);
    else if (info->has_ranks)
        g_string_append_c(text, ',');
    text->str[text->len - 1] = '\n';
}

static crowdcut_status write_rows(const exporter *self, FILE *file, crowdcut_error *err)
{
    const source_info *info = &self->from->info;
    g_string_printf(self->text, "frame,id,x,y%s%s%s\n",
                    world_dimensions(&info->world) == 3 ? ",z" : "",
                    info->has_weights ? ",weight" : "", info->has_ranks ? ",rank" : "");
    const frame *next = NULL;
    TRY(source_next(self->from, &next, err));
    while (next && !ferror(file)) {
        for (size_t i = 0; i < next->count; i++) {
            append_row(self, next, i);
            if (self->text->len > FLUSH_SIZE) {
                fwrite(self->text->str, 1, self->text->len, file);
                g_string_truncate(self->text, 0);
            }
        }
        TRY(source_next(self->from, &next, err));
    }
    fwrite(self->text->str, 1, self->text->len, file);
    return CROWDCUT_OK;
}

crowdcut_status export_csv(source *from, const char *path, crowdcut_error *err)
{
    const scale scale = from->info.scale;
    g_autoptr(GString) text = g_string_new(NULL);
    const double weight_unit = from->info.weight_unit;
    const exporter self = {from,
                           text,
                           .decimals = (int)lround(CLAMP(log10(scale.per_unit), 0, 40)),
                           llround(fmax(1 / weight_unit, 1)),
                           (int)lround(CLAMP(log10(weight_unit), 0, 40)),
                           {llround(scale.origin_x * scale.per_unit),
                            llround(scale.origin_y * scale.per_unit),
                            llround(scale.origin_z * scale.per_unit)}};
    FILE *file = fopen(path, "we");
    if (!file)
        return fail_write(path, err);
    const crowdcut_status status = write_rows(&self, file, err);
    TRY(close_written(file, path, err));
    return status;
}

crowdcut_status export_walls(source *from, const char *path, crowdcut_error *err)
{
    if (!from->info.ground)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "this source has no walls");
    FILE *file = fopen(path, "we");
    if (!file)
        return fail_write(path, err);
    fprintf(file, "%s\n", ground_wkt(from->info.ground));
    return close_written(file, path, err);
}
