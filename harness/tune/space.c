#include "harness/tune/space.h"

#include <math.h>
#include <string.h>

#include "harness/catalogue.h"
#include "harness/cli/options.h"
#include "partitioners/core/level.h"
#include "partitioners/core/status.h"
#include "scenarios/given.h"

static const double INTERVALS_TICKS[] = {10, 25, 75, 250, 750, 2500};
static const double SIZE_FACTORS[] = {1, 2, 0.5, 0.25, 0}; /* 0 becomes the view */
static const double TRIGGER = 0.1;
/* Finer grids than this make the graph partitioners too slow to search. */
static const double MOST_SECTORS = 100000;

/* What the user allows. */
typedef struct limits {
    GArray *sizes, *intervals; /* of double */
    bool levels[CROWDCUT_LEVEL_COUNT];
} limits;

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

static void add_options(axis *self, const GArray *values)
{
    for (guint i = 0; i < values->len; i++)
        add_option(self, g_array_index(values, double, i));
}

static bool has_key(const char *partitioner, const char *key)
{
    g_autofree char *pair = g_strconcat(":", key, "=", NULL);
    return strstr(partitioner, pair) != NULL;
}

static void add_intervals(branch *self, const choice *choice, const limits *limits,
                          const source_result *source)
{
    axis *every = add_axis(self, "every");
    add_options(every, limits->intervals);
    if (limits->intervals->len > 0)
        return;
    add_option(every, choice_every(choice, source->ticks_per_frame));
    for (size_t i = 0; i < G_N_ELEMENTS(INTERVALS_TICKS); i++) {
        /* An interval that hardly recurs in the source cannot be judged on it. */
        const double frames = fmax(1, round(INTERVALS_TICKS[i] / source->ticks_per_frame));
        if (frames <= (double)source->frames / 2)
            add_option(every, frames);
    }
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

static void add_branch(GArray *space, const char *partitioner, const choice *choice,
                       const limits *limits, const source_result *source)
{
    for (guint b = 0; b < space->len; b++)
        if (g_str_equal(g_array_index(space, branch, b).partitioner, partitioner))
            return;
    branch added = {.partitioner = g_strdup(partitioner)};
    add_options(add_axis(&added, NULL), limits->sizes);
    /* An interval this long or short says that the algorithm is not meant to have one. */
    const double interval = choice->type->interval_ticks[choice->level];
    const bool paced = interval >= 1 && interval < CHOICE_MAX_EVERY;
    if (paced && choice->every == 0)
        add_intervals(&added, choice, limits, source);
    add_parameters(&added, choice->type);
    if (paced && choice->trigger < 0) {
        axis *trigger = add_axis(&added, "trigger");
        add_option(trigger, NAN);
        add_option(trigger, TRIGGER);
    }
    g_array_append_val(space, added);
}

static crowdcut_status add_branches(GArray *space, const char *text, const study *study,
                                    const limits *limits, crowdcut_error *err)
{
    choice choice;
    TRY(catalogue_parse(study->settings, text, &choice, err));
    if (choice.type == &given_type)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "given has nothing to tune; set it against the pick with compare");
    const bool fixed = has_key(text, "level");
    const crowdcut_level given = choice.level;
    for (choice.level = 0; choice.level < CROWDCUT_LEVEL_COUNT; choice.level++) {
        g_autofree char *partitioner =
            fixed ? g_strdup(text) : g_strconcat(text, ":level=", level_name(choice.level), NULL);
        if (limits->levels[choice.level] &&
            (fixed ? choice.level == given : choice.type->interval_ticks[choice.level] > 0))
            add_branch(space, partitioner, &choice, limits, study_source_result_at(study, 0));
    }
    return CROWDCUT_OK;
}

static void choose_sizes(const crowdcut_world *world, GArray *sizes)
{
    const double area = (world->x1 - world->x0) * (world->y1 - world->y0);
    const double finest = fmin(world->sector_size, sqrt(area / MOST_SECTORS));
    for (size_t i = 0; i < G_N_ELEMENTS(SIZE_FACTORS); i++) {
        /* A size only a little above the view is not worth trying beside the view itself. */
        double size = world->sector_size * SIZE_FACTORS[i];
        size = size < world->view || (i > 0 && size < 1.3 * world->view) ? world->view : size;
        if (size >= finest)
            g_array_append_val(sizes, size);
    }
}

static crowdcut_status read_limits(const study *study, limits *out, crowdcut_error *err)
{
    const settings *settings = study->settings;
    crowdcut_level only = 0;
    if (settings->level)
        TRY(level_parse(settings->level, &only, err));
    for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++)
        out->levels[level] = !settings->level || level == only;
    g_array_append_vals(out->intervals, settings->every.at, (guint)settings->every.count);
    g_array_append_vals(out->sizes, settings->sector_sizes.at, (guint)settings->sector_sizes.count);
    if (out->sizes->len == 0)
        choose_sizes(&study_source_at(study, 0)->world, out->sizes);
    return CROWDCUT_OK;
}

crowdcut_status space_create(const study *study, GArray **out, crowdcut_error *err)
{
    GArray *space = *out = g_array_new(FALSE, FALSE, sizeof(branch));
    g_array_set_clear_func(space, clear_branch);
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) intervals = g_array_new(FALSE, FALSE, sizeof(double));
    limits limits = {.sizes = sizes, .intervals = intervals};
    TRY(read_limits(study, &limits, err));

    const char *list = study->settings->partitioners;
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    TRY(catalogue_list(list ? list : "all", texts, err));
    for (guint t = 0; t < texts->len; t++)
        TRY(add_branches(space, texts->pdata[t], study, &limits, err));
    if (space->len == 0)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "none of these partitioners works at that level; see crowdcut list");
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

crowdcut_status space_add_run(const GArray *space, const leaf *leaf, run_request request,
                              study *study, crowdcut_error *err)
{
    const branch *chosen = &g_array_index(space, branch, leaf->branch);
    g_autoptr(GString) partitioner = g_string_new(chosen->partitioner);
    for (int a = 0; a < chosen->axis_count; a++) {
        const char *option = chosen->axes[a].options->pdata[leaf->option[a]];
        if (chosen->axes[a].key)
            g_string_append(partitioner, option);
        else
            request.sector_size = g_ascii_strtod(option, NULL);
    }
    request.partitioner = partitioner->str;
    return study_add_run(study, &request, err);
}
