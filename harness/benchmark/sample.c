#include "harness/benchmark/sample.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "metrics/statistics/estimate.h"

/* With two movements, an interval would span many powers of ten. */
enum { FEWEST_TESTED = 3 };

sample sample_create(void)
{
    return (sample){g_array_new(FALSE, FALSE, sizeof(double)),
                    g_array_new(FALSE, FALSE, sizeof(double)), g_ptr_array_new()};
}

void sample_clear(sample *self)
{
    g_array_unref(self->ratios);
    g_array_unref(self->savings);
    g_ptr_array_unref(self->movements);
}

void sample_add(sample *self, const benchmark_case *in, double peer, double subject)
{
    if (!isfinite(peer))
        return;
    const double ratio = benchmark_ratio(peer, subject);
    const double saving = 100 * (1 - (1 + subject) / (1 + peer));
    g_array_append_val(self->ratios, ratio);
    g_array_append_val(self->savings, saving);
    g_ptr_array_add(self->movements,
                    (void *)study_source_at(in->subject.study, in->subject.source)->opens_as);
}

static double median(const GArray *values)
{
    g_autofree double *sorted = g_memdup2(values->data, values->len * sizeof *sorted);
    return gsl_stats_median(sorted, 1, values->len);
}

sample_summary sample_summarise(const sample *self)
{
    const double *ratios = (const void *)self->ratios->data;
    const guint count = self->ratios->len;
    g_autofree double *logarithms = g_new0(double, count);
    g_autofree double *cases = g_new0(double, count);
    for (guint r = 0, first = 0; r < count; r++) {
        g_ptr_array_find(self->movements, self->movements->pdata[r], &first);
        logarithms[first] += log(ratios[r]);
        cases[first]++;
    }
    size_t movements = 0;
    for (guint r = 0; r < count; r++)
        if (cases[r] > 0)
            logarithms[movements++] = logarithms[r] / cases[r];
    g_autofree double *even = g_new0(double, movements);
    const double worst = gsl_stats_min(ratios, 1, count);
    const estimate found =
        worst > 0 ? estimate_mean(logarithms, movements) : (estimate){-INFINITY, NAN};
    const bool tested = worst > 0 && movements >= FEWEST_TESTED;
    return (sample_summary){exp(found.mean),
                            tested ? exp(found.mean - found.margin) : NAN,
                            tested ? exp(found.mean + found.margin) : NAN,
                            tested ? paired_p_value(logarithms, even, movements) : NAN,
                            median(self->ratios),
                            worst,
                            median(self->savings),
                            gsl_stats_min((const void *)self->savings->data, 1, count)};
}

void sample_add_columns(table *rows)
{
    table_describe(table_add_column(rows, "mean", 2), NULL,
                   "the geometric mean of the ratios, in which each movement counts alike");
    table_describe(table_add_column(rows, "95% interval", 0), NULL,
                   "of that mean, over the movements");
    table_describe(table_add_column(rows, "p", 3), NULL,
                   "of a paired t test against a ratio of 1, over the movements");
    table_add_column(rows, "median", 2);
    table_add_column(rows, "worst", 2);
    table_describe(table_add_column(rows, "saved", 1), "%", "the median of the tick time saved");
    table_describe(table_add_column(rows, "least", 1), "%", "the worst of the tick time saved");
}

void sample_add_cells(table *rows, const sample_summary *found)
{
    table_add_number(rows, found->mean, NAN);
    if (isnan(found->low))
        table_add_number(rows, NAN, NAN);
    else
        table_add_text(rows, "%.2f to %.2f", found->low, found->high);
    const double rest[] = {found->p_value, found->median, found->worst, found->median_saving,
                           found->worst_saving};
    for (size_t v = 0; v < G_N_ELEMENTS(rest); v++)
        table_add_number(rows, isfinite(rest[v]) ? rest[v] : NAN, NAN);
}
