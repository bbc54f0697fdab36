#include "harness/planned/traffic.h"

#include "partitioners/core/status.h"
#include "partitioners/tracking/tracker.h"

/* The busiest rank's halo over the mean one. */
static const float HALO_SKEW = 1.5f;
/* Counts are trusted at least as if their true values scattered by this relative variance. */
static const double LEAST_SPREAD = 0.1;

enum { SIGHT_STRIDE = 4 };

typedef struct tally {
    float crossings;
    float sight; /* the price of the halo and the subscriptions, if the pair is cut */
} tally;

/* The pairs of sectors that have anything to do with each other. Neighbours come first. */
typedef struct survey {
    int sectors;
    GArray *edges, *tallies; /* in step */
    guint neighbours;
    GHashTable *places; /* from 1 */
    phases *work;
    int *seers; /* by sector: how many others saw it in the latest sample */
    tracker *movement, *sight;
    int samples;
    float unseen_ticks; /* since sight was last sampled */
} survey;

static void survey_clear(survey *self)
{
    g_array_unref(self->edges);
    g_array_unref(self->tallies);
    g_hash_table_unref(self->places);
    g_free(self->work);
    g_free(self->seers);
    tracker_destroy(self->movement);
    tracker_destroy(self->sight);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(survey, survey_clear)

static tally *tally_of(survey *self, int a, int b)
{
    void *key = GSIZE_TO_POINTER((gsize)MIN(a, b) * (gsize)self->sectors + (gsize)MAX(a, b));
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(self->places, key));
    if (place == 0) {
        place = g_array_append_vals(self->edges, &(graph_edge){a, b, 1}, 1)->len;
        g_array_set_size(self->tallies, place);
        g_hash_table_insert(self->places, key, GUINT_TO_POINTER(place));
    }
    return &g_array_index(self->tallies, tally, place - 1);
}

static survey survey_start(const crowdcut_sectors *sectors)
{
    survey self = {sectors->count,
                   g_array_new(FALSE, FALSE, sizeof(graph_edge)),
                   g_array_new(FALSE, TRUE, sizeof(tally)),
                   .places = g_hash_table_new(NULL, NULL),
                   .work = g_new0(phases, (gsize)sectors->count),
                   .seers = g_new0(int, (gsize)sectors->count)};
    for (int s = 0; s < sectors->count; s++)
        for (int e = sectors->neighbours.start[s]; e < sectors->neighbours.start[s + 1]; e++)
            if (sectors->neighbours.sector[e] > s)
                tally_of(&self, s, sectors->neighbours.sector[e]);
    self.neighbours = self.edges->len;
    return self;
}

static work_graph survey_finish(survey *self)
{
    work_graph graph =
        work_graph_create(self->sectors, (const void *)self->edges->data, self->edges->len);
    g_free(graph.work);
    graph.work = g_steal_pointer(&self->work);
    return graph;
}

/* A rank pays for a sector once, however many of its own see it. A straight border parts a sector
 * from 1 of 1 that see it, 3 of 8 in the plane, and 9 of 26 in space. */
static float share_of_sight(const survey *self, int seen)
{
    return 3.0f / (float)(MAX(self->seers[seen], 1) + 2);
}

static crowdcut_status sample_sight(survey *self, const crowdcut_costs *costs, const census *census,
                                    crowdcut_error *err)
{
    crowdcut_rows sees;
    TRY(pairs_rows(census->sees, &sees, err));
    memset(self->seers, 0, (size_t)self->sectors * sizeof *self->seers);
    for (int e = 0; e < sees.start[self->sectors]; e++)
        self->seers[sees.sector[e]]++;
    for (int s = 0; s < self->sectors; s++)
        for (int e = sees.start[s]; e < sees.start[s + 1]; e++) {
            const int seen = sees.sector[e];
            const double price = costs->halo * (double)census->agents[seen] + costs->sector;
            if (price > 0 && seen != s)
                tally_of(self, s, seen)->sight +=
                    HALO_SKEW * self->unseen_ticks * share_of_sight(self, seen) * (float)price;
        }
    self->unseen_ticks = 0;
    return CROWDCUT_OK;
}

/* Sight takes most of the time, so it is followed only in some of the samples, unless the start of
 * each subscription has a price. */
static crowdcut_status follow_sight(survey *self, const pilot *from, crowdcut_error *err)
{
    const crowdcut_costs *costs = &from->costs;
    self->unseen_ticks += from->sample_ticks;
    const bool sampled = from->sample_ticks > 0 && self->samples++ % SIGHT_STRIDE == 0;
    if (costs->subscription == 0 && !(sampled && costs->halo + costs->sector > 0))
        return CROWDCUT_OK;
    tracked_frame tracked;
    TRY(tracker_advance(self->sight, from->frame, &tracked, err));
    const census *seen = tracked.census;
    for (size_t c = 0;
         costs->subscription > 0 && from->frame->index > 0 && c < seen->sight_changes.count; c++) {
        const sight_change *change = &seen->sight_changes.at[c];
        if (change->sign > 0 && change->from != change->to)
            tally_of(self, change->from, change->to)->sight +=
                share_of_sight(self, change->to) * (float)costs->subscription;
    }
    return sampled ? sample_sight(self, costs, seen, err) : CROWDCUT_OK;
}

