#include "harness/study/plan.h"

#include <math.h>

#include "scenarios/given.h"

/* A batch is what an interruption loses, and all its runs are in memory together. */
enum { MAX_RUNS = 48, MAX_RUNS_BYTES = 600000000 };

/* Rough, and rounded up from what the built-in partitioners take. */
enum { WORKER_BYTES = 30000000, MOVED_AGENT_BYTES = 350, AGENT_BYTES = 60, SECTOR_BYTES = 240 };

/* What making a scenario's movement takes, and decoding a trace's, in runs of typical cost. */
static const double SCENARIO_EFFORT = 8;
static const double TRACE_EFFORT = 1;

static const study_source *source_of(const study *study, guint run)
{
    return study_source_at(study, study_state_at(study, run)->source);
}

static double movement_effort(const study_source *source)
{
    return source->seeded ? SCENARIO_EFFORT : TRACE_EFFORT;
}

static double effort(const study *study, guint run, double runs)
{
    const run_state *state = study_state_at(study, run);
    const study_source *source = source_of(study, run);
    const int64_t frames = state->stretch.frames
                               ? state->stretch.frames
                               : study_source_result_at(study, state->source)->frames;
    return (double)(frames + 1) * plan_frame_effort((double)source->peak_agents) *
           (movement_effort(source) + runs);
}

/* Without the movement, which they share. */
static double runs_bytes(const study *study, const GArray *runs)
{
    double bytes = 0;
    for (guint i = 0; i < runs->len; i++) {
        const run_result *run = study_run_at(study, g_array_index(runs, guint, i));
        const study_source *source = source_of(study, g_array_index(runs, guint, i));
        crowdcut_world world = source->world;
        int cells[CROWDCUT_MAX_AXES] = {0};
        world.sector_size = run->sector_size;
        crowdcut_world_measure_axes(&world, cells, NULL);
        bytes += AGENT_BYTES * (double)source->peak_agents +
                 SECTOR_BYTES * (double)cells[0] * cells[1] * cells[2];
    }
    return bytes;
}

planned_batch *planned_batch_create(const study *study, const guint *runs, guint count)
{
    planned_batch *self = g_new0(planned_batch, 1);
    self->runs = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(guint)), runs, count);
    self->effort = effort(study, runs[0], count);
    self->bytes = WORKER_BYTES + runs_bytes(study, self->runs) +
                  MOVED_AGENT_BYTES * (double)source_of(study, runs[0])->peak_agents;
    return self;
}

void planned_batch_destroy(void *self)
{
    g_array_unref(((planned_batch *)self)->runs);
    g_free(self);
}

static char *movement_key(const study *study, guint run)
{
    const run_state *state = study_state_at(study, run);
    const study_source *source = source_of(study, run);
    const run_result *result = study_run_at(study, run);
    /* See given_choose_frames. */
    const bool is_apart = source->adds_frames && g_str_equal(result->algorithm, given_type.name);
    return g_strdup_printf(
        "%zu %" G_GUINT64_FORMAT " %d %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s", state->source,
        source->seeded ? result->seed : 0, source->grows_with_ranks ? result->ranks : 0,
        state->stretch.first, state->stretch.frames, is_apart ? result->partitioner : "");
}

/* An array of the missing runs for each movement. */
static GPtrArray *group_by_movement(const study *study)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint run = 0; run < study->runs->len; run++) {
        if (study_state_at(study, run)->done)
            continue;
        g_autofree char *key = movement_key(study, run);
        GArray *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            group = g_array_new(FALSE, FALSE, sizeof(guint));
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_key, g_steal_pointer(&key), group);
        }
        g_array_append_val(group, run);
    }
    return groups;
}

/* Each further batch repeats the movement, so there are only as many as memory demands, or as share
 * out runs that outweigh it. */
static guint count_batches(const study *study, const GArray *group, double share, int slots)
{
    const study_source *source = source_of(study, g_array_index(group, guint, 0));
    const double needed =
        ceil(fmax((double)group->len / MAX_RUNS, runs_bytes(study, group) / MAX_RUNS_BYTES));
    const double sharers = fmax(1, round(share * slots));
    const double even = sharers * ceil(needed / sharers);
    const double worthwhile = ceil(group->len / movement_effort(source));
    return (guint)fmin(group->len, fmax(needed, fmin(even, worthwhile)));
}

static int longest_first(const void *a, const void *b, void *unused)
{
    (void)unused;
    const double difference =
        ((const planned_batch *)b)->effort - ((const planned_batch *)a)->effort;
    return (difference > 0) - (difference < 0);
}

static double group_effort(const study *study, const GArray *group)
{
    return effort(study, g_array_index(group, guint, 0), group->len);
}

GQueue *plan_batches(const study *study, int slots)
{
    g_autoptr(GPtrArray) groups = group_by_movement(study);
    double total = 0;
    for (guint g = 0; g < groups->len; g++)
        total += group_effort(study, groups->pdata[g]);

    GQueue *batches = g_queue_new();
    for (guint g = 0; g < groups->len; g++) {
        const GArray *group = groups->pdata[g];
        const guint count = count_batches(study, group, group_effort(study, group) / total, slots);
        /* Neighbouring runs cost about the same, so they are dealt out in turn, to and fro. */
        g_autofree guint *dealt = g_new(guint, group->len / count + 1);
        for (guint b = 0; b < count; b++) {
            guint size = 0;
            for (guint round = 0; round * count < group->len; round++) {
                const guint i = round * count + (round % 2 ? count - 1 - b : b);
                if (i < group->len)
                    dealt[size++] = g_array_index(group, guint, i);
            }
            g_queue_push_tail(batches, planned_batch_create(study, dealt, size));
        }
    }
    g_queue_sort(batches, longest_first, NULL);
    return batches;
}
