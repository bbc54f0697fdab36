#include "reports/run_tables.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>

#include "partitioners/core/status.h"
#include "partitioners/levels/level.h"
#include "scenarios/io/csv.h"

static void csv_setting_header(csv_writer *self)
{
    static const char *const names[] = {"source", "partitioner", "level", "ranks",    "every",
                                        "params", "sector_size", "view",  "interval", "linger"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        csv_text(self, names[i]);
}

static void csv_setting(csv_writer *self, const run_result *run)
{
    csv_text(self, run->source);
    csv_text(self, run->partitioner);
    csv_text(self, level_name(run->level));
    csv_integer(self, (uint64_t)run->ranks);
    csv_integer(self, (uint64_t)run->every);
    csv_text(self, run->params);
    csv_number(self, run->sector_size);
    csv_number(self, run->view);
    csv_number(self, run->interval > 0 ? run->interval : NAN);
    csv_number(self, run->linger);
}

static void write_key(csv_writer *csv, const run_result *run)
{
    csv_setting(csv, run);
    csv_integer(csv, run->seed);
}

static void write_metric_names(csv_writer *csv)
{
    for (metric m = 0; m < METRIC_COUNT; m++)
        csv_text(csv, metric_infos[m].name);
}

/* NULL leaves the cells empty. */
static void write_metrics(csv_writer *csv, const double *value)
{
    for (metric m = 0; m < METRIC_COUNT; m++)
        csv_number(csv, value ? value[m] : NAN);
}

static void runs_header(csv_writer *csv)
{
    csv_text(csv, "status");
    write_metric_names(csv);
    csv_text(csv, "checksum");
    csv_text(csv, "hindsight");
}

static void runs_rows(csv_writer *csv, const run_result *run)
{
    g_autofree char *status =
        run->failure ? g_strconcat("failed: ", run->failure, NULL) : g_strdup("ok");
    /* The letter keeps spreadsheets from rounding it as a number. */
    g_autofree char *checksum = g_strdup_printf("x%016" PRIx64, run->checksum);
    write_key(csv, run);
    csv_text(csv, status);
    write_metrics(csv, run->failure ? NULL : run->value);
    csv_text(csv, run->failure ? "" : checksum);
    csv_integer(csv, run->hindsight);
    csv_end_row(csv);
}

static void timings_header(csv_writer *csv)
{
    csv_text(csv, "partition_s");
}

static void timings_rows(csv_writer *csv, const run_result *run)
{
    write_key(csv, run);
    csv_number(csv, run->failure ? NAN : round(run->partition_s * 1e6) / 1e6);
    csv_end_row(csv);
}

static void steps_header(csv_writer *csv)
{
    csv_text(csv, "frame");
    csv_text(csv, "time_s");
    write_metric_names(csv);
}

static void steps_rows(csv_writer *csv, const run_result *run)
{
    for (size_t s = 0; s < run->step_count; s++) {
        write_key(csv, run);
        csv_integer(csv, (uint64_t)run->steps[s].frame);
        csv_number(csv, run->steps[s].time_s);
        write_metrics(csv, run->steps[s].value);
        csv_end_row(csv);
    }
}

typedef struct run_table {
    void (*header)(csv_writer *csv); /* the columns after the key */
    void (*rows)(csv_writer *csv, const run_result *run);
} run_table;

static crowdcut_status write_table(const results *results, run_table kind, const char *folder,
                                   const char *name, crowdcut_error *err)
{
    csv_writer csv;
    TRY(csv_open(&csv, folder, name, err));
    csv_setting_header(&csv);
    csv_text(&csv, "seed");
    kind.header(&csv);
    csv_end_row(&csv);
    for (size_t r = 0; r < results->run_count; r++)
        kind.rows(&csv, &results->runs[r]);
    return csv_close(&csv, err);
}

crowdcut_status run_tables_write_runs(const results *results, const char *folder, const char *name,
                                      crowdcut_error *err)
{
    return write_table(results, (run_table){runs_header, runs_rows}, folder, name, err);
}

crowdcut_status run_tables_write(const results *results, const char *folder, crowdcut_error *err)
{
    TRY(run_tables_write_runs(results, folder, "runs.csv", err));
    TRY(write_table(results, (run_table){timings_header, timings_rows}, folder, "timings.csv",
                    err));
    return write_table(results, (run_table){steps_header, steps_rows}, folder, "steps.csv", err);
}

static void write_summary_header(csv_writer *out)
{
    static const char *const names[] = {"seeds", "failed", "samples", "p_value"};
    csv_setting_header(out);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        csv_text(out, names[i]);
    for (metric m = 0; m < METRIC_COUNT; m++) {
        g_autofree char *margin = g_strconcat(metric_infos[m].name, "_ci95", NULL);
        csv_text(out, metric_infos[m].name);
        csv_text(out, margin);
    }
    csv_text(out, "hindsight");
    csv_end_row(out);
}

crowdcut_status run_tables_write_summary(const summary *study, const char *folder,
                                         crowdcut_error *err)
{
    csv_writer out;
    TRY(csv_open(&out, folder, "summary.csv", err));
    write_summary_header(&out);
    for (guint i = 0; i < study->configurations->len; i++) {
        const configuration *one = study->configurations->pdata[i];
        csv_setting(&out, one->runs);
        csv_integer(&out, one->run_count);
        csv_integer(&out, one->failures);
        csv_integer(&out, one->samples);
        csv_number(&out, one->p_value);
        for (metric m = 0; m < METRIC_COUNT; m++) {
            csv_number(&out, one->value[m].mean);
            csv_number(&out, one->value[m].margin);
        }
        csv_integer(&out, one->runs->hindsight);
        csv_end_row(&out);
    }
    return csv_close(&out, err);
}
