#include "reports/thesis/published.h"

const char *const thesis_test_names[THESIS_TESTS] = {"groups", "chaos", "evacuation", "corridor",
                                                     "station"};
const char *const thesis_method_names[THESIS_METHODS] = {"kmeans", "qhull", "peschlow", "bisection",
                                                         "hybrid"};

/* An agent sends an update on the 2 ticks in 5 on which it steers. */
const thesis_conversion thesis_conversions[THESIS_MEASURES] = {
    [THESIS_MIGRATIONS] = {"migrations", METRIC_MIGRATIONS, 1},
    [THESIS_UPDATES] = {"updates", METRIC_HALO, 0.4},
    [THESIS_SUBSCRIBED] = {"subscribed", METRIC_SUBSCRIBED, 1},
};

const double thesis_figures[THESIS_TESTS][THESIS_MEASURES][THESIS_METHODS] = {
    [THESIS_GROUPS] = {{3743, 68214, 2646, 36617, 10540}, {17, 61, 8, 99, 24}, {1, 4, 5, 8, 5}},
    [THESIS_CHAOS] = {{57815, 58720, 89634, 79673, 96569},
                      {1487, 1833, 2065, 2693, 2234},
                      {16, 19, 24, 30, 23}},
    [THESIS_EVACUATION] = {{50677, 75307, 136480, 149848, 264607},
                           {2281, 4840, 4309, 5066, 4151},
                           {14, 16, 18, 24, 21}},
    [THESIS_CORRIDOR] = {{146466, 235456, 324944, 395104, 243206},
                         {4250, 5322, 4288, 6080, 4365},
                         {17, 18, 14, 21, 14}},
    [THESIS_STATION] = {{28643, 130579, 61085, 41823, 23270},
                        {1380, 3442, 1956, 1557, 1534},
                        {2, 5, 2, 3, 3}},
};

const thesis_sync_figures thesis_sync = {300000, {8.5, 110}, {400, 1500}};
