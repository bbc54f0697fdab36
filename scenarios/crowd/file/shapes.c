#include "scenarios/crowd/file/shapes.h"

#include "partitioners/core/status.h"
#include "scenarios/crowd/file/values.h"
#include "scenarios/crowd/terrain/geometry.h"
#include "scenarios/ground.h"

crowdcut_status element_shape_kind(const element *from, const char **kind, crowdcut_error *err)
{
    static const char *const kinds[] = {"box", "polygon", "line", "wkt", "at", "in", "by"};
    *kind = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (!element_text(from, kinds[i]))
            continue;
        if (*kind)
            return ELEMENT_FAIL(from, err, "both %s and %s say where; keep one", *kind, kinds[i]);
        *kind = kinds[i];
    }
    if (element_text(from, "width") && !element_text(from, "line"))
        return ELEMENT_FAIL(from, err, "only a line has a width; remove it");
    return CROWDCUT_OK;
}

static void append_polygon(GString *wkt, const vector *points, size_t count)
{
    g_string_append(wkt, "POLYGON((");
    for (size_t i = 0; i <= count; i++) {
        char x[G_ASCII_DTOSTR_BUF_SIZE];
        char y[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(wkt, "%s %s%s", g_ascii_dtostr(x, sizeof x, points[i % count].x),
                               g_ascii_dtostr(y, sizeof y, points[i % count].y),
                               i < count ? "," : "))\n");
    }
}

static void append_box(GString *wkt, vector a, vector b)
{
    append_polygon(wkt, (vector[]){a, {b.x, a.y}, b, {a.x, b.y}}, 4);
}

/* The pieces overlap at the joints, but stop short at the ends, where the doors are. */
static void append_line(GString *wkt, const vector *points, size_t count, double width)
{
    for (size_t i = 1; i < count; i++) {
        vector a = points[i - 1];
        vector b = points[i];
        const double length = vector_length((vector){b.x - a.x, b.y - a.y});
        if (length == 0)
            continue;
        const vector half = {(b.x - a.x) / length * width / 2, (b.y - a.y) / length * width / 2};
        if (i > 1)
            a = (vector){a.x - half.x, a.y - half.y};
        if (i + 1 < count)
            b = (vector){b.x + half.x, b.y + half.y};
        const vector corners[] = {{a.x + half.y, a.y - half.x},
                                  {b.x + half.y, b.y - half.x},
                                  {b.x - half.y, b.y + half.x},
                                  {a.x - half.y, a.y + half.x}};
        append_polygon(wkt, corners, G_N_ELEMENTS(corners));
    }
}

static crowdcut_status append_place(const element *from, const char *name, GString *wkt,
                                    crowdcut_error *err)
{
    const GPtrArray *places = document_places(from->owner, name);
    for (guint i = 0; places && i < places->len; i++)
        TRY(element_append_shape(places->pdata[i], wkt, err));
    if (places)
        return CROWDCUT_OK;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const element *place = from->owner->root->child; place; place = place->next)
        if (element_is(place, "place"))
            g_ptr_array_add(known, (char *)element_text(place, "name"));
    if (known->len == 0)
        return ELEMENT_FAIL(from, err, "unknown place '%s'; add a <place name=\"%s\" box=\"...\"/>",
                            name, name);
    return element_blame(
        from, fail_unknown(err, "place", name, (const char *const *)known->pdata, known->len), err);
}

static crowdcut_status append_drawn(const element *from, const char *kind, GString *wkt,
                                    crowdcut_error *err)
{
    const bool is_spot = g_str_equal(kind, "at");
    const bool is_polygon = g_str_equal(kind, "polygon");
    const bool is_line = g_str_equal(kind, "line");
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    const guint least = is_polygon ? 3 : is_spot ? 1 : 2;
    TRY(element_points(from, kind, least, is_polygon || is_line, numbers, err));
    double width = 0;
    TRY(element_number(from, (quantity){"width", "0.2", 0.001, 1e5, false}, &width, err));
    const vector *p = (const vector *)numbers->data;
    if (is_polygon)
        append_polygon(wkt, p, numbers->len / 2);
    else if (is_line)
        append_line(wkt, p, numbers->len / 2, width);
    else if (is_spot)
        append_box(wkt, (vector){p->x - 0.5, p->y - 0.5}, (vector){p->x + 0.5, p->y + 0.5});
    else
        append_box(wkt, p[0], p[1]);
    return CROWDCUT_OK;
}

crowdcut_status element_append_shape(const element *from, GString *wkt, crowdcut_error *err)
{
    const char *kind = NULL;
    TRY(element_shape_kind(from, &kind, err));
    if (!kind)
        return ELEMENT_FAIL(from, err, "this <%s> needs a shape, such as box=\"x0 y0 x1 y1\"",
                            from->name);
    if (g_str_equal(kind, "in"))
        return append_place(from, element_text(from, kind), wkt, err);
    const gsize before = wkt->len;
    if (g_str_equal(kind, "wkt"))
        g_string_append_printf(wkt, "%s\n", element_text(from, kind));
    else
        TRY(append_drawn(from, kind, wkt, err));

    /* Later the shapes are used together, and a fault could no longer be traced to its line. */
    ground *alone = NULL;
    const crowdcut_status status = ground_from_wkt(wkt->str + before, &alone, err);
    ground_destroy(alone);
    return element_blame(from, status, err);
}
