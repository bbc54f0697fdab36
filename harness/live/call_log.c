/* For a call that returns cuts, the file holds them and their owners. For any other, it holds the
 * agents that are to leave their rank, and then an end mark. */
#include "harness/live/call_log.h"

#include <stdio.h>

#include "harness/live/engine/mover.h"
#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

typedef struct departure {
    uint64_t id;
    int64_t to; /* CROWDCUT_NONE in the end mark */
} departure;

struct call_log {
    char *path;
    FILE *file;
    crowdcut_partitioner_type stand_in;
};

bool call_log_is_needed(const choice *choice)
{
    return choice_is_distributed(choice) &&
           choice->type->distribution == CROWDCUT_DISTRIBUTED_INEXACT;
}

static call_log *create(const char *folder)
{
    call_log *self = g_new0(call_log, 1);
    self->path = g_build_filename(folder, "calls", NULL);
    return self;
}

crowdcut_status call_log_create(const char *folder, int rank, call_log **out, crowdcut_error *err)
{
    call_log *self = *out = create(folder);
    return rank > 0 || (self->file = fopen(self->path, "wbe")) ? CROWDCUT_OK
                                                               : fail_write(self->path, err);
}

crowdcut_status call_log_open(const char *folder, call_log **out, crowdcut_error *err)
{
    call_log *self = *out = create(folder);
    return (self->file = fopen(self->path, "rbe")) ? CROWDCUT_OK : fail_read(self->path, err);
}

void call_log_destroy(call_log *self)
{
    if (!self)
        return;
    g_clear_pointer(&self->file, fclose);
    g_free(self->path);
    g_free(self);
}

/* The ranks take turns, so that rank 0 never holds more than one's share. */
static void write_departures(call_log *self, const ownership *owned, const tracked_frame *tracked,
                             comm *comm)
{
    g_autofree int *rank = g_new(int, tracked->frame->count);
    owned->level->place(owned, tracked, rank);
    for (size_t i = 0; i < tracked->frame->count; i++)
        if (rank[i] != comm->rank)
            BUFFER_PUSH(&comm->out[0], departure, tracked->frame->id[i], rank[i]);
    g_autofree int *to = g_new0(int, (gsize)comm->ranks);
    g_autofree int *from = g_new0(int, (gsize)comm->ranks);
    for (int turn = 0; turn < (comm->rank == 0 ? comm->ranks : 1); turn++) {
        to[0] = turn == 0;
        from[turn] = comm->rank == 0;
        comm_exchange(comm, CHANNEL_OUTPUT, to, from);
        from[turn] = 0;
        if (self->file && comm->in.count > 0)
            fwrite(comm->in.at, 1, comm->in.count, self->file);
    }
    if (self->file)
        fwrite(&(departure){.to = CROWDCUT_NONE}, sizeof(departure), 1, self->file);
}

crowdcut_status call_log_add(call_log *self, const ownership *owned, const tracked_frame *tracked,
                             comm *comm, crowdcut_error *err)
{
    const regions *tiling = owned->regions;
    if (!tiling) {
        write_departures(self, owned, tracked, comm);
    } else if (self->file) {
        fwrite(tiling->cuts, sizeof *tiling->cuts, (size_t)tiling->ranks - 1, self->file);
        fwrite(tiling->owner, sizeof *tiling->owner, (size_t)tiling->ranks, self->file);
    }
    return !self->file || (fflush(self->file) == 0 && !ferror(self->file))
               ? CROWDCUT_OK
               : fail_write(self->path, err);
}

static crowdcut_status fail_short(crowdcut_error *err)
{
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the ranks recorded fewer calls");
}

static int compare_ids(const void *first, const void *second)
{
    const uint64_t a = *(const uint64_t *)first;
    const uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static crowdcut_status assign(G_GNUC_UNUSED void *state, const crowdcut_call *call, int *owner,
                              crowdcut_error *err)
{
    const call_log *self = call->setup->context;
    const crowdcut_items *agents = &call->items;
    for (int i = 0; call->number == 0 && i < agents->count; i++)
        owner[i] = rank_at_start(agents->id[i], call->setup->ranks);
    for (departure next; fread(&next, sizeof next, 1, self->file) == 1;) {
        if (next.to == CROWDCUT_NONE)
            return CROWDCUT_OK;
        const uint64_t *found =
            bsearch(&next.id, agents->id, (size_t)agents->count, sizeof next.id, compare_ids);
        if (found)
            owner[found - agents->id] = (int)next.to;
    }
    return fail_short(err);
}

static crowdcut_status cut(G_GNUC_UNUSED void *state, const crowdcut_call *call, crowdcut_cut *cuts,
                           int *owner, crowdcut_error *err)
{
    const call_log *self = call->setup->context;
    const size_t ranks = (size_t)call->setup->ranks;
    return fread(cuts, sizeof *cuts, ranks - 1, self->file) == ranks - 1 &&
                   fread(owner, sizeof *owner, ranks, self->file) == ranks
               ? CROWDCUT_OK
               : fail_short(err);
}

choice call_log_choice(call_log *self, const choice *original)
{
    self->stand_in = (crowdcut_partitioner_type){.name = original->type->name,
                                                 .params = original->type->params,
                                                 .assign = assign,
                                                 .cut = cut,
                                                 .works_in_3d = true,
                                                 .works_without_grid = true,
                                                 .context = self};
    memcpy(self->stand_in.interval_ticks, original->type->interval_ticks,
           sizeof self->stand_in.interval_ticks);
    choice recorded = *original;
    recorded.type = &self->stand_in;
    return recorded;
}
