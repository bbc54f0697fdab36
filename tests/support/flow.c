#include "tests/support/flow.h"

#include <glib.h>
#include <math.h>

static const double SAMPLE_S = 0.4;

typedef struct track {
    double x, y;
    bool crossed;
} track;

/* One agent in the box at one time. */
typedef struct sample {
    double time_s, speed, gap;
} sample;

static track position_of(const source *stream, const frame *now, size_t i)
{
    const scale s = stream->info.scale;
    return (track){s.origin_x + now->x[i] / s.per_unit, s.origin_y + now->y[i] / s.per_unit, false};
}

static double gap_of(const source *stream, const frame *now, size_t i)
{
    double least = INFINITY;
    for (size_t j = 0; j < now->count; j++) {
        const double dx = now->x[i] - now->x[j];
        const double dy = now->y[i] - now->y[j];
        least = j == i ? least : MIN(least, dx * dx + dy * dy);
    }
    return sqrt(least) / stream->info.scale.per_unit;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void summarise(flow *out, GArray *times, const GArray *samples, double width, double area)
{
    g_array_sort(times, compare_doubles);
    const guint first = times->len / 5;
    const guint last = times->len - 1 - first;
    const double from = g_array_index(times, double, first);
    const double to = g_array_index(times, double, last);
    out->per_metre_s = (last - first) / (to - from) / width;
    for (int third = 0; third < 3; third++)
        out->thirds[third] /= times->len;
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < samples->len; i++) {
        const sample *each = &g_array_index(samples, sample, i);
        if (each->time_s < from || each->time_s >= to)
            continue;
        g_array_append_val(gaps, each->gap);
        out->speed += each->speed;
        out->overlapping += each->gap < 0.35;
    }
    g_array_sort(gaps, compare_doubles);
    out->speed /= gaps->len;
    out->overlapping /= gaps->len;
    out->density = gaps->len * SAMPLE_S / (to - from) / area;
    out->gap = gaps->len ? g_array_index(gaps, double, gaps->len / 2) : NAN;
}

flow flow_measure(source *stream, flow_setup where)
{
    const double *line = where.line;
    const double *area = where.area;
    const double width = hypot(line[2] - line[0], line[3] - line[1]);
    const double ux = (line[2] - line[0]) / width;
    const double uy = (line[3] - line[1]) / width;
    const int64_t stride = llround(SAMPLE_S / stream->info.frame_dt_s);
    g_autoptr(GHashTable) tracks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(sample));
    flow out = {0};
    for (const frame *now;
         source_next(stream, &now, NULL) == CROWDCUT_OK && now && (now->count || !times->len);)
        for (size_t i = 0; i < now->count && now->index % stride == 0; i++) {
            track here = position_of(stream, now, i);
            track *before = g_hash_table_lookup(tracks, GSIZE_TO_POINTER(now->id[i]));
            if (!before) {
                g_hash_table_insert(tracks, GSIZE_TO_POINTER(now->id[i]),
                                    g_memdup2(&here, sizeof here));
                continue;
            }
            const double was = (before->y - line[1]) * ux - (before->x - line[0]) * uy;
            const double is = (here.y - line[1]) * ux - (here.x - line[0]) * uy;
            const double since = is / (is - was); /* the crossing, as a share of this step */
            const double along = ((here.x - since * (here.x - before->x) - line[0]) * ux +
                                  (here.y - since * (here.y - before->y) - line[1]) * uy) /
                                 width;
            here.crossed = before->crossed || ((was < 0) != (is < 0) && fabs(along - 0.5) <= 0.5);
            if (here.crossed && !before->crossed) {
                g_array_append_vals(times, &(double){now->time_s - SAMPLE_S * since}, 1);
                out.thirds[CLAMP((int)(3 * along), 0, 2)]++;
            }
            if (here.x >= area[0] && here.x < area[2] && here.y >= area[1] && here.y < area[3])
                g_array_append_vals(
                    samples,
                    &(sample){now->time_s, fabs(is - was) / SAMPLE_S, gap_of(stream, now, i)}, 1);
            *before = here;
        }
    if (times->len > 1)
        summarise(&out, times, samples, width, (area[2] - area[0]) * (area[3] - area[1]));
    return out;
}
