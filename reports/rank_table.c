#include "reports/rank_table.h"

#include <math.h>

#include "partitioners/core/status.h"
#include "plots/chart.h"
#include "reports/csv.h"

enum { MOST_SHOWN = 32 };

static void write_header(csv_writer *csv)
{
    fputs("rank", csv->file);
    for (phase p = 0; p < PHASE_COUNT; p++)
        fprintf(csv->file, ",%s_s,%s_cpu_s", phase_names[p], phase_names[p]);
    for (channel c = 0; c < CHANNEL_COUNT; c++)
        fprintf(csv->file, ",%s_bytes,%s_messages", channel_names[c], channel_names[c]);
    fputs(",peak_memory_bytes\n", csv->file);
}

static double to_microsecond(double seconds)
{
    return round(seconds * 1e6) / 1e6;
}

crowdcut_status rank_table_write(const rank_usage *usage, int ranks, const char *folder,
                                 crowdcut_error *err)
{
    csv_writer csv;
    TRY(csv_open(&csv, folder, "ranks.csv", err));
    write_header(&csv);
    for (int r = 0; r < ranks; r++) {
        csv_integer(&csv, (uint64_t)r);
        for (phase p = 0; p < PHASE_COUNT; p++) {
            csv_number(&csv, to_microsecond(usage[r].wall_s[p]));
            csv_number(&csv, to_microsecond(usage[r].cpu_s[p]));
        }
        for (channel c = 0; c < CHANNEL_COUNT; c++) {
            csv_integer(&csv, (uint64_t)usage[r].bytes[c]);
            csv_integer(&csv, (uint64_t)usage[r].messages[c]);
        }
        csv_integer(&csv, (uint64_t)usage[r].peak_memory_bytes);
        csv_end_row(&csv);
    }
    return csv_close(&csv, err);
}

void rank_table_describe(article *out, const rank_usage *usage, int ranks, bool oversubscribed)
{
    const char *clock = oversubscribed ? "Processor seconds" : "Wall seconds";
    article_add(out, BLOCK_HEADING, "%s by rank and phase, and MB sent", clock);
    table *rows = article_table(out, "What each rank spent");
    chart *bars = chart_begin(&(chart_options){
        .kind = CHART_BARS, .name = "ranks", .title = "Time by rank and phase", .x_label = clock});
    table_add_column(rows, "rank", 0);
    for (phase p = 0; p < PHASE_START; p++) {
        table_add_column(rows, phase_names[p], 3)->detail = p == PHASE_OUTPUT;
        chart_series(bars, phase_names[p], (int)p);
    }
    table_add_column(rows, "halo MB", 2);
    table_add_column(rows, "migrant MB", 2);
    table_add_column(rows, "peak memory MB", 0)->detail = true;
    for (int r = 0; r < MIN(ranks, MOST_SHOWN); r++) {
        const double *seconds = oversubscribed ? usage[r].cpu_s : usage[r].wall_s;
        table_add_number(rows, r, NAN);
        for (phase p = 0; p < PHASE_START; p++)
            table_add_number(rows, seconds[p], NAN);
        table_add_number(rows, (double)usage[r].bytes[CHANNEL_HALO] / 1e6, NAN);
        table_add_number(rows, (double)usage[r].bytes[CHANNEL_MIGRATION] / 1e6, NAN);
        table_add_number(rows, (double)usage[r].peak_memory_bytes / 1e6, NAN);
        g_autofree char *label = g_strdup_printf("rank %d", r);
        chart_bar(bars, label, seconds, NAN);
    }
    if (ranks > MOST_SHOWN)
        article_add(out, BLOCK_NOTE, "These are the first %d ranks; ranks.csv has all.",
                    MOST_SHOWN);
    article_figure(out, chart_finish(bars), "Where each rank's time went, after frame 0.");
}
