/* A sector is one of the network's ordinary edges, here called a road, and its shape is its lanes.
 * An edge inside a junction (a turn, a walking area, a crossing) is part of the road from which one
 * enters it. Two roads are neighbours if a connection leads from one to the other. */
#include "scenarios/sectors/network.h"

#include <inttypes.h>

#include "partitioners/core/status.h"
#include "partitioners/geometry/graph.h"
#include "scenarios/sectors/projection.h"
#include "scenarios/traces/foreign/kinds.h"
#include "scenarios/traces/text/xml.h"

#define REWRITE "; let netconvert write the network again"
#define FAIL(self, ...) fail_at_line((self)->xml.err, xml_line(&(self)->xml), __VA_ARGS__)

typedef struct edge {
    const char *name;
    int64_t line;
    bool is_inner, is_connected;
    const char *ends[2]; /* a road's junctions */
    guint first, end;    /* of its lanes' points */
    int before;          /* an edge from which one enters an inner one */
    int road, next_part; /* edges too */
    int sector;
} edge;

/* x is NAN after a lane's last. */
typedef struct lane_point {
    double x, y;
} lane_point;

typedef struct network {
    xml_reader xml;
    bool in_degrees, has_projection, in_edge;
    projection projection;
    GArray *edges, *points;
    GArray *connections;  /* of int[2] */
    GHashTable *by_name;  /* to the edge + 1 */
    GHashTable *roads_at; /* a junction's name to an array of edges */
    GStringChunk *text;
} network;

static edge *edge_at(const network *self, int index)
{
    return &g_array_index(self->edges, edge, index);
}

/* Takes "x,y" or "x,y,z" off the text. */
static bool take_point(const char **text, const char *end, lane_point *out)
{
    double z = 0;
    const char *at = decimal_parse(*text, end, '.', &out->x);
    at = at && *at == ',' ? decimal_parse(at + 1, end, '.', &out->y) : NULL;
    at = at && *at == ',' ? decimal_parse(at + 1, end, '.', &z) : at;
    if (!at || (*at && *at != ' ') || !(fabs(out->x) + fabs(out->y) < READING_MAX_LENGTH))
        return false;
    *text = at + strspn(at, " ");
    return true;
}

static crowdcut_status read_location(network *self, const char **attributes)
{
    const char *offset = xml_attribute(attributes, "netOffset");
    const char *parameters = xml_attribute(attributes, "projParameter");
    lane_point by = {0};
    if (offset && !take_point(&offset, offset + strlen(offset), &by))
        return FAIL(self, "netOffset is '%.60s', which is no x,y" REWRITE, offset);
    self->has_projection = true;
    return projection_parse(parameters ? parameters : "!", by.x, by.y, &self->projection,
                            self->xml.err);
}

static crowdcut_status read_edge(network *self, const char **attributes)
{
    static const char *const ends[] = {"from", "to"};
    const char *name = xml_attribute(attributes, "id");
    if (!name || !*name)
        return FAIL(self, "this <edge> has no id" REWRITE);
    const int twin = GPOINTER_TO_INT(g_hash_table_lookup(self->by_name, name)) - 1;
    if (twin != CROWDCUT_NONE)
        return FAIL(self, "the edge '%.60s' is on line %" PRId64 " too; rename or remove one", name,
                    edge_at(self, twin)->line);
    const int index = (int)self->edges->len;
    edge added = {g_string_chunk_insert(self->text, name),
                  xml_line(&self->xml),
                  .is_inner = name[0] == ':',
                  .first = self->points->len,
                  .end = self->points->len,
                  .before = CROWDCUT_NONE,
                  .road = name[0] == ':' ? CROWDCUT_NONE : index,
                  .next_part = CROWDCUT_NONE};
    for (int e = 0; e < 2 && !added.is_inner; e++) {
        const char *junction = xml_attribute(attributes, ends[e]);
        if (!junction)
            continue;
        char *kept = g_string_chunk_insert_const(self->text, junction);
        if (!g_hash_table_contains(self->roads_at, added.ends[e] = kept))
            g_hash_table_insert(self->roads_at, kept, g_array_new(FALSE, FALSE, sizeof(int)));
        g_array_append_val(g_hash_table_lookup(self->roads_at, kept), index);
    }
    g_array_append_val(self->edges, added);
    g_hash_table_insert(self->by_name, (char *)added.name, GINT_TO_POINTER(index + 1));
    return CROWDCUT_OK;
}

