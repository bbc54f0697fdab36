#include "harness/study/matrix.h"

#include <math.h>

#include "harness/catalogue.h"
#include "harness/cli/options.h"
#include "partitioners/core/status.h"

/* From the slowest to vary to the fastest. */
enum { SECTOR_SIZE, VIEW, RANKS, PARTITIONER, EVERY, SEED, AXES };

typedef struct matrix {
    GArray *values[AXES]; /* of double; partitioners and seeds are offsets */
    GPtrArray *partitioners;
} matrix;

static void append(GArray *values, double value)
{
    g_array_append_val(values, value);
}

static void drop_repeats(GArray *values)
{
    for (guint i = values->len; i-- > 0;)
        for (guint j = 0; j < i; j++)
            if (g_array_index(values, double, i) == g_array_index(values, double, j)) {
                g_array_remove_index(values, i);
                break;
            }
}

crowdcut_status matrix_ranks(settings *settings, GArray *ranks, crowdcut_error *err)
{
    settings_set_default(settings, "ranks", "8");
    TRY(settings_list(settings, "ranks", 1, CROWDCUT_MAX_RANKS, true, ranks, err));
    drop_repeats(ranks);
    return CROWDCUT_OK;
}

static crowdcut_status read_partitioners(matrix *self, settings *settings, crowdcut_error *err)
{
    TRY(catalogue_list(settings_text(settings, "partitioners"), self->partitioners, err));
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint p = 0; p < self->partitioners->len; p++) {
        choice checked;
        TRY(catalogue_parse(settings, self->partitioners->pdata[p], &checked, err));
        append(self->values[PARTITIONER], p);
        g_string_append_printf(list, "%s%s", p ? "," : "", (char *)self->partitioners->pdata[p]);
    }
    settings_set(settings, "partitioners", list->str);
    return CROWDCUT_OK;
}

static crowdcut_status read_axes(matrix *self, settings *settings, crowdcut_error *err)
{
    settings_set_default(settings, "seed", "1");
    settings_set_default(settings, "seeds", "1");
    settings_set_default(settings, "costs", profile_presets()->name);
    TRY(options_lengths(settings, "sector-size", self->values[SECTOR_SIZE], err));
    TRY(options_lengths(settings, "view", self->values[VIEW], err));
    TRY(matrix_ranks(settings, self->values[RANKS], err));
    TRY(settings_list(settings, "every", 1, CHOICE_MAX_EVERY, true, self->values[EVERY], err));
    for (int axis = 0; axis < AXES; axis++)
        drop_repeats(self->values[axis]);
    TRY(read_partitioners(self, settings, err));
    int64_t seeds = 1;
    TRY(settings_integer(settings, "seeds", 1, STUDY_MAX_RUNS, &seeds, err));
    for (int64_t s = 0; s < seeds; s++)
        append(self->values[SEED], (double)s);
    for (int axis = 0; axis < AXES; axis++)
        if (self->values[axis]->len == 0)
            append(self->values[axis], axis == VIEW ? NAN : 0);
    return CROWDCUT_OK;
}

/* Counts through the combinations like an odometer. Gives false after the last. */
static bool next_combination(const matrix *self, guint *at)
{
    for (int axis = AXES - 1; axis >= 0; axis--) {
        if (++at[axis] < self->values[axis]->len)
            return true;
        at[axis] = 0;
    }
    return false;
}

static crowdcut_status add_runs(const matrix *self, study *study, size_t source,
                                crowdcut_error *err)
{
    int films = settings_has(study->settings, "no-plots") ? 0 : STUDY_FILMS_PER_SOURCE;
    guint at[AXES] = {0};
    do {
        double value[AXES];
        for (int axis = 0; axis < AXES; axis++)
            value[axis] = g_array_index(self->values[axis], double, at[axis]);
        const char *partitioner = self->partitioners->pdata[at[PARTITIONER]];
        if (at[EVERY] > 0 && strstr(partitioner, ":every="))
            continue;
        const run_request request = {.source = source,
                                     .partitioner = partitioner,
                                     .ranks = (int)value[RANKS],
                                     .every = (int)value[EVERY],
                                     .sector_size = value[SECTOR_SIZE],
                                     .view = value[VIEW],
                                     .seed = study->options.seed + at[SEED],
                                     .filmed = at[SEED] == 0 && at[EVERY] == 0 && films-- > 0};
        TRY(study_add_run(study, &request, err));
    } while (next_combination(self, at));
    return CROWDCUT_OK;
}

static crowdcut_status fill(matrix *self, study *study, crowdcut_error *err)
{
    TRY(read_axes(self, study->settings, err));
    GPtrArray *names = study->settings->arguments;
    for (guint n = 0; n < names->len; n++) {
        guint first = 0;
        g_ptr_array_find_with_equal_func(names, names->pdata[n], g_str_equal, &first);
        if (first < n)
            continue;
        TRY(study_add_source(study, names->pdata[n], err));
        TRY(add_runs(self, study, study->sources->len - 1, err));
    }
    return CROWDCUT_OK;
}

crowdcut_status matrix_fill(study *self, crowdcut_error *err)
{
    matrix axes = {.partitioners = g_ptr_array_new_with_free_func(g_free)};
    for (int axis = 0; axis < AXES; axis++)
        axes.values[axis] = g_array_new(FALSE, FALSE, sizeof(double));
    const crowdcut_status status = fill(&axes, self, err);
    for (int axis = 0; axis < AXES; axis++)
        g_array_unref(axes.values[axis]);
    g_ptr_array_unref(axes.partitioners);
    return status;
}
