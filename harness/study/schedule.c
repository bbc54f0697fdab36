#include "harness/study/passes.h"

#include "harness/cli/progress.h"
#include "harness/study/inputs.h"
#include "harness/study/plan.h"
#include "partitioners/core/status.h"

typedef struct scheduler {
    study *study;
    pool *pool;
    batch_terms terms;
    GQueue *waiting;
    planned_batch **running; /* by slot */
    int running_count;
} scheduler;

/* A batch that has the machine to itself always fits. */
static bool has_room(const scheduler *self, int slot)
{
    const int cores = pool_local_size(self->pool);
    double taken = 0;
    for (int other = 0; other < cores; other++)
        taken += self->running[other] ? self->running[other]->bytes : 0;
    const planned_batch *next = g_queue_peek_head(self->waiting);
    return slot >= cores || taken == 0 || taken + next->bytes <= pool_local_bytes(self->pool);
}

static void submit(scheduler *self, int slot)
{
    const study *study = self->study;
    /* Cores that no other batch will need go to the movement. */
    const int unfinished = (int)self->waiting->length + self->running_count;
    const int cores = pool_local_size(self->pool);
    self->terms.threads = slot < cores ? CLAMP(cores / unfinished, 1, study->options.threads) : 1;

    const planned_batch *planned = self->running[slot] = g_queue_pop_head(self->waiting);
    self->running_count++;
    const guint count = planned->runs->len;
    g_autofree batch_run *runs = g_new0(batch_run, count);
    g_autofree const char **partitioners = g_new(const char *, count);
    for (guint i = 0; i < count; i++) {
        const guint number = planned_run(planned, i);
        const run_result *run = study_run_at(study, number);
        runs[i] = (batch_run){number,     run->seed,     run->sector_size,
                              run->view,  run->interval, run->linger,
                              run->ranks, run->every,    study_state_at(study, number)->filmed};
        partitioners[i] = run->partitioner;
    }
    const run_state *state = study_state_at(study, planned_run(planned, 0));
    self->terms.stretch = state->stretch;
    self->terms.costs = *study_costs(study, state->source);
    pool_submit(self->pool, slot,
                &(batch){.terms = self->terms,
                         .settings = &study_source_at(study, state->source)->settings,
                         .source = study_source_at(study, state->source)->opens_as,
                         .journal = study->journal,
                         .assignments = study->assignments ? study->assignments : "",
                         .run_count = count,
                         .runs = runs,
                         .partitioners = partitioners});
}

static planned_batch *retry(scheduler *self, const guint *runs, guint count)
{
    if (count == 0)
        return NULL;
    planned_batch *again = planned_batch_create(self->study, runs, count);
    g_queue_push_head(self->waiting, again);
    return again;
}

/* A crash counts against a run only once it has recurred with that run alone, since a neighbour may
 * have spoilt the memory, or somebody may have killed the worker. */
static crowdcut_status assign_blame(scheduler *self, planned_batch *ended,
                                    const batch_outcome *outcome, crowdcut_error *err)
{
    GArray *runs = ended->runs;
    const int suspect = runs->len == 1 ? 0 : outcome->suspect;
    if (suspect == CROWDCUT_NONE) {
        retry(self, &g_array_index(runs, guint, 0), runs->len / 2);
        retry(self, &g_array_index(runs, guint, runs->len / 2), runs->len - runs->len / 2);
        return CROWDCUT_OK;
    }
    const guint run = planned_run(ended, (guint)suspect);
    g_array_remove_index(runs, (guint)suspect);
    retry(self, (const void *)runs->data, runs->len);
    if (outcome->ending == BATCH_CRASHED && !ended->suspected) {
        retry(self, &run, 1)->suspected = true;
        return CROWDCUT_OK;
    }
    TRY(journal_store(self->study->journal, run, &(run_result){.failure = outcome->reason.message},
                      &(journal_note){0}, err));
    study_collect(self->study, run);
    return CROWDCUT_OK;
}

static crowdcut_status conclude(scheduler *self, planned_batch *ended, const batch_outcome *outcome,
                                crowdcut_error *err)
{
    if (outcome->ending == BATCH_STOPPED)
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "%s", outcome->reason.message);
    if (outcome->ending != BATCH_DONE)
        return assign_blame(self, ended, outcome, err);
    for (guint i = 0; i < ended->runs->len; i++)
        if (!study_collect(self->study, planned_run(ended, i)))
            return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM,
                                 "a worker's results did not reach %s; put the results folder on a "
                                 "file system that all nodes share",
                                 self->study->journal);
    return CROWDCUT_OK;
}

static double effort_left(const scheduler *self)
{
    double left = 0;
    for (const GList *each = self->waiting->head; each; each = each->next)
        left += ((const planned_batch *)each->data)->effort;
    for (int slot = 0; slot < pool_size(self->pool); slot++)
        if (self->running[slot])
            left += self->running[slot]->effort * (1 - pool_progress(self->pool, slot));
    return left;
}

static crowdcut_status work_through(scheduler *self, progress *shown, crowdcut_error *err)
{
    const double total = effort_left(self);
    while (self->running_count > 0 || self->waiting->length > 0) {
        for (int slot = 0; slot < pool_size(self->pool) && self->waiting->length > 0; slot++)
            if (!self->running[slot] && has_room(self, slot)) {
                TRY(inputs_check_unchanged(self->study->inputs, err));
                submit(self, slot);
            }
        if (progress_is_due(shown))
            progress_show(shown, 1 - effort_left(self) / total);
        batch_outcome outcome;
        const int slot = pool_poll(self->pool, &outcome);
        if (slot == CROWDCUT_NONE)
            continue;
        const crowdcut_status status = conclude(self, self->running[slot], &outcome, err);
        g_clear_pointer(&self->running[slot], planned_batch_destroy);
        self->running_count--;
        TRY(status);
    }
    return CROWDCUT_OK;
}

crowdcut_status schedule_study(study *study, pool *pool, const char *label, crowdcut_error *err)
{
    scheduler self = {
        .study = study,
        .pool = pool,
        .terms = {.step_s = study->settings->step_s, .timeout_s = study->settings->timeout_s}};
    for (guint run = 0; run < study->runs->len; run++)
        study_collect(study, run);
    self.waiting = plan_batches(study, pool_size(pool));
    self.running = g_new0(planned_batch *, (gsize)pool_size(pool));

    progress shown = progress_start(label);
    const crowdcut_status status = work_through(&self, &shown, err);
    progress_end(&shown);
    pool_cancel(pool);
    for (int slot = 0; slot < pool_size(pool); slot++)
        g_clear_pointer(&self.running[slot], planned_batch_destroy);
    g_free(self.running);
    g_queue_free_full(self.waiting, planned_batch_destroy);
    return status;
}
