#include "metrics/scoring/pieces.h"

#include <glib.h>

static int find_root(int *parent, int node)
{
    while (parent[node] != node)
        node = parent[node] = parent[parent[node]];
    return node;
}

/* Whether the two were apart. */
static bool join(int *parent, int a, int b)
{
    a = find_root(parent, a);
    b = find_root(parent, b);
    parent[MAX(a, b)] = MIN(a, b);
    return a != b;
}

/* A node is one rank's arrived in one sector. Each starts as a piece, and joins the same rank's
 * nodes in the neighbours numbered before it. */
double pieces_per_rank(const occupancy *occupancy, const crowdcut_sectors *sectors, int ranks)
{
    g_autofree int *start = g_new(int, (gsize)sectors->count + 1);
    g_autofree bool *holds = g_new0(bool, (gsize)ranks);
    g_autofree int *rank = NULL;
    g_autofree int *parent = NULL;
    int capacity = 0;
    int pieces = 0;
    int holders = 0;
    start[0] = 0;
    for (int s = 0; s < sectors->count; s++) {
        if (start[s] + ranks > capacity) {
            capacity = 2 * capacity + sectors->count + ranks;
            rank = g_renew(int, rank, (gsize)capacity);
            parent = g_renew(int, parent, (gsize)capacity);
        }
        start[s + 1] = start[s] + occupancy_holders(occupancy, s, rank + start[s]);
        for (int h = start[s]; h < start[s + 1]; h++) {
            parent[h] = h;
            pieces++;
            holders += !holds[rank[h]];
            holds[rank[h]] = true;
            for (int e = sectors->neighbours.start[s]; e < sectors->neighbours.start[s + 1]; e++) {
                const int neighbour = sectors->neighbours.sector[e];
                if (neighbour > s)
                    break;
                for (int other = start[neighbour]; other < start[neighbour + 1]; other++)
                    pieces -= rank[other] == rank[h] && join(parent, h, other);
            }
        }
    }
    return holders ? (double)pieces / holders : 0;
}

int64_t cut_between_owners(const crowdcut_sectors *sectors, const int *owner)
{
    int64_t ends = 0;
    for (int s = 0; s < sectors->count; s++)
        for (int e = sectors->neighbours.start[s]; e < sectors->neighbours.start[s + 1]; e++)
            ends += owner[s] != owner[sectors->neighbours.sector[e]];
    return ends / 2;
}
