#include "harness/tune/advice.h"

#include "harness/catalogue.h"
#include "harness/lammps/script.h"
#include "harness/simulator.h"
#include "partitioners/levels/level.h"

static void add_lines(article *advice, const lammps_lines *lines, const char *suffix)
{
    const char *const parts[][3] = {{"create_box or read_data", "box", lines->before_box},
                                    {"run", "run", lines->before_run}};
    for (size_t p = 0; p < G_N_ELEMENTS(parts); p++) {
        g_autofree char *code = g_strchomp(g_strdup(parts[p][2]));
        article_add(advice, BLOCK_TEXT, "Before %s, include before-%s%s.lmp from the results%s",
                    parts[p][0], parts[p][1], suffix, *code ? ":" : ". It has no command.");
        if (*code)
            article_add(advice, BLOCK_CODE, "%s", code);
    }
    article_add(advice, BLOCK_NOTE,
                "They take the place of your own processors and balance lines.%s",
                lines->is_tiled ? " A long-range solver (kspace_style) cannot work with tiles; "
                                  "then tune with --brick."
                                : "");
    if (lines->lacks_weights)
        article_add(advice, BLOCK_WARNING,
                    "The pick balances the trace's weights, and these lines cannot name them. Tune "
                    "on the dump with --columns weight=NAME.");
}

static char *prices_in_c(const crowdcut_costs *costs)
{
    json_auto_t *prices = profile_prices(costs);
    GString *text = g_string_new(NULL);
    const char *name = NULL;
    const json_t *price = NULL;
    json_object_foreach (prices, name, price)
        if (json_real_value(price) > 0 || text->len == 0)
            g_string_append_printf(text, "%s.%s = %g", text->len ? ", " : "", name,
                                   json_real_value(price));
    return g_string_free(text, FALSE);
}

static char *world_in_c(const study_source *source, const run_result *pick)
{
    const crowdcut_world *world = &source->world;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.12g, %.12g, %.12g, %.12g, .sector_size = %.12g, .view = %.12g",
                    world->x0, world->y0, world->x1, world->y1, pick->sector_size, pick->view);
    if (world_dimensions(world) == 3)
        g_string_append_printf(text, ", .dimensions = 3, .z0 = %.12g, .z1 = %.12g", world->z0,
                               world->z1);
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        if (world_is_periodic(world, a))
            g_string_append_printf(text, ", .periodic_%c = true", "xyz"[a]);
    return g_string_free(g_string_append(text, source->on_graph ? ", .graph = &graph" : ""), FALSE);
}

static void add_library_call(article *advice, const study *study, const run_result *pick)
{
    choice chosen;
    if (catalogue_parse(study->settings, pick->partitioner, &chosen, NULL) != CROWDCUT_OK)
        return;
    const bool implied = !chosen.level_typed && chosen.level != chosen.type->default_level;
    g_autofree char *prices = prices_in_c(&study->profile.costs);
    g_autofree char *world = world_in_c(study_source_at(study, 0), pick);
    article_add(advice, BLOCK_TEXT, "In a simulator that links libcrowdcut%s:",
                chosen.type->needs_mpi ? ", after MPI_Init" : "");
    article_add(advice, BLOCK_CODE,
                "const crowdcut_costs costs = {%s};\n"
                "const crowdcut_config config = {\n"
                "    .partitioner = \"%s%s%s\",\n"
                "    .ranks = %d, .ticks_per_frame = %g, .costs = &costs,\n"
                "    .world = {%s}};\n"
                "crowdcut_partitioner *partitioner;\n"
                "crowdcut_error err;\n"
                "if (crowdcut_partitioner_create(&config, &partitioner, &err) != CROWDCUT_OK)\n"
                "    fprintf(stderr, \"%%s\\n\", err.message);",
                prices, pick->partitioner, implied ? ":level=" : "",
                implied ? level_name(pick->level) : "", pick->ranks,
                study_source_result_at(study, 0)->ticks_per_frame, world);
}

void usage_describe(article *advice, const study *study, const run_result *pick, const char *suffix)
{
    const simulator_id used = study->settings->simulator;
    g_auto(lammps_lines) lines = {0};
    if (used == SIMULATOR_LAMMPS && lammps_lines_create(study, pick, &lines)) {
        add_lines(advice, &lines, suffix);
        return;
    }
    if (used == SIMULATOR_LAMMPS)
        article_add(advice, BLOCK_TEXT, "LAMMPS has no such method, so there are no lines for it.");
    g_autofree char *size = study_source_at(study, 0)->on_graph
                                ? g_strdup("")
                                : g_strdup_printf(" --sector-size %.12g", pick->sector_size);
    const bool named = word_list_has(study->settings->given, "simulator");
    article_add(advice, BLOCK_TEXT, "Options to add for compare and live:");
    article_add(advice, BLOCK_CODE, "-p %s --ranks %d%s --view %.12g%s%s", pick->partitioner,
                pick->ranks, size, pick->view, named ? " --simulator " : "",
                named ? simulator_names[used] : "");
    add_library_call(advice, study, pick);
}
