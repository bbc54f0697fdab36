#include "harness/search/space.h"

#include <math.h>

#include "harness/catalogue.h"
#include "harness/lammps/script.h"
#include "partitioners/core/status.h"
#include "partitioners/levels/level.h"
#include "scenarios/given.h"

static const double INTERVALS_TICKS[] = {10, 25, 75, 250, 750, 2500};
static const double SIZE_FACTORS[] = {2, 0.5, 0.25, 0}; /* 0 becomes the view */
static const double TRIGGERS[] = {0.1, 0.25};           /* the second at level regions only */
static const double LINGER_TICKS[] = {10, 50, 250};
/* Finer grids than this make the graph partitioners too slow to search. */
static const double MOST_SECTORS = 100000;

static const double COSTLY = 1000; /* operations for an item */

static void clear_branch(void *data)
{
    branch *self = data;
    g_free(self->partitioner);
    for (int a = 0; a < self->axis_count; a++)
        g_ptr_array_unref(self->axes[a].options);
}

static axis *add_axis(branch *self, const char *key)
{
    self->axes[self->axis_count] = (axis){key, g_ptr_array_new()};
    return &self->axes[self->axis_count++];
}

static void add_text(axis *self, const char *text)
{
    const char *option = g_intern_string(text);
    if (!g_ptr_array_find(self->options, option, NULL))
        g_ptr_array_add(self->options, (void *)option);
}

/* NAN stands for leaving the key out. */
static void add_option(axis *self, double value)
{
    g_autofree char *text = !self->key     ? g_strdup_printf("%.12g", value)
                            : isnan(value) ? g_strdup("")
                                           : g_strdup_printf(":%s=%.12g", self->key, value);
    add_text(self, text);
}

static void add_optional_axis(branch *self, const char *key, const double *values, size_t count)
{
    axis *added = add_axis(self, key);
    add_option(added, NAN);
    for (size_t i = 0; i < count; i++)
        add_option(added, values[i]);
}

/* Tells whether the user listed any. */
static bool add_listed(axis *self, number_list values)
{
    for (size_t i = 0; i < values.count; i++)
        add_option(self, values.at[i]);
    return self->options->len > 0;
}

static void add_sizes(axis *sizes, const crowdcut_world *world)
{
    const int axes = world_dimensions(world);
    const double volume =
        (world->x1 - world->x0) * (world->y1 - world->y0) * (axes == 3 ? world->z1 - world->z0 : 1);
    const double finest = fmin(world->sector_size, pow(volume / MOST_SECTORS, 1.0 / axes));
    add_option(sizes, world->sector_size);
    for (size_t i = 0; i < G_N_ELEMENTS(SIZE_FACTORS); i++) {
        /* A size only a little above the view is not worth trying beside the view itself. */
        double size = world->sector_size * SIZE_FACTORS[i];
        size = size < 1.3 * world->view ? world->view : size;
        if (size >= finest)
            add_option(sizes, size);
    }
}

static void add_usual_intervals(axis *every, const source_result *source)
{
    for (size_t i = 0; i < G_N_ELEMENTS(INTERVALS_TICKS); i++) {
        /* An interval that hardly recurs in the source cannot be judged on it. */
        const double frames = fmax(1, round(INTERVALS_TICKS[i] / source->ticks_per_frame));
        if (frames <= (double)source->frames / 2)
            add_option(every, frames);
    }
}

/* Both ends, and then 2, 5, 10, 25, 50, 100, ... frames. */
static void add_all_intervals(axis *every, const source_result *source, double shortest)
{
    static const double STEPS[] = {2.5, 5, 10};
    const double never = fmin((double)source->frames, CHOICE_MAX_EVERY);
    add_option(every, shortest);
    add_option(every, never);
    for (int64_t decade = 1; (double)decade < never; decade *= 10)
        for (size_t s = 0; s < G_N_ELEMENTS(STEPS); s++)
            add_option(every, fmin(fmax(shortest, floor((double)decade * STEPS[s])), never));
}

