#include "harness/cli/options.h"

#include <omp.h>

#include "partitioners/core/status.h"

static const double MAX_LENGTH = 1e15;
static const double MIN_LENGTH = 1e-15;

const option_group movement_options = {
    "Movement and world:",
    (const option_spec[]){
        {"seed", .argument = "FIRST", .help = "the first random seed (1)"},
        {"duration", .argument = "S", .help = "simulated seconds"},
        {"agents", .argument = "N", .help = "scales a scenario to this many agents"},
        {"sector-size", .argument = "M,...", .help = "the side of a sector", .repeats = true},
        {"view", .argument = "M,...", .help = "how far agents see", .repeats = true},
        {"world", .argument = "X0,Y0,X1,Y1", .help = "the box that sectors cover"},
        {"geometry", .argument = "FILE.wkt", .help = "the walkable area of a trace",
         .names_files = true},
        {"periodic", .argument = "x|y|xy|none", .help = "the axes on which a trace's world wraps"},
        {"ticks-per-frame", .argument = "N", .help = "simulator steps that a frame stands for"},
        {"frame-dt", .argument = "S", .help = "seconds between frames, for a file without a clock"},
        {0},
    },
};

const option_group trace_options = {
    "Reading traces:",
    (const option_spec[]){
        {"format", .argument = "NAME", .help = "the format, where the content does not tell"},
        {"columns", .argument = "NAME,...", .help = "what each column holds, as frame,id,x,y"},
        {"unit", .argument = "UNIT", .help = "of positions, where the file does not tell"},
        {"weight", .argument = "KIND=N,...", .help = "loads by kind, as vehicle=4,person=1",
         .repeats = true},
        {"frame-count", .argument = "N",
         .help = "frames 0 to N - 1 exist, even those without rows"},
        {"allow-truncated", .help = "keeps the whole frames of a file that ends early"},
        {0},
    },
};

const option_group run_options = {
    "Runs:",
    (const option_spec[]){
        {"partitioners", 'p', "NAME:KEY=VALUE,...",
         "names or sets (all, thesis, peers); `crowdcut list` shows the keys; slack=0.05/0.1 "
         "sweeps one",
         .repeats = true},
        {"ranks", .argument = "K,...", .help = "rank counts (8)", .repeats = true},
        {"every", .argument = "FRAMES,...",
         .help = "frames between calls (each partitioner's own interval)", .repeats = true},
        {"costs", .argument = "COSTS",
         .help = "walksim (default), heavy, a file from calibrate, or prices: halo=,migration=,"
                 "sector=,message=,call=, in agent steps or in the unit of agent=",
         .names_files = true},
        {"plugin", .argument = "FILE.so", .help = "loads a partitioner", .repeats = true,
         .names_files = true},
        {0},
    },
};

const option_group study_options = {
    "Study:",
    (const option_spec[]){
        {"seeds", .argument = "N", .help = "repeats each run with this many seeds (1)"},
        {"step", .argument = "S", .help = "simulated seconds in a row of steps.csv (1)"},
        {"timeout", .argument = "S", .help = "fails a run whose partitioner takes longer in all",
         .incidental = true, .lasting = true},
        {"resume", .help = "finishes the interrupted study in the results folder",
         .incidental = true},
        {0},
    },
};

const option_group output_options = {
    "Output:",
    (const option_spec[]){
        {"out", 'o', "DIR", "the results folder (results, or results-2, ... if that exists)",
         .incidental = true},
        {"force", .help = "replaces the results in that folder", .incidental = true},
        {"no-plots", .help = "leaves out the plots and the report", .incidental = true,
         .lasting = true},
        {"pdf", .help = "writes the plots as PDF too", .incidental = true, .lasting = true},
        {"animate", .help = "writes a GIF of each source", .incidental = true, .lasting = true},
        {0},
    },
};

const option_group jobs_options = {
    "Cores:",
    (const option_spec[]){
        {"jobs", 'j', "N", "how many to use (all, as far as memory allows)", .incidental = true},
        {0},
    },
};

