#include "reports/thesis/finding.h"

#include <math.h>

seed_series series_limit(double value)
{
    return (seed_series){.count = 1, .values = {value}};
}

seed_series series_scaled(seed_series self, double factor)
{
    for (size_t s = 0; s < self.count; s++)
        self.values[s] *= factor;
    return self;
}

estimate series_estimate(const seed_series *self)
{
    return estimate_mean(self->values, self->count);
}

static void expectation_clear(void *self)
{
    g_free(((expectation *)self)->place);
}

static void finding_destroy(void *self)
{
    g_array_unref(((finding *)self)->expectations);
    g_free(self);
}

GPtrArray *findings_create(void)
{
    return g_ptr_array_new_with_free_func(finding_destroy);
}

finding *findings_add(GPtrArray *findings, const char *section, const char *claim,
                      const char *criterion)
{
    finding *self = g_new(finding, 1);
    *self = (finding){section, claim, criterion, g_array_new(FALSE, FALSE, sizeof(expectation)),
                      RULING_UNCLEAR};
    g_array_set_clear_func(self->expectations, expectation_clear);
    g_ptr_array_add(findings, self);
    return self;
}

static void repeat_limit(seed_series *self, size_t count)
{
    while (!self->name && self->count < count)
        self->values[self->count++] = self->values[0];
}

void finding_expect(finding *self, const char *place, seed_series low, seed_series high)
{
    repeat_limit(&low, high.count);
    repeat_limit(&high, low.count);
    const expectation added = {g_strdup(place), low, high, NAN, RULING_UNCLEAR};
    g_array_append_val(self->expectations, added);
}

static double gap(const expectation *self)
{
    return series_estimate(&self->high).mean - series_estimate(&self->low).mean;
}

/* Where several seeds give the same two numbers, nothing is left to chance. */
static double raw_p_value(const expectation *self)
{
    if (self->low.count < 2 || isnan(gap(self)))
        return NAN;
    const double p_value = paired_p_value(self->low.values, self->high.values, self->low.count);
    return isnan(p_value) ? 0 : p_value;
}

void finding_judge(finding *self)
{
    const guint count = self->expectations->len;
    expectation *all = (void *)self->expectations->data;
    g_autofree double *p_values = g_new(double, count);
    for (guint e = 0; e < count; e++)
        p_values[e] = raw_p_value(&all[e]);
    holm_adjust(p_values, count);
    self->ruling = count ? RULING_HOLDS : RULING_UNCLEAR;
    for (guint e = 0; e < count; e++) {
        all[e].p_value = p_values[e];
        if (p_values[e] < SIGNIFICANCE_LEVEL)
            all[e].ruling = gap(&all[e]) > 0 ? RULING_HOLDS : RULING_FAILS;
        self->ruling = MAX(self->ruling, all[e].ruling);
    }
}
