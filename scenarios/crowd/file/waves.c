#include "partitioners/core/status.h"
#include "scenarios/crowd/file/parts.h"
#include "scenarios/crowd/file/values.h"

enum { MAX_WAVES = 1000000 };

static const quantity TIME = {"time", "0", 0, LONGEST_S, false};
static const quantity EVERY = {"every", NULL, 0, LONGEST_S, false};
static const quantity WAVES = {"waves", NULL, 0, MAX_WAVES, true};

/* Each group from `first` on appears once more. */
static void add_wave(crowd_spec *spec, guint first, int64_t number, double time_s)
{
    for (guint g = first; g < spec->groups->len; g++) {
        const uniform_pair random = random_pair(spec->seed, STREAM_COUNT, g, (uint64_t)number);
        const double count =
            distribution_draw(&g_array_index(spec->groups, group, g).count, random);
        const wave next = {
            .tick = llround(time_s / CROWD_TICK_S), .count = (int64_t)count, .group = g};
        g_array_append_val(spec->waves, next);
    }
}

static crowdcut_status read_spawn(crowd_spec *spec, const element *from, crowdcut_error *err)
{
    distribution start = {0};
    distribution gap = {0};
    distribution repeats = {.low = 1, .high = 1};
    TRY(element_distribution(from, TIME, &start, err));
    if (element_text(from, "every") || element_text(from, "waves")) {
        TRY(element_distribution(from, EVERY, &gap, err));
        TRY(element_distribution(from, WAVES, &repeats, err));
    }
    const guint first = spec->groups->len;
    for (const element *child = from->child; child; child = child->next)
        TRY(spec_read_group(spec, child, err));
    if (spec->groups->len == first)
        return ELEMENT_FAIL(from, err, "nobody appears; put an <agent> or <group> in the <spawn>");

    const double waves =
        distribution_draw(&repeats, random_pair(spec->seed, STREAM_WAVES, first, 0));
    if (spec->waves->len + waves * (spec->groups->len - first) > MAX_WAVES)
        return ELEMENT_FAIL(from, err, "groups appear more than %d times; use fewer, larger waves",
                            MAX_WAVES);
    double time_s = 0;
    for (int64_t number = 0; number < (int64_t)waves; number++) {
        const uniform_pair random = random_pair(spec->seed, STREAM_TIME, first, (uint64_t)number);
        time_s += distribution_draw(number == 0 ? &start : &gap, random);
        add_wave(spec, first, number, time_s);
    }
    return CROWDCUT_OK;
}

static int compare_ticks(const void *first, const void *second)
{
    const int64_t a = ((const wave *)first)->tick;
    const int64_t b = ((const wave *)second)->tick;
    return (a > b) - (a < b);
}

/* Rounds the running total rather than each wave, so that the sum comes out exactly. */
static void number_agents(crowd_spec *spec, int64_t drawn, int64_t wanted)
{
    int64_t drawn_so_far = 0;
    int64_t next_id = 0;
    for (guint i = 0; i < spec->waves->len; i++) {
        wave *each = &g_array_index(spec->waves, wave, i);
        drawn_so_far += each->count;
        each->first_id = next_id;
        next_id = (drawn_so_far * wanted + drawn / 2) / MAX(drawn, 1);
        each->count = next_id - each->first_id;
        if (each->tick < spec->info.frames)
            spec->info.peak_agents = next_id;
    }
}

crowdcut_status spec_read_waves(crowd_spec *spec, const element *root, int64_t agents,
                                crowdcut_error *err)
{
    for (const element *child = root->child; child; child = child->next) {
        if (element_is(child, "spawn")) {
            TRY(read_spawn(spec, child, err));
        } else if (element_is(child, "agent") || element_is(child, "group")) {
            TRY(spec_read_group(spec, child, err));
            add_wave(spec, spec->groups->len - 1, 0, 0);
        }
    }
    g_array_sort(spec->waves, compare_ticks); /* stable, so ids follow the file's order */
    int64_t drawn = 0;
    for (guint i = 0; i < spec->waves->len; i++)
        drawn += g_array_index(spec->waves, wave, i).count;
    if (drawn > FRAME_MAX_AGENTS)
        return ELEMENT_FAIL(root, err, "the scenario has %.0f agents; keep to %d in all",
                            (double)drawn, FRAME_MAX_AGENTS);
    if (agents > 0 && drawn == 0)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "%s has no agents to scale; add a <group>, or leave out --agents",
                             root->owner->name);
    number_agents(spec, drawn, agents > 0 ? agents : drawn);
    return CROWDCUT_OK;
}
