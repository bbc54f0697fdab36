#include "partitioners/algorithms/lookahead/forecast/hypergraph.h"

#include <stdlib.h>

/* A shifted grid has a few places more than there are cells. */
bool hypergraph_init(hypergraph *self, const crowdcut_sectors *grid)
{
    size_t keys = STAGES;
    for (int a = 0; a < sector_axes(grid); a++)
        keys *= (size_t)grid->cells[a] + 3;
    keys += grid->graph ? STAGES * (size_t)grid->count : 0;
    self->net_of_key =
        calloc(keys < HYPERGRAPH_KEYS ? keys : HYPERGRAPH_KEYS, sizeof *self->net_of_key);
    return self->net_of_key && VECTOR_PUSH(self->nets, (net){0});
}

void hypergraph_release(hypergraph *self)
{
    free(self->vertices.at);
    free(self->vertex_of.at);
    free(self->pins.at);
    free(self->flows.at);
    free(self->nets.at);
    free(self->net_of_key);
}

bool hypergraph_reset(hypergraph *self, horizon times, int items)
{
    self->times = times;
    for (const net *each = self->nets.at + 1; each < self->nets.at + self->nets.count; each++) {
        self->net_of_key[each->key] = 0;
    }
    self->nets.count = 1;
    self->vertices.count = self->pins.count = self->flows.count = 0;
    return VECTOR_RESIZE(self->vertex_of, (size_t)items);
}

void hypergraph_count_places(hypergraph *self)
{
    self->places_seen = 0;
    for (const net *each = self->nets.at + 1; each < self->nets.at + self->nets.count; each++)
        self->places_seen += net_stage(each) == 0;
}
