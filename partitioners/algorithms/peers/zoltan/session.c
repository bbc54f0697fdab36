#include "partitioners/algorithms/peers/zoltan/session.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "partitioners/algorithms/shared/items.h"
#include "partitioners/algorithms/shared/random.h"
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
    (void)id_words, (void)weight_count;
    const zoltan_session *self = session;
    const crowdcut_items *items = &self->call->items;
    for (int i = 0, listed = 0; i < items->count; i++) {
        if (self->hides_empty && items->agents[i] == 0)
            continue;
        id[listed] = (ZOLTAN_ID_TYPE)i;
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
    (void)id_words, (void)local_words, (void)local;
    const crowdcut_items *items = &((const zoltan_session *)session)->call->items;
    for (int a = 0; a < dimensions; a++)
        for (int i = 0; i < count; i++)
            position[(size_t)dimensions * (size_t)i + (size_t)a] = items->position[a][id[i]];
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

crowdcut_status zoltan_start(zoltan_session *self, const crowdcut_setup *setup, const char *method,
                             const zoltan_setting *settings, crowdcut_error *err)
{
    TRY(require_mpi(err));
    const zoltan_setting common[] = {
        {"DEBUG_LEVEL", 0},
        {"REMAP", 0}, /* it moves agents where none need move, unlike our relabelling */
        {"NUM_LID_ENTRIES", 0},
        {"NUM_GLOBAL_PARTS", setup->ranks},
        {"OBJ_WEIGHT_DIM", 1},
        {0},
    };
    pthread_mutex_lock(&lock);
    struct Zoltan_Struct *handle = self->handle = Zoltan_Create(MPI_COMM_SELF);
    pthread_mutex_unlock(&lock);
    if (!handle || !set_all(self, common) || !zoltan_set_text(self, "LB_METHOD", method) ||
        !zoltan_set_text(self, "RETURN_LISTS", "PARTS") || !set_all(self, settings))
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "Zoltan refused to set up %s", method);
    snprintf(self->seed, sizeof self->seed, "%d", random_library_seed(setup->seed));
    Zoltan_Set_Num_Obj_Fn(handle, count_objects, self);
    Zoltan_Set_Obj_List_Fn(handle, list_objects, self);
    Zoltan_Set_Num_Geom_Fn(handle, count_dimensions, self);
    Zoltan_Set_Geom_Multi_Fn(handle, list_positions, self);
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
        owner[out.id[i]] = out.part[i];
    if (result >= ZOLTAN_OK && self->hides_empty)
        place_empty(self, owner);
    Zoltan_LB_Free_Part(&in.id, &in.local, &in.process, &in.part);
    Zoltan_LB_Free_Part(&out.id, &out.local, &out.process, &out.part);
    return result;
}

int zoltan_dimensions(const crowdcut_items *items)
{
    for (int i = 1; items->z && i < items->count; i++)
        if (items->z[i] != items->z[0])
            return 3;
    return 2;
}

crowdcut_status zoltan_partition(void *session, const crowdcut_call *call, int *owner,
                                 crowdcut_error *err)
{
    zoltan_session *self = session;
    TRY(require_mpi(err));
    int64_t load = 0;
    for (int i = 0; i < call->items.count; i++)
        load += call->items.load[i];
    if (load == 0 || call->setup->ranks == 1)
        return CROWDCUT_OK;
    self->call = call;
    self->dimensions = zoltan_dimensions(&call->items);
    self->object_count = self->hides_empty ? count_occupied(&call->items) : call->items.count;
    self->empty_weight = (float)(EMPTY_SHARE * (double)load / call->items.count);
    pthread_mutex_lock(&lock);
    const int result = call_zoltan(self, owner);
    pthread_mutex_unlock(&lock);
    if (result == ZOLTAN_OK || result == ZOLTAN_WARN) /* a warning means a tolerance missed */
        return CROWDCUT_OK;
    if (result == ZOLTAN_MEMERR)
        return fail_memory(err);
    return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER, "Zoltan failed with code %d", result);
}

void zoltan_stop(void *session)
{
    zoltan_session *self = session;
    pthread_mutex_lock(&lock);
    if (self->handle && mpi_runs()) /* after MPI_Finalize, this would abort the program */
        Zoltan_Destroy(&self->handle);
    pthread_mutex_unlock(&lock);
}
