#include "scenarios/crowd/terrain/visibility.h"

#include "partitioners/core/heap.h"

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
        width[i] = walls_distance_ahead(outline, node, normal[i], FARTHEST_UNITS);
    const int narrow = width[1] < width[0];
    const segment side = narrow ? out : in;
    const double open = OPEN_SPACE * MIN(width[narrow], distance_between(side.a, side.b));
    width[!narrow] = MIN(width[!narrow], open * open / width[!narrow]);
    const vector gate = {MIN(widest, width[0]) * normal[0].x + MIN(widest, width[1]) * normal[1].x,
                         MIN(widest, width[0]) * normal[0].y + MIN(widest, width[1]) * normal[1].y};
    for (double share = 0.95; share * vector_length(gate) > CORNER_OFFSET; share *= 0.9)
        if (walls_leave_clearance(outline, (segment){node, point_along(node, gate, share)}))
            return (vector){share * gate.x, share * gate.y};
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
            if (side_of(in, out.b) >= 0 || self->count++ >= MAX_CORNERS)
                continue;
            const point node = self->at[self->count - 1] = node_off(self->walls, in, out);
            self->gate[self->count - 1] = gate_at(self->walls, node, in, out, size);
        }
    }
}

static void link_nodes(visibility_graph *self)
{
    for (int32_t a = 0; a < self->count; a++) {
        self->links[a] = g_array_new(FALSE, FALSE, sizeof(int32_t));
        occluder_cache occluders = {.walls = self->walls, .from = self->at[a]};
        for (int32_t b = 0; b < a; b++) {
            if (occluders_leave_clear(&occluders, self->at[b]) &&
                walls_leave_clearance(self->walls, (segment){self->at[b], self->at[a]})) {
                g_array_append_val(self->links[a], b);
                g_array_append_val(self->links[b], a);
            }
        }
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
    for (int32_t a = 0; a < self->count; a++) {
        const int32_t *seen = (const int32_t *)all[a]->data;
        for (int32_t c = 0; c < self->count; c++)
            length[c] = INFINITY;
        for (guint i = 0; i < all[a]->len; i++)
            length[seen[i]] = distance_between(self->at[a], self->at[seen[i]]);
        kept[a] = g_array_new(FALSE, FALSE, sizeof(corner_link));
        for (guint i = 0; i < all[a]->len; i++)
            if (!has_bypass(self, length, seen[i]))
                g_array_append_vals(kept[a], &(corner_link){seen[i], (float)length[seen[i]]}, 1);
    }
    for (int32_t a = 0; a < self->count; a++)
        g_array_unref(all[a]);
    self->links = kept;
}

crowdcut_status visibility_create(const region *floor, visibility_graph **out, crowdcut_error *err)
{
    visibility_graph *self = *out = g_new0(visibility_graph, 1);
    self->walls = walls_create(floor);
    find_nodes(self, floor);
    const int32_t count = self->count;
    if (count > MAX_CORNERS) {
        self->count = 0;
        g_clear_pointer(out, visibility_destroy);
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the walls have %d corners to walk round, and the limit is %d; "
                             "simplify their outlines",
                             count, MAX_CORNERS);
    }
    self->links = g_new(GArray *, (size_t)count);
    self->tables = g_new0(path_node *, (size_t)count);
    link_nodes(self);
    thin_links(self);
    return CROWDCUT_OK;
}

void visibility_destroy(visibility_graph *self)
{
    if (!self)
        return;
    for (int32_t i = 0; i < self->count; i++) {
        g_array_unref(self->links[i]);
        g_free(self->tables[i]);
    }
    walls_destroy(self->walls);
    g_free(self->at);
    g_free(self->gate);
    g_free(self->links);
    g_free(self->tables);
    g_free(self);
}

/* The corners whose links have not been followed since their way got shorter. */
typedef struct frontier {
    int32_t *at, count;
    bool *holds;
} frontier;

/* Of two ways that are equally long, the one with the earlier bend wins, in any order of search. */
static bool wins_tie(const path_node *tree, int32_t from, path_node rival)
{
    return rival.next != NO_CORNER && tree[from].distance < rival.distance &&
           keyed_precedes((keyed){tree[from].distance, from},
                          (keyed){tree[rival.next].distance, rival.next});
}

static void follow_links(const visibility_graph *self, int32_t from, path_node *tree,
                         frontier *open)
{
    const float so_far = tree[from].distance;
    const corner_link *link = (const corner_link *)self->links[from]->data;
    for (guint left = self->links[from]->len; left > 0; left--, link++) {
        const float distance = so_far + link->length;
        path_node *node = &tree[link->to];
        if (distance > node->distance ||
            (distance == node->distance && !wins_tie(tree, from, *node)))
            continue;
        *node = (path_node){distance, from};
        open->at[open->count] = link->to;
        open->count += !open->holds[link->to];
        open->holds[link->to] = true;
    }
}

/* Dijkstra's algorithm takes the nearest corner of the frontier. Taking its whole nearer half
 * visits some corners twice, but needs no heap, which was most of the time. */
void visibility_shortest_paths(const visibility_graph *self, path_node *tree)
{
    g_autofree int32_t *waiting = g_new(int32_t, (size_t)self->count + 1);
    g_autofree int32_t *nearer = g_new(int32_t, (size_t)self->count);
    g_autofree bool *is_waiting = g_new(bool, (size_t)self->count);
    frontier open = {waiting, 0, is_waiting};
    for (int32_t c = 0; c < self->count; c++)
        if ((is_waiting[c] = isfinite(tree[c].distance)))
            waiting[open.count++] = c;
    while (open.count > 0) {
        double sum = 0;
        for (int32_t i = 0; i < open.count; i++)
            sum += tree[waiting[i]].distance;
        const double mean = sum / open.count;
        int32_t taken = 0;
        for (int32_t i = 0; i < open.count; i++) {
            const int32_t c = nearer[taken] = waiting[i - taken] = waiting[i];
            taken += tree[c].distance <= mean;
        }
        open.count -= taken;
        for (int32_t i = 0; i < taken; i++) {
            is_waiting[nearer[i]] = false;
            follow_links(self, nearer[i], tree, &open);
        }
    }
}

const path_node *visibility_paths_to(const visibility_graph *self, int32_t corner)
{
    if (g_once_init_enter(&self->tables[corner])) {
        path_node *tree = g_new(path_node, (size_t)self->count);
        for (int32_t c = 0; c < self->count; c++)
            tree[c] = (path_node){c == corner ? 0 : INFINITY, NO_CORNER};
        visibility_shortest_paths(self, tree);
        g_once_init_leave(&self->tables[corner], tree);
    }
    return self->tables[corner];
}
