/* A tree of ways to every corner would take the square of their number. So only
 * some corners, the hubs, have a whole tree. Another has the ways from the corners round it, which
 * take in its nearest hub, and farther off that hub's ways serve. With √n corners to a hub, time
 * and memory grow as n √n at most, and only as ways are asked for. */
#include "scenarios/crowd/terrain/paths.h"

#include <stdlib.h>
#include <string.h>

#include "partitioners/core/heap.h"

enum {
    HUBS_AROUND = 8, /* these two set how many corners have exact ways */
    FEWEST_NEAR = 256
};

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

static void follow_links(const visibility_graph *graph, int32_t from, path_node *tree,
                         frontier *open)
{
    const float so_far = tree[from].distance;
    const corner_link *link = (const corner_link *)graph->links[from]->data;
    for (guint left = graph->links[from]->len; left > 0; left--, link++) {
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
void paths_complete(const visibility_graph *graph, path_node *tree)
{
    g_autofree int32_t *waiting = g_new(int32_t, (size_t)graph->count + 1);
    g_autofree int32_t *nearer = g_new(int32_t, (size_t)graph->count);
    g_autofree bool *is_waiting = g_new(bool, (size_t)graph->count);
    frontier open = {waiting, 0, is_waiting};
    for (int32_t c = 0; c < graph->count; c++)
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
            follow_links(graph, nearer[i], tree, &open);
        }
    }
}

static int32_t corners_to_a_hub(const visibility_graph *graph)
{
    return 1 + (int32_t)(sqrt(graph->count) / 3);
}

static const path_node *tree_to_hub(const visibility_graph *graph, int32_t hub)
{
    if (g_once_init_enter(&graph->hub_trees[hub])) {
        path_node *tree = g_new(path_node, (size_t)graph->count);
        for (int32_t c = 0; c < graph->count; c++)
            tree[c] = (path_node){c == hub ? 0 : INFINITY, NO_CORNER};
        paths_complete(graph, tree);
        g_once_init_leave(&graph->hub_trees[hub], tree);
    }
    return graph->hub_trees[hub];
}

/* Dijkstra's algorithm, until it has settled enough corners and a hub. */
static paths *paths_around(const visibility_graph *graph, int32_t corner)
{
    const int32_t spacing = corners_to_a_hub(graph);
    const guint enough = (guint)MAX(HUBS_AROUND * spacing, FEWEST_NEAR);
    paths self = {0};
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(near_node));
    g_autoptr(GArray) offers = g_array_new(FALSE, FALSE, sizeof(near_node));
    g_autofree bool *is_settled = g_new0(bool, (size_t)graph->count);
    SCOPED_ARENA(memory);
    heap open = {0};
    g_array_append_vals(offers, &(near_node){corner, {0, NO_CORNER}}, 1);
    heap_push(&open, &memory, 0, 0);
    while (open.count > 0 && (!self.tree || near->len < enough)) {
        const near_node best = g_array_index(offers, near_node, heap_pop(&open).item);
        if (is_settled[best.corner])
            continue;
        is_settled[best.corner] = true;
        g_array_append_val(near, best);
        if (!self.tree && best.corner % spacing == 0) {
            self.tree = tree_to_hub(graph, best.corner);
            self.beyond = best.way.distance;
        }
        const GArray *links = graph->links[best.corner];
        for (guint i = 0; i < links->len; i++) {
            const corner_link link = g_array_index(links, corner_link, i);
            const near_node offer = {link.to, {best.way.distance + link.length, best.corner}};
            if (!is_settled[link.to]) {
                heap_push(&open, &memory, offer.way.distance, (int)offers->len);
                g_array_append_val(offers, offer);
            }
        }
    }
    g_array_sort(near, compare_leading_i32);
    self.near_count = near->len;
    paths *whole = g_malloc(sizeof self + near->len * sizeof(near_node));
    *whole = self;
    memcpy(whole->near, near->data, near->len * sizeof(near_node));
    return whole;
}

const paths *paths_to(const visibility_graph *graph, int32_t corner)
{
    if (g_once_init_enter(&graph->paths[corner]))
        g_once_init_leave(&graph->paths[corner], paths_around(graph, corner));
    return graph->paths[corner];
}

static const near_node *find_near(const paths *self, int32_t corner)
{
    return bsearch(&corner, self->near, self->near_count, sizeof(near_node), compare_leading_i32);
}

bool paths_are_near(const paths *self, int32_t corner)
{
    return find_near(self, corner);
}

path_node paths_from(const paths *self, int32_t corner)
{
    const near_node *near = find_near(self, corner);
    if (near || !self->tree)
        return near ? near->way : (path_node){INFINITY, NO_CORNER};
    return (path_node){self->tree[corner].distance + self->beyond, self->tree[corner].next};
}
