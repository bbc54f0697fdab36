#include "reports/rank_table.h"

#include <math.h>

#include "partitioners/core/status.h"
#include "plots/chart.h"
#include "scenarios/io/csv.h"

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

typedef struct unit {
    const char *name, *symbol;
    double per_base; /* how many make a second, or a byte */
} unit;

/* These choose the smaller unit for a short run, whose figures would else all round to 0. */
static unit time_unit(const rank_usage *usage, int ranks)
{
    return usage_wall_s(usage, ranks) < 10 ? (unit){"milliseconds", "ms", 1e3}
                                           : (unit){"seconds", "s", 1};
}

static unit traffic_unit(const rank_usage *usage, int ranks, channel which)
{
    return usage_bytes(usage, ranks, which) / ranks < 1000000 ? (unit){"kilobytes", "kB", 1e-3}
                                                              : (unit){"megabytes", "MB", 1e-6};
}

void rank_table_describe(article *out, const rank_usage *usage, int ranks, bool oversubscribed)
{
    const unit time = time_unit(usage, ranks);
    const unit halo = traffic_unit(usage, ranks, CHANNEL_HALO);
    const unit migrants = traffic_unit(usage, ranks, CHANNEL_MIGRATION);
    g_autofree char *clock = g_strconcat(oversubscribed ? "Processor " : "Wall ", time.name, NULL);
    article_add(out, BLOCK_HEADING, "%s by rank and phase, and what each sent", clock);
    article_add(out, BLOCK_TEXT,
                "These times are measured. The speed-up and the overhead are modelled from "
                "counts at the given prices, and need not match them; calibrate measures this "
                "machine's prices.");
    table *rows = article_table(out, "What each rank spent");
    chart *bars = chart_begin(&(chart_options){
        .kind = CHART_BARS, .name = "ranks", .title = "Time by rank and phase", .x_label = clock});
    table_add_column(rows, "rank", 0);
    for (phase p = 0; p < PHASE_START; p++) {
        table_column *column = table_add_column(rows, phase_names[p], 3);
        table_describe(column, time.symbol, phase_helps[p]);
        column->detail = p == PHASE_OUTPUT;
        chart_series(bars, phase_names[p], (int)p);
    }
    table_describe(table_add_column(rows, "halo", 2), halo.symbol, "what the rank sent as halo");
    table_describe(table_add_column(rows, "migrant", 2), migrants.symbol,
                   "what the rank sent as migrating agents");
    table_column *memory = table_add_column(rows, "peak memory", 0);
    table_describe(memory, "MB", NULL);
    memory->detail = true;
    for (int r = 0; r < MIN(ranks, MOST_SHOWN); r++) {
        double spent[PHASE_START];
        table_add_number(rows, r, NAN);
        for (phase p = 0; p < PHASE_START; p++) {
            spent[p] = time.per_base * (oversubscribed ? usage[r].cpu_s : usage[r].wall_s)[p];
            table_add_number(rows, spent[p], NAN);
        }
        table_add_number(rows, halo.per_base * (double)usage[r].bytes[CHANNEL_HALO], NAN);
        table_add_number(rows, migrants.per_base * (double)usage[r].bytes[CHANNEL_MIGRATION], NAN);
        table_add_number(rows, (double)usage[r].peak_memory_bytes / 1e6, NAN);
        g_autofree char *label = g_strdup_printf("rank %d", r);
        chart_bar(bars, label, spent, NAN);
    }
    if (ranks > MOST_SHOWN)
        article_add(out, BLOCK_NOTE, "These are the first %d ranks; ranks.csv has all.",
                    MOST_SHOWN);
    article_figure(out, chart_finish(bars), "Where each rank's time went, after frame 0.");
}
