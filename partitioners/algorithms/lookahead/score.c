#include "partitioners/algorithms/lookahead/score.h"

#include <math.h>

typedef struct rank_tally {
    double load, halo, subscribed, messages;
    int first_item, heard_by; /* both counted from 1 */
} rank_tally;

/* Of the ranks with agents in a place, only one counts as a sender. */
static inline void look(place_tally *place, rank_tally *ranks, int rank)
{
    if (place->seen_by == rank + 1)
        return;
    place->seen_by = rank + 1;
    ranks[rank].halo += place->agents;
    if (place->holder == 0 || place->holder == rank + 1)
        return;
    ranks[rank].subscribed++;
    rank_tally *sender = &ranks[place->holder - 1];
    ranks[rank].messages += place->agents > 0 && sender->heard_by != rank + 1;
    sender->heard_by = place->agents > 0 ? rank + 1 : sender->heard_by;
}

double score_tick(const sight *seen, const crowdcut_call *call, const int *owner, arena *memory)
{
    const crowdcut_items *items = &call->items;
    const crowdcut_rows others = seen->others;
    SCOPED_ARENA(scratch);
    rank_tally *ranks = ARENA_NEW(&scratch, rank_tally, call->setup->ranks);
    int *next = ARENA_NEW(&scratch, int, items->count);
    if ((memory->failed |= scratch.failed))
        return 0;
    for (int i = items->count - 1; i >= 0; i--) {
        seen->tally[seen->own[i]].agents += (int)items->agents[i];
        seen->tally[seen->own[i]].holder = owner[i] + 1;
        if (items->agents[i] == 0)
            continue;
        rank_tally *rank = &ranks[owner[i]];
        rank->load += (double)items->load[i];
        rank->halo -= (double)items->agents[i];
        next[i] = rank->first_item;
        rank->first_item = i + 1;
    }
    rank_tally most = {0};
    double total = 0;
    for (int r = 0; r < call->setup->ranks; r++) {
        for (int i = ranks[r].first_item - 1; i >= 0; i = next[i] - 1) {
            look(&seen->tally[seen->own[i]], ranks, r);
            for (int e = others.start[i]; e < others.start[i + 1]; e++)
                if (seen->tally[others.sector[e]].holder)
                    look(&seen->tally[others.sector[e]], ranks, r);
        }
        total += ranks[r].load;
        most = (rank_tally){fmax(most.load, ranks[r].load),
                            fmax(most.halo, ranks[r].halo),
                            fmax(most.subscribed, ranks[r].subscribed),
                            fmax(most.messages, ranks[r].messages),
                            0,
                            0};
    }
    for (int i = 0; i < items->count; i++)
        seen->tally[seen->own[i]] = (place_tally){0};
    const crowdcut_costs *costs = &call->setup->costs;
    return most.load - total / call->setup->ranks + costs->halo * most.halo +
           costs->sector * most.subscribed + costs->message * most.messages;
}

double score_move(const crowdcut_call *call, const int *from, const int *to)
{
    int64_t migrants = 0;
    int64_t handovers = 0;
    for (int i = 0; i < call->items.count; i++) {
        const bool moves = from[i] != CROWDCUT_NONE && from[i] != to[i];
        migrants += moves * call->items.agents[i];
        handovers += moves && call->census;
    }
    const crowdcut_costs *costs = &call->setup->costs;
    return (costs->migration * (double)migrants + costs->handover * (double)handovers) /
           call->setup->ranks;
}
