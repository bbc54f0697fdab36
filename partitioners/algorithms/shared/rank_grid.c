#include "partitioners/algorithms/shared/rank_grid.h"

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
