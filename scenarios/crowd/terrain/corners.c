#include "scenarios/crowd/terrain/corners.h"

#include "partitioners/core/heap.h"

enum { BERTH = 3 * METRE / 10 }; /* how wide agents round a corner where there is room */

static const double BYPASS = 1.01;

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
    for (int32_t berth = BERTH;; berth /= 2) {
        const double stretch = berth / vector_length(away);
        const point node = point_near(in.b.x + stretch * away.x, in.b.y + stretch * away.y);
        if (berth < 2 * WALL_GAP || !walls_within(outline, node, berth - WALL_GAP / 2))
            return node;
    }
}

static void find_nodes(corners *self, const region *floor)
{
    self->at = g_new(point, floor->edge_count);
    for (size_t first = 0, end = 0; first < floor->edge_count; first = end) {
        end = region_ring_end(floor, first);
        for (size_t i = first; i < end; i++) {
            const segment in = floor->edges[i];
            const segment out = floor->edges[i + 1 < end ? i + 1 : first];
            if (side_of(in, out.b) < 0)
                self->at[self->count++] = node_off(self->walls, in, out);
        }
    }
}

static void link_nodes(corners *self)
{
    for (int32_t a = 0; a < self->count; a++) {
        self->links[a] = g_array_new(FALSE, FALSE, sizeof(int32_t));
        lookout eye = {.walls = self->walls, .from = self->at[a]};
        for (int32_t b = 0; b < a; b++) {
            if (lookout_sees(&eye, self->at[b]) &&
                walls_leave_leeway(self->walls, (segment){self->at[b], self->at[a]})) {
                g_array_append_val(self->links[a], b);
                g_array_append_val(self->links[b], a);
            }
        }
    }
}

/* Whether two shorter links lead from a to b almost as directly. length[] holds a's links. */
static bool has_bypass(const corners *self, const double *length, int32_t b)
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
static void thin_links(corners *self)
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

crowdcut_status corners_create(const region *floor, corners **out, crowdcut_error *err)
{
    corners *self = *out = g_new0(corners, 1);
    self->walls = walls_create(floor);
    find_nodes(self, floor);
    const int32_t count = self->count;
    if (count > MAX_CORNERS) {
        self->count = 0;
        g_clear_pointer(out, corners_destroy);
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the walls have %d corners to walk round, and the limit is %d; "
                             "simplify their outlines",
                             count, MAX_CORNERS);
    }
    self->links = g_new(GArray *, (size_t)count);
    self->tables = g_new0(signpost *, (size_t)count);
    link_nodes(self);
    thin_links(self);
    return CROWDCUT_OK;
}

void corners_destroy(corners *self)
{
    if (!self)
        return;
    for (int32_t i = 0; i < self->count; i++) {
        g_array_unref(self->links[i]);
        g_free(self->tables[i]);
    }
    walls_destroy(self->walls);
    g_free(self->at);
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
static bool wins_tie(const signpost *posts, int32_t from, signpost rival)
{
    return rival.next != NO_CORNER && posts[from].distance < rival.distance &&
           keyed_precedes((keyed){posts[from].distance, from},
                          (keyed){posts[rival.next].distance, rival.next});
}

static void follow_links(const corners *self, int32_t from, signpost *posts, frontier *open)
{
    const float so_far = posts[from].distance;
    const corner_link *link = (const corner_link *)self->links[from]->data;
    for (guint left = self->links[from]->len; left > 0; left--, link++) {
        const float distance = so_far + link->length;
        signpost *post = &posts[link->to];
        if (distance > post->distance ||
            (distance == post->distance && !wins_tie(posts, from, *post)))
            continue;
        *post = (signpost){distance, from};
        open->at[open->count] = link->to;
        open->count += !open->holds[link->to];
        open->holds[link->to] = true;
    }
}

/* Dijkstra's algorithm takes the nearest corner of the frontier. Taking its whole nearer half
 * visits some corners twice, but needs no heap, which was most of the time. */
void corners_spread(const corners *self, signpost *posts)
{
    g_autofree int32_t *waiting = g_new(int32_t, (size_t)self->count + 1);
    g_autofree int32_t *nearer = g_new(int32_t, (size_t)self->count);
    g_autofree bool *is_waiting = g_new(bool, (size_t)self->count);
    frontier open = {waiting, 0, is_waiting};
    for (int32_t c = 0; c < self->count; c++)
        if ((is_waiting[c] = isfinite(posts[c].distance)))
            waiting[open.count++] = c;
    while (open.count > 0) {
        double sum = 0;
        for (int32_t i = 0; i < open.count; i++)
            sum += posts[waiting[i]].distance;
        const double mean = sum / open.count;
        int32_t taken = 0;
        for (int32_t i = 0; i < open.count; i++) {
            const int32_t c = nearer[taken] = waiting[i - taken] = waiting[i];
            taken += posts[c].distance <= mean;
        }
        open.count -= taken;
        for (int32_t i = 0; i < taken; i++) {
            is_waiting[nearer[i]] = false;
            follow_links(self, nearer[i], posts, &open);
        }
    }
}

const signpost *corners_towards(const corners *self, int32_t corner)
{
    if (g_once_init_enter(&self->tables[corner])) {
        signpost *posts = g_new(signpost, (size_t)self->count);
        for (int32_t c = 0; c < self->count; c++)
            posts[c] = (signpost){c == corner ? 0 : INFINITY, NO_CORNER};
        corners_spread(self, posts);
        g_once_init_leave(&self->tables[corner], posts);
    }
    return self->tables[corner];
}
