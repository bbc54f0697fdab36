#include "harness/tune/advice.h"

#include <math.h>

#include "harness/lammps/script.h"
#include "partitioners/core/status.h"
#include "partitioners/levels/level.h"
#include "plots/study/charts.h"
#include "reports/study/sections.h"

static int ranks_of(const tuning *tuning)
{
    return tuning->search->request.ranks;
}

static void append_gain(GString *text, const finalist *pick, const finalist *other,
                        const char *name)
{
    if (!other)
        return;
    const double theirs = 100 * evaluation_overhead(&other->whole);
    const double saving = evaluation_saving(&pick->whole, &other->whole);
    if (saving >= 0.0005)
        g_string_append_printf(
            text, " Against %.1f%% for %s, ticks are %.1f%% shorter: %.2f times as fast.", theirs,
            name, 100 * saving, 1 / (1 - saving));
    else
        g_string_append_printf(text, " That is no gain over %.1f%% for %s.", theirs, name);
}

static bool is_pick(const tuning *tuning, const finalist *other)
{
    return other->whole.first_run == tuning_pick(tuning)->whole.first_run;
}

static const char *describe_sectors(const tuning *tuning)
{
    const run_result *run = evaluation_run(&tuning_pick(tuning)->whole);
    return level_has_sectors(run->level) && !study_source_at(tuning->search->study, 0)->on_graph
               ? interned(" with sectors of %g", run->sector_size)
               : "";
}

static char *describe_pick(const tuning *tuning)
{
    const study *study = tuning->search->study;
    const finalist *pick = tuning_pick(tuning);
    const run_result *run = evaluation_run(&pick->whole);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "On %d ranks, the best is %s%s, at level %s: its overhead is %.1f%%.",
                    run->ranks, run->partitioner, describe_sectors(tuning), level_name(run->level),
                    100 * evaluation_overhead(&pick->whole));
    const finalist *defaults = tuning_rival(tuning, FINALIST_DEFAULT);
    if (study->settings->simulator == SIMULATOR_LAMMPS && run->level == CROWDCUT_LEVEL_REGIONS) {
        append_gain(text, pick, tuning_rival(tuning, FINALIST_REFERENCE), "LAMMPS's defaults");
        append_gain(text, pick, tuning_rival(tuning, FINALIST_GIVEN), "the dump's own run");
    } else if (defaults && is_pick(tuning, defaults)) {
        g_string_append(text, " Those are its defaults.");
    } else {
        append_gain(text, pick, defaults, "the best defaults at that level");
    }
    if (pick != tuning_finalist(tuning, 0))
        g_string_append(text, " The search's own favourite did worse once it met unseen movement.");
    return g_string_free(text, FALSE);
}

static void add_percent(table *rows, double overhead)
{
    table_add_number(rows, isfinite(overhead) ? 100 * overhead : NAN, NAN);
}

static void add_finalists(article *advice, const tuning *tuning, bool on_trace)
{
    static const char *const roles[] = {"runner-up", "untuned", "as recorded", "defaults",
                                        "at other prices"};
    const finalist *pick = tuning_pick(tuning);
    table *rows = article_table(advice, "The finalists");
    table_add_column(rows, "role", 0);
    table_add_column(rows, "level", 0);
    table_add_column(rows, "partitioner", 0);
    const bool held_back = pick->unseen.study != NULL;
    const bool sized = level_has_sectors(evaluation_run(&pick->whole)->level) &&
                       !study_source_at(tuning->search->study, 0)->on_graph;
    if (sized)
        table_add_column(rows, "sector size", WORDS_THREE_DIGITS);
    if (held_back) {
        table_describe(table_add_column(rows, "searched", 1), "%",
                       "the overhead on the movement that the search saw");
        table_describe(table_add_column(rows, "unseen", 1), "%",
                       "the overhead on movement that it did not see");
    }
    if (on_trace)
        table_describe(table_add_column(rows, held_back ? "whole" : "overhead", 1), "%",
                       "the overhead on the whole trace");
    for (guint f = 0; f < tuning->finalists->len; f++) {
        const finalist *each = tuning_finalist(tuning, f);
        const run_result *run = evaluation_run(&each->whole);
        if (each->role != FINALIST_FOUND && each->role != FINALIST_REPRICED && each != pick &&
            (each != tuning_rival(tuning, each->role) || is_pick(tuning, each)))
            continue;
        table_add_text(rows, "%s", each == pick ? "pick" : roles[each->role])->mark =
            each == pick ? MARK_BEST : MARK_NONE;
        table_add_text(rows, "%s", level_name(run->level));
        table_add_text(rows, "%s", run->partitioner);
        if (sized)
            table_add_number(rows, run->sector_size, NAN);
        if (held_back) {
            add_percent(rows, each->searched);
            add_percent(rows, evaluation_overhead(&each->unseen));
        }
        if (on_trace)
            add_percent(rows, evaluation_overhead(&each->whole));
    }
}

/* Files for several rank counts are told apart by the count. */
static char *suffix_of(const tuning *tuning, guint count)
{
    return count > 1 ? g_strdup_printf("-%d", ranks_of(tuning)) : g_strdup("");
}

