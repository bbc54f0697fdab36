#include "scenarios/traces/table/order.h"

#include <math.h>

#include "scenarios/traces/table/sample.h"

/* More rows are looked at only where these show no tracks, as with very many agents. */
enum { FIRST_ROWS = 25000, ORDER_ROWS = 200000 };

/* How much smoother one order must make the tracks than the other. */
static const double CLEAR_RATIO = 3;

static bool is_smoother(tracks these, tracks others)
{
    if (CLEAR_RATIO * these.step < others.step || CLEAR_RATIO * others.step < these.step)
        return these.step < others.step;
    /* People who walk abreast are a step apart, but in no straight line. */
    return !isnan(these.step) && CLEAR_RATIO * these.swerve < others.swerve;
}

/* Ids mostly count up by one, and video frames by a stride. That decides where the tracks do not,
 * and must agree where they do: a close formation is smoother across its agents than along them. */
static bool clearly_better(tracks these, tracks others)
{
    if (these.ids_skip != others.ids_skip)
        return others.ids_skip && !isnan(these.step) && !is_smoother(others, these);
    return is_smoother(these, others);
}

static schema with_columns(const input *rows, schema table, int frame, int id, int x, int y)
{
    table.column[ROLE_FRAME] = frame;
    table.column[ROLE_ID] = id;
    table.column[ROLE_X] = x;
    table.column[ROLE_Y] = y;
    sample_find_point(rows, &table);
    return table;
}

/* Its fourth and seventh columns are z and its speed, which are 0. */
static bool looks_like_obsmat(const input *rows, const schema *shape)
{
    if (shape->width != 8)
        return false;
    const schema heights = with_columns(rows, *shape, 0, 1, 3, 6);
    g_autoptr(GArray) sample = sample_rows(rows, &heights, FIRST_ROWS);
    guint flat = 0;
    for (guint i = 0; i < sample->len; i++)
        flat += rows_of(sample)[i].x == 0 && rows_of(sample)[i].y == 0;
    return flat == sample->len;
}

/* With frame and id swapped, a track would hop from one agent to the next. */
static const char *format_from_data(const input *rows, const schema *shape)
{
    const bool obsmat = looks_like_obsmat(rows, shape);
    if (!obsmat && shape->width != 4 && shape->width != 5)
        return NULL;
    const schema frame_first = with_columns(rows, *shape, 0, 1, 2, obsmat ? 4 : 3);
    const schema id_first = with_columns(rows, *shape, 1, 0, 2, obsmat ? 4 : 3);
    tracks by_frame = sample_tracks(rows, &frame_first, FIRST_ROWS);
    tracks by_id = sample_tracks(rows, &id_first, FIRST_ROWS);
    if (isnan(by_frame.step + by_id.step) ||
        clearly_better(by_frame, by_id) == clearly_better(by_id, by_frame)) {
        by_frame = sample_tracks(rows, &frame_first, ORDER_ROWS);
        by_id = sample_tracks(rows, &id_first, ORDER_ROWS);
    }
    if (clearly_better(by_frame, by_id) && shape->width != 5)
        return obsmat ? "obsmat" : "eth";
    return clearly_better(by_id, by_frame) && !obsmat ? "petrack" : NULL;
}

crowdcut_status order_find(reading *from, const schema *shape, const char **columns,
                           crowdcut_error *err)
{
    static const struct {
        const char *format, *columns;
    } orders[] = {{"eth", "frame,id,x,y"},
                  {"obsmat", "frame,id,x,_,y"},
                  {"petrack", "id,frame,x,y"},
                  {"sumo", "time,id,x,y"},
                  {"csv-sumo", "time,id,x,y"}};
    const bool asked = !g_str_equal(from->format, "csv");
    const char *format = asked ? from->format : format_from_data(&from->input, shape);
    for (size_t i = 0; format && i < G_N_ELEMENTS(orders); i++)
        if (g_str_equal(format, orders[i].format)) {
            from->format = format;
            *columns = orders[i].columns;
            if (!asked)
                reading_note(from,
                             "the columns are taken as %s, the order that gives smooth "
                             "tracks; --columns sets it",
                             *columns);
            return CROWDCUT_OK;
        }
    const span first = span_trim(sample_first_row(&from->input));
    return fail_at_line(
        err, from->input.line + 1,
        "the %d columns of '%.*s' have no names, and the data does not settle their "
        "order; give it with --columns, as frame,id,x,y or id,frame,x,y, with _ for one to skip",
        shape->width, SPAN_SHOWN(first));
}
