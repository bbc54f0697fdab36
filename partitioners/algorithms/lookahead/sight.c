#include "partitioners/algorithms/lookahead/sight.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "partitioners/core/simd.h"

enum { MOST_AROUND = 3 * 3 * 3 };
static const uint32_t MIX = 0x9e3779b1;

/* Sectors are merged until sight ends about at the next place. */
int sight_places_along(const crowdcut_sectors *grid, int axis)
{
    return (int)ceil(grid->cells[axis] / fmax(1, floor(grid->view / grid->size[axis] + 0.5)));
}

typedef struct grid_line {
    int places, stride;
    bool wraps;
    double corner, per_length;
    float view, width; /* in places, and of a place in views */
} grid_line;

/* The places before, at and after an agent's on one axis, and the squares of their distances. */
typedef struct outlook {
    int offset[3];
    float gap[3];
    uint32_t strip; /* goes up wherever it enters a place, or gains or loses sight of one */
} outlook;

static inline outlook look_along(const grid_line *line, double position)
{
    float at = (float)((position - line->corner) * line->per_length);
    const float places = (float)line->places;
    at -= line->wraps ? places * floorf(at / places) : 0;
    at = at < 0 ? 0 : at > places ? places : at;
    const int own = (int)at < line->places ? (int)at : line->places - 1;
    const float before = (at - (float)own) * line->width;
    const float after = line->width - before;
    const bool is_first = own == 0;
    const bool is_last = own == line->places - 1;
    return (outlook){{(is_first ? line->places - 1 : own - 1) * line->stride, own * line->stride,
                      (is_last ? 0 : own + 1) * line->stride},
                     {is_first && !line->wraps ? 1 : before * before, 0,
                      is_last && !line->wraps ? 1 : after * after},
                     (uint32_t)(int)(floorf(at - line->view) + floorf(at + line->view)) +
                         (uint32_t)own};
}

FOR_FIXED_AXES bool look_on_grid(sight *self, const crowdcut_call *call, const grid_line *lines,
                                 int axes)
{
    size_t count = 0;
    for (int i = 0; i < call->items.count; i++) {
        if (count + MOST_AROUND > INT_MAX ||
            !VECTOR_RESERVE(self->other_places, count + MOST_AROUND))
            return false;
        const outlook x = look_along(&lines[0], call->items.x[i]);
        const outlook y = look_along(&lines[1], call->items.y[i]);
        const outlook z = axes == 3 ? look_along(&lines[2], call->items.z[i]) : (outlook){0};
        int *seen = self->other_places.at;
        const int first = axes == 3 ? 0 : 9;
        const int end = MOST_AROUND - first;
#pragma GCC unroll 27
        for (int side = first; side < end; side++) {
            seen[count] = x.offset[side % 3] + y.offset[side / 3 % 3] + z.offset[side / 9];
            count += side != MOST_AROUND / 2 &&
                     x.gap[side % 3] + y.gap[side / 3 % 3] + z.gap[side / 9] < 1;
        }
        self->own_places.at[i] = x.offset[1] + y.offset[1] + z.offset[1];
        self->kind.at[i] = ((x.strip * MIX + y.strip) * MIX + z.strip) * MIX;
        self->starts.at[i + 1] = (int)count;
    }
    return true;
}

VECTORISED static bool see_on_grid(sight *self, const crowdcut_call *call)
{
    const crowdcut_sectors *grid = call->setup->sectors;
    grid_line lines[CROWDCUT_MAX_AXES] = {0};
    self->places = 1;
    for (int a = 0; a < sector_axes(grid); a++) {
        const int places = sight_places_along(grid, a);
        const double per_length = places / (grid->cells[a] * grid->size[a]);
        const float view = (float)fmax(1e-6, grid->view * per_length);
        lines[a] = (grid_line){places,
                               self->places,
                               grid->periodic[a],
                               grid->corner[a] - self->shift[a] / per_length,
                               per_length,
                               view,
                               1 / view};
        self->places *= places;
    }
    return sector_axes(grid) == 2 ? look_on_grid(self, call, lines, 2)
                                  : look_on_grid(self, call, lines, 3);
}

static bool see_on_graph(sight *self, const crowdcut_call *call)
{
    self->places = call->setup->sectors->count;
    size_t count = 0;
    for (int i = 0; i < call->items.count; i++) {
        const size_t room = count + (size_t)self->places;
        if (room > INT_MAX || !VECTOR_RESERVE(self->other_places, room))
            return false;
        int *seen = self->other_places.at + count;
        const int own = self->own_places.at[i] = call->items.sector[i];
        const int others =
            crowdcut_see(call->setup, item_point(&call->items, i).along, own, seen) - 1;
        self->kind.at[i] = (uint32_t)own * MIX;
        for (int s = 0; s < others; s++)
            self->kind.at[i] = (self->kind.at[i] + (uint32_t)(seen[s] = seen[s + 1])) * MIX;
        count += (size_t)others;
        self->starts.at[i + 1] = (int)count;
    }
    return true;
}

bool sight_take(sight *self, const crowdcut_call *call)
{
    if (call->census) {
        self->places = call->items.count;
        self->own = call->items.sector;
        self->others = call->census->sees;
    } else {
        const size_t count = (size_t)call->items.count;
        if (!VECTOR_RESIZE(self->own_places, count) || !VECTOR_RESIZE(self->kind, count) ||
            !VECTOR_RESIZE(self->starts, count + 1))
            return false;
        self->starts.at[0] = 0;
        if (!(call->setup->sectors->graph ? see_on_graph(self, call) : see_on_grid(self, call)))
            return false;
        self->own = self->own_places.at;
        self->others = (crowdcut_rows){.start = self->starts.at, .sector = self->other_places.at};
    }
    return self->tally || (self->tally = calloc((size_t)self->places, sizeof *self->tally));
}

void sight_release(sight *self)
{
    free(self->kind.at);
    free(self->own_places.at);
    free(self->starts.at);
    free(self->other_places.at);
    free(self->tally);
}
