#include "harness/live/engine/borders.h"

#include <glib.h>

borders borders_measure(const crowdcut_sectors *sectors, const bool *held)
{
    const crowdcut_rows *next_to = &sectors->neighbours;
    g_autofree bool *reached = g_new0(bool, (gsize)sectors->count);
    g_autofree int *stack = g_new(int, (gsize)sectors->count);
    borders found = {0};
    for (int seed = 0; seed < sectors->count; seed++) {
        if (!held[seed] || reached[seed])
            continue;
        found.pieces++;
        reached[stack[0] = seed] = true;
        for (int depth = 1; depth > 0;) {
            const int sector = stack[--depth];
            for (int e = next_to->start[sector]; e < next_to->start[sector + 1]; e++) {
                const int other = next_to->sector[e];
                found.length += !held[other];
                if (held[other] && !reached[other])
                    reached[stack[depth++] = other] = true;
            }
        }
    }
    return found;
}
