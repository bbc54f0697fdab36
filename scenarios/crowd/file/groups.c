#include "partitioners/core/status.h"
#include "scenarios/crowd/file/parts.h"
#include "scenarios/crowd/file/shapes.h"
#include "scenarios/crowd/file/values.h"

static const quantity COUNT = {"count", NULL, 0, FRAME_MAX_AGENTS, true};
static const quantity SPEED = {"speed", "1..1.5", 0.1, 100, false};
static const quantity WEIGHT = {"weight", "1", 1, FRAME_MAX_WEIGHT, true};

static crowdcut_status check_way(const crowd_spec *spec, const element *step, point from, point to,
                                 const exit_paths *out, crowdcut_error *err)
{
    if (route_plan(&(route){.goal = to}, spec->graph, out, from))
        return CROWDCUT_OK;
    const scale s = spec->info.scale;
    g_autofree char *end = out ? g_strdup("an exit")
                               : g_strdup_printf("%.1f %.1f", s.origin_x + to.x / s.per_unit,
                                                 s.origin_y + to.y / s.per_unit);
    return ELEMENT_FAIL(step, err,
                        "there is no way from %.1f %.1f to %s; leave a gap of 0.4 m or more in "
                        "the walls, or keep the start and the goals out of closed rooms",
                        s.origin_x + from.x / s.per_unit, s.origin_y + from.y / s.per_unit, end);
}

/* Every piece of `from` must lead to `out`, or else to every piece of `to`. */
static crowdcut_status check_ways(const crowd_spec *spec, const element *step, const region *from,
                                  const region *to, const exit_paths *out, crowdcut_error *err)
{
    const void *const pair[] = {from, out ? (const void *)out : to};
    if (!g_hash_table_add(spec->checked, g_bytes_new(pair, sizeof pair)))
        return CROWDCUT_OK;
    for (guint i = 0; i < from->pieces->len; i++)
        TRY(check_way(spec, step, g_array_index(from->pieces, point, i), to->edges->a, out, err));
    for (guint i = 1; !out && i < to->pieces->len; i++)
        TRY(check_way(spec, step, from->edges->a, g_array_index(to->pieces, point, i), NULL, err));
    return CROWDCUT_OK;
}

static crowdcut_status read_shift(const element *from, point *shift, crowdcut_error *err)
{
    g_autoptr(GArray) by = g_array_new(FALSE, FALSE, sizeof(double));
    TRY(element_points(from, "by", 1, false, by, err));
    const vector metres = *(const vector *)by->data;
    if (vector_length(metres) * METRE > FARTHEST_UNITS)
        return ELEMENT_FAIL(from, err, "by is '%s'; keep it under %d m", element_text(from, "by"),
                            FARTHEST_UNITS / METRE);
    *shift = point_near(metres.x * METRE, metres.y * METRE);
    return CROWDCUT_OK;
}

/* *latest is where the agents are known to have been last. */
static crowdcut_status read_goal(crowd_spec *spec, const element *from, const region **latest,
                                 group *kind, crowdcut_error *err)
{
    const char *where = NULL;
    TRY(element_shape_kind(from, &where, err));
    leg next = {0};
    if (g_strcmp0(where, "by") == 0) {
        TRY(read_shift(from, &next.shift, err));
    } else {
        TRY(spec_read_place(spec, from, &next.place, err));
        TRY(check_ways(spec, from, *latest, next.place, NULL, err));
        *latest = next.place;
    }
    g_array_append_val(kind->legs, next);
    return CROWDCUT_OK;
}

static crowdcut_status add_exit(crowd_spec *spec, const element *from, int count,
                                const region *latest, group *kind, crowdcut_error *err)
{
    const region *exit = NULL;
    TRY(spec_read_region(spec, from, count, &exit, err));
    if (!g_hash_table_contains(spec->exit_paths, exit))
        g_hash_table_insert(spec->exit_paths, (region *)exit, exit_paths_create(spec->graph, exit));
    kind->exit_paths = g_hash_table_lookup(spec->exit_paths, exit);
    return check_ways(spec, from, latest, exit, kind->exit_paths, err);
}

static ending ending_of(const element *step)
{
    if (element_is(step, "exit"))
        return ENDING_EXIT;
    if (element_is(step, "loop"))
        return ENDING_LOOP;
    return element_is(step, "restart") ? ENDING_RESTART : ENDING_STOP;
}

static crowdcut_status read_steps(crowd_spec *spec, const element *from, group *kind,
                                  crowdcut_error *err)
{
    const region *latest = kind->start;
    const element *first_exit = NULL;
    int exits = 0;
    for (const element *step = from->child; step; step = step->next) {
        if (kind->ending != ENDING_STOP && !(first_exit && element_is(step, "exit")))
            return ELEMENT_FAIL(step, err,
                                "nobody gets to this <%s>; put the goals first, then either "
                                "exits, one <loop/> or one <restart/>",
                                step->name);
        kind->ending = ending_of(step);
        if (kind->ending == ENDING_STOP) {
            TRY(read_goal(spec, step, &latest, kind, err));
        } else if (kind->ending == ENDING_EXIT) {
            TRY(spec_read_region(spec, step, 1, &(const region *){NULL}, err));
            first_exit = exits++ ? first_exit : step;
        } else if (kind->legs->len == 0) {
            return ELEMENT_FAIL(step, err, "there is nothing to repeat; put a <goal> before <%s/>",
                                step->name);
        }
    }
    return first_exit ? add_exit(spec, first_exit, exits, latest, kind, err) : CROWDCUT_OK;
}

static crowdcut_status read_layout(const element *from, bool *in_rows, crowdcut_error *err)
{
    static const char *const layouts[] = {"scattered", "rows"};
    const char *text = element_text(from, "layout");
    *in_rows = text && g_ascii_strcasecmp(text, layouts[1]) == 0;
    if (!text || *in_rows || g_ascii_strcasecmp(text, layouts[0]) == 0)
        return CROWDCUT_OK;
    return element_blame(from, fail_unknown(err, "layout", text, layouts, G_N_ELEMENTS(layouts)),
                         err);
}

crowdcut_status spec_read_group(crowd_spec *spec, const element *from, crowdcut_error *err)
{
    const group fresh = {.count = {.low = 1, .high = 1},
                         .legs = g_array_new(FALSE, FALSE, sizeof(leg))};
    g_array_append_val(spec->groups, fresh);
    group *kind = &g_array_index(spec->groups, group, spec->groups->len - 1);
    if (element_is(from, "group"))
        TRY(element_distribution(from, COUNT, &kind->count, err));
    TRY(element_distribution(from, SPEED, &kind->speed, err));
    TRY(element_distribution(from, WEIGHT, &kind->weight, err));
    spec->info.has_weights |= kind->weight.high > 1;
    TRY(read_layout(from, &kind->in_rows, err));
    TRY(spec_read_place(spec, from, &kind->start, err));
    return read_steps(spec, from, kind, err);
}
