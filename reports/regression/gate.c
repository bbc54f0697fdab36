#include "reports/regression/gate.h"

#include <math.h>

#include "metrics/statistics/summary.h"
#include "plots/words.h"

/* runs.csv holds twelve digits. */
static const double ROUNDING = 1e-10;

static bool numbers_differ(double before, double now)
{
    return fabs(now - before) > ROUNDING * fmax(1, fabs(before));
}

/* Lengths are named only in a baseline that varies them on a source. */
static bool varies_lengths(const run_result *runs, size_t count)
{
    for (size_t r = 1; r < count; r++)
        if (g_str_equal(runs[r].source, runs[r - 1].source) &&
            (runs[r].sector_size != runs[r - 1].sector_size || runs[r].view != runs[r - 1].view))
            return true;
    return false;
}

static char *describe_setting(const run_result *run, bool lengths)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s on %d rank%s, ", run->partitioner, run->ranks,
                    run->ranks == 1 ? "" : "s");
    if (run->interval > 0)
        g_string_append_printf(text, "interval %.12g", run->interval);
    else
        g_string_append_printf(text, "every %d", run->every);
    if (lengths)
        g_string_append_printf(text, ", sectors %.12g, view %.12g", run->sector_size, run->view);
    return g_string_free(text, FALSE);
}

/* NULL if all defaults resolve as they did. */
static char *describe_new_defaults(const run_result *before, const run_result *now)
{
    GString *text = g_string_new(NULL);
    if (now->every != before->every)
        g_string_append_printf(text, "; the interval is now %d", now->every);
    if (!g_str_equal(now->params, before->params))
        g_string_append_printf(text, "; the parameters were '%s' and are now '%s'", before->params,
                               now->params);
    if (numbers_differ(before->sector_size, now->sector_size) ||
        numbers_differ(before->view, now->view))
        g_string_append_printf(text, "; the sector size is now %g and the view %g",
                               now->sector_size, now->view);
    char *described = text->len ? g_strdup(text->str + 2) : NULL;
    g_string_free(text, TRUE);
    return described;
}

/* The first of the gravest remarks stays. */
static void remark(gate_case *self, gate_outcome outcome, const char *text)
{
    if (!text || outcome <= self->outcome)
        return;
    g_free(self->remark);
    self->remark = words_clean(text);
    self->outcome = outcome;
}

static void add_seed(gate_case *self, const run_result *before, const run_result *now)
{
    if (now->failure) {
        remark(self, now->source ? GATE_FAILED : GATE_MISSING, now->failure);
    } else if (before->failure) {
        remark(self, GATE_MOVED, "it failed in the baseline, and now finishes");
    } else if (before->checksum != now->checksum) {
        remark(self, GATE_INCOMPARABLE, "the movement's checksum has changed");
    } else {
        g_autofree char *defaults = describe_new_defaults(before, now);
        remark(self, GATE_MOVED, defaults);
        self->seeds++;
        for (int m = 0; m < TOLERANCE_METRICS; m++) {
            self->before[m] += (before->value[m] - self->before[m]) / (double)self->seeds;
            self->now[m] += (now->value[m] - self->now[m]) / (double)self->seeds;
        }
    }
}

gate_outcome gate_metric(const gate *self, const gate_case *one, metric which)
{
    if (one->outcome > GATE_WORSE || !numbers_differ(one->before[which], one->now[which]))
        return GATE_SAME;
    return tolerances_exceeded(&self->tolerances, which, one->before[which], one->now[which])
               ? GATE_WORSE
               : GATE_MOVED;
}

static void case_destroy(void *data)
{
    gate_case *self = data;
    g_free(self->source);
    g_free(self->setting);
    g_free(self->remark);
    g_free(self);
}

static gate_case *case_of(gate *self, GHashTable *by_key, const run_result *run, bool lengths)
{
    g_autofree char *in_full = describe_setting(run, true);
    g_autofree char *key = g_strconcat(run->source, "\n", in_full, NULL);
    gate_case *one = g_hash_table_lookup(by_key, key);
    if (!one) {
        g_autofree char *setting = describe_setting(run, lengths);
        one = g_new(gate_case, 1);
        *one = (gate_case){.source = words_clean(source_title(run->source)),
                           .setting = words_clean(setting)};
        g_ptr_array_add(self->cases, one);
        g_hash_table_insert(by_key, g_steal_pointer(&key), one);
    }
    return one;
}

gate *gate_judge(const run_result *before, const run_result *now, size_t count,
                 const tolerances *limits)
{
    gate *self = g_new(gate, 1);
    *self = (gate){.tolerances = *limits,
                   .cases = g_ptr_array_new_with_free_func(case_destroy),
                   .notes = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const bool lengths = varies_lengths(before, count);
    for (size_t r = 0; r < count; r++)
        add_seed(case_of(self, by_key, &before[r], lengths), &before[r], &now[r]);

    for (guint c = 0; c < self->cases->len; c++) {
        gate_case *one = self->cases->pdata[c];
        for (int m = 0; m < TOLERANCE_METRICS; m++)
            one->outcome = MAX(one->outcome, gate_metric(self, one, (metric)m));
        self->counts[one->outcome]++;
    }
    return self;
}

void gate_destroy(gate *self)
{
    g_ptr_array_unref(self->cases);
    g_ptr_array_unref(self->notes);
    g_free(self);
}

size_t gate_count_from(const gate *self, gate_outcome least)
{
    size_t count = 0;
    for (gate_outcome outcome = least; outcome < GATE_OUTCOMES; outcome++)
        count += self->counts[outcome];
    return count;
}
