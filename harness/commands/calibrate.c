/* crowdcut calibrate: measures a cost profile with live runs, or from LAMMPS logs. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>

#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/lammps/calibration.h"
#include "harness/live/calibration.h"
#include "harness/live/launch.h"
#include "harness/mpi_session.h"
#include "harness/results/folder.h"
#include "harness/results/ownership.h"
#include "partitioners/core/status.h"
#include "reports/article/article.h"
#include "scenarios/io/file.h"
#include "scenarios/io/json.h"

enum { MOST_DEFAULT_RANKS = 8 };

static void describe_prices(article *out, const cost_profile *profile, int runs, const char *kind)
{
    article_add(out, BLOCK_HEADING, "Prices fitted to %d %s run%s; an agent step takes %.3g µs",
                runs, kind, runs == 1 ? "" : "s", profile->agent_us);
    table *rows = article_table(out, "Prices");
    table_add_column(rows, "price", 0);
    table_add_column(rows, "agent steps", WORDS_THREE_DIGITS);
    table_add_column(rows, "µs", WORDS_THREE_DIGITS);
    json_auto_t *prices = profile_prices(&profile->costs);
    const char *name = NULL;
    const json_t *price = NULL;
    json_object_foreach (prices, name, price) {
        if (g_str_equal(name, "rebuild"))
            continue;
        table_add_text(rows, "%s", name);
        table_add_number(rows, json_real_value(price), NAN);
        table_add_number(rows, json_real_value(price) * profile->agent_us, NAN);
    }
    if (profile->costs.rebuild > 0)
        article_add(out, BLOCK_TEXT, "The rebuild that balancing forces takes %.2g perfect steps.",
                    profile->costs.rebuild);
}

static void describe_trials(article *out, const calibration *found)
{
    article_add(out, BLOCK_HEADING, "A tick of runs that were not fitted");
    table *rows = article_table(out, "Trials");
    table_add_column(rows, "run", 0);
    table_add_column(rows, "predicted ms", 3);
    table_add_column(rows, "wall ms", 3);
    table_add_column(rows, "error %", 1);
    table_add_column(rows, "load-only error %", 1);
    table_add_column(rows, "busiest CPU ms", 3);
    for (const prediction *run = found->trials; run < found->trials + CALIBRATION_TRIALS; run++) {
        table_add_text(rows, "%s", run->name);
        table_add_number(rows, 1e3 * run->predicted_s, NAN);
        table_add_number(rows, 1e3 * run->wall_s, NAN);
        table_add_number(rows, 100 * (run->predicted_s / run->wall_s - 1), NAN);
        table_add_number(rows, 100 * (run->load_only_s / run->wall_s - 1), NAN);
        table_add_number(rows, 1e3 * run->busiest_s, NAN);
    }
    article_add(out, BLOCK_ANSWER,
                "The median error is %.1f%%. From the largest load alone, it would be %.1f%%.",
                100 * found->wall_error, 100 * found->load_only_error);
    if (!found->prices_waiting)
        article_add(out, BLOCK_TEXT,
                    "The prices come from processor time alone, and leave out waiting for the "
                    "network. To measure that too, give each rank an idle core.");
    if (found->cores_shared)
        article_add(
            out, BLOCK_TEXT,
            "Ranks shared cores, with each other or with other programs, so wall times mean "
            "little. Against the busiest rank's, the "
            "median error is %.1f%%.",
            100 * found->busiest_error);
}

static void describe_logs(article *out, const GArray *runs)
{
    article_add(out, BLOCK_HEADING, "Loop times without output");
    table *rows = article_table(out, "Logs");
    table_add_column(rows, "log", 0);
    table_add_column(rows, "ranks", 0);
    table_add_column(rows, "logged s", WORDS_THREE_DIGITS);
    table_add_column(rows, "fitted s", WORDS_THREE_DIGITS);
    table_add_column(rows, "replayed as", 0);
    for (guint r = 0; r < runs->len; r++) {
        const logged_run *each = &g_array_index(runs, logged_run, r);
        table_add_text(rows, "%s", each->log);
        table_add_number(rows, each->run.ranks, NAN);
        table_add_number(rows, each->run.loop_s, NAN);
        table_add_number(rows, each->fitted_s, NAN);
        table_add_text(rows, "%s", each->run.partitioner);
        if (each->cores_shared)
            article_add(
                out, BLOCK_NOTE,
                "The ranks of %s shared cores, so only its processor time for pairs counts.",
                each->log);
    }
}

static crowdcut_status from_logs(settings *settings, const char *scratch, const char *path,
                                 article *said, crowdcut_error *err)
{
    static const char *const FOR_LIVE[] = {"ranks",       "partitioners", "duration",
                                           "agent-work",  "agent-bytes",  "halo-bytes",
                                           "sector-bytes"};
    for (size_t o = 0; o < G_N_ELEMENTS(FOR_LIVE); o++)
        if (word_list_has(settings->given, FOR_LIVE[o]))
            return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                                 "--%s is for live runs; leave it out, or the files", FOR_LIVE[o]);
    g_autoptr(pool) workers = NULL;
    TRY(pool_open(settings, &workers, err));
    cost_profile profile;
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(logged_run));
    TRY(lammps_calibrate(settings, workers, scratch, &profile, runs, err));
    describe_prices(said, &profile, (int)runs->len, "LAMMPS");
    describe_logs(said, runs);
    json_auto_t *details =
        json_pack("{s:o}", "command_line", document_text(settings->command_line));
    return profile_save(&profile, details, path, err);
}

static crowdcut_status from_live_runs(settings *settings, const char *scratch, const char *path,
                                      article *said, crowdcut_error *err)
{
    if (settings->ranks.count == 0)
        settings->ranks = number_list_of(CLAMP(options_jobs(settings), 2, MOST_DEFAULT_RANKS));
    calibration found = {0};
    const crowdcut_status status = calibrate(settings, scratch, &found, err);
    if (found.left_ranks_behind) {
        file_remove_tree(scratch);
        MPI_Abort(MPI_COMM_WORLD, (int)command_finish(status, err));
    }
    TRY(status);
    describe_prices(said, &found.profile, found.fitted_runs, "live");
    describe_trials(said, &found);
    json_auto_t *details =
        json_pack("{s:o, s:f, s:f, s:f, s:f, s:b, s:b}", "command_line",
                  document_text(settings->command_line), "median_error", found.wall_error,
                  "median_error_cpu", found.busiest_error, "median_error_load_only",
                  found.load_only_error, "load_only_agent_us", found.load_only_us, "cores_shared",
                  found.cores_shared, "prices_waiting", found.prices_waiting);
    return profile_save(&found.profile, details, path, err);
}

static crowdcut_status write_profile(settings *settings, crowdcut_error *err)
{
    const char *path = settings->out ? settings->out : "costs.json";
    for (size_t p = 0; p < settings->plugins.count; p++)
        settings_locate(settings, settings->plugins.at[p]);
    TRY(owned_check_file(settings, path, err));
    g_autoptr(folder) scratch = NULL;
    TRY(folder_open_temporary(&scratch, err));
    g_autoptr(article) said = article_create();
    TRY((settings->sources.count ? from_logs : from_live_runs)(settings, scratch->work, path, said,
                                                               err));
    g_autofree char *text = article_terminal(said, terminal_has_colour());
    printf("%s\nThe profile is in %s; give that to --costs.\n", text, path);
    return CROWDCUT_OK;
}

/* As one of the processes of mpirun or srun. */
static crowdcut_status join(settings *settings, crowdcut_error *err)
{
    if (settings->sources.count > 0 || mpi_launched_size() < 2)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "%s; run calibrate without mpirun or srun",
                             settings->sources.count > 0 ? "reading logs needs no ranks"
                                                         : "one process has nobody to talk to");
    TRY(mpi_start(err));
    int rank = 0;
    crowdcut_status status = joined_start(settings, &rank, err);
    if (status == CROWDCUT_OK)
        status = rank > 0 ? joined_serve(err) : write_profile(settings, err);
    if (status != CROWDCUT_OK && rank > 0)
        MPI_Abort(MPI_COMM_WORLD, (int)command_finish(status, err));
    if (rank == 0)
        joined_dismiss();
    mpi_stop();
    return status;
}

