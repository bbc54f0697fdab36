/* crowdcut record: writes any source as a .trace or as CSV. */
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "partitioners/core/status.h"
#include "scenarios/traces/export.h"
#include "scenarios/traces/files.h"
#include "scenarios/traces/native/trace.h"
#include "scenarios/traces/single.h"

/* The file that is written, and gets its real name when it is whole. */
static char draft[PATH_MAX];

static void discard_draft(int signal_number)
{
    unlink(draft);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static crowdcut_status start_draft(const char *path, crowdcut_error *err)
{
    g_snprintf(draft, sizeof draft, "%s.partial-XXXXXX", path);
    const int descriptor = g_mkstemp_full(draft, O_RDWR, 0666);
    if (descriptor < 0)
        return fail_write(path, err);
    close(descriptor);
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (signal(endings[i], discard_draft) == SIG_IGN)
            signal(endings[i], SIG_IGN);
    return CROWDCUT_OK;
}

static void report(const source_info *info, const char *path, bool as_csv)
{
    const crowdcut_world *world = &info->world;
    for (const char *const *note = info->notes; *note; note++)
        printf("note: %s\n", *note);
    printf("Wrote %" G_GINT64_FORMAT " frames to %s\n", info->frames, path);
    if (!as_csv)
        return;
    printf("CSV keeps no walls, clock or empty frames. Replay it with --world %.12g,%.12g,%.12g,"
           "%.12g --sector-size %g --view %g",
           world->x0, world->y0, world->x1, world->y1, world->sector_size, world->view);
    if (world->periodic_x || world->periodic_y)
        printf(" --periodic %s%s", world->periodic_x ? "x" : "", world->periodic_y ? "y" : "");
    if (!isnan(info->frame_dt_s))
        printf(" --frame-dt %g", info->frame_dt_s);
    if (info->ticks_per_frame != 1)
        printf(" --ticks-per-frame %g", info->ticks_per_frame);
    putchar('\n');
}

static crowdcut_status write_source(const settings *settings, const char *path, bool as_csv,
                                    crowdcut_error *err)
{
    source_options options;
    TRY(options_for_source(settings, &options, err));
    g_autoptr(source) from = NULL;
    TRY(source_open_once(settings->arguments->pdata[0], &options, &from, err));
    TRY(as_csv ? export_csv(from, draft, err) : trace_write(from, NULL, draft, err));
    if (rename(draft, path) != 0)
        return fail_write(path, err);
    report(&from->info, path, as_csv);
    return CROWDCUT_OK;
}

static crowdcut_status record(const settings *settings, crowdcut_error *err)
{
    const char *path = settings_text(settings, "out");
    g_autofree char *lower = g_ascii_strdown(path ? path : "", -1);
    const bool as_csv = g_str_has_suffix(lower, ".csv");
    if (!as_csv && !g_str_has_suffix(lower, ".trace"))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "give the file to write as -o NAME.trace or -o NAME.csv");
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !settings_has(settings, "force"))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s exists; choose another name, or replace it with --force", path);
    TRY(start_draft(path, err));
    const crowdcut_status status = write_source(settings, path, as_csv, err);
    unlink(draft);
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
        {"out", 'o', "FILE", .help = "NAME.trace, or NAME.csv for frame,id,x,y"},
        {"force", .help = "replaces that file"},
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