/* 25, 50, 100, 250, ... steps, as far as the source can tell them apart, and never. */
static void add_steps(axis *interval, double usual, const study *study, size_t source)
{
    static const double STEPS[] = {2.5, 5, 10};
    const source_result *result = study_source_result_at(study, source);
    const double longest = (double)(result->frames - 1) * result->ticks_per_frame / 2;
    const double shortest =
        result->ticks_per_frame / (study_source_at(study, source)->adds_frames ? 4 : 1);
    add_option(interval, fmax(usual, ceil(shortest)));
    for (int64_t decade = 10; (double)decade < longest; decade *= 10)
        for (size_t s = 0; s < G_N_ELEMENTS(STEPS); s++)
            if ((double)decade * STEPS[s] >= shortest && (double)decade * STEPS[s] <= longest)
                add_option(interval, (double)decade * STEPS[s]);
    add_option(interval, CHOICE_MAX_EVERY);
}

static void add_pace(branch *self, const choice *choice, const study *study,
                     const space_bounds *bounds)
{
    const source_result *source = study_source_result_at(study, bounds->source);
    const settings *asked = study->settings;
    if (asked->intervals.count) {
        add_listed(add_axis(self, "interval"), asked->intervals);
    } else if (asked->every.count) {
        add_listed(add_axis(self, "every"), asked->every);
    } else if (choice->level == CROWDCUT_LEVEL_REGIONS && !bounds->intervals_only) {
        add_steps(add_axis(self, "interval"), choice->type->interval_ticks[choice->level], study,
                  bounds->source);
    } else {
        axis *every = add_axis(self, "every");
        const int usual = choice_every(choice, source->ticks_per_frame);
        const bool spared = bounds->spares_costly && choice->type->operations_per_item >= COSTLY;
        add_option(every, usual);
        if (bounds->intervals_only)
            add_all_intervals(every, source, spared ? usual : 1);
        else
            add_usual_intervals(every, source);
    }
}

static void add_grid(axis *grids, const crowdcut_world *world, int ranks, rank_grid wanted)
{
    const rank_grid grid = lammps_grid(world, ranks, wanted);
    g_autofree char *text = g_strconcat(":", grids->key, "=", rank_grid_format(grid).text, NULL);
    if (grid.along[0] > 0)
        add_text(grids, text);
}

static void add_grids(axis *grids, const crowdcut_world *world, int ranks)
{
    add_grid(grids, world, ranks, (rank_grid){0});
    for (int x = 1; x <= ranks; x++)
        for (int y = 1; ranks % x == 0 && x * y <= ranks; y++)
            if (ranks % (x * y) == 0)
                add_grid(grids, world, ranks, (rank_grid){{x, y}});
}

static void add_parameters(branch *self, const choice *choice, const crowdcut_world *world,
                           int ranks)
{
    for (const crowdcut_param *param = choice->type->params; param && param->name; param++) {
        if (choice->param_typed[param - choice->type->params])
            continue;
        /* A bisection's grid lasts only until its first cut. */
        if (param->kind == CROWDCUT_PARAM_GRID && ranks > 0 &&
            !g_str_equal(choice->type->name, "lammps-rcb"))
            add_grids(add_axis(self, param->name), world, ranks);
        if (!param->tries || param->kind == CROWDCUT_PARAM_GRID)
            continue;
        axis *values = add_axis(self, param->name);
        add_option(values, NAN);
        g_auto(GStrv) tries = g_strsplit(param->tries, "/", -1);
        for (char **text = tries; *text; text++)
            if (g_ascii_strtod(*text, NULL) != param->initial)
                add_option(values, g_ascii_strtod(*text, NULL));
    }
}

