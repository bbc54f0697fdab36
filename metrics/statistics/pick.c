/* Each part of the overhead is a price times a count, so a finished run can be repriced, with its
 * assignments unchanged. The range of a price is found by doubling or halving it until the pick
 * changes, and bisecting there: geometric means are not linear in the price, or the crossings could
 * be solved for. */
#include "metrics/statistics/pick.h"

#include <math.h>

#define PRICE(name) #name, offsetof(crowdcut_costs, name)

const price_info price_infos[] = {
    {PRICE(halo), METRIC_OVERHEAD_HALO, METRIC_HALO_MAX, "a foreign agent in sight, each tick"},
    {PRICE(sector), METRIC_OVERHEAD_SECTOR, METRIC_SUBSCRIBED_MAX,
     "a foreign sector in sight, each tick"},
    {PRICE(message), METRIC_OVERHEAD_MESSAGE, METRIC_MESSAGES, "a message received, each tick"},
    {PRICE(migration), METRIC_OVERHEAD_MIGRATION, METRIC_MIGRATIONS, "an agent changing rank"},
    {PRICE(call), METRIC_OVERHEAD_CALL, METRIC_CALLS, "a call of the partitioner"},
    {PRICE(operation), METRIC_OVERHEAD_CALL, METRIC_COUNT, "a unit of a call's counted work"},
    {PRICE(rebuild), METRIC_OVERHEAD_CALL, METRIC_COUNT, "a call that is due, in perfect ticks"},
    {PRICE(subscription), METRIC_OVERHEAD_SUBSCRIPTION, METRIC_SUBSCRIPTIONS,
     "a foreign sector coming into sight"},
    {PRICE(handover), METRIC_OVERHEAD_HANDOVER, METRIC_HANDOVERS, "a sector changing its owner"},
    {0},
};

double price_of(const results *study, const price_info *price)
{
    return *(const double *)((const char *)&study->costs + price->offset);
}

bool price_can_vary(const results *study, const price_info *price)
{
    if (price->count == METRIC_COUNT)
        return price_of(study, price) > 0 &&
               !(study->costs.operation > 0 && study->costs.rebuild > 0);
    for (size_t r = 0; r < study->run_count; r++)
        if (!study->runs[r].failure && study->runs[r].value[price->count] > 0)
            return true;
    return false;
}

/* One price at another value. Without a price, the runs stay as they are. */
typedef struct repricing {
    const results *study;
    const price_info *price;
    double value;
} repricing;

/* The overhead that a price of 1 would make. */
static double counted_part(const results *study, const run_result *run, metric which)
{
    if (!(run->value[which] > 0))
        return 0;
    const source_result *origin = results_source(study, run);
    const double ticks =
        metric_infos[which].is_count ? (double)origin->frames * origin->ticks_per_frame : 1;
    /* Every rank waits for a call; other events are shared out. */
    const int sharers = metric_infos[which].is_count && which != METRIC_CALLS ? run->ranks : 1;
    return run->value[which] / sharers / (run->value[METRIC_MEAN_WORK] * ticks);
}

/* Calls, their operations and rebuilds share a part, and only calls have a metric. */
static double part_per_price(const run_result *run, const repricing *at)
{
    const crowdcut_costs *costs = &at->study->costs;
    const double price = price_of(at->study, at->price), part = run->value[at->price->part];
    if (at->price->count == METRIC_COUNT)
        return (part - costs->call * counted_part(at->study, run, METRIC_CALLS)) / price;
    const bool shared = at->price->count == METRIC_CALLS && costs->operation + costs->rebuild > 0;
    return price > 0 && !shared ? part / price : counted_part(at->study, run, at->price->count);
}