static crowdcut_status survey_pilot(survey *self, pilot *from, bool with_sight, crowdcut_error *err)
{
    TRY(tracker_create(from->grid, TRACK_SECTORS, &self->movement, err));
    TRY(tracker_create(from->grid, TRACK_SECTORS | TRACK_CENSUS, &self->sight, err));
    for (;;) {
        TRY(pilot_advance(from, err));
        if (!from->frame)
            break;
        tracked_frame tracked;
        TRY(tracker_advance(self->movement, from->frame, &tracked, err));
        for (size_t c = 0; c < tracked.change_count; c++) {
            const agent_change *change = &tracked.changes[c];
            if (change->from != change->to && MIN(change->from, change->to) != CROWDCUT_NONE)
                tally_of(self, change->from, change->to)->crossings++;
        }
        for (size_t i = 0; from->sample_ticks > 0 && i < from->frame->count; i++)
            self->work[tracked.sector[i]].at[from->phase] +=
                from->sample_ticks * g_array_index(from->work, float, i);
        if (with_sight)
            TRY(follow_sight(self, from, err));
    }
    for (int s = 0; s < self->sectors; s++)
        pilot_average(from, &self->work[s]);
    return CROWDCUT_OK;
}

/* A search would thread its borders between the few who happened to cross. So each count between
 * neighbours is drawn towards what their traffic as a whole suggests, as far as the counts scatter
 * round that by chance alone: the empirical Bayes estimate for Poisson counts with a gamma prior.
 */
static void shrink_crossings(const survey *self)
{
    const graph_edge *edges = (const void *)self->edges->data;
    tally *tallies = (void *)self->tallies->data;
    g_autofree double *through = g_new0(double, (gsize)self->sectors);
    g_autofree int *degree = g_new0(int, (gsize)self->sectors);
    for (guint e = 0; e < self->neighbours; e++) {
        through[edges[e].a] += tallies[e].crossings;
        through[edges[e].b] += tallies[e].crossings;
        degree[edges[e].a]++;
        degree[edges[e].b]++;
    }
    g_autofree double *usual = g_new(double, self->neighbours + 1);
    double excess = 0;
    double squares = 0;
    for (guint e = 0; e < self->neighbours; e++) {
        const int a = edges[e].a;
        const int b = edges[e].b;
        usual[e] = sqrt(through[a] / degree[a] * through[b] / degree[b]);
        excess += pow(tallies[e].crossings - usual[e], 2) - usual[e];
        squares += usual[e] * usual[e];
    }
    const double spread = fmax(LEAST_SPREAD, excess / fmax(squares, 1));
    for (guint e = 0; e < self->neighbours; e++)
        tallies[e].crossings =
            (float)(usual[e] * (1 + spread * tallies[e].crossings) / (1 + spread * usual[e]));
}

crowdcut_status traffic_price(pilot *from, work_graph *out, crowdcut_error *err)
{
    g_auto(survey) self = survey_start(&from->grid->sectors);
    TRY(survey_pilot(&self, from, true, err));
    shrink_crossings(&self);
    for (guint e = 0; e < self.edges->len; e++) {
        const tally *sum = &g_array_index(self.tallies, tally, e);
        g_array_index(self.edges, graph_edge, e).weight =
            (float)((from->costs.migration * sum->crossings + sum->sight) / from->ranks);
    }
    *out = survey_finish(&self);
    return CROWDCUT_OK;
}

crowdcut_status traffic_count(pilot *from, work_graph *out, crowdcut_error *err)
{
    g_auto(survey) self = survey_start(&from->grid->sectors);
    TRY(survey_pilot(&self, from, false, err));
    for (guint e = 0; e < self.edges->len; e++)
        g_array_index(self.edges, graph_edge, e).weight +=
            g_array_index(self.tallies, tally, e).crossings;
    *out = survey_finish(&self);
    return CROWDCUT_OK;
}

/* The rings of holes are taken to run the other way round. */
static double extent_of(const crowdcut_graph *graph, int sector)
{
    double sum = 0;
    for (int path = graph->first_path[sector]; path < graph->first_path[sector + 1]; path++) {
        const int first = graph->first_point[path];
        const double *x = graph->x + first;
        const double *y = graph->y + first;
        for (int i = 1; i < graph->first_point[path + 1] - first; i++)
            sum += graph->areas
                       ? ((x[i - 1] - *x) * (y[i] - *y) - (x[i] - *x) * (y[i - 1] - *y)) / 2
                       : hypot(x[i] - x[i - 1], y[i] - y[i - 1]);
    }
    return fabs(sum);
}

work_graph traffic_of_bare_network(const crowdcut_sectors *sectors)
{
    g_auto(survey) self = survey_start(sectors);
    for (int s = 0; s < sectors->count; s++)
        self.work[s].at[0] = sectors->graph ? (float)extent_of(sectors->graph, s) : 1;
    return survey_finish(&self);
}
