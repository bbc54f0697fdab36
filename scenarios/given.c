#include "scenarios/given.h"

#include <inttypes.h>

#include "partitioners/core/status.h"
#include "scenarios/boxes.h"
#include "scenarios/partition/file.h"
#include "scenarios/traces/foreign/overlap.h"
#include "scenarios/traces/formats/formats.h"
#include "scenarios/traces/ids.h"

enum { PARAM_FILE, PARAM_RANKS, PARAM_FIRST };

typedef struct given {
    source_options options;
    reading file;
    GArray *rows; /* of the file's present frame; NULL without a file */
    double frame_number;
    partition *partition; /* in place of all the above, for a file of sectors or boxes */
} given;

static crowdcut_status given_start(void *state, const crowdcut_setup *setup, crowdcut_error *err)
{
    given *self = state;
    if (!*setup->path)
        return CROWDCUT_OK;
    if (partition_file_level(setup->path) != CROWDCUT_LEVEL_AGENTS)
        return fail_within(err, partition_load(setup->path, &self->partition, err), setup->path);
    self->rows = rows_new();
    self->frame_number = -1;
    crowdcut_status status = reading_open(&self->file, setup->path, &self->options, err);
    if (status == CROWDCUT_OK)
        status = read_assignments(&self->file, err);
    return fail_within(err, status, setup->path);
}

static crowdcut_status fail_rank(const given *self, const crowdcut_call *call, uint64_t id,
                                 int rank, crowdcut_error *err)
{
    const bool spelt =
        id < FIRST_TEXT_ID || (self->rows && g_hash_table_contains(self->file.labels, ID_KEY(id)));
    g_autofree char *name =
        self->rows ? reading_spell_id(&self->file, id) : g_strdup_printf("%" PRIu64, id);
    g_autofree char *agent =
        spelt ? g_strconcat("id ", name, NULL) : g_strdup("an agent with a text id");
    const char *origin = self->rows ? call->setup->path : "the trace";
    const int first = (int)call->setup->params[PARAM_FIRST];
    if (rank < 0)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s has no rank for %s in frame %" PRId64 "; every agent needs one in "
                             "every frame, and frames count from 0",
                             origin, agent, call->frame);
    return crowdcut_fail(
        err, CROWDCUT_ERR_INPUT,
        "%s puts %s on rank %d in frame %" PRId64 ", but ranks run from %d to %d; "
        "give --ranks as your program had them, and :first=1 only if it counts from 1",
        origin, agent, rank, call->frame, first, first + call->setup->ranks - 1);
}

/* Both lists ascend by id. Rows for agents that are not there do no harm. */
static crowdcut_status ranks_from_file(given *self, const crowdcut_call *call, int *owner,
                                       crowdcut_error *err)
{
    const double wanted = (double)call->frame;
    while (self->frame_number < wanted)
        TRY(fail_within(err, reading_take_frame(&self->file, self->rows, &self->frame_number, err),
                        call->setup->path));
    const row *rows = rows_of(self->rows);
    const guint count = self->frame_number == wanted ? self->rows->len : 0;
    guint at = 0;
    for (int i = 0; i < call->items.count; i++) {
        while (at < count && rows[at].id < call->items.id[i])
            at++;
        owner[i] = at < count && rows[at].id == call->items.id[i] ? rows[at].rank : CROWDCUT_NONE;
    }
    return CROWDCUT_OK;
}

static crowdcut_status given_assign(void *state, const crowdcut_call *call, int *owner,
                                    crowdcut_error *err)
{
    given *self = state;
    const crowdcut_items *items = &call->items;
    if (self->partition)
        return fail_within(err, partition_assign(self->partition, call, owner, err),
                           call->setup->path);
    if (self->rows)
        TRY(ranks_from_file(self, call, owner, err));
    else if (items->recorded)
        memcpy(owner, items->recorded, (size_t)items->count * sizeof *owner);
    else if (items->count > 0)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "this source records no ranks; add a rank column (proc in LAMMPS), or "
                             "name a frame,id,rank file with given:file=FILE.csv");
    const int first = (int)call->setup->params[PARAM_FIRST];
    for (int i = 0; i < items->count; i++) {
        if (owner[i] < first || owner[i] - first >= call->setup->ranks)
            return fail_rank(self, call, items->id[i], owner[i], err);
        owner[i] -= first;
    }
    return CROWDCUT_OK;
}

static crowdcut_status given_cut(void *state, const crowdcut_call *call, crowdcut_cut *cuts,
                                 int *owner, crowdcut_error *err)
{
    partition *boxes = ((given *)state)->partition;
    if (boxes)
        return fail_within(err, partition_cut(boxes, call, cuts, owner, err), call->setup->path);
    g_autofree int *rank = g_new(int, (gsize)call->items.count + 1);
    TRY(given_assign(state, call, rank, err));
    return boxes_recover(call, rank, cuts, owner, err);
}

