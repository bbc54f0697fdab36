#include "harness/search/space.h"

#include <math.h>
#include <string.h>

#include "harness/catalogue.h"
#include "partitioners/core/level.h"
#include "partitioners/core/status.h"
#include "scenarios/given.h"

static const double INTERVALS_TICKS[] = {10, 25, 75, 250, 750, 2500};
static const double SIZE_FACTORS[] = {2, 0.5, 0.25, 0}; /* 0 becomes the view */
static const double TRIGGER = 0.1;
/* Finer grids than this make the graph partitioners too slow to search. */
static const double MOST_SECTORS = 100000;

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

/* NAN stands for leaving the key out. */
static void add_option(axis *self, double value)
{
    g_autofree char *text = !self->key     ? g_strdup_printf("%.12g", value)
                            : isnan(value) ? g_strdup("")
                                           : g_strdup_printf(":%s=%.12g", self->key, value);
    const char *option = g_intern_string(text);
    if (!g_ptr_array_find(self->options, option, NULL))
        g_ptr_array_add(self->options, (void *)option);
}

/* Tells whether the user listed any. */
static bool add_listed(axis *self, number_list values)
{
    for (size_t i = 0; i < values.count; i++)
        add_option(self, values.at[i]);
    return self->options->len > 0;
}

static bool has_key(const char *partitioner, const char *key)
{
    g_autofree char *pair = g_strconcat(":", key, "=", NULL);
    return strstr(partitioner, pair) != NULL;
}

static void add_sizes(axis *sizes, const crowdcut_world *world)
{
    const double area = (world->x1 - world->x0) * (world->y1 - world->y0);
    const double finest = fmin(world->sector_size, sqrt(area / MOST_SECTORS));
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
static void add_all_intervals(axis *every, const source_result *source)
{
    static const double STEPS[] = {2.5, 5, 10};
    const double never = fmin((double)source->frames, CHOICE_MAX_EVERY);
    add_option(every, 1);
    add_option(every, never);
    for (int64_t decade = 1; (double)decade < never; decade *= 10)
        for (size_t s = 0; s < G_N_ELEMENTS(STEPS); s++)
            add_option(every, fmin(floor((double)decade * STEPS[s]), never));
}

static void add_parameters(branch *self, const crowdcut_partitioner_type *type)
{
    for (const crowdcut_param *param = type->params; param && param->name; param++) {
        if (!param->tries || has_key(self->partitioner, param->name))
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
    const source_result *source = study_source_result_at(study, 0);
    if (!bounds->intervals_only && !add_listed(add_axis(self, NULL), study->settings->sector_sizes))
        add_sizes(self->axes, &study_source_at(study, 0)->world);
    /* An interval this long or short says that the algorithm is not meant to have one. */
    const double interval = choice->type->interval_ticks[choice->level];
    const bool paced = interval >= 1 && interval < CHOICE_MAX_EVERY;
    axis *every = paced && choice->every == 0 ? add_axis(self, "every") : NULL;
    if (every && !add_listed(every, study->settings->every)) {
        add_option(every, choice_every(choice, source->ticks_per_frame));
        (bounds->intervals_only ? add_all_intervals : add_usual_intervals)(every, source);
    }
    if (bounds->intervals_only)
        return;
    add_parameters(self, choice->type);
    if (paced && choice->trigger < 0) {
        axis *trigger = add_axis(self, "trigger");
        add_option(trigger, NAN);
        add_option(trigger, TRIGGER);
    }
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
        const bool works = has_key(text, "level") ? choice.level == own
                                                  : choice.type->interval_ticks[choice.level] > 0;
        if (!works || !(bounds->levels >> choice.level & 1) || has_branch(space, partitioner))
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
