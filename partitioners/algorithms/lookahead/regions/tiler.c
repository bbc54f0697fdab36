/* Keeps one tree of cuts, whose planes move with the crowd, and replaces it once a tree made from
 * scratch would have repaid the change. A part that grows is given less, so that it is right half
 * way to the next call. */
#include "partitioners/algorithms/lookahead/regions/tiler.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "partitioners/algorithms/lookahead/constants.h"
#include "partitioners/algorithms/lookahead/pairs.h"
#include "partitioners/calls/relabel.h"
#include "partitioners/calls/rounds.h"
#include "partitioners/core/archive.h"
#include "partitioners/core/status.h"

static const float ACROSS[][CROWDCUT_MAX_AXES] = {
    {0, 0, 0}, {1, 1, 1}, {1.6F, 1, 1}, {1, 1.6F, 1}, {1, 1, 1.6F}};

/* Roughly, in nanoseconds: for an agent at each level of the tree, and for the rounds of a level.
 */
enum { OPERATIONS_TO_ADJUST = 15, OPERATIONS_TO_BUILD = 200, OPERATIONS_A_LEVEL = 6000 };

/* One call. */
typedef struct visit {
    tiler *tiler;
    tree_work work;
    double agents, mean_load;
    crowdcut_cut *trial;
    cut_history *unheld; /* all 0 */
    double *share;
    int *label;
    point *step;
} visit;

void tiler_stop(tiler *self)
{
    free(self->sightings.at);
    free(self->parts.at);
    free(self->cuts.at);
    free(self->rival.at);
}

void tiler_checkpoint(tiler *self, crowdcut_archive *archive)
{
    ARCHIVE(archive, self->notes);
    ARCHIVE_VECTOR(archive, self->sightings);
    ARCHIVE_VECTOR(archive, self->parts);
    ARCHIVE_VECTOR(archive, self->cuts);
    ARCHIVE_VECTOR(archive, self->rival);
}

/* A rank remembers only its own agents, so one that has changed its holder counts as unknown. */
static void find_steps(const tiler *self, const crowdcut_call *call, point *step)
{
    const crowdcut_items *items = &call->items;
    const sighting *old = self->sightings.at;
    const sighting *const end = old + self->sightings.count;
    for (int i = 0; i < items->count; i++) {
        while (old < end && old->id < items->id[i])
            old++;
        const bool is_known =
            old < end && old->id == items->id[i] && old->holder == items->previous[i];
        for (int a = 0; a < call->setup->sectors->dimensions; a++) {
            const double period = call->box.high[a] - call->box.low[a];
            const double way = is_known ? items->position[a][i] - old->at.along[a] : NAN;
            step[i].along[a] =
                call->setup->sectors->periodic[a] ? way - period * rint(way / period) : way;
        }
    }
}

/* Gives the score of the best of several trees, which it leaves in `rival`, and its ranks in use.
 */
static double build_rival(visit *self, int *used)
{
    const crowdcut_setup *setup = self->work.call->setup;
    const int styles = self->work.axes + 2;
    double least = INFINITY;
    tree_style best = {0};
    for (int s = 0, ranks = setup->ranks; s < styles || ranks > 1; s++) {
        ranks = s < styles ? ranks : (ranks + 1) / 2;
        if (self->mean_load * ((double)setup->ranks / ranks - 1 - LATTICE_SLACK) >= least)
            break;
        tree_style style = {.ranks = ranks};
        memcpy(style.across, s < styles ? ACROSS[s] : best.across, sizeof style.across);
        tree_build(&self->work, &style, self->trial, self->share);
        const double score = tree_score(&self->work, self->trial);
        if (score * TREE_HANDICAP < least) {
            least = score;
            best = style;
            memcpy(self->tiler->rival.at, self->trial,
                   (size_t)(setup->ranks - 1) * sizeof *self->tiler->rival.at);
        }
    }
    *used = best.ranks;
    return least;
}

/* Names the rival's parts so that most agents stay, and gives the cost of those who do not. */
static crowdcut_status price_change(visit *self, double *cost, crowdcut_error *err)
{
    const crowdcut_call *call = self->work.call;
    const crowdcut_setup *setup = call->setup;
    tree_weigh(&self->work, self->tiler->rival.at);
    TRY(relabel_parts(&call->items, setup->ranks, setup->rounds->comm, self->work.part, self->label,
                      err));
    int64_t migrants = 0;
    for (int i = 0; i < call->items.count; i++)
        migrants += call->items.previous[i] != CROWDCUT_NONE &&
                    call->items.previous[i] != self->label[self->work.part[i]];
    crowdcut_reduce(setup, CROWDCUT_SUM, &migrants, 1);
    *cost = setup->costs.migration * (double)migrants / setup->ranks;
    return CROWDCUT_OK;
}