static double overhead_at(const configuration *one, const repricing *at)
{
    if (!at->price)
        return one->value[METRIC_OVERHEAD].mean;
    const double change = at->value - price_of(at->study, at->price);
    const size_t cases = one->members ? one->members->len : 1;
    g_autofree double *overheads = g_new(double, cases);
    double sum = 0;
    for (size_t seed = 0; seed < one->run_count; seed++) {
        for (size_t c = 0; c < cases; c++) {
            const configuration *member = one->members ? one->members->pdata[c] : one;
            const run_result *run = &member->runs[seed];
            overheads[c] = run->value[METRIC_OVERHEAD] + change * part_per_price(run, at);
        }
        sum += shifted_geometric_mean(overheads, cases);
    }
    return sum / (double)one->run_count;
}

typedef struct pick {
    const study_case *group;
    const configuration *best;
    double speed_up;
} pick;

/* A tie goes to the leader, which stands first. */
static pick pick_within(const study_case *group, crowdcut_level level, const repricing *at)
{
    pick found = {group, NULL, 0};
    for (guint i = 0; group->verdicts[level].leader && i < group->configurations->len; i++) {
        const configuration *one = group->configurations->pdata[i];
        if (!configuration_competes(one) || one->runs->level != level)
            continue;
        const double speed_up = group->ranks / (1 + overhead_at(one, at));
        if (speed_up > found.speed_up * (1 + 1e-12))
            found = (pick){group, one, speed_up};
    }
    return found;
}

/* The speed-up, less what each doubling of the ranks has to earn. */
static double merit(int ranks, double speed_up)
{
    return speed_up * pow(PAYING_DOUBLING, log2(ranks));
}

bool ranks_pay(int ranks, double speed_up)
{
    return ranks == 1 || merit(ranks, speed_up) > 1;
}

static pick pick_among(const GPtrArray *series, crowdcut_level level, const repricing *at)
{
    pick last = {0};
    for (guint c = 0; c < series->len; c++) {
        const pick next = pick_within(series->pdata[c], level, at);
        if (next.best && (!last.best || merit(next.group->ranks, next.speed_up) >
                                            merit(last.group->ranks, last.speed_up)))
            last = next;
    }
    return last;
}

/* NULL for a single rank. */
static const configuration *advised(const GPtrArray *series, crowdcut_level level,
                                    const repricing *at)
{
    const pick found = pick_among(series, level, at);
    return found.best && ranks_pay(found.group->ranks, found.speed_up) ? found.best : NULL;
}

const study_case *series_pick(const GPtrArray *series, crowdcut_level level)
{
    return pick_among(series, level, &(repricing){0}).group;
}

bool series_is_strong_scaling(const GPtrArray *series, crowdcut_level level)
{
    double least = INFINITY, most = 0;
    for (guint c = 0; c < series->len; c++) {
        const configuration *leader =
            ((const study_case *)series->pdata[c])->verdicts[level].leader;
        const double load =
            leader ? leader->value[METRIC_MEAN_LOAD].mean * leader->runs->ranks : NAN;
        least = fmin(least, load);
        most = fmax(most, load);
    }
    return most <= least * (1 + 1e-6);
}

static double last_price(const GPtrArray *series, crowdcut_level level, repricing at, double factor,
                         const configuration **successor)
{
    enum { STEPS = 40, BISECTIONS = 24 };
    const configuration *picked = advised(series, level, &(repricing){0});
    double inside = at.value;
    at.value = inside > 0 ? inside * factor : 1e-3;
    for (int i = 0; advised(series, level, &at) == picked; i++) {
        if (i == STEPS)
            return factor > 1 ? INFINITY : 0;
        inside = at.value;
        at.value *= factor;
    }
    double outside = at.value;
    for (int i = 0; i < BISECTIONS; i++) {
        at.value = (inside + outside) / 2;
        *(advised(series, level, &at) == picked ? &inside : &outside) = at.value;
    }
    at.value = outside;
    *successor = advised(series, level, &at);
    return inside;
}

price_range series_price_range(const GPtrArray *series, crowdcut_level level, const results *study,
                               const price_info *price)
{
    const repricing now = {study, price, price_of(study, price)};
    price_range range = {0};
    if (now.value > 0)
        range.low = last_price(series, level, now, 0.5, &range.below);
    range.high = last_price(series, level, now, 2, &range.above);
    return range;
}
