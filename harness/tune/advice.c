#include "harness/tune/advice.h"

#include <math.h>

#include "harness/catalogue.h"
#include "partitioners/core/level.h"

/* More ranks pay while each doubling shortens a tick to this fraction or less. */
static const double PAYING_DOUBLING = 0.9;

static void append_gain(GString *text, const finalist *pick, const finalist *other,
                        const char *name)
{
    if (!other)
        return;
    const double theirs = 100 * evaluation_overhead(&other->whole);
    const double saving = 100 * evaluation_saving(&pick->whole, &other->whole);
    if (saving > 0)
        g_string_append_printf(text, " Against %.1f%% for %s, ticks are %.1f%% shorter.", theirs,
                               name, saving);
    else
        g_string_append_printf(text, " That is no gain over %.1f%% for %s.", theirs, name);
}

static bool is_pick(const tuning *tuning, const finalist *other)
{
    return other->whole.first_run == tuning_pick(tuning)->whole.first_run;
}

static void add_answer(article *advice, const tuning *tuning)
{
    const finalist *pick = tuning_pick(tuning);
    const run_result *run = evaluation_run(&pick->whole);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "On %d ranks, use %s, at level %s, with sectors of %g: its overhead is %.1f%%.",
                    run->ranks, run->partitioner, level_name(run->level), run->sector_size,
                    100 * evaluation_overhead(&pick->whole));
    const finalist *defaults = tuning_rival(tuning, FINALIST_DEFAULT);
    if (defaults && is_pick(tuning, defaults))
        g_string_append(text, " Those are its defaults.");
    else
        append_gain(text, pick, defaults, "the best defaults at that level");
    if (pick != tuning_finalist(tuning, 0))
        g_string_append(text, " The search's own favourite did worse once it met unseen movement.");
    article_add(advice, BLOCK_ANSWER, "%s", text->str);
}

static void add_percent(table *rows, double overhead)
{
    table_add_number(rows, isfinite(overhead) ? 100 * overhead : NAN, NAN);
}

static void add_finalists(article *advice, const tuning *tuning, bool on_trace)
{
    static const char *const roles[] = {"runner-up", "thesis", "defaults"};
    const finalist *pick = tuning_pick(tuning);
    table *rows = article_table(advice, "The finalists");
    table_add_column(rows, "role", 0);
    table_add_column(rows, "partitioner", 0);
    table_add_column(rows, "level", 0);
    table_add_column(rows, "sector size", WORDS_THREE_DIGITS);
    table_add_column(rows, "searched %", 1);
    table_add_column(rows, "unseen %", 1);
    if (on_trace)
        table_add_column(rows, "whole %", 1);
    for (guint f = 0; f < tuning->finalists->len; f++) {
        const finalist *each = tuning_finalist(tuning, f);
        const run_result *run = evaluation_run(&each->whole);
        if (each->role != FINALIST_FOUND && each != pick &&
            (each != tuning_rival(tuning, each->role) || is_pick(tuning, each)))
            continue;
        table_add_text(rows, "%s", each == pick ? "pick" : roles[each->role]);
        table_add_text(rows, "%s", run->partitioner);
        table_add_text(rows, "%s", level_name(run->level));
        table_add_number(rows, run->sector_size, NAN);
        add_percent(rows, each->searched);
        add_percent(rows, evaluation_overhead(&each->unseen));
        if (on_trace)
            add_percent(rows, evaluation_overhead(&each->whole));
    }
}

static void add_usage(article *advice, const study *study, const tuning *tuning)
{
    const run_result *pick = evaluation_run(&tuning_pick(tuning)->whole);
    const crowdcut_world *world = &study_source_at(study, 0)->world;
    const crowdcut_costs *costs = &study->profile.costs;
    article_add(advice, BLOCK_TEXT, "Options to add for compare and live:");
    article_add(advice, BLOCK_CODE, "-p %s --ranks %d --sector-size %.12g --view %.12g",
                pick->partitioner, pick->ranks, pick->sector_size, pick->view);
    choice chosen;
    const bool needs_mpi =
        catalogue_parse(study->settings, pick->partitioner, &chosen, NULL) == CROWDCUT_OK &&
        chosen.type->needs_mpi;
    article_add(advice, BLOCK_TEXT,
                "In a simulator that links libcrowdcut%s:", needs_mpi ? ", after MPI_Init" : "");
    article_add(
        advice, BLOCK_CODE,
        "const crowdcut_costs costs = {.halo = %g, .migration = %g, .sector = %g,\n"
        "                              .message = %g, .call = %g};\n"
        "const crowdcut_config config = {\n"
        "    .partitioner = \"%s\",\n"
        "    .ranks = %d, .ticks_per_frame = %g, .costs = &costs,\n"
        "    .world = {%.12g, %.12g, %.12g, %.12g, .sector_size = %.12g, .view = %.12g%s%s}};\n"
        "crowdcut_partitioner *partitioner;\n"
        "crowdcut_error err;\n"
        "if (crowdcut_partitioner_create(&config, &partitioner, &err) != CROWDCUT_OK)\n"
        "    fprintf(stderr, \"%%s\\n\", err.message);",
        costs->halo, costs->migration, costs->sector, costs->message, costs->call,
        pick->partitioner, pick->ranks, study_source_result_at(study, 0)->ticks_per_frame,
        world->x0, world->y0, world->x1, world->y1, pick->sector_size, pick->view,
        world->periodic_x ? ", .periodic_x = true" : "",
        world->periodic_y ? ", .periodic_y = true" : "");
}

