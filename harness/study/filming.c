#include "harness/study/passes.h"

#include "metrics/statistics/summary.h"
#include "plots/study/maps.h"

/* Whether its first seed has to be made again. */
static bool ask_for_film(study *self, const configuration *one)
{
    const size_t run = one ? (size_t)(one->runs - study_run_at(self, 0)) : 0;
    run_state *state = study_state_at(self, run);
    if (!one || state->filmed)
        return false;
    journal_forget(self->journal, run);
    state->filmed = true;
    state->done = false;
    return true;
}

crowdcut_status filming_complete(study *self, guint first, pool *pool, crowdcut_error *err)
{
    results all = study_results(self);
    all.runs += first;
    all.run_count -= first;
    g_autoptr(summary) judged = summary_create(&all);
    bool asked = false;
    for (guint c = 0; c < MIN(judged->cases->len, MOST_FILMED_CASES); c++) {
        const verdict *found = ((const study_case *)judged->cases->pdata[c])->verdicts;
        for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++) {
            asked |= ask_for_film(self, found[level].leader);
            asked |= ask_for_film(self, found[level].runner_up);
        }
    }
    return asked ? schedule_study(self, pool, "filming the winners", err) : CROWDCUT_OK;
}
