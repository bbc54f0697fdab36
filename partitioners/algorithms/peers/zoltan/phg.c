/* Zoltan's multilevel hypergraph repartitioning (Çatalyürek et al., 2009) minimises halo + price ·
 * migrations, with no load above (1 + slack) average. Each sector makes a net of itself and those
 * that see it, weighted by its agents, so the connectivity cut is exactly the halo. A second, light
 * net ties it to its neighbours, so that empty ground stays with the crowd beside it. */
#include <string.h>

#include "partitioners/algorithms/peers/adapter.h"
#include "partitioners/algorithms/peers/zoltan/session.h"
#include "partitioners/core/status.h"

enum { SLACK, PAYBACK, COHESION, MARGINS };

static const crowdcut_param phg_params[] = {
    [SLACK] = {"slack", CROWDCUT_PARAM_REAL, 0.05, 0.001, 1, "0.02/0.05/0.1",
               "excess over the average load that a part may have"},
    [PAYBACK] = PAYBACK_PARAM,
    [COHESION] = {"cohesion", CROWDCUT_PARAM_REAL, 0.1, 0.001, 1000, NULL,
                  "weight, in agents, of the net that ties a sector to its neighbours"},
    [MARGINS] = MARGINS_PARAM,
    {0},
};

typedef struct phg {
    zoltan_session session;
    int occupied_at_start;
    crowdcut_rows seen_by;
    const int *owner;
} phg;

/* Nets below the number of sectors are those of sight, and the rest those of neighbours. */
static int net_count(const phg *self)
{
    return 2 * self->session.call->items.count;
}

/* NOLINTBEGIN(readability-non-const-parameter): Zoltan dictates the callbacks' types. */
static void count_pins(void *state, int *nets, int *pins, int *format, int *status)
{
    const phg *self = state;
    const crowdcut_sectors *sectors = self->session.call->setup->sectors;
    *nets = net_count(self);
    *pins = *nets + self->seen_by.start[sectors->count] + sectors->neighbours.start[sectors->count];
    *format = ZOLTAN_COMPRESSED_EDGE;
    *status = ZOLTAN_OK;
}

static void list_pins(void *state, int id_words, int nets, int pins, int format, ZOLTAN_ID_PTR id,
                      int *start, ZOLTAN_ID_PTR pin, int *status)
{
    (void)id_words, (void)format, (void)pins;
    const phg *self = state;
    const crowdcut_sectors *sectors = self->session.call->setup->sectors;
    for (int net = 0, count = 0; net < nets; net++) {
        const crowdcut_rows *rows = net < sectors->count ? &self->seen_by : &sectors->neighbours;
        const int sector = net % sectors->count;
        id[net] = (ZOLTAN_ID_TYPE)net;
        start[net] = count;
        pin[count++] = (ZOLTAN_ID_TYPE)sector;
        for (int e = rows->start[sector]; e < rows->start[sector + 1]; e++)
            pin[count++] = (ZOLTAN_ID_TYPE)rows->sector[e];
    }
    *status = ZOLTAN_OK;
}

static void count_weights(void *state, int *nets, int *status)
{
    *nets = net_count(state);
    *status = ZOLTAN_OK;
}

static void list_weights(void *state, int id_words, int local_words, int nets, int weight_count,
                         ZOLTAN_ID_PTR id, ZOLTAN_ID_PTR local, float *weight, int *status)
{
    (void)id_words, (void)local_words, (void)weight_count, (void)local;
    const crowdcut_call *call = ((const phg *)state)->session.call;
    for (int net = 0; net < nets; net++) {
        id[net] = (ZOLTAN_ID_TYPE)net;
        weight[net] = net < call->items.count ? (float)call->items.agents[net]
                                              : (float)call->setup->params[COHESION];
    }
    *status = ZOLTAN_OK;
}

static int present_part(void *state, int id_words, int local_words, ZOLTAN_ID_PTR id,
                        ZOLTAN_ID_PTR local, int *status)
{
    (void)id_words, (void)local_words, (void)local;
    *status = ZOLTAN_OK;
    return ((const phg *)state)->owner[*id];
}

