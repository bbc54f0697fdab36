#include "harness/cli/options.h"

#include <omp.h>

#include "harness/simulator.h"
#include "partitioners/calls/choice.h"
#include "partitioners/core/status.h"

#define MAX_LENGTH 1e15
#define MAX_WHOLE 1e15 /* up to here, doubles hold every whole number */

const char *const sync_names[SYNC_MODE_COUNT + 1] = {"partial", "neighbours", "full"};

const option_group movement_options = {
    "Movement and world:",
    (const option_spec[]){
        {"seed", FIELD(source.seed), .max = MAX_WHOLE, .argument = "FIRST",
         .help = "the first random seed (1)"},
        {"duration", FIELD(source.duration_s), .min = 1e-9, .max = 1e9, .argument = "S",
         .help = "simulated seconds"},
        {"agents", FIELD(source.agents), .min = 1, .max = FRAME_MAX_AGENTS, .argument = "N",
         .help = "scales a scenario to this many agents"},
        {"sector-size", FIELD(sector_sizes), .min = 1 / MAX_LENGTH, .max = MAX_LENGTH,
         .argument = "M,...", .help = "the side of a sector", .repeats = true},
        {"sectors", FIELD(source.sectors), .argument = "FILE|none",
         .help = "a SUMO network, or polygons as GeoJSON, in place of the grid",
         .names_files = true},
        {"view", FIELD(views), .max = MAX_LENGTH, .argument = "M,...", .help = "how far agents see",
         .repeats = true},
        {"world", FIELD(world), .min = -MAX_LENGTH, .max = MAX_LENGTH, .argument = "X0,Y0,X1,Y1",
         .help = "the box that sectors cover; in 3-D, X0,Y0,Z0,X1,Y1,Z1"},
        {"dimensions", FIELD(source.dimensions), .min = 2, .max = 3, .argument = "2|3",
         .help = "of a trace's world; by default 3 if the movement spreads in z"},
        {"geometry", FIELD(source.geometry), .argument = "FILE.wkt",
         .help = "the walkable area of a trace", .names_files = true},
        {"periodic", FIELD(source.periodic), .argument = "AXES|none",
         .help = "the axes on which a trace's world wraps, as x, xy or xyz"},
        {"ticks-per-frame", FIELD(source.ticks_per_frame), .min = 1e-3, .max = 1e9, .argument = "N",
         .help = "simulator steps that a frame stands for"},
        {"frame-dt", FIELD(source.frame_dt_s), .min = 1e-18, .max = 1e9, .argument = "S",
         .help = "seconds between frames, for a file without a clock"},
        {"own-frames", FIELD(source.own_frames),
         .help = "adds no frames between those of a sparse trace"},
        {0},
    },
};

const option_group trace_options = {
    "Reading traces:",
    (const option_spec[]){
        {"format", FIELD(source.format), .argument = "NAME",
         .help = "the format, where the content does not tell"},
        {"columns", FIELD(source.columns), .argument = "NAME,...",
         .help = "what each column holds, as frame,id,x,y"},
        {"run", FIELD(source.run), .argument = "RUN",
         .help = "picks one of several runs in a file, as 2 or seed=7"},
        {"unit", FIELD(source.unit), .argument = "UNIT",
         .help = "of positions, where the file does not tell"},
        {"weight", FIELD(source.weight), .argument = "KIND=N,...",
         .help = "loads by kind, as vehicle=4,person=1", .repeats = true},
        {"frame-count", FIELD(source.frame_count), .min = 1, .max = 1e9, .argument = "N",
         .help = "frames 0 to N - 1 exist, even those without rows"},
        {"allow-truncated", FIELD(source.allow_truncated),
         .help = "keeps the whole frames of a file that ends early"},
        {"verbatim", FIELD(source.verbatim),
         .help = "keeps stray positions, and corrects neither degrees nor times"},
        {0},
    },
};

const option_group run_options = {
    "Runs:",
    (const option_spec[]){
        {"simulator", FIELD(simulator), .choices = simulator_names, .argument = "NAME",
         .help = "what you run, which sets the level, the partitioners and the prices: walksim, "
                 "lammps (for a dump) or any (for all else)"},
        {"partitioners", FIELD(partitioners), 'p', "NAME:KEY=VALUE,...",
         "names or sets (all, thesis, peers); `crowdcut list` shows the keys; slack=0.05/0.1 "
         "sweeps one",
         .repeats = true},
        {"ranks", FIELD(ranks), .min = 1, .max = CROWDCUT_MAX_RANKS, .whole = true,
         .argument = "K,...", .help = "rank counts (8)", .repeats = true},
        {"every", FIELD(every), .min = 1, .max = CHOICE_MAX_EVERY, .whole = true,
         .argument = "FRAMES,...", .help = "frames between calls (each partitioner's own interval)",
         .repeats = true},
        {"interval", FIELD(intervals), .min = 1, .max = MAX_WHOLE, .argument = "TICKS,...",
         .help = "the same in ticks, the simulator's steps", .repeats = true},
        {"linger", FIELD(linger), .max = MAX_WHOLE, .argument = "TICKS",
         .help = "how long a subscription outlasts sight (0)"},
        {"costs", FIELD(costs), .argument = "COSTS",
         .help =
             "walksim (default), heavy, lammps, a file from calibrate, or prices: halo=,migration=,"
             "sector=,message=,call=, in agent steps or in the unit of agent=",
         .names_files = true},
        {"plugin", FIELD(plugins), .argument = "FILE",
         .help = "loads a partitioner from a .so or .py file", .repeats = true,
         .names_files = true},
        {0},
    },
};

