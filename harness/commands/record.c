/* crowdcut record: writes any source as a .trace or as CSV, or its walls as WKT. */
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "harness/cli/command.h"
#include "harness/cli/interrupt.h"
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/results/ownership.h"
#include "partitioners/core/status.h"
#include "scenarios/io/file.h"
#include "scenarios/traces/export.h"
#include "scenarios/traces/native/trace.h"
#include "scenarios/traces/single.h"
#include "scenarios/traces/stream.h"
#include "scenarios/traces/thinned.h"
#include "scenarios/traces/world.h"

static crowdcut_status write_trace(source *from, const char *path, crowdcut_error *err)
{
    return trace_write(from, NULL, path, err);
}

static void report_trace(const source_info *info, const char *path)
{
    printf("Wrote %" G_GINT64_FORMAT " frames to %s\n", info->frames, path);
}

static void report_csv(const source_info *info, const char *path)
{
    const crowdcut_world *world = &info->world;
    report_trace(info, path);
    if (info->ground)
        puts("CSV keeps no walls. Record them with -o walls.wkt, and add --geometry walls.wkt.");
    g_autofree char *corners = world_spell_box(world, 15);
    printf("CSV keeps no clock, so its frames count as evenly spaced. Replay it with --world %s "
           "--sector-size %.15g --view %.15g --frame-count %" G_GINT64_FORMAT,
           corners, world->sector_size, world->view, info->frames);
    if (!g_str_equal(world_spell_periodic(world), "none"))
        printf(" --periodic %s", world_spell_periodic(world));
    if (!isnan(info->frame_dt_s))
        printf(" --frame-dt %.15g", info->frame_dt_s);
    if (info->ticks_per_frame != 1 || !info->ticks_assumed)
        printf(" --ticks-per-frame %.15g", info->ticks_per_frame);
    putchar('\n');
}

static void report_walls(const source_info *info, const char *path)
{
    (void)info;
    printf("Wrote the walkable area to %s\n", path);
}

typedef struct output {
    const char *ending;
    crowdcut_status (*write)(source *from, const char *path, crowdcut_error *err);
    void (*report)(const source_info *info, const char *path);
} output;

static const output *output_for(const char *path)
{
    static const output outputs[] = {{".trace", write_trace, report_trace},
                                     {".csv", export_csv, report_csv},
                                     {".wkt", export_walls, report_walls}};
    g_autofree char *lower = g_ascii_strdown(path ? path : "", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++)
        if (g_str_has_suffix(lower, outputs[i].ending))
            return &outputs[i];
    return NULL;
}

static crowdcut_status open_source(const settings *settings, source **out, crowdcut_error *err)
{
    source_options options;
    TRY(options_for_source(settings, &options, err));
    TRY(options_check_single(settings, "every", settings->every, err));
    options.own_frames = true;
    TRY(source_open_once(settings->sources.at[0], &options, out, err));
    *out = thinned_open(*out, settings->every.count ? (int64_t)settings->every.at[0] : 1);
    return CROWDCUT_OK;
}

static crowdcut_status write_source(const settings *settings, const char *draft, const output *as,
                                    crowdcut_error *err)
{
    const char *path = settings->out;
    g_autoptr(source) from = NULL;
    TRY(open_source(settings, &from, err));
    TRY(as->write(from, draft, err));
    if (rename(draft, path) != 0)
        return fail_write(path, err);
    notes_print(NULL, from->info.notes);
    as->report(&from->info, path);
    return CROWDCUT_OK;
}

static void discard(void *draft)
{
    unlink(draft);
}

static crowdcut_status record(const settings *settings, crowdcut_error *err)
{
    const char *path = settings->out;
    if (g_strcmp0(path, "-") == 0) {
        g_autoptr(source) from = NULL;
        TRY(open_source(settings, &from, err));
        return stream_frames(from, stdout, err);
    }
    const output *as = output_for(path);
    if (!as)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "give the file to write as -o NAME.trace, NAME.csv or NAME.wkt");
    TRY(owned_check_file(settings, path, err));
    /* It gets its real name when it is whole. */
    g_autofree char *draft = g_strconcat(path, ".partial-XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(draft, O_RDWR, 0666);
    if (descriptor < 0)
        return fail_write(path, err);
    close(descriptor);
    interrupt_guard(discard, draft);
    const crowdcut_status status = write_source(settings, draft, as, err);
    interrupt_unguard();
    discard(draft);
    return status;
}

static exit_code run(settings *settings)
{
    crowdcut_error err;
    return command_finish(record(settings, &err), &err);
}

static const option_group record_options = {
    "Output:",
    (const option_spec[]){
        {FIELD(out), .argument = "FILE",
         .help = "NAME.trace, NAME.csv for frame,id,x,y, NAME.wkt for the walls, or - for "
                 "arrays on standard output"},
        {FIELD(every), .argument = "FRAMES", .help = "keeps one frame in so many"},
        {FIELD(force), .help = "replaces that file"},
        {0},
    },
};

const command record_command = {
    .name = "record",
    .arguments = "SOURCE -o FILE",
    .summary = "Writes a scenario or trace as a compact .trace file or as CSV.",
    .examples = "Examples:\n"
                "  crowdcut record evacuation -o evacuation.trace\n"
                "  crowdcut record run.xml.gz -o run.csv",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = {&record_options, &movement_options, &trace_options, &jobs_options},
    .run = run,
};
