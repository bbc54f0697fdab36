#include "harness/study/matrix.h"

#include <math.h>

#include "harness/catalogue.h"
#include "partitioners/core/status.h"

/* From the slowest to vary to the fastest. */
enum { SECTOR_SIZE, VIEW, RANKS, PARTITIONER, EVERY, SEED, AXES };

typedef struct matrix {
    number_list values[AXES]; /* of partitioners and seeds only the count */
    GPtrArray *partitioners;
} matrix;

/* Without repeats. */
static number_list values_or(number_list given, double otherwise)
{
    g_autofree double *kept = g_new(double, given.count);
    size_t count = 0;
    for (size_t i = 0; i < given.count; i++) {
        size_t first = 0;
        while (given.at[first] != given.at[i])
            first++;
        if (first == i)
            kept[count++] = given.at[i];
    }
    return count ? number_list_copy(kept, count) : number_list_of(otherwise);
}

number_list matrix_ranks(settings *settings)
{
    return settings->ranks = values_or(settings->ranks, 8);
}

static crowdcut_status read_axes(matrix *self, settings *settings, crowdcut_error *err)
{
    TRY(catalogue_list(settings->partitioners, self->partitioners, err));
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint p = 0; p < self->partitioners->len; p++) {
        choice checked;
        TRY(catalogue_parse(settings, self->partitioners->pdata[p], &checked, err));
        g_string_append_printf(list, "%s%s", p ? "," : "", (char *)self->partitioners->pdata[p]);
    }
    settings->partitioners = g_intern_string(list->str);
    settings->seeds = MAX(settings->seeds, 1);
    settings->costs = settings->costs ? settings->costs : profile_presets()->name;
    self->values[SECTOR_SIZE] = values_or(settings->sector_sizes, 0);
    self->values[VIEW] = values_or(settings->views, NAN);
    self->values[RANKS] = matrix_ranks(settings);
    self->values[PARTITIONER].count = self->partitioners->len;
    self->values[EVERY] = values_or(settings->every, 0);
    self->values[SEED].count = (size_t)settings->seeds;
    return CROWDCUT_OK;
}

/* Counts through the combinations like an odometer. Gives false after the last. */
static bool next_combination(const matrix *self, guint *at)
{
    for (int axis = AXES - 1; axis >= 0; axis--) {
        if (++at[axis] < self->values[axis].count)
            return true;
        at[axis] = 0;
    }
    return false;
}

static crowdcut_status add_runs(const matrix *self, study *study, size_t source,
                                crowdcut_error *err)
{
    int films = study->settings->no_plots ? 0 : STUDY_FILMS_PER_SOURCE;
    guint at[AXES] = {0};
    do {
        double value[AXES];
        for (int axis = 0; axis < AXES; axis++)
            value[axis] = self->values[axis].at ? self->values[axis].at[at[axis]] : 0;
        const char *partitioner = self->partitioners->pdata[at[PARTITIONER]];
        choice chosen;
        TRY(catalogue_parse(study->settings, partitioner, &chosen, err));
        if (at[EVERY] > 0 && chosen.every > 0)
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
    const word_list names = study->settings->sources;
    for (size_t n = 0; n < names.count; n++) {
        if (word_list_has((word_list){n, names.at}, names.at[n]))
            continue;
        TRY(study_add_source(study, names.at[n], err));
        TRY(add_runs(self, study, study->sources->len - 1, err));
    }
    return CROWDCUT_OK;
}

crowdcut_status matrix_fill(study *self, crowdcut_error *err)
{
    matrix axes = {.partitioners = g_ptr_array_new_with_free_func(g_free)};
    const crowdcut_status status = fill(&axes, self, err);
    g_ptr_array_unref(axes.partitioners);
    return status;
}
