/* After each frame, rank 0 broadcasts what is to happen. For a snapshot, it gathers each rank's
 * counts and a sample of its agents, of the size that the player shows. */
#include "harness/live/watch/watch.h"

#include <stdio.h>

#include "harness/live/watch/server.h"
#include "partitioners/core/sort.h"
#include "partitioners/core/status.h"

/* Snapshots come at most ten times a second, and take at most a twentieth of rank 0's time. */
enum { SNAPSHOT_EVERY_US = 100000, SNAPSHOT_SHARE = 20, HOLD_POLL_US = 20000 };

typedef struct decision {
    watch_order order;
    int snapshot;
} decision;

/* What a rank sends: this, and then its dots. */
typedef struct rank_news {
    rank_counts counts;
    int64_t migrations, halo_bytes, migration_bytes;
} rank_news;

typedef struct dot {
    uint64_t id;
    coordinates position;
    int rank;
} dot;

struct watch {
    const job *job;
    double weight_unit;
    comm *comm;

    /* On rank 0. */
    watch_server *server;
    film *film; /* with the last snapshot, against which the next shows who has migrated */
    int64_t next_snapshot_us;
    int64_t held_at; /* the frame of the last snapshot if the run was paused then, else -1 */
};

crowdcut_status watch_create(const job *job, double weight_unit, comm *comm, watch **out,
                             crowdcut_error *err)
{
    watch *self = *out = g_new(watch, 1);
    *self = (watch){job, weight_unit, comm, .held_at = -1};
    if (comm->rank > 0)
        return CROWDCUT_OK;
    self->film = film_create(job->frames);
    TRY(watch_server_start(job->batch.partitioners[0], job->terms.paused, &self->server, err));
    printf("Watch the run on %s at %s\n", g_get_host_name(), watch_server_address(self->server));
    fflush(stdout);
    return CROWDCUT_OK;
}

void watch_destroy(watch *self)
{
    if (!self)
        return;
    watch_server_stop(self->server);
    film_destroy(self->film);
    g_free(self);
}

static void pack_own(const watch *self, const scene *own, int64_t agents)
{
    comm *comm = self->comm;
    BUFFER_PUSH(&comm->out[0], rank_news, *own->counts, own->migrations,
                comm->usage.bytes[CHANNEL_HALO], comm->usage.bytes[CHANNEL_MIGRATION]);
    const double threshold = UINT32_MAX * ((double)FILM_AGENTS / (double)MAX(agents, 1));
    for (size_t i = 0; i < own->frame->count; i++)
        if (scene_priority(own->frame->id[i]) <= threshold)
            BUFFER_PUSH(&comm->out[0], dot, own->frame->id[i], frame_coordinates(own->frame, i),
                        comm->rank);
}

/* Adds the gathered dots to the film, and to a new one that takes its place. Gives the old. */
static film *film_dots(watch *self, scene whole, const GArray *dots, int64_t agents)
{
    const size_t count = dots->len;
    g_autofree sort_entry *order = g_new(sort_entry, 2 * count + 1);
    for (size_t i = 0; i < count; i++)
        order[i] = (sort_entry){g_array_index(dots, dot, i).id, i};
    radix_sort(order, order + count, count);
    g_autofree uint64_t *id = g_new(uint64_t, count + 1);
    g_autofree int32_t *columns = g_new(int32_t, (CROWDCUT_MAX_AXES + 1) * count + 1);
    int *rank = columns + CROWDCUT_MAX_AXES * count;
    for (size_t i = 0; i < count; i++) {
        const dot *next = &g_array_index(dots, dot, order[i].index);
        id[i] = next->id;
        rank[i] = next->rank;
        for (size_t a = 0; a < CROWDCUT_MAX_AXES; a++)
            columns[a * count + i] = next->position.along[a];
    }
    whole.frame = &(frame){.index = whole.frame->index,
                           .time_s = whole.frame->time_s,
                           .count = count,
                           .id = id,
                           .position = {columns, columns + count, columns + 2 * count}};
    whole.agent_rank = rank;
    film *both = self->film;
    film_add(both, &whole);
    g_array_index(both->tracks[FILM_SNAPSHOT], film_snapshot, film_length(both) - 1).agents =
        agents;
    film_add(self->film = film_create(self->job->frames), &whole);
    return both;
}

