/* Sets a match up: its source with its own options, a study for each profile, and the first
 * contenders. */
#include "harness/benchmark/ladder.h"
#include "harness/benchmark/match.h"
#include "harness/catalogue.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/study/matrix.h"
#include "partitioners/core/status.h"

static crowdcut_status set_own_option(settings *own, const char *pair, crowdcut_error *err)
{
    g_auto(GStrv) words = g_strsplit(pair, "=", 2);
    static const command of_source = {.options = {&movement_options, &trace_options}};
    option_spec spec;
    TRY(command_option(&of_source, "option of a source", words[0], &spec, err));
    return option_parse(&spec, words[1], own, err);
}

/* A colon starts an option only before "key=", so that others may stand in a file's name. */
static crowdcut_status read_argument(match *self, settings *own, const char *argument,
                                     crowdcut_error *err)
{
    const bool is_file = g_file_test(argument, G_FILE_TEST_EXISTS);
    g_auto(GStrv) words = g_regex_split_simple(is_file ? "(?!)" : ":(?=[a-z-]+=)", argument, 0, 0);
    self->name = g_strdup(words[0] ? words[0] : "");
    for (guint w = 1; w < g_strv_length(words); w++)
        TRY(set_own_option(own, words[w], err));
    return CROWDCUT_OK;
}

/* Takes over the settings. Later profiles read the trace that the first has imported. */
static crowdcut_status add_profile(match *self, settings *own, const char *journal,
                                   crowdcut_error *err)
{
    const int profile = self->profiles++;
    g_autofree char *folder = g_strdup_printf("%s/%d", journal, profile);
    TRY(study_create(own, folder, &self->studies[profile], err));
    const char *name = profile > 0 ? study_source_at(self->studies[0], 0)->opens_as : self->name;
    return study_add_source(self->studies[profile], name, err);
}

static crowdcut_status add_profiles(match *self, settings *own, const char *journal,
                                    crowdcut_error *err)
{
    TRY(add_profile(self, own, journal, err));
    if (own->costs)
        return CROWDCUT_OK;
    settings *second = g_memdup2(own, sizeof *own);
    second->costs = profile_presets()[1].name;
    source_options *read = &second->source; /* the trace is imported by now */
    read->format = read->columns = read->unit = read->weight = NULL;
    read->frame_count = 0;
    read->allow_truncated = false;
    return add_profile(self, second, journal, err);
}

static bool is_from_thesis(const choice *chosen)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    catalogue_expand("thesis", names);
    return chosen->level == CROWDCUT_LEVEL_SECTORS &&
           g_ptr_array_find_with_equal_func(names, chosen->type->name, g_str_equal, NULL);
}

static contender contender_for(const match *self, const char *text, const choice *chosen, int ranks)
{
    const double frame_ticks = study_source_result_at(self->studies[0], 0)->ticks_per_frame;
    return (contender){.partitioner = g_string_chunk_insert_const(self->studies[0]->strings, text),
                       .ranks = ranks,
                       .every = choice_every(chosen, frame_ticks),
                       .uses_costs = chosen->type->uses_costs,
                       .in_field = {[FIELD_ALL] = true,
                                    [FIELD_THESIS] = is_from_thesis(chosen),
                                    [FIELD_SECTORS] = chosen->level == CROWDCUT_LEVEL_SECTORS},
                       .is_called_up = true};
}

/* A subject that works at both levels also meets the sector peers at theirs. */
static void enter_subject(match *self, const char *text, choice chosen, int ranks)
{
    contender entered = contender_for(self, text, &chosen, ranks);
    entered.is_subject = entered.in_field[FIELD_THESIS] = true;
    g_array_append_val(self->contenders, entered);
    if (entered.in_field[FIELD_SECTORS] || strstr(text, ":level=") ||
        chosen.type->interval_ticks[CROWDCUT_LEVEL_SECTORS] == 0)
        return;
    g_autofree char *on_sectors = g_strconcat(text, ":level=sectors", NULL);
    chosen.level = CROWDCUT_LEVEL_SECTORS;
    entered = contender_for(self, on_sectors, &chosen, ranks);
    entered.is_subject = true;
    entered.in_field[FIELD_ALL] = entered.in_field[FIELD_THESIS] = false;
    g_array_append_val(self->contenders, entered);
}

static void enter_peer(match *self, const char *text, const choice *chosen, int ranks)
{
    contender entered = contender_for(self, text, chosen, ranks);
    const int first = ladder_first(study_source_result_at(self->studies[0], 0)->ticks_per_frame);
    for (int i = 0; i < (chosen->every ? 1 : LADDER_FIRST_TRIES); i++) {
        entered.every = chosen->every ? chosen->every : ladder_frames(first + 2 * i);
        g_array_append_val(self->contenders, entered);
    }
}

static crowdcut_status enter_all(match *self, int ranks, crowdcut_error *err)
{
    const settings *own = self->studies[0]->settings;
    const char *text = own->subject;
    choice subject;
    TRY(catalogue_parse(own, text, &subject, err));
    enter_subject(self, text, subject, ranks);
    g_autoptr(GPtrArray) peers = g_ptr_array_new_with_free_func(g_free);
    TRY(catalogue_list(own->against, peers, err));
    const guint before = self->contenders->len;
    for (guint p = 0; p < peers->len; p++) {
        choice peer;
        TRY(catalogue_parse(own, peers->pdata[p], &peer, err));
        if (peer.type != subject.type)
            enter_peer(self, peers->pdata[p], &peer, ranks);
    }
    if (self->contenders->len == before)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--against names nobody but the subject; see crowdcut list");
    return CROWDCUT_OK;
}

crowdcut_status match_create(const settings *shared, const char *argument, const char *journal,
                             match **out, crowdcut_error *err)
{
    match *self = *out = g_new0(match, 1);
    self->ranks = g_array_new(FALSE, FALSE, sizeof(double));
    self->contenders = g_array_new(FALSE, FALSE, sizeof(contender));
    g_autofree settings *own = g_memdup2(shared, sizeof *shared);
    self->seeds = own->seeds;
    const number_list ranks = matrix_ranks(own);
    g_array_append_vals(self->ranks, ranks.at, (guint)ranks.count);
    TRY(read_argument(self, own, argument, err));
    TRY(options_check_single(own, "sector-size", own->sector_sizes, err));
    TRY(options_check_single(own, "view", own->views, err));
    TRY(add_profiles(self, g_steal_pointer(&own), journal, err));
    for (guint r = 0; r < self->ranks->len; r++)
        TRY(enter_all(self, (int)g_array_index(self->ranks, double, r), err));
    return CROWDCUT_OK;
}

void match_destroy(match *self)
{
    for (int p = 0; p < self->profiles; p++) {
        settings *own = self->studies[p]->settings;
        study_destroy(self->studies[p]);
        g_free(own);
    }
    g_array_unref(self->ranks);
    g_array_unref(self->contenders);
    g_free(self->name);
    g_free(self);
}