crowdcut_status options_jobs(const settings *settings, int *jobs, crowdcut_error *err)
{
    int64_t count = omp_get_num_procs();
    TRY(settings_integer(settings, "jobs", 1, 1024, &count, err));
    *jobs = (int)count;
    return CROWDCUT_OK;
}

crowdcut_status options_lengths(const settings *settings, const char *name, GArray *lengths,
                                crowdcut_error *err)
{
    const double min = g_str_equal(name, "view") ? 0 : MIN_LENGTH;
    return settings_list(settings, name, min, MAX_LENGTH, false, lengths, err);
}

crowdcut_status options_check_single(const settings *settings, const char *name,
                                     crowdcut_error *err)
{
    const char *text = settings_text(settings, name);
    if (text && strchr(text, ','))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "--%s is '%s', and %s takes one value", name,
                             text, settings->command_name);
    return CROWDCUT_OK;
}

static crowdcut_status first_length(const settings *settings, const char *name, double *length,
                                    crowdcut_error *err)
{
    g_autoptr(GArray) lengths = g_array_new(FALSE, FALSE, sizeof(double));
    TRY(options_lengths(settings, name, lengths, err));
    if (lengths->len > 0)
        *length = g_array_index(lengths, double, 0);
    return CROWDCUT_OK;
}

static crowdcut_status read_world(const settings *settings, source_options *out,
                                  crowdcut_error *err)
{
    g_autoptr(GArray) box = g_array_new(FALSE, FALSE, sizeof(double));
    TRY(settings_list(settings, "world", -MAX_LENGTH, MAX_LENGTH, false, box, err));
    out->world_axes = (int)box->len / 2;
    if (box->len > 0 && box->len != 4)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--world is '%s'; give four numbers, X0,Y0,X1,Y1",
                             settings_text(settings, "world"));
    for (guint i = 0; i < box->len; i++)
        out->world[i] = g_array_index(box, double, i);
    out->has_view = settings_has(settings, "view");
    TRY(first_length(settings, "view", &out->view, err));
    return first_length(settings, "sector-size", &out->sector_size, err);
}

crowdcut_status options_for_source(const settings *settings, source_options *out,
                                   crowdcut_error *err)
{
    const char *geometry = settings_text(settings, "geometry");
    *out = (source_options){
        .geometry = geometry ? settings_locate(settings, geometry) : NULL,
        .periodic = settings_text(settings, "periodic"),
        .format = settings_text(settings, "format"),
        .columns = settings_text(settings, "columns"),
        .unit = settings_text(settings, "unit"),
        .weight = settings_text(settings, "weight"),
        .allow_truncated = settings_has(settings, "allow-truncated"),
    };
    int64_t seed = 1;
    TRY(settings_integer(settings, "seed", 0, INT64_MAX, &seed, err));
    out->seed = (uint64_t)seed;
    TRY(options_jobs(settings, &out->threads, err));
    TRY(settings_real(settings, "duration", 1e-9, 1e9, &out->duration_s, err));
    TRY(settings_integer(settings, "agents", 1, FRAME_MAX_AGENTS, &out->agents, err));
    TRY(settings_real(settings, "ticks-per-frame", 1e-3, 1e9, &out->ticks_per_frame, err));
    TRY(settings_real(settings, "frame-dt", 1e-18, 1e9, &out->frame_dt_s, err));
    TRY(settings_integer(settings, "frame-count", 1, 1000000000, &out->frame_count, err));
    return read_world(settings, out, err);
}

crowdcut_status options_for_publishing(const settings *settings, publish_options *out,
                                       crowdcut_error *err)
{
    *out = (publish_options){.plots = !settings_has(settings, "no-plots"),
                             .pdf = settings_has(settings, "pdf"),
                             .animate = settings_has(settings, "animate")};
    TRY(options_jobs(settings, &out->jobs, err));
    return publish_check(out, err);
}