static exit_code run(settings *settings)
{
    crowdcut_error err;
    return command_finish((mpi_launched_size() > 0 ? join : write_profile)(settings, &err), &err);
}

static const option_group calibrate_options = {
    "Calibrating:",
    (const option_spec[]){
        {FIELD(ranks), .min = 2, .argument = "K",
         .help = "how many (one for each core, from 2 to 8)"},
        {FIELD(partitioners), .argument = "NAME:KEY=VALUE",
         .help = "the one whose calls are priced (kmeans)"},
        {FIELD(plugins)},
        {FIELD(source.duration_s), .min = 0.4, .max = 600,
         .help = "simulated seconds of each run (4)"},
        {FIELD(views), .argument = "CUTOFF", .help = "LAMMPS's ghost cutoff (from each log)"},
        {FIELD(out), .argument = "FILE", .help = "for the profile (costs.json)"},
        {FIELD(force), .help = "replaces that file"},
        {0},
    },
};

const command calibrate_command = {
    .name = "calibrate",
    .arguments = "[DUMP LOG...]...",
    .summary = "Measures a cost profile, with live runs or from LAMMPS logs.",
    .max_arguments = SIZE_MAX,
    .examples =
        "Under mpirun or srun, the live runs use those ranks, and so measure their network. "
        "A log belongs to the dump before it, which may come from another run of the same "
        "job.\n\n"
        "Examples:\n"
        "  crowdcut calibrate job.dump log.lammps log.balanced -o mine.json\n"
        "  crowdcut calibrate --agent-work 20 --agent-bytes 4000 -o mine.json\n"
        "  mpirun -n 16 crowdcut calibrate --agent-work 2 --halo-bytes 500 -o ours.json\n"
        "  crowdcut compare run.trace --costs mine.json",
    .options = {&agent_options, &calibrate_options, &trace_options},
    .run = run,
};
