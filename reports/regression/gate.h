/* Judges reruns against the runs of a baseline. */
#pragma once

#include <glib.h>

#include "metrics/results.h"
#include "reports/regression/tolerance.h"

/* From harmless to grave. Those from GATE_WORSE on fail the gate. */
typedef enum gate_outcome {
    GATE_SAME,
    GATE_MOVED,
    GATE_WORSE,
    GATE_INCOMPARABLE, /* the movement differs */
    GATE_FAILED,
    GATE_MISSING,
    GATE_OUTCOMES
} gate_outcome;

/* The runs that differ only in their seed. */
typedef struct gate_case {
    char *source, *setting; /* fit to show */
    gate_outcome outcome;
    char *remark; /* why it cannot be compared, or which default changed; may be NULL */
    size_t seeds; /* that finished both times, and make the means */
    double before[TOLERANCE_METRICS], now[TOLERANCE_METRICS];
} gate_case;

typedef struct gate {
    tolerances tolerances;
    GPtrArray *cases;
    GPtrArray *notes; /* owned text about the whole baseline, to which the caller adds */
    size_t counts[GATE_OUTCOMES];
} gate;

/* now[i] is the rerun of before[i]. One that could not be set up has a failure and no source. The
 * caller owns the result. */
gate *gate_judge(const run_result *before, const run_result *now, size_t count,
                 const tolerances *limits);
void gate_destroy(gate *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gate, gate_destroy)

/* GATE_SAME, GATE_MOVED or GATE_WORSE. */
gate_outcome gate_metric(const gate *self, const gate_case *one, metric which);

/* How many cases have this outcome or a graver one. */
size_t gate_count_from(const gate *self, gate_outcome least);