static void add_axes(branch *self, const choice *choice, const study *study,
                     const space_bounds *bounds)
{
    const study_source *source = study_source_at(study, bounds->source);
    const settings *asked = study->settings;
    const bool has_sectors = level_has_sectors(choice->level);
    if (!bounds->intervals_only && has_sectors && !source->on_graph &&
        !add_listed(add_axis(self, NULL), asked->sector_sizes))
        add_sizes(self->axes, &source->world);
    if (!bounds->intervals_only)
        add_parameters(self, choice, &source->world, has_sectors ? 0 : bounds->ranks);
    /* An interval this long or short says that the algorithm is not meant to have one. */
    const double interval = choice->type->interval_ticks[choice->level];
    const bool paced = interval >= 1 && interval < CHOICE_MAX_EVERY;
    if (paced && choice->every == 0 && choice->interval == 0)
        add_pace(self, choice, study, bounds);
    if (bounds->intervals_only)
        return;
    if (paced && choice->trigger < 0)
        add_optional_axis(self, "trigger", TRIGGERS, has_sectors ? 1 : G_N_ELEMENTS(TRIGGERS));
    if (has_sectors && study->profile.costs.subscription > 0 && !choice->linger_typed &&
        !word_list_has(asked->given, "linger"))
        add_optional_axis(self, "linger", LINGER_TICKS, G_N_ELEMENTS(LINGER_TICKS));
}

static bool has_branch(const GArray *space, const char *partitioner)
{
    for (guint b = 0; b < space->len; b++)
        if (g_str_equal(g_array_index(space, branch, b).partitioner, partitioner))
            return true;
    return false;
}

static crowdcut_status add_branches(GArray *space, const char *text, const study *study,
                                    const space_bounds *bounds, crowdcut_error *err)
{
    choice choice;
    TRY(catalogue_parse(study->settings, text, &choice, err));
    if (choice.type == &given_type && !bounds->intervals_only)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "given has nothing to tune; set it against the pick with compare");
    const crowdcut_level own = choice.level;
    for (choice.level = 0; choice.level < CROWDCUT_LEVEL_COUNT; choice.level++) {
        g_autofree char *partitioner =
            choice.level == own ? g_strdup(text)
                                : g_strconcat(text, ":level=", level_name(choice.level), NULL);
        const bool works = choice.level_typed ? choice.level == own
                                              : choice.type->interval_ticks[choice.level] > 0;
        if (!works || !(bounds->levels >> choice.level & 1) || has_branch(space, partitioner) ||
            study_check_choice(study, bounds->source, &choice, NULL) != CROWDCUT_OK)
            continue;
        branch added = {.partitioner = g_steal_pointer(&partitioner)};
        add_axes(&added, &choice, study, bounds);
        g_array_append_val(space, added);
    }
    return CROWDCUT_OK;
}

crowdcut_status space_create(const study *study, const space_bounds *bounds, GArray **out,
                             crowdcut_error *err)
{
    *out = g_array_new(FALSE, FALSE, sizeof(branch));
    g_array_set_clear_func(*out, clear_branch);
    for (guint t = 0; t < bounds->partitioners->len; t++)
        TRY(add_branches(*out, bounds->partitioners->pdata[t], study, bounds, err));
    return CROWDCUT_OK;
}

double branch_leaves(const branch *self, int depth)
{
    double leaves = 1;
    for (int a = depth; a < self->axis_count; a++)
        leaves *= self->axes[a].options->len;
    return leaves;
}

double space_leaves(const GArray *space)
{
    double leaves = 0;
    for (guint b = 0; b < space->len; b++)
        leaves += branch_leaves(&g_array_index(space, branch, b), 0);
    return leaves;
}

void space_configure(const GArray *space, const leaf *leaf, run_request *request)
{
    const branch *chosen = &g_array_index(space, branch, leaf->branch);
    g_autoptr(GString) partitioner = g_string_new(chosen->partitioner);
    for (int a = 0; a < chosen->axis_count; a++) {
        const char *option = chosen->axes[a].options->pdata[leaf->option[a]];
        if (chosen->axes[a].key)
            g_string_append(partitioner, option);
        else
            request->sector_size = g_ascii_strtod(option, NULL);
    }
    request->partitioner = g_intern_string(partitioner->str);
}
