#include "scenarios/traces/foreign/kinds.h"

#include <xxhash.h>

#include "partitioners/core/number.h"
#include "partitioners/core/status.h"
#include "scenarios/traces/ids.h"

const char *const KIND_NAMES[KINDS] = {"vehicle", "person", "container"};

/* No road network is wider than this many degrees. */
static const double MAX_NETWORK_DEG = 10;

crowdcut_status kinds_read_weights(reading *from, float weight[KINDS], crowdcut_error *err)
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
        TRY(number_parse(what, value ? value : "", WEIGHT_MIN, WEIGHT_MAX, false, &number, err));
        weight[kind] = (float)number;
        from->has_weights = true;
    }
    return CROWDCUT_OK;
}

uint64_t kinds_id(GHashTable *labels, int kind, span name)
{
    const uint64_t id =
        XXH3_64bits_withSeed(name.at, name.size, (uint64_t)kind + 1) | FIRST_TEXT_ID;
    if (labels && !g_hash_table_contains(labels, ID_KEY(id)))
        g_hash_table_insert(labels, ID_KEY(id),
                            g_strdup_printf("%s:%.*s", KIND_NAMES[kind], (int)name.size, name.at));
    return id;
}

static uint64_t id_of(const char *name)
{
    return span_id(span_of(name), '.');
}

static const char *without_kind(const char *label)
{
    const char *colon = strchr(label, ':');
    return colon ? colon + 1 : label;
}

void kinds_name_agents(reading *from)
{
    g_autoptr(GHashTable) interim = g_steal_pointer(&from->labels);
    g_autoptr(GHashTable) taken = id_table_new(NULL);
    g_autoptr(GHashTable) shared = id_table_new(NULL);
    from->labels = id_table_new(g_free);
    GHashTableIter each;
    g_hash_table_iter_init(&each, interim);
    for (void *label; g_hash_table_iter_next(&each, NULL, &label);)
        if (!g_hash_table_add(taken, ID_KEY(id_of(without_kind(label)))))
            g_hash_table_add(shared, ID_KEY(id_of(without_kind(label))));
    g_hash_table_iter_init(&each, interim);
    for (void *id, *label; g_hash_table_iter_next(&each, &id, &label);) {
        const char *name = without_kind(label);
        if (from->spells_kinds || g_hash_table_contains(shared, ID_KEY(id_of(name))))
            name = label;
        g_hash_table_insert(from->real_ids, id, ID_KEY(id_of(name)));
        g_hash_table_insert(from->labels, ID_KEY(id_of(name)), g_strdup(name));
    }
}

span sumo_edge_of_lane(span lane)
{
    size_t size = lane.size;
    while (size > 0 && g_ascii_isdigit(lane.at[size - 1]))
        size--;
    return (span){lane.at, size > 0 && size < lane.size && lane.at[size - 1] == '_' ? size - 1 : 0};
}

uint64_t sumo_road(GHashTable *roads, span lane, span edge)
{
    const span of_lane = sumo_edge_of_lane(lane);
    const span name = of_lane.size > 0 ? of_lane : edge;
    if (name.size == 0)
        return 0;
    const uint64_t road = XXH3_64bits(name.at, name.size) | 1;
    if (roads && !g_hash_table_contains(roads, ID_KEY(road)))
        g_hash_table_insert(roads, ID_KEY(road), g_strndup(name.at, name.size));
    return road;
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
