#include "partitioners/geometry/rank_grid.h"

#include <stdio.h>
#include <string.h>

enum { FACTOR_BITS = 17 };

rank_grid rank_grid_of_param(double value)
{
    rank_grid grid;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        grid.along[a] = (int)((int64_t)value >> a * FACTOR_BITS & ((1 << FACTOR_BITS) - 1));
    return grid;
}

crowdcut_status rank_grid_parse(const char *text, double *value, crowdcut_error *err)
{
    *value = 0;
    const char *at = strcmp(text, "auto") == 0 ? "0x0x0" : text;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++) {
        const size_t digits = strspn(at, "0123456789");
        int64_t factor = 0;
        for (size_t d = 0; d < digits && factor <= CROWDCUT_MAX_RANKS; d++)
            factor = 10 * factor + (at[d] - '0');
        if ((digits == 0 && *at != '*') || factor > CROWDCUT_MAX_RANKS)
            break;
        *value += (double)(factor << a * FACTOR_BITS);
        at += digits ? digits : 1;
        if (!*at && a > 0) {
            *value += a == 1 ? (double)((int64_t)1 << 2 * FACTOR_BITS) : 0;
            return CROWDCUT_OK;
        }
        if (*at != 'x' && *at != 'X')
            break;
        at++;
    }
    return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                         "'%s' is no grid of ranks; write 4x2 or 4x1x2, with * for a number that "
                         "may be chosen",
                         text);
}

rank_grid_text rank_grid_format(rank_grid grid)
{
    rank_grid_text out;
    size_t used = 0;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        used += (size_t)snprintf(out.text + used, sizeof out.text - used, "%s%.0d%s", a ? "x" : "",
                                 grid.along[a], grid.along[a] ? "" : "*");
    return out;
}

static bool is_wanted(rank_grid tried, int ranks, int axes, rank_grid wanted)
{
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        if ((a >= axes && tried.along[a] > 1) ||
            (wanted.along[a] > 0 && wanted.along[a] != tried.along[a]))
            return false;
    return tried.along[0] * tried.along[1] * tried.along[2] == ranks;
}

rank_grid rank_grid_choose(int ranks, int axes, const double *length, const int *cells,
                           rank_grid wanted)
{
    rank_grid best = {0};
    int best_used = 0;
    double least_surface = 0;
    for (int x = 1; x <= ranks; x++)
        for (int y = 1; x * y <= ranks; y++) {
            const rank_grid tried = {{x, y, ranks / (x * y)}};
            if (!is_wanted(tried, ranks, axes, wanted))
                continue;
            int used = 1;
            double surface = 0; /* for each unit of a block's volume */
            for (int a = 0; a < axes; a++) {
                used *= cells && cells[a] < tried.along[a] ? cells[a] : tried.along[a];
                surface += tried.along[a] / length[a];
            }
            if (used > best_used || (used == best_used && surface < least_surface * (1 - 1e-12))) {
                best = tried;
                best_used = used;
                least_surface = surface;
            }
        }
    return best;
}
