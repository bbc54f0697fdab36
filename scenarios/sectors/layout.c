#include "scenarios/sectors/layout.h"

#include <inttypes.h>
#include <math.h>

#include "partitioners/core/status.h"
#include "partitioners/geometry/graph.h"
#include "partitioners/geometry/shapes.h"
#include "scenarios/sectors/load.h"

bool layout_is_graph(const source_info *info, const source_options *options)
{
    return options->sectors ? source_names_sectors(options) : info->world.graph != NULL;
}

/* From here on, the source's roads are the sectors themselves, and so they are recorded. */
static void match_roads(sector_layout *self, source_info *info)
{
    const crowdcut_graph *graph = info->world.graph;
    self->of_road = g_new(int, (gsize)info->road_count);
    for (int r = 0; r < info->road_count; r++)
        self->of_road[r] = self->map ? sector_map_find(self->map, info->roads[r])
                                     : (r < graph->count ? r : CROWDCUT_NONE);
    self->sectors = g_array_new(FALSE, FALSE, sizeof(int));
    info->roads = graph->name;
    info->road_count = graph->count;
}

static void add_notes(const sector_layout *self, const source_info *info,
                      const source_options *options, GPtrArray *notes)
{
    const crowdcut_graph *graph = info->world.graph;
    int alone = 0;
    for (int s = 0; s < graph->count; s++)
        alone += graph->neighbours.start[s] == graph->neighbours.start[s + 1];
    if (self->map && self->map->note)
        g_ptr_array_add(notes, g_strdup(self->map->note));
    if (graph->areas && graph->count > 1 && 2 * alone > graph->count)
        g_ptr_array_add(notes, g_strdup_printf("%d of %d polygons share no border with another, so "
                                               "they have no neighbours; close the gaps at doors",
                                               alone, graph->count));
    if (!graph->areas && !self->of_road)
        g_ptr_array_add(notes, g_strdup("the source names no lane or edge, so each agent counts in "
                                        "the nearest road, which at a junction may be another"));
    if (options->sector_size > 0 && options->sector_size != info->world.sector_size)
        g_ptr_array_add(notes, g_strdup("--sector-size is not used, since the sectors are no grid; "
                                        "--sectors none gives the grid"));
}

crowdcut_status layout_settle(sector_layout *self, source_info *info, const source_options *options,
                              GPtrArray *notes, crowdcut_error *err)
{
    crowdcut_world *world = &info->world;
    if (!layout_is_graph(info, options)) {
        info->sector_size_assumed |= world->graph && info->reach;
        world->graph = NULL;
        return CROWDCUT_OK;
    }
    if (options->periodic ? g_ascii_strcasecmp(options->periodic, "none") != 0
                          : world->periodic_x || world->periodic_y)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "roads and polygons do not wrap, and this world does; give --periodic "
                             "none, or --sectors none for the grid");
    self->name = "its own network";
    if (source_names_sectors(options)) {
        TRY(sectors_load(options->sectors, info, &self->map, err));
        world->graph = &self->map->graph;
        self->name = g_intern_string(options->sectors);
    }
    world->x0 = world->x1 = world->y0 = world->y1 = world->sector_size = 0;
    info->box_assumed = info->sector_size_assumed = false;
    TRY(graph_complete_world(world, err));
    if (!world->graph->areas && info->road_count > 0)
        match_roads(self, info);
    add_notes(self, info, options, notes);
    return CROWDCUT_OK;
}

/* The caller releases it with g_free. */
static char *spell_row(const source *from, const frame *in, size_t agent)
{
    const char *label = from->id_label ? from->id_label(from, in->id[agent]) : NULL;
    g_autofree char *id = label ? g_strdup(label) : g_strdup_printf("%" PRIu64, in->id[agent]);
    return g_strdup_printf("agent %.60s in frame %" PRId64, id, in->index);
}

