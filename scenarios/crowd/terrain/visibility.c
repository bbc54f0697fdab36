#include "scenarios/crowd/terrain/visibility.h"

enum { CORNER_OFFSET = METRE / 10 }; /* how wide a lone agent rounds a corner */

static const double BYPASS = 1.01;
static const double OPEN_SPACE = 2;

static vector direction_of(segment s)
{
    const vector v = vector_between(s.a, s.b);
    return (vector){v.x / vector_length(v), v.y / vector_length(v)};
}

/* Moves in until no other wall is nearer than the corner, so that narrow doors stay open. */
static point node_off(const walls *outline, segment in, segment out)
{
    const vector before = direction_of(in);
    const vector after = direction_of(out);
    const vector away = {before.x - after.x - before.y - after.y,
                         before.y - after.y + before.x + after.x};
    for (int32_t offset = CORNER_OFFSET;; offset /= 2) {
        const double stretch = offset / vector_length(away);
        const point node = point_near(in.b.x + stretch * away.x, in.b.y + stretch * away.y);
        if (offset < 2 * WALL_GAP || !walls_within(outline, node, offset - WALL_GAP / 2))
            return node;
    }
}

/* Runs from a corner to the opposite one of the two passages that meet there. The wider one is open
 * space, and counts the less, once it exceeds OPEN_SPACE times the other's width or length: so a
 * door's gate is the door. An obstacle turns aside a stream no wider than itself, `widest`. */
static vector gate_at(const walls *outline, point node, segment in, segment out, double widest)
{
    const vector along[] = {direction_of(in), direction_of(out)};
    const vector normal[] = {{-along[0].y, along[0].x}, {-along[1].y, along[1].x}};
    double width[2];
    for (int i = 0; i < 2; i++)
        width[i] = walls_distance_ahead(outline, node, normal[i]);
    const int narrow = width[1] < width[0];
    const segment side = narrow ? out : in;
    const double open = OPEN_SPACE * MIN(width[narrow], distance_between(side.a, side.b));
    width[!narrow] = MIN(width[!narrow], open * open / width[!narrow]);
    const vector gate = {MIN(widest, width[0]) * normal[0].x + MIN(widest, width[1]) * normal[1].x,
                         MIN(widest, width[0]) * normal[0].y + MIN(widest, width[1]) * normal[1].y};
    double share = 0.95;
    while (share * vector_length(gate) > CORNER_OFFSET) {
        if (!walls_in_clearance(outline, (segment){node, point_along(node, gate, share)}))
            return (vector){share * gate.x, share * gate.y};
        share *= 0.9;
    }
    return (vector){0, 0};
}

static void find_nodes(visibility_graph *self, const region *floor)
{
    self->at = g_new(point, floor->edge_count);
    self->gate = g_new(vector, floor->edge_count);
    for (size_t first = 0, end = 0; first < floor->edge_count; first = end) {
        end = region_ring_end(floor, first);
        box ring = box_of(floor->edges[first]);
        for (size_t i = first; i < end; i++)
            ring = box_union(ring, box_of(floor->edges[i]));
        const double size = MAX(ring.x1 - ring.x0, ring.y1 - ring.y0);
        for (size_t i = first; i < end; i++) {
            const segment in = floor->edges[i];
            const segment out = floor->edges[i + 1 < end ? i + 1 : first];
            if (side_of(in, out.b) >= 0)
                continue;
            const point node = self->at[self->count] = node_off(self->walls, in, out);
            self->gate[self->count++] = gate_at(self->walls, node, in, out, size);
        }
    }
}

/* Each corner's links are those that it finds, and those that find it, in ascending order. */
static void link_nodes(visibility_graph *self)
{
    g_autofree GArray **seen = g_new(GArray *, (size_t)self->count);
    for (int32_t a = 0; a < self->count; a++) {
        seen[a] = sightlines_from(self->sight, self->at[a], true);
        self->links[a] = g_array_copy(seen[a]);
    }
    for (int32_t a = 0; a < self->count; a++)
        for (guint i = 0; i < seen[a]->len; i++) {
            const int32_t b = g_array_index(seen[a], int32_t, i);
            if (!g_array_binary_search(seen[b], &a, compare_leading_i32, NULL))
                g_array_append_val(self->links[b], a);
        }
    for (int32_t a = 0; a < self->count; a++) {
        g_array_sort(self->links[a], compare_leading_i32);
        g_array_unref(seen[a]);
    }
}

/* Whether two shorter links lead from a to b almost as directly. length[] holds a's links. */
static bool has_bypass(const visibility_graph *self, const double *length, int32_t b)
{
    for (guint i = 0; i < self->links[b]->len; i++) {
        const int32_t via = g_array_index(self->links[b], int32_t, i);
        if (length[via] >= length[b])
            continue;
        const double rest = distance_between(self->at[via], self->at[b]);
        if (rest < length[b] && length[via] + rest < BYPASS * length[b])
            return true;
    }
    return false;
}

/* Most links run close past other corners. Agents cut such bends anyway, so the links can go. */
static void thin_links(visibility_graph *self)
{
    g_autofree GArray **all = self->links;
    GArray **kept = g_new(GArray *, (size_t)self->count);
    g_autofree double *length = g_new(double, (size_t)self->count);
    for (int32_t c = 0; c < self->count; c++)
        length[c] = INFINITY;
    for (int32_t a = 0; a < self->count; a++) {
        const int32_t *seen = (const int32_t *)all[a]->data;
        for (guint i = 0; i < all[a]->len; i++)
            length[seen[i]] = distance_between(self->at[a], self->at[seen[i]]);
        kept[a] = g_array_new(FALSE, FALSE, sizeof(corner_link));
        for (guint i = 0; i < all[a]->len; i++)
            if (seen[i] != a && !has_bypass(self, length, seen[i]))
                g_array_append_vals(kept[a], &(corner_link){seen[i], (float)length[seen[i]]}, 1);
        for (guint i = 0; i < all[a]->len; i++)
            length[seen[i]] = INFINITY;
    }
    for (int32_t a = 0; a < self->count; a++)
        g_array_unref(all[a]);
    self->links = kept;
}

visibility_graph *visibility_create(const region *floor)
{
    visibility_graph *self = g_new0(visibility_graph, 1);
    self->walls = walls_create(floor);
    find_nodes(self, floor);
    self->sight = sightlines_create(self->walls, self->at, self->count);
    self->links = g_new(GArray *, (size_t)self->count);
    self->paths = g_new0(struct paths *, (size_t)self->count);
    self->hub_trees = g_new0(struct path_node *, (size_t)self->count);
    link_nodes(self);
    thin_links(self);
    return self;
}

void visibility_destroy(visibility_graph *self)
{
    if (!self)
        return;
    for (int32_t i = 0; i < self->count; i++) {
        g_array_unref(self->links[i]);
        g_free(self->paths[i]);
        g_free(self->hub_trees[i]);
    }
    sightlines_destroy(self->sight);
    walls_destroy(self->walls);
    g_free(self->at);
    g_free(self->gate);
    g_free(self->links);
    g_free(self->paths);
    g_free(self->hub_trees);
    g_free(self);
}
