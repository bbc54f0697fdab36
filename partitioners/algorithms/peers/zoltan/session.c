#include "partitioners/algorithms/peers/zoltan/session.h"

#include <pthread.h>
#include <stdio.h>

#include "partitioners/algorithms/shared/random.h"
#include "partitioners/core/status.h"

/* The empty sectors together weigh at most this share of the load. With none at all, Zoltan would
 * hand them out anyhow. */
static const double EMPTY_SHARE = 1e-3;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void zoltan_lock(void)
{
    pthread_mutex_lock(&lock);
}

void zoltan_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* NOLINTBEGIN(readability-non-const-parameter): Zoltan dictates the callbacks' types. */
static int count_objects(void *session, int *status)
{
    *status = ZOLTAN_OK;
    return ((const zoltan_session *)session)->call->items.count;
}

static void list_objects(void *session, int id_words, int local_words, ZOLTAN_ID_PTR id,
                         ZOLTAN_ID_PTR local, int weight_count, float *weight, int *status)
{
    (void)id_words, (void)local_words, (void)local, (void)weight_count;
    const zoltan_session *self = session;
    const crowdcut_items *items = &self->call->items;
    for (int i = 0; i < items->count; i++) {
        id[i] = (ZOLTAN_ID_TYPE)i;
        weight[i] = items->load[i] > 0 ? (float)items->load[i] : self->empty_weight;
    }
    *status = ZOLTAN_OK;
}

static int count_dimensions(void *session, int *status)
{
    (void)session;
    *status = ZOLTAN_OK;
    return 2;
}

static void list_positions(void *session, int id_words, int local_words, int count,
                           ZOLTAN_ID_PTR id, ZOLTAN_ID_PTR local, int dimensions, double *position,
                           int *status)
{
    (void)id_words, (void)local_words, (void)local, (void)dimensions;
    const crowdcut_items *items = &((const zoltan_session *)session)->call->items;
    for (int i = 0; i < count; i++) {
        position[2 * i] = items->x[id[i]];
        position[2 * i + 1] = items->y[id[i]];
    }
    *status = ZOLTAN_OK;
}
/* NOLINTEND(readability-non-const-parameter) */

static bool apply(struct Zoltan_Struct *handle, const zoltan_setting *settings)
{
    for (; settings->name; settings++) {
        char text[32];
        snprintf(text, sizeof text, "%.10g", settings->value);
        if (Zoltan_Set_Param(handle, settings->name, text) != ZOLTAN_OK)
            return false;
    }
    return true;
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
    /* Zoltan's own REMAP moves agents where none need move, so the shared relabelling does that. */
    const zoltan_setting common[] = {
        {"DEBUG_LEVEL", 0},     {"REMAP", 0},
        {"NUM_LID_ENTRIES", 0}, {"NUM_GLOBAL_PARTS", setup->ranks},
        {"OBJ_WEIGHT_DIM", 1},  {0},
    };
    zoltan_lock();
    struct Zoltan_Struct *handle = self->handle = Zoltan_Create(MPI_COMM_SELF);
    const bool is_ready = handle && apply(handle, common) &&
                          Zoltan_Set_Param(handle, "LB_METHOD", method) == ZOLTAN_OK &&
                          Zoltan_Set_Param(handle, "RETURN_LISTS", "PARTS") == ZOLTAN_OK &&
                          apply(handle, settings);
    zoltan_unlock();
    if (!is_ready)
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "Zoltan refused to set up %s", method);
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

static int call_zoltan(const zoltan_session *self, int *owner)
{
    apply(self->handle,
          (zoltan_setting[]){{"SEED", random_library_seed(self->call->setup->seed)}, {0}});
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
    Zoltan_LB_Free_Part(&in.id, &in.local, &in.process, &in.part);
    Zoltan_LB_Free_Part(&out.id, &out.local, &out.process, &out.part);
    return result;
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
    self->empty_weight = (float)(EMPTY_SHARE * (double)load / call->items.count);
    zoltan_lock();
    const int result = call_zoltan(self, owner);
    zoltan_unlock();
    if (result == ZOLTAN_OK || result == ZOLTAN_WARN) /* a warning means a tolerance missed */
        return CROWDCUT_OK;
    if (result == ZOLTAN_MEMERR)
        return fail_memory(err);
    return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER, "Zoltan failed with code %d", result);
}

void zoltan_stop(void *session)
{
    zoltan_session *self = session;
    zoltan_lock();
    if (self->handle && mpi_runs()) /* after MPI_Finalize, this would abort the program */
        Zoltan_Destroy(&self->handle);
    zoltan_unlock();
}