static void given_stop(void *state)
{
    given *self = state;
    reading_close(&self->file);
    partition_destroy(self->partition);
    g_clear_pointer(&self->rows, g_array_unref);
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

crowdcut_status given_complete(choice *chosen, crowdcut_error *err)
{
    const crowdcut_level level = partition_file_level(chosen->path);
    const bool wants_boxes = chosen->level == CROWDCUT_LEVEL_REGIONS && !*chosen->path;
    if (!chosen->level_typed && !wants_boxes)
        chosen->level = level;
    if (level == CROWDCUT_LEVEL_AGENTS ? chosen->level == CROWDCUT_LEVEL_SECTORS
                                       : chosen->level == CROWDCUT_LEVEL_AGENTS)
        return crowdcut_fail(
            err, CROWDCUT_ERR_PARAM,
            "given at level %s needs a file with the header %s; leave the level out",
            level_name(chosen->level),
            level == CROWDCUT_LEVEL_AGENTS ? "sector,rank" : "frame,id,rank");
    if (level != CROWDCUT_LEVEL_AGENTS && chosen->params[PARAM_FIRST] > 0)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "a file of sectors or boxes counts ranks from 0; leave first out");
    if (level == CROWDCUT_LEVEL_AGENTS || chosen->every > 0 || chosen->interval > 0)
        return CROWDCUT_OK;
    g_autoptr(partition) file = NULL;
    TRY(fail_within(err, partition_load(chosen->path, &file, err), chosen->path));
    int64_t every = 0;
    for (guint r = 0; r < file->rows->len; r++)
        every = common_divisor(every, partition_row_at(file, r)->frame);
    chosen->every = every > 0 ? (int)MIN(every, CHOICE_MAX_EVERY) : CHOICE_MAX_EVERY;
    return CROWDCUT_OK;
}

crowdcut_status given_lacks_rank_0(source *trace, bool *lacks, crowdcut_error *err)
{
    const frame *next = NULL;
    /* LAMMPS counts from 0, and may well leave a box empty. */
    *lacks = trace->info.recorded_ranks > 1 && !g_str_equal(trace->info.format, "lammps");
    while (*lacks) {
        TRY(source_next(trace, &next, err));
        if (!next)
            break;
        for (size_t i = 0; next->rank && i < next->count; i++)
            *lacks &= next->rank[i] != 0;
    }
    return CROWDCUT_OK;
}

static crowdcut_status count_in_file(const char *path, given_ranks *found, crowdcut_error *err)
{
    given file = {0};
    crowdcut_status status = given_start(&file, &(crowdcut_setup){.path = path}, err);
    *found = (given_ranks){.may_count_from_1 = file.rows != NULL};
    for (guint r = 0; file.partition && r < file.partition->rows->len; r++)
        found->count = MAX(found->count, partition_row_at(file.partition, r)->rank + 1);
    while (status == CROWDCUT_OK && file.rows && file.frame_number < INFINITY) {
        status = fail_within(
            err, reading_take_frame(&file.file, file.rows, &file.frame_number, err), path);
        for (guint i = 0; i < file.rows->len; i++) {
            found->count = MAX(found->count, rows_of(file.rows)[i].rank + 1);
            found->may_count_from_1 &= rows_of(file.rows)[i].rank != 0;
        }
    }
    given_stop(&file);
    return status;
}

crowdcut_status given_count_ranks(const choice *chosen, given_ranks *ranks, crowdcut_error *err)
{
    if (chosen->params[PARAM_RANKS] > 0) {
        *ranks = (given_ranks){.count = (int)chosen->params[PARAM_RANKS]};
        return CROWDCUT_OK;
    }
    if (*chosen->path)
        TRY(count_in_file(chosen->path, ranks, err));
    ranks->may_count_from_1 &= ranks->count > 1 && !chosen->param_typed[PARAM_FIRST];
    ranks->count = MAX(0, ranks->count - (int)chosen->params[PARAM_FIRST]);
    return CROWDCUT_OK;
}

void given_choose_frames(const choice *chosen, source_options *options)
{
    if (chosen->type != &given_type)
        return;
    options->own_frames |= chosen->level == CROWDCUT_LEVEL_AGENTS;
    options->follows_ranks = !*chosen->path;
}

const crowdcut_partitioner_type given_type = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "given",
    .summary = "the ranks that your own program chose",
    .params =
        (const crowdcut_param[]){
            {"file", CROWDCUT_PARAM_PATH,
             .help = "a CSV file of frame,id,rank or a partition.csv, in place of the trace's rank "
                     "column"},
            {"ranks", CROWDCUT_PARAM_INTEGER, .max = CROWDCUT_MAX_RANKS,
             .help = "how many there were, if the last ones never had an agent"},
            {"first", CROWDCUT_PARAM_INTEGER, .max = 1,
             .help = "the number that your program gives its first rank"},
            {0},
        },
    .default_level = CROWDCUT_LEVEL_AGENTS,
    /* every frame */
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 1e-9,
                       [CROWDCUT_LEVEL_AGENTS] = 1e-9,
                       [CROWDCUT_LEVEL_REGIONS] = 1e-9},
    .state_size = sizeof(given),
    .start = given_start,
    .assign = given_assign,
    .stop = given_stop,
    .cut = given_cut,
    .works_in_3d = true,
    .works_without_grid = true,
};
