#include "reports/study/summary_csv.h"

#include "partitioners/core/status.h"
#include "reports/run_tables.h"

static void write_header(csv_writer *out)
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
    csv_end_row(out);
}

crowdcut_status summary_csv_write(const summary *study, const char *folder, crowdcut_error *err)
{
    csv_writer out;
    TRY(csv_open(&out, folder, "summary.csv", err));
    write_header(&out);
    for (guint i = 0; i < study->entrants->len; i++) {
        const entrant *one = study->entrants->pdata[i];
        csv_setting(&out, one->runs);
        csv_integer(&out, one->run_count);
        csv_integer(&out, one->failures);
        csv_integer(&out, one->samples);
        csv_number(&out, one->p_value);
        for (metric m = 0; m < METRIC_COUNT; m++) {
            csv_number(&out, one->value[m].mean);
            csv_number(&out, one->value[m].margin);
        }
        csv_end_row(&out);
    }
    return csv_close(&out, err);
}