static void show_gathered(watch *self, scene whole, int64_t agents, const char *state)
{
    const comm *comm = self->comm;
    g_autofree rank_counts *counts = g_new(rank_counts, (gsize)comm->ranks);
    g_autoptr(GArray) dots = g_array_new(FALSE, FALSE, sizeof(dot));
    json_t *ranks = json_array();
    whole.counts = counts;
    whole.migrations = 0;
    for (int r = 0; r < comm->ranks; r++) {
        size_t size = 0;
        const rank_news *news = comm_received(comm, r, 1, &size);
        g_array_append_vals(dots, news + 1, (guint)((size - sizeof *news) / sizeof(dot)));
        counts[r] = news->counts;
        whole.migrations += news->migrations;
        json_array_append_new(ranks, json_pack("{sf sI sI sI sI sI}", "load",
                                               (double)news->counts.load / self->weight_unit,
                                               "halo", (json_int_t)news->counts.halo, "senders",
                                               (json_int_t)news->counts.messages, "migrations",
                                               (json_int_t)news->migrations, "haloBytes",
                                               (json_int_t)news->halo_bytes, "migrationBytes",
                                               (json_int_t)news->migration_bytes));
    }
    json_t *facts =
        json_pack("{ss sI sI so}", "state", state, "frame", (json_int_t)whole.frame->index,
                  "frames", (json_int_t)self->job->frames, "ranks", ranks);
    watch_server_publish(self->server, film_dots(self, whole, dots, agents), facts);
}

static void take_snapshot(watch *self, const scene *own, const char *state)
{
    comm *comm = self->comm;
    const double start_s = thread_cpu_seconds();
    int64_t agents = (int64_t)own->frame->count;
    MPI_Allreduce(MPI_IN_PLACE, &agents, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    const int sectors = own->grid->sectors.count;
    g_autofree int *subscribers = g_memdup2(own->subscribers, (gsize)sectors * sizeof(int));
    if (subscribers)
        comm_reduce_max(comm, CHANNEL_OUTPUT, (uint32_t *)subscribers, sectors);
    pack_own(self, own, agents);
    comm_gather(comm, CHANNEL_OUTPUT);
    if (comm->rank > 0)
        return;
    scene whole = *own;
    whole.subscribers = subscribers;
    show_gathered(self, whole, agents, state);
    const int64_t took_us = (int64_t)(1e6 * (thread_cpu_seconds() - start_s));
    self->next_snapshot_us =
        g_get_monotonic_time() + MAX(SNAPSHOT_EVERY_US, SNAPSHOT_SHARE * took_us);
}

static decision decide(watch *self, int64_t frame_index)
{
    const watch_order order =
        frame_index + 1 == self->job->frames ? WATCH_STOP : watch_server_order(self->server);
    const int64_t held_at = order == WATCH_HOLD ? frame_index : -1;
    if (order == WATCH_STEP)
        return (decision){order, false};
    const bool due = order == WATCH_RUN && watch_server_is_awaited(self->server) &&
                     g_get_monotonic_time() >= self->next_snapshot_us;
    const decision made = {order, due || order == WATCH_STOP || held_at != self->held_at};
    self->held_at = held_at;
    return made;
}

static decision agree(watch *self, int64_t frame_index)
{
    decision made = self->server ? decide(self, frame_index) : (decision){0};
    MPI_Bcast(&made, sizeof made, MPI_BYTE, 0, MPI_COMM_WORLD);
    return made;
}

bool watch_frame(watch *self, const scene *own)
{
    static const char *const STATES[] = {
        [WATCH_RUN] = "running", [WATCH_HOLD] = "paused", [WATCH_STOP] = "ended"};
    comm *comm = self->comm;
    decision made;
    WAITING(comm, made = agree(self, own->frame->index));
    const rank_usage usage = comm->usage;
    for (;; made = agree(self, own->frame->index)) {
        if (made.snapshot)
            take_snapshot(self, own, STATES[made.order]);
        if (made.order != WATCH_HOLD)
            break;
        g_usleep(HOLD_POLL_US);
    }
    comm_enter(comm, PHASE_WAITING);
    comm->usage = usage;
    return made.order != WATCH_STOP;
}