const option_group study_options = {
    "Study:",
    (const option_spec[]){
        {"seeds", FIELD(seeds), .min = 1, .max = 1e6, .argument = "N",
         .help = "repeats each run with this many seeds (1)"},
        {"step", FIELD(step_s), .min = 1e-15, .max = 1e9, .argument = "S",
         .help = "simulated seconds in a row of steps.csv (1)"},
        {"timeout", FIELD(timeout_s), .min = 1e-2, .max = 1e9, .argument = "S",
         .help = "fails a run whose partitioner takes longer in all", .incidental = true,
         .lasting = true},
        {"resume", FIELD(resume), .help = "finishes the interrupted study in the results folder",
         .incidental = true},
        {0},
    },
};

const option_group output_options = {
    "Output:",
    (const option_spec[]){
        {"out", FIELD(out), 'o', "DIR",
         "the results folder (results, or results-2, ... if that exists)", .incidental = true},
        {"force", FIELD(force), .help = "replaces the results in that folder", .incidental = true},
        {"no-plots", FIELD(no_plots), .help = "leaves out the plots and the report",
         .incidental = true, .lasting = true},
        {"pdf", FIELD(pdf), .help = "writes the plots as PDF too", .incidental = true,
         .lasting = true},
        {"animate", FIELD(animate), .help = "writes a GIF of each source", .incidental = true,
         .lasting = true},
        {0},
    },
};

const option_group jobs_options = {
    "Cores:",
    (const option_spec[]){
        {"jobs", FIELD(jobs), 'j', "N", "how many to use (all, as far as memory allows)", .min = 1,
         .max = 1024, .incidental = true},
        {0},
    },
};

const option_group live_options = {
    "Live run:",
    (const option_spec[]){
        {"sync", FIELD(sync), .choices = sync_names, .argument = "MODE",
         .help = "what a rank subscribes to: partial (the sectors that its agents see; default), "
                 "neighbours (the eight round each of its own) or full"},
        {"no-check", FIELD(no_check), .help = "leaves out the check against replay",
         .incidental = true},
        {"watch", FIELD(watch),
         .help = "shows the run on a page, which can pause, step and stop it", .incidental = true},
        {"paused", FIELD(paused), .help = "as --watch, but waits at frame 0 for that page",
         .incidental = true},
        {"frames", FIELD(pictures), .argument = "DIR",
         .help = "draws pictures there during the run", .incidental = true},
        {"frames-every", FIELD(picture_every), .min = 1, .max = MAX_WHOLE, .argument = "FRAMES",
         .help = "frames between pictures (100 in all)", .incidental = true},
        {0},
    },
};

const option_group agent_options = {
    "Your agents:",
    (const option_spec[]){
        {"agent-work", FIELD(agent_work_us), .max = 1e6, .argument = "US",
         .help = "microseconds of processor time added to the step of an agent of weight 1"},
        {"agent-bytes", FIELD(agent_bytes), .max = 1 << 24, .argument = "N",
         .help = "the size of the state that an agent migrates with"},
        {"halo-bytes", FIELD(halo_bytes), .max = 1 << 24, .argument = "N",
         .help = "the size of the copy that a rank gets of a halo agent"},
        {"sector-bytes", FIELD(sector_bytes), .max = 1 << 24, .argument = "N",
         .help = "the size of a sector's state, which a new owner or subscriber gets"},
        {0},
    },
};

const option_group *const shared_options[] = {&movement_options, &trace_options,  &run_options,
                                              &study_options,    &output_options, &jobs_options,
                                              &live_options,     &agent_options,  NULL};

int options_jobs(const settings *settings)
{
    return settings->jobs ? settings->jobs : omp_get_num_procs();
}

crowdcut_status options_check_single(const settings *settings, const char *name, number_list list,
                                     crowdcut_error *err)
{
    if (list.count > 1)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "--%s has %zu values, and %s takes one value",
                             name, list.count, settings->command_name);
    return CROWDCUT_OK;
}

crowdcut_status options_for_source(const settings *settings, source_options *out,
                                   crowdcut_error *err)
{
    *out = settings->source;
    out->threads = options_jobs(settings);
    out->geometry = out->geometry ? settings_locate(settings, out->geometry) : NULL;
    if (source_names_sectors(out))
        out->sectors = settings_locate(settings, out->sectors);
    out->sector_size = settings->sector_sizes.count ? settings->sector_sizes.at[0] : 0;
    out->has_view = settings->views.count > 0;
    out->view = out->has_view ? settings->views.at[0] : 0;
    const number_list box = settings->world;
    out->world_axes = (int)box.count / 2;
    if (box.count != 0 && box.count != 4 && box.count != 6)
        return crowdcut_fail(
            err, CROWDCUT_ERR_PARAM,
            "--world has %zu numbers; give four numbers, X0,Y0,X1,Y1, or six, X0,Y0,Z0,X1,Y1,Z1",
            box.count);
    for (size_t i = 0; i < box.count; i++)
        out->world[i] = box.at[i];
    return CROWDCUT_OK;
}

crowdcut_status options_for_publishing(const settings *settings, publish_options *out,
                                       crowdcut_error *err)
{
    *out = (publish_options){.plots = !settings->no_plots,
                             .pdf = settings->pdf,
                             .animate = settings->animate,
                             .jobs = options_jobs(settings)};
    return publish_check(out, err);
}