crowdcut_status layout_place(sector_layout *self, const source *from, frame *next,
                             crowdcut_error *err)
{
    if (!self->of_road || !next->road)
        return CROWDCUT_OK;
    int *sector = (int *)g_array_set_size(self->sectors, (guint)next->count + 1)->data;
    for (size_t i = 0; i < next->count; i++) {
        const int road = next->road[i];
        const bool is_named = road >= 0 && road < from->info.road_count;
        sector[i] = is_named ? self->of_road[road] : CROWDCUT_NONE;
        if (sector[i] != CROWDCUT_NONE || !is_named)
            continue;
        g_autofree char *row = spell_row(from, next, i);
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s is on the edge '%.60s', which %s lacks; give --sectors the "
                             "network that this run used, which its net-file option names",
                             row, from->info.roads[road], self->name);
    }
    next->road = next->sector = sector;
    return CROWDCUT_OK;
}

void layout_clear(sector_layout *self)
{
    g_clear_pointer(&self->map, sector_map_unref);
    g_clear_pointer(&self->of_road, g_free);
    g_clear_pointer(&self->sectors, g_array_unref);
}

/* Networks that one tool made share many names, so positions have to agree too. A parked vehicle
 * may stand well off its road. */
static bool is_astray(const grid *sectors, const frame *in, size_t agent)
{
    static const double OFF_NAMED_ROAD_M = 30, OFF_ANY_ROAD_M = 10, OFF_POLYGONS = 0.01;
    const coordinates at = frame_coordinates(in, agent);
    const bool is_named = in->sector && in->sector[agent] != CROWDCUT_NONE;
    const double slack = sectors->shapes->areas ? OFF_POLYGONS * sectors->x.size
                                                : (is_named ? OFF_NAMED_ROAD_M : OFF_ANY_ROAD_M) *
                                                      sectors->scale.per_unit;
    return !shapes_are_near(sectors->shapes,
                            is_named ? in->sector[agent] : sectors->geometry->locate(sectors, at),
                            at.along[0], at.along[1], slack * slack);
}

static crowdcut_status check_frames(source *opened, const grid *sectors, const char *name,
                                    crowdcut_error *err)
{
    enum { SAMPLE = 10000 };
    const source_info *info = &opened->info;
    const size_t step = 1 + (size_t)(info->peak_agents * (info->reach ? info->frames : 1) / SAMPLE);
    g_autofree char *example = NULL;
    int64_t tried = 0;
    double astray = 0;
    size_t agent = 0;
    const frame *next = NULL;
    do {
        TRY(source_next(opened, &next, err));
        for (; next && agent < next->count; agent += step, tried++)
            if (is_astray(sectors, next, agent) && astray++ == 0) {
                g_autofree char *row = spell_row(opened, next, agent);
                example =
                    g_strdup_printf("%s, at %.8g, %.8g", row,
                                    info->scale.origin_x + next->x[agent] / info->scale.per_unit,
                                    info->scale.origin_y + next->y[agent] / info->scale.per_unit);
            }
        agent -= next ? next->count : 0;
    } while (next && info->reach);
    if (2 * astray <= (double)tried)
        return CROWDCUT_OK;
    const crowdcut_world *world = &info->world;
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "%.0f%% of the positions lie off the %s of %s, which span %.8g, %.8g to "
                         "%.8g, %.8g; one is %s. Give --sectors the file that belongs to this "
                         "run, in the same coordinates, or take both as they are with --verbatim",
                         100 * astray / (double)tried, world->graph->areas ? "polygons" : "roads",
                         name, world->x0, world->y0, world->x1, world->y1, example);
}

crowdcut_status layout_check_fit(source *opened, const char *name, crowdcut_error *err)
{
    grid *sectors = NULL;
    TRY(grid_create(&opened->info.world, opened->info.scale, &sectors, err));
    const crowdcut_status status = check_frames(opened, sectors, name, err);
    grid_destroy(sectors);
    return status;
}
