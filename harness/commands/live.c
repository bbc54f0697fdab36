/* crowdcut live: one run on real MPI ranks, checked against replay. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>

#include "harness/cli/interrupt.h"
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/live/launch.h"
#include "harness/live/live.h"
#include "harness/mpi_session.h"
#include "harness/results/folder.h"
#include "harness/results/manifest.h"
#include "harness/results/staging.h"
#include "partitioners/core/status.h"
#include "partitioners/levels/level.h"
#include "reports/rank_table.h"
#include "reports/run_tables.h"

extern const command live_command;

/* What the first process has, be it the launcher or rank 0. */
typedef struct session {
    folder *folder;
    publish_options publishing;
    live_outcome *live;
    json_t *manifest;
    GBytes *job;
} session;

/* Why a replay of the same settings gives other numbers, or NULL. Release with g_free. */
static char *reason_to_differ(const live_outcome *live)
{
    if (live->stopped)
        return g_strdup_printf("The run was stopped after %" G_GINT64_FORMAT
                               " of its %" G_GINT64_FORMAT " frames.",
                               live->frames, study_source_result_at(live->study, 0)->frames);
    if (live->followed_calls)
        return g_strdup_printf("The result of %s depends on which rank holds which agents, so it "
                               "is not the one that compare gets in one process.",
                               live->run->algorithm);
    return NULL;
}

static void add_verdict(article *out, const live_outcome *live)
{
    const bool partial = live->terms.sync == SYNC_PARTIAL;
    const char *halo = level_has_sectors(live->run->level) ? ", halo, subscriptions" : ", ghosts";
    g_autofree char *reason = reason_to_differ(live);
    if (reason)
        article_add(out, BLOCK_TEXT, "%s%s", reason,
                    live->followed_calls && live->terms.check
                        ? " The check follows the assignment that the ranks recorded."
                        : "");
    if (!live->terms.check)
        article_add(out, BLOCK_TEXT, "The run was not checked against replay.");
    else if (live->difference)
        article_add(out, BLOCK_ANSWER, "The live run differs from replay, first at %s.",
                    live->difference);
    else
        article_add(out, BLOCK_ANSWER,
                    "The live run agrees with replay in every frame: loads, migrations%s%s"
                    "%s and the movement's checksum are equal.",
                    partial ? halo : "", isnan(live->run->value[METRIC_PAIRS]) ? "" : ", pairs",
                    partial && live->terms.pictures ? ", pictures" : "");
}

static void add_timings(article *out, article *details, const live_outcome *live)
{
    const int ranks = live->run->ranks;
    const double wall_s = usage_wall_s(live->usage, ranks);
    const double ticks =
        (double)(live->frames - 1) * study_source_result_at(live->study, 0)->ticks_per_frame;
    if (live->frames < 2)
        return; /* frame 0 is not timed */
    rank_table_describe(details, live->usage, ranks, live->oversubscribed);
    double waited_s = 0;
    for (int r = 0; r < ranks; r++)
        waited_s += live->usage[r].wall_s[PHASE_WAITING];
    g_autofree char *halo =
        g_format_size((guint64)(usage_bytes(live->usage, ranks, CHANNEL_HALO) / live->frames));
    article_answer(out, "Measured:",
                   "with %s synchronisation a tick took %.3g ms, of which the ranks waited for "
                   "%.0f%%, and a frame sent %s of halo.",
                   sync_names[live->terms.sync], 1e3 * wall_s / ticks,
                   100 * waited_s / ranks / wall_s, halo);
    if (live->oversubscribed)
        article_add(out, BLOCK_TEXT,
                    "There were more ranks than cores, so wall times mean little. The busiest rank "
                    "worked for %.3g s of processor time.",
                    usage_busiest_s(live->usage, ranks));
}

static crowdcut_status prepare(session *self, const settings *settings, crowdcut_error *err)
{
    TRY(options_for_publishing(settings, &self->publishing, err));
    TRY(folder_open(settings, &self->folder, err));
    TRY(live_prepare(settings, self->folder->work, &self->live, &self->job, err));
    const char *path = self->folder->path;
    TRY(manifest_create(&live_command, self->live->study, path, &self->manifest, err));
    return staging_check_inputs(self->manifest, path, live_command.name, false, err);
}

