#include "harness/study/matrix.h"

#include <math.h>

#include "harness/catalogue.h"
#include "partitioners/core/status.h"
#include "scenarios/given.h"

enum { USUAL_RANKS = 8 };

/* From the slowest to vary to the fastest. */
enum { SECTOR_SIZE, VIEW, RANKS, PARTITIONER, EVERY, INTERVAL, SEED, AXES };

typedef struct entry {
    const char *text;
    bool has_interval;
    int only_ranks; /* for ranks that were chosen elsewhere; else 0 */
} entry;

/* Of one source. */
typedef struct matrix {
    number_list values[AXES]; /* of partitioners and seeds only the count */
    GArray *partitioners;     /* of entry */
} matrix;

static bool has_number(number_list list, double number)
{
    for (size_t i = 0; i < list.count; i++)
        if (list.at[i] == number)
            return true;
    return false;
}

/* Without repeats. */
static number_list values_or(number_list given, double otherwise)
{
    g_autofree double *kept = g_new(double, given.count);
    size_t count = 0;
    for (size_t i = 0; i < given.count; i++)
        if (!has_number((number_list){i, given.at}, given.at[i]))
            kept[count++] = given.at[i];
    return count ? number_list_copy(kept, count) : number_list_of(otherwise);
}

number_list matrix_ranks(settings *settings)
{
    return settings->ranks = values_or(settings->ranks, USUAL_RANKS);
}

void matrix_doubt_ranks(study *study, size_t source, int count)
{
    g_autofree char *caveat = g_strdup_printf(
        "The count of %d ranks is assumed: ranks 1 to %d are recorded, and rank 0 never has an "
        "agent. If your program counts from 1, or gives rank 0 no share, give --ranks %d.",
        count, count - 1, count - 1);
    const char *const *told = study_source_result_at(study, source)->caveats;
    if (!told || !g_strv_contains(told, caveat))
        study_add_caveat(study, source, caveat);
}

/* Where rank 0 never has an agent, only --ranks can tell whether it exists. */
static crowdcut_status settle_ranks(study *study, size_t number, const choice *chosen, entry *added,
                                    crowdcut_error *err)
{
    const study_source *source = study_source_at(study, number);
    const number_list asked = source->settings.ranks;
    given_ranks made = {source->recorded_ranks, source->lacks_rank_0};
    TRY(given_count_ranks(chosen, &made, err));
    added->only_ranks = made.count;
    if (made.may_count_from_1 && asked.count == 0)
        matrix_doubt_ranks(study, number, made.count);
    if (made.may_count_from_1 && has_number(asked, made.count - 1)) {
        g_autofree char *text = g_strconcat(added->text, ":first=1", NULL);
        added->text = g_intern_string(text);
        added->only_ranks--;
    }
    return CROWDCUT_OK;
}

static crowdcut_status add_partitioner(matrix *self, study *study, size_t source, const char *text,
                                       crowdcut_error *err)
{
    const settings *asked = &study_source_at(study, source)->settings;
    choice chosen;
    TRY(catalogue_parse(asked, text, &chosen, err));
    entry added = {g_intern_string(text), .has_interval = chosen.every > 0 || chosen.interval > 0};
    if (chosen.type == &given_type)
        TRY(settle_ranks(study, source, &chosen, &added, err));
    if (added.only_ranks == 0 || asked->ranks.count == 0 ||
        has_number(asked->ranks, added.only_ranks))
        g_array_append_val(self->partitioners, added);
    else if (asked->partitioners && asked->ranks.at[0] < added.only_ranks)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "%s was made on %d ranks, and cannot run on fewer; add %d to --ranks, "
                             "or leave --ranks out",
                             text, added.only_ranks, added.only_ranks);
    else if (asked->partitioners)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "%s was made on %d ranks, which --ranks does not list; leave --ranks "
                             "out or, if further ranks never had an agent, add :ranks=%g to %s",
                             text, added.only_ranks, asked->ranks.at[0], text);
    return CROWDCUT_OK;
}

/* What is compared with a program's own ranks has their number, unless the user says otherwise. */
static number_list ranks_for(const matrix *self, const settings *asked)
{
    g_autofree double *own = g_new(double, self->partitioners->len);
    size_t count = 0;
    for (guint p = 0; p < self->partitioners->len; p++)
        if (g_array_index(self->partitioners, entry, p).only_ranks > 0)
            own[count++] = g_array_index(self->partitioners, entry, p).only_ranks;
    return values_or(asked->ranks.count ? asked->ranks : (number_list){count, own}, USUAL_RANKS);
}