static int ranks_of(const tuning *tuning)
{
    return tuning->search->request.ranks;
}

/* In agent steps. */
static double tick_time(const tuning *tuning)
{
    const evaluation *pick = &tuning_pick(tuning)->whole;
    return evaluation_mean(pick, METRIC_MEAN_LOAD) * (1 + evaluation_overhead(pick));
}

static bool pays(const tuning *fewer, const tuning *more)
{
    const double doublings = log2((double)ranks_of(more) / ranks_of(fewer));
    return tick_time(more) < tick_time(fewer) * pow(PAYING_DOUBLING, doublings);
}

static void add_scaling(article *advice, const study *study, const tuning *tunings, guint count)
{
    const double agent_us = study->profile.agent_us;
    article_add(advice, BLOCK_HEADING, "How many ranks");
    table *rows = article_table(advice, "Predicted ticks by rank count");
    table_add_column(rows, "ranks", 0);
    table_add_column(rows, agent_us > 0 ? "tick ms" : "tick in agent steps", WORDS_THREE_DIGITS);
    table_add_column(rows, "speed-up", 1);
    table_add_column(rows, "efficiency %", 1);
    const tuning *last_paying = tunings;
    for (const tuning *each = tunings; each < tunings + count; each++) {
        const double efficiency = 1 / (1 + evaluation_overhead(&tuning_pick(each)->whole));
        table_add_number(rows, ranks_of(each), NAN);
        table_add_number(rows, tick_time(each) * (agent_us > 0 ? agent_us / 1000 : 1), NAN);
        table_add_number(rows, efficiency * ranks_of(each), NAN);
        table_add_number(rows, 100 * efficiency, NAN);
        last_paying = pays(last_paying, each) ? each : last_paying;
    }
    if (study_source_at(study, 0)->grows_with_ranks)
        return; /* each rank count has a job of another size */
    const bool all_pay = last_paying == &tunings[count - 1];
    article_add(advice, BLOCK_ANSWER,
                "More ranks %s %d: a doubling pays while it shortens ticks by %.0f%% or more.",
                all_pay ? "still pay at" : "stop paying beyond", ranks_of(last_paying),
                100 * (1 - PAYING_DOUBLING));
}

static void add_method(article *advice, const study *study, const tuning *tuning)
{
    const search *search = tuning->search;
    g_autofree char *data =
        study_source_at(study, 0)->seeded
            ? g_strdup_printf("seed %" G_GUINT64_FORMAT ", and confirmed on the next %u",
                              search->request.seed, tuning_pick(tuning)->whole.seeds)
            : g_strdup_printf("the first %" G_GINT64_FORMAT " frames, and confirmed on the rest",
                              search->request.stretch.frames);
    article_add(advice, BLOCK_NOTE, "Overhead under %s. Searched %u of %.0f configurations on %s.",
                study->costs_name, search->tried->len, space_leaves(search->space), data);
}

article *advice_create(const tuning *tunings, guint count)
{
    const study *study = tunings->search->study;
    article *advice = article_create();
    for (const tuning *each = tunings; each < tunings + count; each++) {
        article_add(advice, BLOCK_HEADING, "Settings for %s on %d ranks",
                    source_title(study_source_result_at(study, 0)->name), ranks_of(each));
        add_answer(advice, each);
        add_finalists(advice, each, !study_source_at(study, 0)->seeded);
        add_method(advice, study, each);
        add_usage(advice, study, each);
    }
    if (count > 1)
        add_scaling(advice, study, tunings, count);
    return advice;
}
