/* crowdcut info: what a source holds, and what was assumed about it. */
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "partitioners/core/status.h"
#include "scenarios/io/json.h"
#include "scenarios/traces/single.h"
#include "scenarios/traces/tally.h"

/* A trace knows its facts, but a scenario has to run. */
static crowdcut_status find_facts(source *from, source_facts *facts, crowdcut_error *err)
{
    if (from->info.facts) {
        *facts = *from->info.facts;
        return CROWDCUT_OK;
    }
    g_auto(tally) counted = tally_start(&from->info);
    for (const frame *next = NULL;; tally_add(&counted, next)) {
        TRY(source_next(from, &next, err));
        if (!next)
            break;
    }
    *facts = counted.facts;
    from->info.has_weights = counted.has_weights;
    return CROWDCUT_OK;
}

static json_t *describe(const source_info *info, const source_facts *facts, int sectors)
{
    static const char *const axes[] = {"none", "x", "y", "xy"};
    const crowdcut_world *world = &info->world;
    json_t *notes = json_array();
    for (const char *const *note = info->notes; *note; note++)
        json_array_append_new(notes, document_text(*note));
    /* json_real gives NULL for an unknown number, which "o?" turns into null. */
    return json_pack("{ss sI sI sI so? so? so? so? so? ss sf s[ffff] ss sf si sf sb sb sb sb so}",
                     "format", info->format, "agents", (json_int_t)facts->agents, "rows",
                     (json_int_t)facts->rows, "frames", (json_int_t)facts->frames, "frame_dt_s",
                     json_real(info->frame_dt_s), "xmin", json_real(facts->extent.xmin), "xmax",
                     json_real(facts->extent.xmax), "ymin", json_real(facts->extent.ymin), "ymax",
                     json_real(facts->extent.ymax), "unit", facts->unit, "ticks_per_frame",
                     info->ticks_per_frame, "world", world->x0, world->y0, world->x1, world->y1,
                     "periodic", axes[world->periodic_x + 2 * world->periodic_y], "sector_size",
                     world->sector_size, "sectors", sectors, "view", world->view, "view_assumed",
                     info->view_assumed, "has_geometry", info->ground != NULL, "has_weights",
                     info->has_weights, "has_ranks", info->has_ranks, "notes", notes);
}

static void print_value(const json_t *value)
{
    if (json_is_number(value))
        printf("%.12g", json_number_value(value));
    else if (json_is_string(value))
        fputs(json_string_value(value), stdout);
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "yes" : "no", stdout);
    else if (json_is_null(value))
        fputs("unknown", stdout);
    for (size_t i = 0; i < json_array_size(value); i++) {
        fputs(i > 0 ? "," : "", stdout);
        print_value(json_array_get(value, i));
    }
}

static void print_text(json_t *description, const char *const *notes)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_del(description, "notes");
    json_object_foreach (description, key, value) {
        printf("%-16s ", key);
        print_value(value);
        putchar('\n');
    }
    for (; *notes; notes++)
        printf("note: %s\n", *notes);
}

static crowdcut_status show(const settings *settings, crowdcut_error *err)
{
    source_options options;
    TRY(options_for_source(settings, &options, err));
    g_autoptr(source) from = NULL;
    TRY(source_open_once(settings->sources.at[0], &options, &from, err));
    grid *sectors = NULL;
    TRY(grid_create(&from->info.world, from->info.scale, &sectors, err));
    const int sector_count = sectors->sectors.count;
    grid_destroy(sectors);
    source_facts facts;
    TRY(find_facts(from, &facts, err));

    json_auto_t *description = describe(&from->info, &facts, sector_count);
    if (settings->json) {
        json_dumpf(description, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        putchar('\n');
    } else
        print_text(description, from->info.notes);
    return CROWDCUT_OK;
}

static exit_code run(settings *settings)
{
    crowdcut_error err;
    return command_finish(show(settings, &err), &err);
}

static const option_group info_options = {
    "Output:",
    (const option_spec[]){{"json", FIELD(json), .help = "prints one JSON object"}, {0}},
};

const command info_command = {
    .name = "info",
    .arguments = "SOURCE",
    .summary = "Shows what a scenario or trace holds, and what was assumed about it.",
    .examples = "Examples:\n"
                "  crowdcut info groups\n"
                "  crowdcut info run.xml.gz --json",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = {&info_options, &movement_options, &trace_options, &jobs_options},
    .run = run,
};
