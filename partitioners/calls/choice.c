#include "partitioners/calls/choice.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "partitioners/core/memory.h"
#include "partitioners/core/number.h"
#include "partitioners/core/status.h"
#include "partitioners/geometry/rank_grid.h"
#include "partitioners/levels/level.h"
#include "partitioners/registry.h"

static const char *const shared_keys[] = {"level", "every", "trigger", "interval", "linger"};
/* A type may have parameters named like the later ones, and then those count. */
enum { SHARED_KEYS = sizeof shared_keys / sizeof *shared_keys, RESERVED_KEYS = 3 };
static const double MAX_TICKS = 1e15;

int choice_param_count(const crowdcut_partitioner_type *type)
{
    int count = 0;
    while (type->params && type->params[count].name)
        count++;
    return count;
}

static bool is_plain_name(const char *name)
{
    return name && *name && !strpbrk(name, ":,=/ ");
}

static bool is_usable_param(const crowdcut_param *param)
{
    for (size_t k = 0; k < RESERVED_KEYS; k++)
        if (strcmp(param->name, shared_keys[k]) == 0)
            return false;
    return is_plain_name(param->name) && param->initial >= param->min &&
           param->initial <= param->max;
}

crowdcut_status choice_check_type(const crowdcut_partitioner_type *type, crowdcut_error *err)
{
    if (type->abi_version != CROWDCUT_ABI_VERSION)
        return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER,
                             "it has ABI version %d, and this crowdcut needs %d; rebuild it "
                             "against this version's crowdcut.h",
                             type->abi_version, CROWDCUT_ABI_VERSION);
    if (!is_plain_name(type->name))
        return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER,
                             "it needs a name without spaces or :,=/");
    for (crowdcut_level id = 0; id < CROWDCUT_LEVEL_COUNT; id++) {
        const bool cuts = level_of(id)->returns_cuts;
        if (type->interval_ticks[id] > 0 && (cuts ? !type->cut : !type->assign))
            return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER, "%s needs %s function for level %s",
                                 type->name, cuts ? "a `cut`" : "an `assign`", level_name(id));
    }
    if ((unsigned)type->default_level >= CROWDCUT_LEVEL_COUNT ||
        !(type->interval_ticks[type->default_level] > 0))
        return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER,
                             "%s needs a positive interval_ticks for its default_level",
                             type->name);
    if (choice_param_count(type) > CROWDCUT_MAX_PARAMS)
        return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER, "%s has more than %d parameters",
                             type->name, CROWDCUT_MAX_PARAMS);
    for (int p = 0; p < choice_param_count(type); p++)
        if (!is_usable_param(&type->params[p]))
            return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER,
                                 "%s: parameter '%s' needs min <= initial <= max, and a plain "
                                 "name other than level, every and trigger",
                                 type->name, type->params[p].name);
    return CROWDCUT_OK;
}

static crowdcut_status find_type(const char *name, const crowdcut_partitioner_type *const *extras,
                                 size_t extra_count, choice *out, crowdcut_error *err)
{
    SCOPED_ARENA(scratch);
    const size_t count = extra_count + crowdcut_builtin_count();
    const char **names = ARENA_NEW(&scratch, const char *, count);
    if (!names)
        return fail_memory(err);
    for (size_t t = 0; t < count; t++) {
        out->type = t < extra_count ? extras[t] : crowdcut_builtin_at(t - extra_count);
        names[t] = out->type->name;
        if (strcmp(names[t], name) == 0)
            return CROWDCUT_OK;
    }
    const char *package = registry_missing_package(name);
    if (package)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "%s is not in this build; install %s and build again", name, package);
    return fail_unknown(err, "partitioner", name, names, count);
}

static crowdcut_status set_level(choice *self, const char *value, crowdcut_error *err)
{
    TRY(level_parse(value, &self->level, err));
    self->level_typed = true;
    if (self->type->interval_ticks[self->level] > 0)
        return CROWDCUT_OK;
    char offered[CROWDCUT_MESSAGE_SIZE] = "";
    int used = 0;
    for (crowdcut_level id = 0; id < CROWDCUT_LEVEL_COUNT; id++)
        if (self->type->interval_ticks[id] > 0)
            used += snprintf(offered + used, sizeof offered - (size_t)used, "%slevel=%s",
                             used ? " or " : "", level_name(id));
    return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "it works only at %s", offered);
}

