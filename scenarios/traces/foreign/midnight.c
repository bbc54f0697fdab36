/* Sorted by time of day, such a trace starts at midnight, breaks off, and resumes in the evening.
 * A whole day with a quiet night may look the same, so the agents decide: more of them must carry
 * on across midnight than across the longest gap, or the same ones by shorter ways. */
#include "scenarios/traces/foreign/midnight.h"

#include "partitioners/core/status.h"

static const double DAY_S = 86400, HOUR_S = 3600;

/* How well one frame leads on to another. */
typedef struct join {
    int64_t agents;
    double way;
} join;

static join join_of(const GArray *before, const GArray *after)
{
    join found = {0};
    for (guint i = 0, j = 0; i < before->len && j < after->len;) {
        const row *a = &rows_of(before)[i];
        const row *b = &rows_of(after)[j];
        if (a->id == b->id && !isnan(a->x + b->x))
            found = (join){found.agents + 1, found.way + hypot(a->x - b->x, a->y - b->y)};
        i += a->id <= b->id;
        j += b->id <= a->id;
    }
    return found;
}

static void copy_rows(GArray *to, const GArray *from)
{
    g_array_append_vals(g_array_set_size(to, 0), from->data, from->len);
}

/* The stamp at which the trace really starts. */
static crowdcut_status find_start(reading *from, double *start, crowdcut_error *err)
{
    g_autoptr(GArray) first = rows_new();
    g_autoptr(GArray) last = rows_new();
    g_autoptr(GArray) next = rows_new();
    double longest = 0;
    join across_gap = {0};
    TRY(spool_take_frame(from->spool, next, err));
    while (next->len > 0) {
        rows_sort(next, BY_ID);
        if (last->len == 0)
            copy_rows(first, next);
        else if (rows_of(next)->stamp - rows_of(last)->stamp > longest) {
            longest = rows_of(next)->stamp - rows_of(last)->stamp;
            across_gap = join_of(last, next);
            *start = rows_of(next)->stamp;
        }
        copy_rows(last, next);
        TRY(spool_take_frame(from->spool, next, err));
    }
    spool_rewind(from->spool);
    const join across_midnight = join_of(last, first);
    const bool carries_on = across_midnight.agents != across_gap.agents
                                ? across_midnight.agents > across_gap.agents
                                : across_midnight.way <= across_gap.way;
    if (longest < HOUR_S || !carries_on)
        *start = from->first_stamp;
    return CROWDCUT_OK;
}

/* Changes a stamp, given that of the frame which is really the first. */
typedef double conversion(double stamp, double start);

static double past_midnight(double stamp, double start)
{
    return stamp + (stamp < start ? DAY_S : 0);
}

static double from_digits(double stamp, G_GNUC_UNUSED double start)
{
    return isinf(stamp) ? stamp : stamp - 40 * floor(stamp / 100) - 2400 * floor(stamp / 10000);
}

static crowdcut_status restamp(reading *from, conversion *change, double start, crowdcut_error *err)
{
    g_autoptr(GArray) rows = rows_new();
    g_autoptr(spool) old = from->spool;
    from->spool = spool_create();
    do {
        TRY(spool_take_frame(old, rows, err));
        for (row *at = rows_of(rows); at < rows_of(rows) + rows->len; at++)
            at->stamp = change(at->stamp, start);
        TRY(spool_add(from->spool, rows_of(rows), rows->len, err));
    } while (rows->len > 0);
    from->end_stamp = change(from->end_stamp, start);
    for (guint p = 0; p < from->parts->len; p++) {
        part *each = &g_array_index(from->parts, part, p);
        each->end_stamp = change(each->end_stamp, start);
    }
    return CROWDCUT_OK;
}

/* Times are HHMMSS if all can be, and a leap at a full minute then becomes a step like the one
 * before it. Midnight is such a leap, from the last frame to the first. */
static crowdcut_status find_digits(reading *from, bool *found, crowdcut_error *err)
{
    g_autoptr(GArray) rows = rows_new();
    double last = NAN;
    double step = NAN;
    bool fits = true;
    for (bool more = true; more && fits;) {
        TRY(spool_take_frame(from->spool, rows, err));
        more = rows->len > 0;
        const double stamp = more ? rows_of(rows)->stamp : from->first_stamp + 240000;
        const double seconds = from_digits(stamp, 0) - from_digits(last, 0);
        fits = fmod(stamp, 100) < 60 && fmod(stamp, 10000) < 6000;
        *found |= stamp - last > 2 * step && fabs(seconds - step) < step / 2;
        step = stamp - last;
        last = stamp;
    }
    spool_rewind(from->spool);
    *found &= fits;
    return CROWDCUT_OK;
}

static crowdcut_status read_digits(reading *from, crowdcut_error *err)
{
    bool found = false;
    if (from->stamps == STAMP_TIME && from->clock_assumed && from->first_stamp >= 0 &&
        from->highest_stamp >= 100 && from->highest_stamp < 240000)
        TRY(find_digits(from, &found, err));
    if (!found)
        return CROWDCUT_OK;
    from->first_stamp = from_digits(from->first_stamp, 0);
    from->highest_stamp = from_digits(from->highest_stamp, 0);
    from->clock_assumed = false;
    reading_note(from, "the times leap at full minutes, so they are taken as HHMMSS");
    return restamp(from, from_digits, 0, err);
}

crowdcut_status midnight_unwrap(reading *from, crowdcut_error *err)
{
    TRY(read_digits(from, err));
    const double across = from->first_stamp + DAY_S - from->highest_stamp;
    if (from->stamps != STAMP_TIME || from->stamps_per_second != 1 || from->first_stamp < 0 ||
        from->highest_stamp >= DAY_S || across >= HOUR_S)
        return CROWDCUT_OK;
    double start = from->first_stamp;
    TRY(find_start(from, &start, err));
    if (start == from->first_stamp)
        return CROWDCUT_OK;
    reading_note(from, "the clock passes midnight, so the times after it count as the next day's");
    return restamp(from, past_midnight, start, err);
}
