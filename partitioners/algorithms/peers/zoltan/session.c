#include "partitioners/algorithms/peers/zoltan/session.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "partitioners/algorithms/shared/items.h"
#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/archive.h"
#include "partitioners/core/status.h"

/* The empty sectors together weigh at most this share of the load. With none at all, Zoltan would
 * hand them out anyhow. */
static const double EMPTY_SHARE = 1e-3;

/* Zoltan has global state, its random numbers among it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* NOLINTBEGIN(readability-non-const-parameter): Zoltan dictates the callbacks' types. */
static int count_objects(void *session, int *status)
{
    *status = ZOLTAN_OK;
    return ((const zoltan_session *)session)->object_count;
}

static void list_objects(void *session, int id_words, int local_words, ZOLTAN_ID_PTR id,
                         ZOLTAN_ID_PTR local, int weight_count, float *weight, int *status)
{
    (void)weight_count;
    const zoltan_session *self = session;
    const crowdcut_items *items = &self->call->items;
    for (int i = 0, listed = 0; i < items->count; i++) {
        if (self->hides_empty && items->agents[i] == 0)
            continue;
        id[listed * id_words + id_words - 1] = (ZOLTAN_ID_TYPE)self->rank;
        id[listed * id_words] = (ZOLTAN_ID_TYPE)i;
        weight[listed++] = items->load[i] > 0 ? (float)items->load[i] : self->empty_weight;
    }
    if (local_words > 0)
        memcpy(local, id, (size_t)self->object_count * sizeof *id);
    *status = ZOLTAN_OK;
}

static int count_dimensions(void *session, int *status)
{
    *status = ZOLTAN_OK;
    return ((const zoltan_session *)session)->dimensions;
}

static void list_positions(void *session, int id_words, int local_words, int count,
                           ZOLTAN_ID_PTR id, ZOLTAN_ID_PTR local, int dimensions, double *position,
                           int *status)
{
    (void)local_words, (void)local;
    const crowdcut_items *items = &((const zoltan_session *)session)->call->items;
    for (int a = 0; a < dimensions; a++)
        for (int i = 0; i < count; i++)
            position[(size_t)dimensions * (size_t)i + (size_t)a] =
                items->position[a][id[i * id_words]];
    *status = ZOLTAN_OK;
}
/* NOLINTEND(readability-non-const-parameter) */

bool zoltan_set_text(zoltan_session *self, const char *name, const char *value)
{
    pthread_mutex_lock(&lock);
    const int result = Zoltan_Set_Param(self->handle, name, value);
    pthread_mutex_unlock(&lock);
    return result == ZOLTAN_OK;
}

bool zoltan_set(zoltan_session *self, const char *name, double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.10g", value);
    return zoltan_set_text(self, name, text);
}

static bool set_all(zoltan_session *self, const zoltan_setting *settings)
{
    while (settings->name && zoltan_set(self, settings->name, settings->value))
        settings++;
    return !settings->name;
}

static bool mpi_runs(void)
{
    int has_started = 0;
    int has_ended = 0;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    return has_started && !has_ended;
}

static crowdcut_status require_mpi(crowdcut_error *err)
{
    return mpi_runs() ? CROWDCUT_OK
                      : crowdcut_fail(err, CROWDCUT_ERR_SYSTEM,
                                      "Zoltan works only between MPI_Init and MPI_Finalize");
}

static void set_callbacks(zoltan_session *self)
{
    Zoltan_Set_Num_Obj_Fn(self->handle, count_objects, self);
    Zoltan_Set_Obj_List_Fn(self->handle, list_objects, self);
    Zoltan_Set_Num_Geom_Fn(self->handle, count_dimensions, self);
    Zoltan_Set_Geom_Multi_Fn(self->handle, list_positions, self);
}

crowdcut_status zoltan_start(zoltan_session *self, const crowdcut_setup *setup, const char *method,
                             const zoltan_setting *settings, crowdcut_error *err)
{
    TRY(require_mpi(err));
    const zoltan_setting common[] = {
        {"DEBUG_LEVEL", 0},
        {"REMAP", 0}, /* it moves agents where none need move, unlike our relabelling */
        {"NUM_GID_ENTRIES", setup->mpi_comm ? 2 : 1},
        {"NUM_LID_ENTRIES", 0},
        {"NUM_GLOBAL_PARTS", setup->ranks},
        {"OBJ_WEIGHT_DIM", 1},
        {0},
    };
    MPI_Comm comm = setup->mpi_comm ? *(const MPI_Comm *)setup->mpi_comm : MPI_COMM_SELF;
    MPI_Comm_rank(comm, &self->rank);
    pthread_mutex_lock(&lock);
    struct Zoltan_Struct *handle = self->handle = Zoltan_Create(comm);
    pthread_mutex_unlock(&lock);
    if (!handle || !set_all(self, common) || !zoltan_set_text(self, "LB_METHOD", method) ||
        !zoltan_set_text(self, "RETURN_LISTS", "PARTS") || !set_all(self, settings))
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "Zoltan refused to set up %s", method);
    snprintf(self->seed, sizeof self->seed, "%d", random_library_seed(setup->seed));
    set_callbacks(self);
    return CROWDCUT_OK;
}

typedef struct part_list {
    int count;
    ZOLTAN_ID_PTR id, local;
    int *process, *part;
} part_list;