static crowdcut_status set_param(choice *self, int index, const char *value, crowdcut_error *err)
{
    const crowdcut_param *param = &self->type->params[index];
    self->param_typed[index] = true;
    if (param->kind == CROWDCUT_PARAM_GRID)
        return rank_grid_parse(value, &self->params[index], err);
    if (param->kind != CROWDCUT_PARAM_PATH)
        return number_parse(param->name, value, param->min, param->max,
                            param->kind == CROWDCUT_PARAM_INTEGER, &self->params[index], err);
    if (snprintf(self->path, sizeof self->path, "%s", value) >= CHOICE_PATH_SIZE)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "%s is longer than a path can be",
                             param->name);
    return CROWDCUT_OK;
}

static crowdcut_status set_key(choice *self, char *pair, crowdcut_error *err)
{
    const char *key = strsep(&pair, "=");
    const char *value = pair;
    if (!value)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "'%s' has no value; write :key=value", key);
    self->linger_typed |= strcmp(key, "linger") == 0;
    if (strcmp(key, "level") == 0)
        return set_level(self, value, err);
    if (strcmp(key, "trigger") == 0)
        return number_parse(key, value, 0, CROWDCUT_MAX_RANKS, false, &self->trigger, err);
    if (strcmp(key, "every") == 0) {
        double every = 0;
        TRY(number_parse(key, value, 1, CHOICE_MAX_EVERY, true, &every, err));
        self->every = (int)every;
        self->interval = 0;
        return CROWDCUT_OK;
    }
    const char *keys[CROWDCUT_MAX_PARAMS + SHARED_KEYS];
    const int count = choice_param_count(self->type);
    for (int p = 0; p < count; p++) {
        keys[p] = self->type->params[p].name;
        if (strcmp(key, keys[p]) == 0)
            return set_param(self, p, value, err);
    }
    if (strcmp(key, "interval") == 0) {
        self->every = 0;
        return number_parse(key, value, 1, MAX_TICKS, false, &self->interval, err);
    }
    if (strcmp(key, "linger") == 0)
        return number_parse(key, value, 0, MAX_TICKS, false, &self->linger, err);
    memcpy(keys + count, shared_keys, sizeof shared_keys);
    return fail_unknown(err, "parameter", key, keys, (size_t)count + SHARED_KEYS);
}

crowdcut_status choice_parse(const char *text, const crowdcut_partitioner_type *const *extras,
                             size_t extra_count, choice *out, crowdcut_error *err)
{
    SCOPED_ARENA(scratch);
    char *rest = ARENA_NEW(&scratch, char, strlen(text) + 1);
    if (!rest)
        return fail_memory(err);
    memcpy(rest, text, strlen(text) + 1);

    *out = (choice){.trigger = -1};
    TRY(find_type(strsep(&rest, ":"), extras, extra_count, out, err));
    out->level = out->type->default_level;
    for (int p = 0; p < choice_param_count(out->type); p++)
        out->params[p] = out->type->params[p].initial;
    while (rest)
        TRY(fail_within(err, set_key(out, strsep(&rest, ":"), err), out->type->name));
    return CROWDCUT_OK;
}

int choice_every(const choice *self, double ticks_per_frame)
{
    if (self->every > 0)
        return self->every;
    const double ticks =
        self->interval > 0 ? self->interval : self->type->interval_ticks[self->level];
    const double frames = round(ticks / ticks_per_frame);
    return (int)fmax(1, fmin(frames, CHOICE_MAX_EVERY));
}

double choice_interval(const choice *self, double ticks_per_frame)
{
    return self->interval > 0 ? self->interval
                              : choice_every(self, ticks_per_frame) * ticks_per_frame;
}

crowdcut_status choice_check_world(const choice *self, int dimensions, bool is_graph,
                                   crowdcut_error *err)
{
    if (dimensions == 3 && !self->type->works_in_3d)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "%s works only in two dimensions; project the movement with "
                             "--dimensions 2, or set works_in_3d in its type if it can",
                             self->type->name);
    if (is_graph && level_has_sectors(self->level) && !self->type->works_without_grid)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "%s needs a grid of sectors; leave out --sectors, or choose another "
                             "partitioner",
                             self->type->name);
    return CROWDCUT_OK;
}
