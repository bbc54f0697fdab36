#include "scenarios/traces/foreign/kinds.h"

#include "partitioners/core/number.h"
#include "partitioners/core/status.h"

const char *const KIND_NAMES[KINDS] = {"vehicle", "person", "container"};

/* No road network is wider than this many degrees. */
static const double MAX_NETWORK_DEG = 10;

crowdcut_status kinds_read_weights(reading *from, uint32_t weight[KINDS], crowdcut_error *err)
{
    from->takes_kinds = true;
    for (int kind = 0; kind < KINDS; kind++)
        weight[kind] = 1;
    g_auto(GStrv) entries = g_strsplit(from->options->weight ? from->options->weight : "", ",", -1);
    for (char **entry = entries; *entry; entry++) {
        char *value = *entry;
        const char *name = g_strstrip(strsep(&value, "="));
        int kind = 0;
        while (kind < KINDS && g_ascii_strcasecmp(name, KIND_NAMES[kind]) != 0)
            kind++;
        if (kind == KINDS)
            return fail_unknown(err, "kind in --weight", name, KIND_NAMES, KINDS);
        double number = 1;
        g_autofree char *what = g_strconcat("--weight ", name, NULL);
        TRY(number_parse(what, value ? value : "", 1, FRAME_MAX_WEIGHT, true, &number, err));
        weight[kind] = (uint32_t)number;
        from->has_weights = true;
    }
    return CROWDCUT_OK;
}

crowdcut_status sumo_settle_unit(reading *from, sumo_claim claim, crowdcut_error *err)
{
    const extent *box = &from->extent;
    if (from->unit || box->xmin > box->xmax)
        return CROWDCUT_OK;
    const bool may_be_degrees =
        fmax(box->xmax - box->xmin, box->ymax - box->ymin) < MAX_NETWORK_DEG &&
        fabs(box->xmin) <= 180 && fabs(box->ymin) <= 90;
    if (claim == SUMO_SAYS_NOTHING && may_be_degrees && from->per_unit >= 1e5)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the positions look like longitude and latitude, but the file does "
                             "not say; give --unit deg or --unit m");
    if (claim == SUMO_SAYS_DEGREES && !may_be_degrees)
        reading_note(from, "positions are taken as metres, which SUMO writes despite "
                           "fcd-output.geo if a network has no projection; --unit overrules that");
    from->unit = length_unit_named(claim == SUMO_SAYS_DEGREES && may_be_degrees ? "deg" : "m");
    return CROWDCUT_OK;
}