/* The runs on the whole source of all that could have been picked at one level, each once. */
static GArray *competing_runs(const tuning *tunings, guint count, crowdcut_level level)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(run_result));
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (const tuning *each = tunings; each < tunings + count; each++)
        for (guint f = 0; f < each->finalists->len; f++) {
            const evaluation *whole = &tuning_finalist(each, f)->whole;
            run_result *first = study_run_at(whole->study, whole->first_run);
            if (finalist_competes(tuning_finalist(each, f)) && first->level == level &&
                g_hash_table_add(taken, first))
                g_array_append_vals(runs, first, whole->seeds);
        }
    return runs;
}

static bool searched_other_levels(const tuning *tuning, crowdcut_level level)
{
    for (guint f = 0; f < tuning->finalists->len; f++)
        if (evaluation_run(&tuning_finalist(tuning, f)->whole)->level != level)
            return true;
    return false;
}

static void add_headline(article *advice, const tuning *chosen, const summary *rivals)
{
    const evaluation *pick = &tuning_pick(chosen)->whole;
    const run_result *run = evaluation_run(pick);
    article_answer(advice, answer_lead(run->level), "%s.",
                   answer_advise(interned("%s%s", run->partitioner, describe_sectors(chosen)),
                                 run->ranks, run->ranks / (1 + evaluation_overhead(pick)), true,
                                 NULL));
    if (searched_other_levels(chosen, run->level))
        article_add(advice, BLOCK_TEXT,
                    "If your simulator is of another kind, tune again with its --level.");
    prices_explain(advice, rivals);
    article_figure(advice, comparison_speed_up(rivals, rivals->series->pdata[0]),
                   "The predicted speed-up. Higher is better.");
}

static void add_reasons(article *advice, const summary *rivals, crowdcut_level level)
{
    const GPtrArray *series = rivals->series->pdata[0];
    g_autoptr(GPtrArray) cases = answer_cases(series, level);
    overview_scaling(advice, rivals, series);
    if (answer_ranks(cases, level))
        article_add(advice, BLOCK_TEXT, "%s", answer_ranks(cases, level));
    g_autoptr(article) prices = article_create();
    prices_of_picks(prices, rivals, series);
    if (prices->blocks->len)
        article_add(advice, BLOCK_HEADING, REASONS_HEADING);
    article_take(advice, prices);
}

static void add_method(article *advice, const study *study, const tuning *tuning)
{
    const search *search = tuning->search;
    g_autofree char *data =
        study_source_at(study, 0)->seeded
            ? g_strdup_printf("seed %" G_GUINT64_FORMAT ", and confirmed on the next %u",
                              search->request.seed, tuning_pick(tuning)->whole.seeds)
        : !tuning_pick(tuning)->unseen.study
            ? g_strdup("the whole trace")
            : g_strdup_printf("the first %" G_GINT64_FORMAT " frames, and confirmed on the rest",
                              search->request.stretch.frames);
    article_add(advice, BLOCK_NOTE, "Overhead under %s. Searched %u of %.0f configurations on %s.",
                study->costs_name, search->tried->len, space_leaves(search->space), data);
}

article *advice_create(const tuning *tunings, guint count)
{
    const study *study = tunings->search->study;
    const tuning *chosen = study_source_at(study, 0)->grows_with_ranks
                               ? &tunings[count - 1]
                               : tuning_last_paying(tunings, count);
    const crowdcut_level level = evaluation_run(&tuning_pick(chosen)->whole)->level;
    g_autoptr(GArray) runs = competing_runs(tunings, count, level);
    results competing = study_results(study);
    competing.runs = (const void *)runs->data;
    competing.run_count = runs->len;
    g_autoptr(summary) rivals = summary_create(&competing);

    article *advice = article_create();
    add_headline(advice, chosen, rivals);
    for (const tuning *each = tunings; each < tunings + count; each++) {
        article_add(advice, BLOCK_HEADING, "Settings for %s on %d ranks",
                    source_title(study_source_result_at(study, 0)->name), ranks_of(each));
        g_autofree char *answer = describe_pick(each);
        g_autofree char *suffix = suffix_of(each, count);
        article_add(advice, BLOCK_TEXT, "%s", answer);
        add_finalists(advice, each, !study_source_at(study, 0)->seeded);
        add_method(advice, study, each);
        usage_describe(advice, study, evaluation_run(&tuning_pick(each)->whole), suffix);
    }
    add_reasons(advice, rivals, level);
    return advice;
}

static crowdcut_status save_lines(const tuning *tuning, const char *suffix, const char *folder,
                                  crowdcut_error *err)
{
    g_auto(lammps_lines) lines = {0};
    if (!lammps_lines_create(tuning->search->study, evaluation_run(&tuning_pick(tuning)->whole),
                             &lines))
        return CROWDCUT_OK;
    g_autofree char *answer = describe_pick(tuning);
    g_autofree char *comment = g_strconcat("From crowdcut tune. ", answer, NULL);
    return lammps_lines_save(&lines, comment, folder, suffix, err);
}

crowdcut_status advice_save(const tuning *tunings, guint count, const char *folder,
                            crowdcut_error *err)
{
    if (tunings->search->study->settings->simulator != SIMULATOR_LAMMPS)
        return CROWDCUT_OK;
    for (guint t = 0; t < count && count > 1; t++) {
        g_autofree char *suffix = suffix_of(&tunings[t], count);
        TRY(save_lines(&tunings[t], suffix, folder, err));
    }
    return save_lines(tuning_last_paying(tunings, count), "", folder, err);
}
