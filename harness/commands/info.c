/* crowdcut info: what a source holds, and what was assumed about it. */
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "partitioners/core/status.h"
#include "scenarios/io/json.h"
#include "scenarios/traces/single.h"
#include "scenarios/traces/tally.h"
#include "scenarios/traces/world.h"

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
    const crowdcut_world *world = &info->world;
    const crowdcut_box box = world_box(world);
    const int axes = world_dimensions(world);
    json_t *corners = json_array();
    for (int i = 0; i < 2 * axes; i++)
        json_array_append_new(corners, json_real(i < axes ? box.low[i] : box.high[i - axes]));
    json_t *notes = json_array();
    for (const char *const *note = info->notes; *note; note++)
        json_array_append_new(notes, document_text(*note));
    const extent *read = &facts->extent;
    /* json_real gives NULL for an unknown number, which "o?" turns into null. */
    return json_pack(
        "{ss sI sI sI so? si so? so? so? so? so? so? ss sf sb so ss sf si sf sb sb sb sb si sI so}",
        "format", info->format, "agents", (json_int_t)facts->agents, "rows",
        (json_int_t)facts->rows, "frames", (json_int_t)facts->frames, "frame_dt_s",
        json_real(info->frame_dt_s), "dimensions", axes, "xmin", json_real(read->xmin), "xmax",
        json_real(read->xmax), "ymin", json_real(read->ymin), "ymax", json_real(read->ymax), "zmin",
        json_real(read->zmin), "zmax", json_real(read->zmax), "unit", facts->unit,
        "ticks_per_frame", info->ticks_per_frame, "ticks_assumed", info->ticks_assumed, "world",
        corners, "periodic", world_spell_periodic(world), "sector_size", world->sector_size,
        "sectors", sectors, "view", world->view, "view_assumed", info->view_assumed, "has_geometry",
        info->ground != NULL, "has_weights", info->has_weights, "has_ranks", info->has_ranks,
        "recorded_ranks", info->recorded_ranks, "dropouts", (json_int_t)facts->dropouts, "notes",
        notes);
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
    notes_print(NULL, notes);
}

static crowdcut_status show(const settings *settings, crowdcut_error *err)
{
    source_options options;
    TRY(options_for_source(settings, &options, err));
    options.own_frames = true;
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