static void adopt_rival(visit *self, crowdcut_cut *cuts, int *owner)
{
    tiler *state = self->tiler;
    const int ranks = self->work.call->setup->ranks;
    memcpy(cuts, state->rival.at, (size_t)(ranks - 1) * sizeof *cuts);
    memcpy(owner, self->label, (size_t)ranks * sizeof *owner);
    double crossings = 0;
    for (int p = 0; p < ranks; p++)
        crossings += state->cuts.at[p].crossings / ranks;
    for (int p = 0; p < ranks; p++) {
        state->parts.at[p] = (part_history){.share = p < state->notes.rival_ranks};
        state->cuts.at[p] = (cut_history){crossings, 0};
    }
    state->notes.rival_ranks = 0;
    state->notes.agents = self->agents;
}

/* A rival runs in the shadow, so that it is judged on frames that it was not made for. As when
 * choosing between renting and buying, it wins once it would have saved the cost of the change. One
 * that falls behind makes way for another, ever more rarely. */
static crowdcut_status try_rival(visit *self, crowdcut_cut *cuts, int *owner, crowdcut_error *err)
{
    tiler *state = self->tiler;
    const crowdcut_call *call = self->work.call;
    const double waited = call->tick - state->notes.tried_at;
    const double present = tree_score(&self->work, cuts);
    state->notes.tried_at = call->tick;
    if (state->notes.rival_ranks > 0) {
        for (int p = 0; p < call->setup->ranks; p++)
            self->share[p] = p < state->notes.rival_ranks;
        tree_adjust(&self->work, self->share, NULL, 1, self->unheld, state->rival.at);
        const double saving = present - RIVAL_HANDICAP * tree_score(&self->work, state->rival.at);
        double cost = 0;
        TRY(price_change(self, &cost, err));
        state->notes.regret += saving * waited;
        if (saving > 0 && state->notes.regret >= cost)
            adopt_rival(self, cuts, owner);
        if (saving > 0)
            return CROWDCUT_OK;
    }
    state->notes.regret = 0;
    if (RIVAL_HANDICAP * build_rival(self, &state->notes.rival_ranks) >= present)
        state->notes.rival_ranks = 0;
    return CROWDCUT_OK;
}

/* Learns how the loads have grown since the last call, or only notes them. */
static void note_loads(visit *self, const crowdcut_cut *cuts, double elapsed, double kept)
{
    const int ranks = self->work.call->setup->ranks;
    const double total = tree_weigh(&self->work, cuts);
    double used = 0;
    for (int p = 0; p < ranks; p++)
        used += self->tiler->parts.at[p].share;
    for (int p = 0; p < ranks && total > 0; p++) {
        part_history *part = &self->tiler->parts.at[p];
        const double load = (double)self->work.sums[p] * used / total;
        if (elapsed > 0)
            part->growth = kept * part->growth + (1 - kept) * (load - part->load) / elapsed;
        part->load = load;
    }
}

/* Of a call that does so many operations for each agent, in perfect ticks. */
static double call_price(const visit *self, double operations)
{
    const crowdcut_setup *setup = self->work.call->setup;
    const double depth = log2(setup->ranks);
    const double work =
        operations * depth * self->agents / setup->ranks + OPERATIONS_A_LEVEL * depth * depth;
    return (setup->costs.call + setup->costs.operation * work) / self->mean_load +
           setup->costs.rebuild;
}

/* With a rest of T ticks, calls cost price / T a tick, and the fastest growth g costs about g T
 * / 4. But only cuts that move on every frame keep a flow from crossing them. */
static double choose_rest(const visit *self)
{
    const crowdcut_call *call = self->work.call;
    const crowdcut_setup *setup = call->setup;
    double growth = 1e-12;
    double followed = 0;
    for (int p = 0; p < setup->ranks; p++) {
        growth = fmax(growth, self->tiler->parts.at[p].growth);
        followed += self->tiler->cuts.at[p].followed * setup->costs.migration / setup->ranks;
    }
    const double price = call_price(self, OPERATIONS_TO_ADJUST);
    const double own_price = price + CALL_PRICE / self->tiler->effort;
    if (followed / self->mean_load * setup->interval_ticks >
        price + FOLLOW_PRICE / self->tiler->effort)
        return 0;
    const double longest = fmax(2 * self->tiler->notes.rest, fmax(1, FIRST_REST * price));
    return fmin(sqrt(4 * own_price / growth),
                fmin(longest, fmax(WATCH_TICKS / self->tiler->effort, price * LONGEST_PERIOD)));
}

static void adjust(visit *self, crowdcut_cut *cuts, const int *owner)
{
    const crowdcut_call *call = self->work.call;
    tiler *state = self->tiler;
    const double elapsed = call->tick - state->notes.called_at;
    const double kept =
        1 - elapsed / fmin(call->tick - state->notes.started_at, elapsed + RATE_MEMORY);
    note_loads(self, cuts, elapsed, kept);
    state->notes.rest = choose_rest(self);
    const double frame = call->setup->interval_ticks;
    const double half_way =
        state->foresight * (frame * ceil(state->notes.rest / frame) - frame) / 2;
    for (int p = 0; p < call->setup->ranks; p++) {
        const part_history *part = &state->parts.at[p];
        self->share[p] = part->share * fmax(0.5, fmin(1.5, 1 - part->growth * fmax(0, half_way)));
    }
    tree_adjust(&self->work, self->share, owner, kept, state->cuts.at, cuts);
}