static crowdcut_status read_axes(matrix *self, study *study, size_t number, crowdcut_error *err)
{
    const study_source *source = study_source_at(study, number);
    const settings *asked = &source->settings;
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    if (!asked->partitioners && source->is_trace)
        catalogue_expand(asked, source->recorded_ranks > 0 ? "given,static" : "static", texts);
    TRY(study_list_partitioners(study, number, asked->partitioners, texts, err));
    for (guint p = 0; p < texts->len; p++)
        TRY(add_partitioner(self, study, number, texts->pdata[p], err));
    self->values[SECTOR_SIZE] = values_or(asked->sector_sizes, 0);
    self->values[VIEW] = values_or(asked->views, NAN);
    self->values[RANKS] = ranks_for(self, asked);
    self->values[PARTITIONER].count = self->partitioners->len;
    self->values[EVERY] = values_or(asked->every, 0);
    self->values[INTERVAL] = values_or(asked->intervals, 0);
    self->values[SEED].count = (size_t)asked->seeds;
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

static crowdcut_status add_runs(study *study, size_t source, crowdcut_error *err)
{
    g_autoptr(GArray) partitioners = g_array_new(FALSE, FALSE, sizeof(entry));
    matrix self = {.partitioners = partitioners};
    TRY(read_axes(&self, study, source, err));
    int films = study->settings->no_plots ? 0 : STUDY_FILMS_PER_SOURCE;
    guint at[AXES] = {0};
    do {
        double value[AXES];
        for (int axis = 0; axis < AXES; axis++)
            value[axis] = self.values[axis].at ? self.values[axis].at[at[axis]] : 0;
        const entry *partitioner = &g_array_index(partitioners, entry, at[PARTITIONER]);
        if ((at[EVERY] + at[INTERVAL] > 0 && partitioner->has_interval) ||
            (partitioner->only_ranks > 0 && partitioner->only_ranks != value[RANKS]))
            continue;
        const run_request request = {.source = source,
                                     .partitioner = partitioner->text,
                                     .ranks = (int)value[RANKS],
                                     .every = (int)value[EVERY],
                                     .interval = value[INTERVAL],
                                     .sector_size = value[SECTOR_SIZE],
                                     .view = value[VIEW],
                                     .seed = study->options.seed + at[SEED],
                                     .filmed = at[SEED] == 0 && films-- > 0};
        TRY(study_add_run(study, &request, err));
    } while (next_combination(&self, at));
    return CROWDCUT_OK;
}

/* Spelt out, so that the manifest outlasts a change in the sets and the defaults. That cannot be
 * done where sources have got different ones. */
static void write_defaults(const study *self)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint r = 0; r < self->runs->len && study_state_at(self, r)->source == 0; r++) {
        const run_result *run = study_run_at(self, r);
        if (!g_ptr_array_find(texts, run->partitioner, NULL))
            g_ptr_array_add(texts, (void *)run->partitioner);
        if (!has_number((number_list){ranks->len, (const void *)ranks->data}, run->ranks))
            g_array_append_vals(ranks, &(double){run->ranks}, 1);
    }
    const study_source *first = study_source_at(self, 0);
    for (guint s = 1; s < self->sources->len; s++) {
        const study_source *other = study_source_at(self, s);
        if (other->is_trace != first->is_trace || other->recorded_ranks != first->recorded_ranks ||
            other->lacks_rank_0 != first->lacks_rank_0 || other->on_graph != first->on_graph ||
            world_dimensions(&other->world) != world_dimensions(&first->world))
            return;
    }
    g_autofree char *list = g_strjoinv(",", (char **)texts->pdata);
    self->settings->partitioners = g_intern_string(list);
    self->settings->ranks = number_list_copy((const void *)ranks->data, ranks->len);
}

crowdcut_status matrix_fill(study *self, crowdcut_error *err)
{
    settings *settings = self->settings;
    settings->seeds = MAX(settings->seeds, 1);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    TRY(catalogue_list(settings, settings->partitioners, texts, err));
    for (guint t = 0; t < texts->len; t++) /* before a long import */
        TRY(catalogue_parse(settings, texts->pdata[t], &(choice){0}, err));

    const word_list names = settings->sources;
    for (size_t n = 0; n < names.count; n++)
        if (!word_list_has((word_list){n, names.at}, names.at[n]))
            TRY(study_add_source(self, names.at[n], err));
    TRY(study_imply_simulator(self, err));
    settings->costs = settings->costs ? settings->costs : g_intern_string(self->costs_name);
    for (guint s = 0; s < self->sources->len; s++)
        TRY(add_runs(self, s, err));
    write_defaults(self);
    return CROWDCUT_OK;
}
