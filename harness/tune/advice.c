#include "harness/tune/advice.h"

#include <math.h>

#include "harness/catalogue.h"

/* More ranks pay while each doubling shortens a tick to this fraction or less. */
static const double PAYING_DOUBLING = 0.9;

static const finalist *find_role(const tuning *tuning, finalist_role role)
{
    for (int f = 0; f < tuning->finalist_count; f++)
        if (tuning->finalists[f].role == role && isfinite(tuning->finalists[f].whole))
            return &tuning->finalists[f];
    return NULL;
}

static void append_gain(GString *text, const finalist *pick, const finalist *other,
                        const char *name)
{
    if (other && pick->whole < other->whole)
        g_string_append_printf(text, " Against %.1f%% for %s, ticks are %.1f%% shorter.",
                               100 * other->whole, name,
                               100 * (1 - (1 + pick->whole) / (1 + other->whole)));
    else if (other)
        g_string_append_printf(text, " That is no gain over %.1f%% for %s.", 100 * other->whole,
                               name);
}

static void add_answer(article *advice, const tuning *tuning)
{
    const finalist *pick = tuning_pick(tuning);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "On %d ranks, use %s with sectors of %g: its overhead is %.1f%%.",
                    tuning->ranks, pick->settings.partitioner, pick->settings.sector_size,
                    100 * pick->whole);
    append_gain(text, pick, find_role(tuning, FINALIST_DEFAULT),
                "the best partitioner at its defaults");
    append_gain(text, pick, find_role(tuning, FINALIST_THESIS), "the thesis's configuration");
    if (pick != tuning->finalists)
        g_string_append(text, " The search's own favourite did worse once it met unseen movement.");
    article_add(advice, BLOCK_ANSWER, "%s", text->str);
}

static double percent(double overhead)
{
    return isfinite(overhead) ? 100 * overhead : NAN;
}

static void add_finalists(article *advice, const tuning *tuning, bool on_trace)
{
    static const char *const roles[] = {"runner-up", "defaults", "thesis"};
    table *rows = article_table(advice, "The finalists");
    table_add_column(rows, "role", 0);
    table_add_column(rows, "partitioner", 0);
    table_add_column(rows, "sector size", WORDS_THREE_DIGITS);
    table_add_column(rows, "searched %", 1);
    table_add_column(rows, "unseen %", 1);
    if (on_trace)
        table_add_column(rows, "whole %", 1);
    for (const finalist *each = tuning->finalists;
         each < tuning->finalists + tuning->finalist_count; each++) {
        table_add_text(rows, "%s", each == tuning_pick(tuning) ? "pick" : roles[each->role]);
        table_add_text(rows, "%s", each->settings.partitioner);
        table_add_number(rows, each->settings.sector_size, NAN);
        table_add_number(rows, percent(each->searched), NAN);
        table_add_number(rows, percent(each->confirmed), NAN);
        if (on_trace)
            table_add_number(rows, percent(each->whole), NAN);
    }
}

static void add_usage(article *advice, const study *study, const tuning *tuning)
{
    const run_result *pick = &tuning_pick(tuning)->settings;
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

/* In agent steps. */
static double tick_time(const tuning *tuning)
{
    const finalist *pick = tuning_pick(tuning);
    return pick->mean_load * (1 + pick->whole);
}

static bool pays(const tuning *fewer, const tuning *more)
{
    const double doublings = log2((double)more->ranks / fewer->ranks);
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
        const double efficiency = 1 / (1 + tuning_pick(each)->whole);
        table_add_number(rows, each->ranks, NAN);
        table_add_number(rows, tick_time(each) * (agent_us > 0 ? agent_us / 1000 : 1), NAN);
        table_add_number(rows, efficiency * each->ranks, NAN);
        table_add_number(rows, 100 * efficiency, NAN);
        last_paying = pays(last_paying, each) ? each : last_paying;
    }
    if (study_source_at(study, 0)->grows_with_ranks)
        return; /* each rank count has a job of another size */
    const bool all_pay = last_paying == &tunings[count - 1];
    article_add(advice, BLOCK_ANSWER,
                "More ranks %s %d: a doubling pays while it shortens ticks by %.0f%% or more.",
                all_pay ? "still pay at" : "stop paying beyond", last_paying->ranks,
                100 * (1 - PAYING_DOUBLING));
}

static void add_method(article *advice, const tuning_terms *terms, const tuning *tuning)
{
    const study *study = terms->study;
    const guint64 seed = study->options.seed;
    g_autofree char *data =
        study_source_at(study, 0)->seeded
            ? g_strdup_printf("seed %" G_GUINT64_FORMAT ", and confirmed on the next %u", seed,
                              terms->seeds)
            : g_strdup_printf("the first %" G_GINT64_FORMAT " frames, and confirmed on the rest",
                              tuning_searched_stretch(study).frames);
    article_add(advice, BLOCK_NOTE, "Overhead under %s. Searched %u of %.0f settings on %s.",
                study->costs_name, tuning->searched_runs, space_leaves(terms->space), data);
    if (tuning->searched_runs < terms->space->len)
        article_add(advice, BLOCK_NOTE,
                    "Some partitioners were not tried at all; that takes --runs %u or more.",
                    terms->space->len);
}

article *advice_create(const tuning_terms *terms, const tuning *tunings, guint count)
{
    article *advice = article_create();
    for (const tuning *each = tunings; each < tunings + count; each++) {
        article_add(advice, BLOCK_HEADING, "Settings for %s on %d ranks",
                    source_title(study_source_result_at(terms->study, 0)->name), each->ranks);
        add_answer(advice, each);
        add_finalists(advice, each, !study_source_at(terms->study, 0)->seeded);
        add_method(advice, terms, each);
        add_usage(advice, terms->study, each);
    }
    if (count > 1)
        add_scaling(advice, terms->study, tunings, count);
    return advice;
}