static bool rival_is_due(const visit *self)
{
    const tiler *state = self->tiler;
    const bool runs = state->notes.rival_ranks > 0;
    const double price = call_price(self, runs ? 2 * OPERATIONS_TO_ADJUST : OPERATIONS_TO_BUILD) -
                         call_price(self, 0);
    const double wait =
        fmin(RIVAL_TICKS * (runs ? 1 : 4), (state->notes.tried_at - state->notes.started_at) / 2);
    return self->work.call->tick - state->notes.tried_at >= fmax(wait, price / RIVAL_SHARE);
}

static crowdcut_status move_cuts(visit *self, crowdcut_cut *cuts, int *owner, crowdcut_error *err)
{
    const crowdcut_call *call = self->work.call;
    __typeof__(self->tiler->notes) *notes = &self->tiler->notes;
    const bool afresh = self->agents > BURST * notes->agents;
    const bool has_rival = afresh || rival_is_due(self);
    notes->started_at = notes->agents > 0 ? notes->started_at : call->tick;
    self->work.age = call->tick - notes->started_at;
    self->work.box = box_round_items(call);
    if (!afresh)
        adjust(self, cuts, owner);
    if (has_rival) {
        find_steps(self->tiler, call, self->step);
        self->work.step = self->step;
        self->work.step_ticks = fmax(1e-9, call->tick - notes->called_at);
        self->work.follows =
            call_price(self, OPERATIONS_TO_ADJUST) < CALL_SHARE * call->setup->interval_ticks;
    }
    if (afresh) {
        double cost = 0;
        build_rival(self, &notes->rival_ranks);
        TRY(price_change(self, &cost, err));
        adopt_rival(self, cuts, owner);
        notes->tried_at = call->tick;
    } else if (has_rival)
        TRY(try_rival(self, cuts, owner, err));
    note_loads(self, cuts, 0, 0);
    if (afresh)
        notes->rest = FIRST_REST * call_price(self, OPERATIONS_TO_ADJUST);
    return CROWDCUT_OK;
}

crowdcut_status tiler_cut(tiler *self, const crowdcut_call *call, crowdcut_cut *cuts, int *owner,
                          crowdcut_error *err)
{
    const crowdcut_setup *setup = call->setup;
    const crowdcut_items *items = &call->items;
    SCOPED_ARENA(memory);
    visit now = {self,
                 tree_work_create(call, &memory),
                 .trial = ARENA_NEW(&memory, crowdcut_cut, setup->ranks),
                 .unheld = ARENA_NEW(&memory, cut_history, setup->ranks),
                 .share = ARENA_NEW(&memory, double, setup->ranks),
                 .label = ARENA_NEW(&memory, int, setup->ranks),
                 .step = ARENA_NEW(&memory, point, items->count)};
    const bool has_room = !memory.failed && VECTOR_RESERVE(self->sightings, (size_t)items->count) &&
                          VECTOR_RESIZE(self->parts, (size_t)setup->ranks) &&
                          VECTOR_RESIZE(self->cuts, (size_t)setup->ranks) &&
                          VECTOR_RESIZE(self->rival, (size_t)setup->ranks - 1);
    TRY(crowdcut_agree(setup, has_room ? CROWDCUT_OK : fail_memory(err), err));
    if (call->number == 0) {
        memset(self->parts.at, 0, self->parts.count * sizeof *self->parts.at);
        memset(self->rival.at, 0, self->rival.count * sizeof *self->rival.at);
        memset(self->cuts.at, 0, self->cuts.count * sizeof *self->cuts.at);
    }
    int64_t sums[] = {items->count, 0};
    for (int i = 0; i < items->count; i++)
        sums[1] += items->load[i];
    crowdcut_reduce(setup, CROWDCUT_SUM, sums, 2);
    now.agents = (double)sums[0];
    now.mean_load = (double)sums[1] / setup->ranks;
    if (now.mean_load > 0)
        TRY(move_cuts(&now, cuts, owner, err));
    self->sightings.count = (size_t)items->count;
    for (int i = 0; i < items->count; i++) /* a newcomer's holder is unknown in a replay */
        self->sightings.at[i] =
            (sighting){items->id[i],
                       items->previous[i] == CROWDCUT_NONE ? CROWDCUT_NONE - 1 : items->previous[i],
                       item_point(items, i)};
    self->notes.called_at = call->tick;
    crowdcut_count_operations(setup, 20 * (int64_t)items->count);
    crowdcut_rest(setup, self->notes.rest);
    return CROWDCUT_OK;
}