static int size_of_move(void *state, int id_words, int local_words, ZOLTAN_ID_PTR id,
                        ZOLTAN_ID_PTR local, int *status)
{
    (void)id_words, (void)local_words, (void)local;
    *status = ZOLTAN_OK;
    return (int)((const phg *)state)->session.call->items.agents[*id];
}
/* NOLINTEND(readability-non-const-parameter) */

static crowdcut_status phg_start(void *state, const crowdcut_setup *setup, crowdcut_error *err)
{
    phg *self = state;
    const zoltan_setting settings[] = {
        {"IMBALANCE_TOL", 1 + setup->params[SLACK]},
        {"PHG_REPART_MULTIPLIER", 1 / migration_in_halos(&setup->costs, setup->params[PAYBACK])},
        {"PHG_EDGE_SIZE_THRESHOLD", 1}, /* keeps large nets, which small worlds consist of */
        {"EDGE_WEIGHT_DIM", 1},
        {"NUM_LID_ENTRIES", 1}, /* unused, but PHG fails without */
        {0},
    };
    TRY(zoltan_start(&self->session, setup, "HYPERGRAPH", settings, err));
    struct Zoltan_Struct *handle = self->session.handle;
    Zoltan_Set_HG_Size_CS_Fn(handle, count_pins, self);
    Zoltan_Set_HG_CS_Fn(handle, list_pins, self);
    Zoltan_Set_HG_Size_Edge_Wts_Fn(handle, count_weights, self);
    Zoltan_Set_HG_Edge_Wts_Fn(handle, list_weights, self);
    Zoltan_Set_Part_Fn(handle, present_part, self);
    Zoltan_Set_Obj_Size_Fn(handle, size_of_move, self);
    return CROWDCUT_OK;
}

static crowdcut_status phg_assign(void *state, const crowdcut_call *call, int *owner,
                                  crowdcut_error *err)
{
    phg *self = state;
    const double *params = call->setup->params;
    SCOPED_ARENA(memory);
    self->seen_by = sight_seen_by(call, call->census->agents, &memory);
    self->owner = owner;
    const size_t size = (size_t)call->items.count * sizeof *owner;
    int *proposed = ARENA_NEW(&memory, int, call->items.count);
    if (memory.failed)
        return fail_memory(err);
    const bool is_start = start_is_due(&self->occupied_at_start, call);
    zoltan_set_text(&self->session, "LB_APPROACH", is_start ? "PARTITION" : "REPARTITION");
    memcpy(proposed, owner, size);
    TRY(zoltan_partition(&self->session, call, proposed, err));
    if (is_start ||
        repartition_pays(call, self->seen_by, params[SLACK], params[PAYBACK], owner, proposed))
        memcpy(owner, proposed, size);
    return params[MARGINS] != 0 ? assign_empty_sectors(call, owner, err) : CROWDCUT_OK;
}

static crowdcut_status phg_checkpoint(void *state, const crowdcut_setup *setup,
                                      crowdcut_archive *archive, crowdcut_error *err)
{
    crowdcut_archive_bytes(archive, &((phg *)state)->occupied_at_start, sizeof(int));
    return zoltan_checkpoint(state, setup, archive, err);
}

const crowdcut_partitioner_type crowdcut_zoltan_phg = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "zoltan-phg",
    .summary = "Zoltan recuts the hypergraph of sectors, mindful of migration",
    .params = phg_params,
    .interval_ticks = {[CROWDCUT_LEVEL_SECTORS] = 500},
    .from_scratch = true,
    .uses_costs = true,
    .needs_mpi = true,
    .works_in_3d = true,
    .operations_per_item = 4000,
    .works_without_grid = true,
    .state_size = sizeof(phg),
    .start = phg_start,
    .assign = phg_assign,
    .stop = zoltan_stop,
    .checkpoint = phg_checkpoint,
};
