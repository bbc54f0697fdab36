#include "harness/live/engine/halo.h"

#include "metrics/scoring/neighbours.h"
#include "partitioners/core/status.h"

crowdcut_status halo_create(const ownership *owned, const live_terms *terms, comm *comm, halo **out,
                            crowdcut_error *err)
{
    TRY((owned->level->halo == HALO_OF_GHOSTS ? halo_of_ghosts : halo_of_sectors)(owned, terms,
                                                                                  comm, out, err));
    halo *self = *out;
    self->owned = owned;
    self->comm = comm;
    self->position_size = (size_t)owned->grid->sectors.dimensions * sizeof(int32_t);
    self->padding_size = padding_up_to(terms->halo_bytes, self->position_size);
    return CROWDCUT_OK;
}

void halo_destroy(halo *self)
{
    if (!self)
        return;
    self->release(self);
    free(self->positions.at);
    free(self->padding.at);
    g_free(self);
}

static void unpack(halo *self)
{
    buffer *in = &self->comm->in;
    if (self->padding_size == 0) {
        const buffer spare = self->positions;
        self->positions = *in;
        *in = spare;
        return;
    }
    self->positions.count = self->padding.count = 0;
    for (size_t at = 0; at < in->count; at += self->position_size + self->padding_size) {
        buffer_append(&self->positions, in->at + at, self->position_size);
        buffer_append(&self->padding, in->at + at + self->position_size, self->padding_size);
    }
}

void halo_exchange(halo *self, const halo_source *own, log_row *row)
{
    const comm *comm = self->comm;
    self->send(self, own, row);
    for (int r = 0; r < comm->ranks; r++)
        row->counts.messages += r != comm->rank && comm->start[r + 1] > comm->start[r];
    unpack(self);
    row->counts.halo = (int64_t)(self->positions.count / self->position_size);
}

int64_t halo_neighbours_in(const halo *self, const grid *grid, const frame *own)
{
    const size_t axes = (size_t)grid->sectors.dimensions;
    const int32_t *foreign = (const void *)self->positions.at;
    frame all = {.count = own->count + self->positions.count / self->position_size};
    g_autofree int32_t *columns = g_new(int32_t, axes * all.count + 1);
    for (size_t a = 0; a < axes; a++) {
        int32_t *column = columns + a * all.count;
        for (size_t i = 0; i < all.count; i++)
            column[i] = i < own->count ? own->position[a][i] : foreign[(i - own->count) * axes + a];
        all.position[a] = column;
    }
    g_autofree int *within = g_new(int, all.count);
    neighbours_count(grid, &all, within);
    int64_t sum = 0;
    for (size_t i = 0; i < own->count; i++)
        sum += within[i];
    return sum;
}
