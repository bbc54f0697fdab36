#include "scenarios/crowd/file/values.h"

#include "partitioners/core/number.h"
#include "partitioners/core/status.h"

static const double FARTHEST_M = 1e8;

static crowdcut_status parse_number(const element *from, quantity what, const char *text,
                                    double *out, crowdcut_error *err)
{
    g_autofree char *number = g_strstrip(g_strdup(text));
    double factor = 1;
    if (g_str_has_suffix(number, "*ranks")) {
        *strrchr(number, '*') = '\0';
        from->owner->uses_ranks = true;
        factor = from->owner->ranks;
    }
    const crowdcut_status status =
        number_parse(what.name, number, what.min / factor, what.max / factor, what.whole, out, err);
    *out *= factor;
    return element_blame(from, status, err);
}

static crowdcut_status text_of(const element *from, quantity what, const char **text,
                               crowdcut_error *err)
{
    const char *given = element_text(from, what.name);
    *text = given ? given : what.initial;
    return *text ? CROWDCUT_OK
                 : ELEMENT_FAIL(from, err, "this <%s> needs %s=\"...\"", from->name, what.name);
}

crowdcut_status element_number(const element *from, quantity what, double *out, crowdcut_error *err)
{
    const char *text = NULL;
    TRY(text_of(from, what, &text, err));
    return parse_number(from, what, text, out, err);
}

static crowdcut_status parse_normal(const element *from, quantity what, const char *text,
                                    distribution *out, crowdcut_error *err)
{
    g_auto(GStrv) parts = g_strsplit_set(text, "(,)", 0);
    if (g_strv_length(parts) != 4 || *parts[3])
        return ELEMENT_FAIL(from, err, "%s is '%s'; write normal(mean, deviation)", what.name,
                            text);
    what.whole = false;
    TRY(parse_number(from, what, parts[1], &out->mean, err));
    TRY(parse_number(from, (quantity){what.name, .max = what.max}, parts[2], &out->deviation, err));
    out->normal = true;
    out->low = MAX(what.min, out->mean - 3 * out->deviation);
    out->high = MIN(what.max, out->mean + 3 * out->deviation);
    return CROWDCUT_OK;
}

crowdcut_status element_distribution(const element *from, quantity what, distribution *out,
                                     crowdcut_error *err)
{
    const char *text = NULL;
    TRY(text_of(from, what, &text, err));
    *out = (distribution){.whole = what.whole};
    if (g_ascii_strncasecmp(text, "normal", strlen("normal")) == 0)
        return parse_normal(from, what, text, out, err);
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    const bool is_range = *ends && ends[1];
    TRY(parse_number(from, what, is_range ? ends[0] : text, &out->low, err));
    TRY(parse_number(from, what, is_range ? ends[1] : text, &out->high, err));
    /* "1...5" could be from 1. to 5, or from 1 to .5. */
    if (out->low > out->high || strstr(text, "..."))
        return ELEMENT_FAIL(from, err, "%s is '%s'; write a range as low..high", what.name, text);
    return CROWDCUT_OK;
}

crowdcut_status element_points(const element *from, const char *attribute, guint least,
                               bool or_more, GArray *out, crowdcut_error *err)
{
    static const char gaps[] = " \t\r\n,;";
    const quantity coordinate = {attribute, .min = -FARTHEST_M, .max = FARTHEST_M};
    bool comma_after[2] = {false, false};
    bool even_commas = true;
    for (const char *at = element_text(from, attribute); *at;) {
        g_autofree char *word = g_strndup(at, strcspn(at, gaps));
        double value = 0;
        TRY(parse_number(from, coordinate, word, &value, err));
        at += strlen(word);
        /* Points may be written "x y, x y" or "x,y x,y". A mixture betrays decimal commas. */
        const bool comma = memchr(at, ',', strspn(at, gaps));
        at += strspn(at, gaps);
        if (out->len < 2)
            comma_after[out->len] = comma;
        even_commas &= !*at || comma == comma_after[out->len % 2];
        g_array_append_val(out, value);
    }
    if (!even_commas || out->len % 2 || out->len < 2 * least || (out->len > 2 * least && !or_more))
        return ELEMENT_FAIL(from, err,
                            "%s is '%.60s'; give %s%u point%s with decimal points, as \"%s\"",
                            attribute, element_text(from, attribute), or_more ? "at least " : "",
                            least, least > 1 ? "s" : "", least > 1 ? "x y, x y" : "x y");
    return CROWDCUT_OK;
}