static crowdcut_status read_lane(network *self, const char **attributes)
{
    edge *own = edge_at(self, (int)self->edges->len - 1);
    const char *shape = xml_attribute(attributes, "shape");
    const char *at = shape ? shape + strspn(shape, " ") : "";
    const char *end = at + strlen(at);
    if (at == end && own->is_inner)
        return CROWDCUT_OK;
    do {
        lane_point point;
        if (!take_point(&at, end, &point))
            return FAIL(self,
                        "a lane of '%.60s' has '%.40s' where its shape needs points such as "
                        "\"0,0 80,5\"" REWRITE,
                        own->name, at);
        g_array_append_val(self->points, point);
    } while (at < end);
    own->end = g_array_append_vals(self->points, &(lane_point){.x = NAN}, 1)->len;
    if (own->end > GRAPH_MAX_POINTS)
        return FAIL(self, "the lanes have more points than the limit of %d; cut the network down",
                    GRAPH_MAX_POINTS);
    return CROWDCUT_OK;
}

static crowdcut_status find_edge(network *self, span name, int *out)
{
    g_autofree char *key = g_strndup(name.at, name.size);
    *out = GPOINTER_TO_INT(g_hash_table_lookup(self->by_name, key)) - 1;
    if (*out == CROWDCUT_NONE)
        return FAIL(self, "this <connection> names the edge '%.60s', which is not above it" REWRITE,
                    key);
    return CROWDCUT_OK;
}

static void enter(const network *self, int from, int to)
{
    edge *inner = edge_at(self, to);
    const bool is_better =
        inner->before == CROWDCUT_NONE ||
        (edge_at(self, inner->before)->is_inner && !edge_at(self, from)->is_inner);
    if (inner->is_inner && is_better)
        inner->before = from;
}

static crowdcut_status read_connection(network *self, const char **attributes)
{
    const char *from = xml_attribute(attributes, "from");
    const char *to = xml_attribute(attributes, "to");
    const char *via = xml_attribute(attributes, "via");
    int pair[2];
    TRY(find_edge(self, span_of(from ? from : ""), &pair[0]));
    TRY(find_edge(self, span_of(to ? to : ""), &pair[1]));
    g_array_append_val(self->connections, pair);
    edge_at(self, pair[0])->is_connected = edge_at(self, pair[1])->is_connected = true;
    enter(self, pair[0], pair[1]);
    if (via && *via) {
        int between = 0;
        TRY(find_edge(self, sumo_edge_of_lane(span_of(via)), &between));
        enter(self, pair[0], between);
    }
    return CROWDCUT_OK;
}

static crowdcut_status open_element(xml_reader *xml, const char *name, const char **attributes)
{
    network *self = (network *)xml;
    if (xml->depth == 1 && strcmp(name, "net") != 0)
        return FAIL(self,
                    "this XML starts with <%.60s>, but a SUMO network has <net>; give the "
                    ".net.xml file that the run used",
                    name);
    if (xml->depth == 3 && self->in_edge && strcmp(name, "lane") == 0)
        return read_lane(self, attributes);
    if (xml->depth != 2)
        return CROWDCUT_OK;
    self->in_edge = strcmp(name, "edge") == 0;
    if (self->in_edge)
        return read_edge(self, attributes);
    if (strcmp(name, "connection") == 0)
        return read_connection(self, attributes);
    return self->in_degrees && strcmp(name, "location") == 0 ? read_location(self, attributes)
                                                             : CROWDCUT_OK;
}

/* For an inner edge that no road leads to. Its name is ":JUNCTION_NUMBER". */
static int any_road_at(const network *self, const edge *inner)
{
    const char *last = strrchr(inner->name, '_');
    g_autofree char *junction =
        g_strndup(inner->name + 1, last ? (gsize)(last - inner->name - 1) : 0);
    const GArray *roads = g_hash_table_lookup(self->roads_at, junction);
    for (guint i = 0; roads && i < roads->len; i++)
        if (g_strcmp0(edge_at(self, g_array_index(roads, int, i))->ends[1], junction) == 0)
            return g_array_index(roads, int, i);
    return roads ? g_array_index(roads, int, 0) : CROWDCUT_NONE;
}

