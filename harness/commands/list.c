/* crowdcut list: the scenarios, the partitioners with their parameters, and the cost profiles. */
#include <stdio.h>

#include "harness/catalogue.h"
#include "harness/cli/command.h"
#include "metrics/profile.h"
#include "partitioners/calls/balancer.h"
#include "partitioners/core/status.h"
#include "partitioners/geometry/rank_grid.h"
#include "partitioners/levels/level.h"
#include "partitioners/registry.h"
#include "scenarios/scenario.h"

static crowdcut_status list_scenarios(crowdcut_error *err)
{
    puts("Scenarios:");
    for (const builtin_scenario *builtin = scenario_builtins(); builtin->name; builtin++) {
        g_autofree char *summary = NULL;
        TRY(scenario_summary(builtin->name, &summary, err));
        printf("  %-12s %s\n", builtin->name, summary);
    }
    return CROWDCUT_OK;
}

/* What it asks of the ranks in a distributed run. */
static const char *distribution_of(const crowdcut_partitioner_type *type, crowdcut_level level)
{
    if (level_of(level)->to_call & TRACK_CENSUS)
        return "one rank gets the census";
    if (!choice_is_distributed(&(choice){.type = type, .level = level}))
        return "one rank gathers the agents";
    return type->distribution == CROWDCUT_DISTRIBUTED_INEXACT
               ? "distributed; the result depends on how"
               : "distributed";
}

static void list_partitioner(const crowdcut_partitioner_type *type)
{
    printf("  %-12s %s\n", type->name, type->summary ? type->summary : "");
    for (int i = 0; i < CROWDCUT_LEVEL_COUNT; i++) {
        const crowdcut_level level = (type->default_level + (unsigned)i) % CROWDCUT_LEVEL_COUNT;
        if (type->interval_ticks[level] <= 0)
            continue;
        g_autofree char *key = g_strconcat("level=", level_name(level), NULL);
        g_autofree char *interval =
            type->interval_ticks[level] > 1
                ? g_strdup_printf("every %g ticks", type->interval_ticks[level])
                : g_strdup("on every frame");
        printf("      %-18s %s, called %s; %s\n", key, i ? "also possible" : "the default",
               interval, distribution_of(type, level));
    }
    for (const crowdcut_param *param = type->params; param && param->name; param++) {
        const char *form = param->kind == CROWDCUT_PARAM_PATH   ? "FILE"
                           : param->kind == CROWDCUT_PARAM_GRID ? "PxQxR"
                                                                : NULL;
        g_autofree char *key = form ? g_strdup_printf("%s=%s", param->name, form)
                                    : g_strdup_printf("%s=%g", param->name, param->initial);
        printf("      %-18s %s", key, param->help ? param->help : "");
        if (!form)
            printf(" (%g to %g)", param->min, param->max);
        putchar('\n');
    }
}

static void list_partitioners(void)
{
    puts("\nPartitioners, for -p NAME:KEY=VALUE:");
    for (size_t t = 0; t < catalogue_count(); t++)
        list_partitioner(catalogue_at(t));
    for (const missing_builtin *each = registry_missing(); each->name; each++)
        printf("  %-12s not in this build; install %s and build again\n", each->name,
               each->package);
    puts("\nKeys of every partitioner:\n"
         "  every=FRAMES  calls it on frames 0, FRAMES, 2*FRAMES, ...\n"
         "  trigger=X     but, after frame 0, only if max/mean load - 1 exceeds X\n"
         "\nSets:\n"
         "  thesis        the five of Thiel's thesis\n"
         "  peers         METIS, Scotch and Zoltan, at each level\n"
         "  all           all but `given`, at each level");
}

static void list_preset(const named_profile *preset)
{
    json_auto_t *prices = profile_prices(&preset->costs);
    printf("  %-12s", preset->name);
    const char *name = NULL;
    const json_t *price = NULL;
    int listed = 0;
    json_object_foreach (prices, name, price)
        if (json_real_value(price) > 0)
            printf("%c%s=%g", listed++ ? ',' : ' ', name, json_real_value(price));
    printf(": %s\n", preset->summary);
}

static crowdcut_status list(const settings *settings, crowdcut_error *err)
{
    TRY(catalogue_load_plugins(settings, err));
    TRY(list_scenarios(err));
    list_partitioners();
    puts("\nCost profiles, for --costs:");
    for (const named_profile *preset = profile_presets(); preset->name; preset++)
        list_preset(preset);
    return CROWDCUT_OK;
}

static exit_code run(settings *settings)
{
    crowdcut_error err;
    return command_finish(list(settings, &err), &err);
}

const command list_command = {
    .name = "list",
    .summary = "Lists the scenarios, the partitioners and their parameters.",
    .options = {&(const option_group){
        "Options:", (const option_spec[]){{FIELD(plugins), .help = "lists this one too"}, {0}}}},
    .run = run,
};
