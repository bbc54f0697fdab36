#include "partitioners/core/choice.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "partitioners/core/level.h"
#include "partitioners/core/memory.h"
#include "partitioners/core/number.h"
#include "partitioners/core/status.h"
#include "partitioners/registry.h"

static const char *const shared_keys[] = {"level", "every", "trigger"};
enum { SHARED_KEYS = sizeof shared_keys / sizeof *shared_keys };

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
    for (size_t k = 0; k < SHARED_KEYS; k++)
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
    if (!is_plain_name(type->name) || !type->assign)
        return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER,
                             "it needs an `assign` function, and a name without spaces or :,=/");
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
    if (self->type->interval_ticks[self->level] > 0)
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "it works only at level=%s",
                         level_name(self->type->default_level));
}

static crowdcut_status set_param(choice *self, int index, const char *value, crowdcut_error *err)
{
    const crowdcut_param *param = &self->type->params[index];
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
    if (strcmp(key, "level") == 0)
        return set_level(self, value, err);
    if (strcmp(key, "trigger") == 0)
        return number_parse(key, value, 0, CROWDCUT_MAX_RANKS, false, &self->trigger, err);
    if (strcmp(key, "every") == 0) {
        double every = 0;
        TRY(number_parse(key, value, 1, CHOICE_MAX_EVERY, true, &every, err));
        self->every = (int)every;
        return CROWDCUT_OK;
    }
    const char *keys[CROWDCUT_MAX_PARAMS + SHARED_KEYS];
    const int count = choice_param_count(self->type);
    for (int p = 0; p < count; p++) {
        keys[p] = self->type->params[p].name;
        if (strcmp(key, keys[p]) == 0)
            return set_param(self, p, value, err);
    }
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
    const double frames = round(self->type->interval_ticks[self->level] / ticks_per_frame);
    return (int)fmax(1, fmin(frames, CHOICE_MAX_EVERY));
}