static void place_empty(const zoltan_session *self, int *owner)
{
    const crowdcut_items *items = &self->call->items;
    for (int i = 0, process = 0; i < items->count; i++)
        if (items->agents[i] == 0) {
            point at = item_point(items, i);
            Zoltan_LB_Point_PP_Assign(self->handle, at.along, &process, &owner[i]);
        }
}

static int call_zoltan(const zoltan_session *self, int *owner)
{
    Zoltan_Set_Param(self->handle, "SEED", self->seed);
    int changes = 0;
    int id_words = 0;
    int local_words = 0;
    part_list in = {0};
    part_list out = {0};
    const int result = Zoltan_LB_Partition(
        self->handle, &changes, &id_words, &local_words, &in.count, &in.id, &in.local, &in.process,
        &in.part, &out.count, &out.id, &out.local, &out.process, &out.part);
    for (int i = 0; result >= ZOLTAN_OK && i < out.count; i++)
        owner[out.id[i * id_words]] = out.part[i];
    if (result >= ZOLTAN_OK && self->hides_empty)
        place_empty(self, owner);
    Zoltan_LB_Free_Part(&in.id, &in.local, &in.process, &in.part);
    Zoltan_LB_Free_Part(&out.id, &out.local, &out.process, &out.part);
    return result;
}

void zoltan_extent(const crowdcut_call *call, double *extent)
{
    const size_t axes = (size_t)call->setup->sectors->dimensions;
    double bounds[2 * CROWDCUT_MAX_AXES]; /* the highest, and the lowest negated */
    for (size_t a = 0; a < axes; a++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (int i = 0; i < call->items.count; i++) {
            low = call->items.position[a][i] < low ? call->items.position[a][i] : low;
            high = call->items.position[a][i] > high ? call->items.position[a][i] : high;
        }
        bounds[2 * a] = high;
        bounds[2 * a + 1] = -low;
    }
    crowdcut_reduce_max_real(call->setup, bounds, 2 * axes);
    for (size_t a = 0; a < CROWDCUT_MAX_AXES; a++)
        extent[a] = a < axes ? fmax(0, bounds[2 * a] + bounds[2 * a + 1]) : 0;
}

int zoltan_dimensions(const crowdcut_call *call)
{
    double extent[CROWDCUT_MAX_AXES] = {0};
    if (call->setup->sectors->dimensions == 3)
        zoltan_extent(call, extent);
    return extent[2] > 0 ? 3 : 2;
}

crowdcut_status zoltan_partition(void *session, const crowdcut_call *call, int *owner,
                                 crowdcut_error *err)
{
    zoltan_session *self = session;
    TRY(require_mpi(err));
    int64_t sums[] = {0, call->items.count};
    for (int i = 0; i < call->items.count; i++)
        sums[0] += call->items.load[i];
    crowdcut_reduce(call->setup, CROWDCUT_SUM, sums, 2);
    if (sums[0] == 0 || call->setup->ranks == 1)
        return CROWDCUT_OK;
    self->call = call;
    self->dimensions = zoltan_dimensions(call);
    self->object_count = self->hides_empty ? count_occupied(&call->items) : call->items.count;
    self->empty_weight = (float)(EMPTY_SHARE * (double)sums[0] / (double)sums[1]);
    pthread_mutex_lock(&lock);
    const int result = call_zoltan(self, owner);
    pthread_mutex_unlock(&lock);
    if (result == ZOLTAN_OK || result == ZOLTAN_WARN) /* a warning means a tolerance missed */
        return CROWDCUT_OK;
    if (result == ZOLTAN_MEMERR)
        return fail_memory(err);
    return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER, "Zoltan failed with code %d", result);
}

crowdcut_status zoltan_checkpoint(void *session, const crowdcut_setup *setup,
                                  crowdcut_archive *archive, crowdcut_error *err)
{
    (void)setup, (void)err;
    ARCHIVE(archive, ((zoltan_session *)session)->dimensions);
    return CROWDCUT_OK;
}

crowdcut_status zoltan_checkpoint_cuts(zoltan_session *self, crowdcut_archive *archive,
                                       crowdcut_error *err)
{
    SCOPED_ARENA(scratch);
    const size_t size =
        archive_count(archive, archive->restoring ? 0 : Zoltan_Serialize_Size(self->handle), 1);
    char *bytes = ARENA_NEW(&scratch, char, size);
    if (!bytes)
        return fail_memory(err);
    int result = archive->restoring ? ZOLTAN_OK : Zoltan_Serialize(self->handle, size, bytes);
    ARCHIVE_ARRAY(archive, bytes, size);
    if (archive->restoring && !archive->failed) {
        result = Zoltan_Deserialize(self->handle, size, bytes);
        set_callbacks(self);
    }
    return result == ZOLTAN_OK ? CROWDCUT_OK
                               : crowdcut_fail(err, CROWDCUT_ERR_SYSTEM,
                                               "Zoltan failed to save or restore its cuts");
}

void zoltan_stop(void *session)
{
    zoltan_session *self = session;
    pthread_mutex_lock(&lock);
    if (self->handle && mpi_runs()) /* after MPI_Finalize, this would abort the program */
        Zoltan_Destroy(&self->handle);
    pthread_mutex_unlock(&lock);
}
