/* An agent may stand twice in a frame if both rows say the same, or if a restart repeats the frame.
 * A restart begins after the trace does, with the agents about where they were, and its rows
 * replace the older ones. Any other overlap means that two runs were mixed. */
#include "scenarios/traces/foreign/overlap.h"

#include "partitioners/core/status.h"
#include "scenarios/traces/ids.h"

/* As shares of the extent. A simulator may drift between its restart file and its next dump. */
static const double DRIFT_OF_STEPS = 0.02, DRIFT_OF_OTHERS = 1e-4;

static const char *const PLACES[] = {"in frame", "at step", "at time"};

static crowdcut_status fail_duplicate(const reading *self, const row *a, const row *b,
                                      crowdcut_error *err)
{
    const part *one = reading_part_of(self, a->line);
    const part *other = reading_part_of(self, b->line);
    const char *advice = self->id_advice;
    if (one->file != other->file)
        advice = "these files are no parts of one run, so name the files of each run alone";
    else if (one != other)
        advice = "the steps start again, as in a file that holds several runs, so pick one with "
                 "--run 1, --run 2, ...";
    else if (!advice)
        advice = "remove one, give each agent its own id, or split a file that holds several runs";
    g_autofree char *id = reading_spell_id(self, a->id);
    const line_list both = {2, {MIN(a->line, b->line), MAX(a->line, b->line)}};
    g_autofree char *lines = reading_spell_lines(self, &both);
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "duplicate id %s %s %.15g, on %s; %s", id,
                         PLACES[self->stamps], a->stamp, lines, advice);
}

static double distance(const row *a, const row *b)
{
    return fmax(fmax(fabs(a->x - b->x), fabs(a->y - b->y)), fabs(a->z - b->z));
}

static bool most_twins_agree(const reading *self, const row *rows, guint count)
{
    const double drift = extent_length(&self->extent) *
                         (self->stamps == STAMP_STEP ? DRIFT_OF_STEPS : DRIFT_OF_OTHERS);
    int64_t balance = 0;
    for (guint i = 1; i < count; i++)
        if (rows[i].id == rows[i - 1].id)
            balance += distance(&rows[i], &rows[i - 1]) <= drift ? 1 : -1;
    return balance > 0;
}

/* Leaves in *kept the row that counts. */
static crowdcut_status choose_twin(reading *self, row *kept, const row *twin, bool most_agree,
                                   crowdcut_error *err)
{
    part *one = reading_part_of(self, kept->line);
    part *other = reading_part_of(self, twin->line);
    if (one == other) {
        if (distance(kept, twin) > 0 || kept->weight != twin->weight || kept->rank != twin->rank)
            return fail_duplicate(self, kept, twin, err);
        line_list_add(&self->repeated, MAX(kept->line, twin->line));
        return CROWDCUT_OK;
    }
    part *later = other->first_stamp > one->first_stamp ? other : one;
    later->is_restart |= most_agree && later->first_stamp > self->first_stamp;
    if (!later->is_restart)
        return fail_duplicate(self, kept, twin, err);
    *kept = later == one ? *kept : *twin;
    self->replaced_rows++;
    return CROWDCUT_OK;
}

static crowdcut_status drop_twins(reading *self, GArray *rows, crowdcut_error *err)
{
    row *at = rows_of(rows);
    guint kept = 1;
    while (kept < rows->len && at[kept].id != at[kept - 1].id)
        kept++;
    if (kept >= rows->len)
        return CROWDCUT_OK;
    const bool most_agree = most_twins_agree(self, at, rows->len);
    const int64_t replaced = self->replaced_rows;
    for (guint i = kept; i < rows->len; i++)
        if (at[i].id == at[kept - 1].id)
            TRY(choose_twin(self, &at[kept - 1], &at[i], most_agree, err));
        else
            at[kept++] = at[i];
    g_array_set_size(rows, kept);
    self->replaced_frames += self->replaced_rows > replaced;
    return CROWDCUT_OK;
}

crowdcut_status reading_take_frame(reading *self, GArray *rows, double *stamp, crowdcut_error *err)
{
    TRY(spool_take_frame(self->spool, rows, err));
    row *at = rows_of(rows);
    *stamp = rows->len > 0 && at->stamp < self->end_stamp ? at->stamp : INFINITY;
    const bool has_parts = self->parts->len > 1;
    guint present = 0;
    for (guint i = 0; i < rows->len && *stamp < INFINITY; i++)
        if (!isnan(at[i].x) &&
            !(has_parts && *stamp >= reading_part_of(self, at[i].line)->end_stamp) && present++ < i)
            at[present - 1] = at[i];
    g_array_set_size(rows, present);
    for (guint i = 0; i < present && g_hash_table_size(self->real_ids) > 0; i++)
        at[i].id = GPOINTER_TO_SIZE(g_hash_table_lookup(self->real_ids, ID_KEY(at[i].id)));
    rows_sort(rows, BY_ID);
    return drop_twins(self, rows, err);
}
