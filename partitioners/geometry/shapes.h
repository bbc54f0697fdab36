/* The lines or polygons of a graph's sectors, in a tree of bounding boxes. */
#pragma once

#include "partitioners/core/frame.h"
#include "partitioners/core/memory.h"

typedef struct segment {
    double x0, y0, x1, y1;
} segment;

typedef struct rectangle {
    double low[2], high[2];
} rectangle;

typedef struct shapes {
    bool areas;
    segment *segments;  /* sector after sector */
    int *first_segment; /* for each sector, and then their number */
    struct shape_node *nodes;
    int *node_of; /* by sector: the node that holds just its segments */
    int node_count;
} shapes;

/* The graph must be valid. All that follows is in the scale's coordinates. False if memory ran out.
 */
bool shapes_build(shapes *self, const crowdcut_graph *graph, scale scale, arena *memory);

/* The bounds of one sector, or of all for CROWDCUT_NONE. */
rectangle shapes_bounds(const shapes *self, int sector);

/* Whether the point lies in the sector's polygon, which has its left and lower sides. */
bool shapes_hold(const shapes *self, int sector, double x, double y);

/* The lowest sector but `except` whose polygon holds the point, or CROWDCUT_NONE. */
int shapes_holder(const shapes *self, double x, double y, int except);

/* The sector that holds the point, else the nearest. */
int shapes_locate(const shapes *self, double x, double y);

/* Whether the squared distance to the sector is below the limit. */
bool shapes_are_near(const shapes *self, int sector, double x, double y, double limit);

/* Lists the sectors but `except` of which that is true, and gives their number. */
int shapes_list_near(const shapes *self, double x, double y, double limit, int except,
                     int *sectors);

/* The sector with the nearest centre among those whose entry is not CROWDCUT_NONE. */
int shapes_nearest_centre(const shapes *self, int sector, const int *candidates);

/* Calls `visit` for at least those segments that reach into the rectangle, sector by sector. */
typedef void segment_visitor(void *context, int sector, const segment *found);
void shapes_visit(const shapes *self, const rectangle *within, segment_visitor *visit,
                  void *context);

rectangle segment_bounds(const segment *self, double margin);

/* Exact for whole coordinates and a segment along an axis, so that ties fall as on a grid. */
static inline double segment_gap_squared(const segment *self, double x, double y)
{
    const double dx = self->x1 - self->x0;
    const double dy = self->y1 - self->y0;
    const double px = x - self->x0;
    const double py = y - self->y0;
    const double along = px * dx + py * dy;
    if (along <= 0)
        return px * px + py * py;
    if (along >= dx * dx + dy * dy)
        return (px - dx) * (px - dx) + (py - dy) * (py - dy);
    if (dx == 0 || dy == 0)
        return dx == 0 ? px * px : py * py;
    return (px * dy - py * dx) * (px * dy - py * dx) / (dx * dx + dy * dy);
}