static crowdcut_status report(session *self, crowdcut_error *err)
{
    const live_outcome *live = self->live;
    const char *staging = self->folder->staging;
    TRY(live_collect(self->live, err));
    TRY(study_load_steps(live->study, 0, err));
    g_autoptr(article) verdict = self->publishing.opening = article_create();
    g_autoptr(article) timings = self->publishing.sections = article_create();
    add_verdict(verdict, live);
    add_timings(verdict, timings, live);
    const results results = study_results(live->study);
    const bool colour = terminal_has_colour();
    g_autofree char *metrics_text = publish_terminal(&results, colour);
    g_autofree char *timings_text = article_terminal(timings, colour);
    g_autofree char *verdict_text = article_terminal(verdict, colour);

    TRY(run_tables_write(&results, staging, err));
    TRY(rank_table_write(live->usage, live->run->ranks, staging, err));
    TRY(publish(&results, &self->publishing, staging, err));
    manifest_set_list(self->manifest, "workers", live->study->workers);
    g_autofree char *reason = reason_to_differ(live);
    if (reason)
        json_object_set_new(self->manifest, "unlike_replay", document_text(reason));
    TRY(folder_commit(self->folder, self->manifest, err));
    g_autofree char *findings = g_strjoin("\n", metrics_text, timings_text, verdict_text, NULL);
    folder_announce(self->folder, findings, self->publishing.plots);
    return CROWDCUT_OK;
}

static exit_code close_session(session *self, crowdcut_status status, const crowdcut_error *err)
{
    interrupt_unguard();
    const bool differs = status == CROWDCUT_OK && self->live && self->live->difference;
    g_clear_pointer(&self->job, g_bytes_unref);
    json_decref(self->manifest);
    live_outcome_destroy(self->live);
    folder_close(self->folder);
    return differs ? EXIT_DIFFERENCE : command_finish(status, err);
}

static crowdcut_status launch(session *self, const settings *settings, crowdcut_error *err)
{
    TRY(prepare(self, settings, err));
    TRY(launch_job(self->job, self->live->scratch, self->live->run->ranks,
                   self->live->terms.watch ? 0 : self->live->frames, err));
    return report(self, err);
}

/* As one of the processes of mpirun or srun. */
static crowdcut_status join(session *self, settings *settings, crowdcut_error *err)
{
    TRY(mpi_start(err));
    int rank = 0;
    crowdcut_status prepared = joined_start(settings, &rank, err);
    if (rank == 0 && prepared == CROWDCUT_OK)
        prepared = prepare(self, settings, err);
    const crowdcut_status ran = rank > 0                  ? joined_serve(err)
                                : prepared == CROWDCUT_OK ? joined_run(self->job, err)
                                                          : CROWDCUT_OK;
    if (ran != CROWDCUT_OK)
        MPI_Abort(MPI_COMM_WORLD, (int)close_session(self, ran, err));
    if (rank == 0)
        joined_dismiss();
    mpi_stop(); /* before gnuplot, since forking is unsafe on some networks */
    TRY(prepared);
    return rank ? CROWDCUT_OK : report(self, err);
}

static exit_code run(settings *settings)
{
    session self = {0};
    crowdcut_error err;
    const crowdcut_status status =
        mpi_launched_size() > 0 ? join(&self, settings, &err) : launch(&self, settings, &err);
    return close_session(&self, status, &err);
}

const command live_command = {
    .name = "live",
    .arguments = "SOURCE",
    .summary = "Runs one partitioner on real MPI ranks, and checks the run against replay.",
    .examples =
        "It starts the ranks on this machine. Under mpirun or srun, it uses those that it is "
        "given. The default partitioner is kmeans, or else the plug-in.\n\n"
        "Examples:\n"
        "  crowdcut live evacuation -p peschlow --ranks 4 --frames pictures\n"
        "  mpirun -n 64 crowdcut live sync --agents 500000 --agent-work 25",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = {&run_options, &live_options, &agent_options, &movement_options, &trace_options,
                &output_options, &jobs_options},
    .run = run,
};