static crowdcut_status give_parts_to_roads(const network *self)
{
    enum { LONGEST_CHAIN = 32 }; /* crossings can form a ring */
    for (int e = (int)self->edges->len - 1; e >= 0; e--) {
        edge *part = edge_at(self, e);
        if (!part->is_inner)
            continue;
        const edge *at = part;
        for (int i = 0;
             i < LONGEST_CHAIN && at->road == CROWDCUT_NONE && at->before != CROWDCUT_NONE; i++)
            at = edge_at(self, at->before);
        part->road = at->road != CROWDCUT_NONE ? at->road : any_road_at(self, part);
        if (part->road == CROWDCUT_NONE)
            return fail_at_line(self->xml.err, part->line,
                                "no road meets the junction of '%.60s'" REWRITE, part->name);
        part->next_part = edge_at(self, part->road)->next_part;
        edge_at(self, part->road)->next_part = e;
    }
    return CROWDCUT_OK;
}

static void add_road(const network *self, int road, sector_map *into)
{
    const int sector = sector_map_add(into, edge_at(self, road)->name);
    for (int e = road; e != CROWDCUT_NONE; e = edge_at(self, e)->next_part) {
        edge *part = edge_at(self, e);
        part->sector = sector;
        if (part->is_inner)
            sector_map_name_part(into, part->name, sector);
        for (guint p = part->first; p < part->end; p++) {
            lane_point at = g_array_index(self->points, lane_point, p);
            if (isnan(at.x)) {
                sector_map_end_path(into);
                continue;
            }
            if (self->in_degrees)
                projection_undo(&self->projection, &at.x, &at.y);
            sector_map_add_point(into, at.x, at.y);
        }
    }
}

/* Without walking areas, a footpath has no connection, and leads to all roads that it meets. */
static void link_roads(const network *self, sector_map *into)
{
    for (guint c = 0; c < self->connections->len; c++) {
        const int *pair = &g_array_index(self->connections, int, 2 * c);
        sector_map_link(into, edge_at(self, pair[0])->sector, edge_at(self, pair[1])->sector);
    }
    for (const edge *road = edge_at(self, 0); road < edge_at(self, (int)self->edges->len); road++)
        for (int e = 0; e < 2 && !road->is_connected; e++) {
            const GArray *met =
                road->ends[e] ? g_hash_table_lookup(self->roads_at, road->ends[e]) : NULL;
            for (guint i = 0; met && i < met->len; i++)
                sector_map_link(into, road->sector,
                                edge_at(self, g_array_index(met, int, i))->sector);
        }
}

static crowdcut_status read_all(network *self, input *from, sector_map *into, crowdcut_error *err)
{
    bool is_whole = false;
    TRY(xml_read(&self->xml, from, &is_whole));
    if (!is_whole)
        return FAIL(self, "the network is truncated; copy it again");
    if (self->in_degrees && !self->has_projection)
        TRY(projection_parse("!", 0, 0, &self->projection, err));
    TRY(give_parts_to_roads(self));
    for (int e = 0; e < (int)self->edges->len; e++) {
        const edge *road = edge_at(self, e);
        if (!road->is_inner && road->first == road->end)
            return fail_at_line(err, road->line, "the edge '%.60s' has no <lane>" REWRITE,
                                road->name);
        if (!road->is_inner)
            add_road(self, e, into);
    }
    if (into->names->len == 0)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the network has no <edge>; give the .net.xml file that the run used");
    link_roads(self, into);
    return CROWDCUT_OK;
}

crowdcut_status network_read(input *from, bool in_degrees, sector_map *into, crowdcut_error *err)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(edge));
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(lane_point));
    g_autoptr(GArray) connections = g_array_new(FALSE, FALSE, sizeof(int[2]));
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) roads_at =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GStringChunk) text = g_string_chunk_new(1 << 16);
    network self = {.xml = {.open = open_element, .err = err},
                    .in_degrees = in_degrees,
                    .edges = edges,
                    .points = points,
                    .connections = connections,
                    .by_name = by_name,
                    .roads_at = roads_at,
                    .text = text};
    const crowdcut_status status = read_all(&self, from, into, err);
    xml_clear(&self.xml);
    return status;
}
