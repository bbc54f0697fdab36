#include "harness/catalogue.h"

#include <dlfcn.h>
#include <string.h>

#include "harness/live/stripes.h"
#include "harness/planned/planned.h"
#include "harness/python/host.h"
#include "harness/simulator.h"
#include "partitioners/core/status.h"
#include "partitioners/geometry/rank_grid.h"
#include "partitioners/levels/level.h"
#include "scenarios/given.h"

enum { MAX_EXTRAS = 64, FIRST_PLUGIN = 4, MAX_TEXTS = 10000 };

static const crowdcut_partitioner_type *extras[MAX_EXTRAS] = {
    &given_type, &planned_type, &metis_traffic_type, &metis_network_type};
static size_t extra_count = FIRST_PLUGIN;

#define THESIS "kmeans,qhull,peschlow,bisection,hybrid"

static const char DEFAULT_SET[] = THESIS ",metis,zoltan-rcb:level=agents,lookahead";

size_t catalogue_count(void)
{
    return crowdcut_builtin_count() + extra_count;
}

const crowdcut_partitioner_type *catalogue_at(size_t index)
{
    const size_t builtins = crowdcut_builtin_count();
    return index < builtins ? crowdcut_builtin_at(index) : extras[index - builtins];
}

/* By the name with which a partitioner's text starts. */
static const crowdcut_partitioner_type *find(const char *text)
{
    g_autofree char *name = g_strndup(text, strcspn(text, ":"));
    for (size_t t = 0; t < catalogue_count(); t++)
        if (g_str_equal(catalogue_at(t)->name, name))
            return catalogue_at(t);
    return NULL;
}

static crowdcut_status load_library(const char *path, const crowdcut_partitioner_type **type,
                                    crowdcut_error *err)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "cannot load it (%s); name it with --plugin",
                             dlerror());
    *type = dlsym(library, "crowdcut_plugin");
    if (!*type)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "it must define `const crowdcut_partitioner_type crowdcut_plugin`");
    return CROWDCUT_OK;
}

static crowdcut_status load_plugin(const char *path, crowdcut_error *err)
{
    /* Given a bare name, dlopen would search the system's libraries. */
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    const crowdcut_partitioner_type *type = NULL;
    TRY((g_str_has_suffix(path, ".py") ? python_load_plugin : load_library)(absolute, &type, err));
    TRY(choice_check_type(type, err));
    if (find(type->name) == type)
        return CROWDCUT_OK;
    if (find(type->name) ||
        g_strv_contains((const char *const[]){"all", "thesis", "peers", NULL}, type->name))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the name '%s' is taken; choose another",
                             type->name);
    if (extra_count == MAX_EXTRAS)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "at most %d plug-ins can be loaded",
                             MAX_EXTRAS - FIRST_PLUGIN);
    extras[extra_count++] = type;
    return CROWDCUT_OK;
}

crowdcut_status catalogue_load_plugins(const settings *settings, crowdcut_error *err)
{
    for (size_t p = 0; p < settings->plugins.count; p++) {
        const char *name = settings->plugins.at[p];
        g_autofree char *place = g_strconcat("plug-in ", name, NULL);
        TRY(fail_within(err, load_plugin(settings_locate(settings, name), err), place));
    }
    return CROWDCUT_OK;
}

static crowdcut_level usual_level(const settings *settings, const crowdcut_partitioner_type *type)
{
    const simulator *used = simulator_of(settings);
    return used && type->interval_ticks[used->level] > 0 ? used->level : type->default_level;
}

crowdcut_status catalogue_parse(const settings *settings, const char *text, choice *out,
                                crowdcut_error *err)
{
    if (g_str_has_prefix(text, STRIPES_NAME ":"))
        return choice_parse(text, &(const crowdcut_partitioner_type *){&stripes_type}, 1, out, err);
    TRY(choice_parse(text, extras, extra_count, out, err));
    if (!out->level_typed)
        out->level = usual_level(settings, out->type);
    if (out->path[0])
        g_strlcpy(out->path, settings_locate(settings, out->path), sizeof out->path);
    return out->type == &given_type ? given_complete(out, err) : CROWDCUT_OK;
}

static bool is_path(const crowdcut_partitioner_type *type, const char *key)
{
    for (int p = 0; type && p < choice_param_count(type); p++)
        if (g_str_equal(type->params[p].name, key))
            return type->params[p].kind == CROWDCUT_PARAM_PATH;
    return false;
}

/* Without the blanks round each part. */
static char **split(const char *text, const char *separator, int most)
{
    char **parts = g_strsplit(*text ? text : " ", separator, most);
    for (char **part = parts; *part; part++)
        g_strstrip(*part);
    return parts;
}

/* Appends `start` followed by each combination of the values in `pairs`. A member of a set
 * leaves out the levels that it lacks. */
static void sweep(const char *start, char **pairs, bool is_member, GPtrArray *texts)
{
    if (!*pairs) {
        if (!g_ptr_array_find_with_equal_func(texts, start, g_str_equal, NULL))
            g_ptr_array_add(texts, g_strdup(start));
        return;
    }
    g_auto(GStrv) pair = split(*pairs, "=", 2);
    const bool swept = pair[1] && !is_path(find(start), pair[0]);
    g_auto(GStrv) values = split(pair[1] ? pair[1] : "", "/", swept ? -1 : 1);
    for (char **value = values; *value && texts->len <= MAX_TEXTS; value++) {
        g_autofree char *longer =
            g_strconcat(start, ":", pair[0], pair[1] ? "=" : "", *value, NULL);
        crowdcut_level level = 0;
        if (!is_member || !g_str_equal(pair[0], "level") ||
            level_parse(*value, &level, NULL) != CROWDCUT_OK ||
            find(start)->interval_ticks[level] > 0)
            sweep(longer, pairs + 1, is_member, texts);
    }
}

static bool is_in_set(const crowdcut_partitioner_type *type, const char *set)
{
    if (g_str_equal(set, "all"))
        return type != &given_type && type != &metis_network_type && !planned_needs_pilot(type);
    if (g_str_equal(set, "peers"))
        return g_regex_match_simple("^(metis|scotch|zoltan-.*)$", type->name, 0, 0);
    g_auto(GStrv) thesis = g_strsplit(THESIS, ",", -1);
    return g_str_equal(set, "thesis") && g_strv_contains((const char *const *)thesis, type->name);
}

/* A member of a set runs at each of its levels, or at those of them that the keys choose. The
 * thesis knows only sectors. */
static void expand_member(const settings *settings, const crowdcut_partitioner_type *type,
                          char **words, GPtrArray *texts)
{
    g_autofree char *keys = g_strjoinv(":", words);
    const bool chosen = g_regex_match_simple(":level\\s*=", keys, G_REGEX_RAW, 0);
    for (crowdcut_level level = 0; level < CROWDCUT_LEVEL_COUNT; level++) {
        g_autofree char *key = g_strconcat(":level=", level_name(level), NULL);
        const bool usual = level == usual_level(settings, type) || chosen;
        g_autofree char *start = g_strconcat(type->name, usual ? "" : key, NULL);
        if (type->interval_ticks[level] > 0 && (usual || !g_str_equal(words[0], "thesis")))
            sweep(start, words + 1, true, texts);
    }
}

static void expand_one(const settings *settings, const char *text, GPtrArray *texts)
{
    g_auto(GStrv) words = split(text, ":", -1);
    bool is_set = false;
    for (size_t t = 0; t < catalogue_count(); t++)
        if (is_in_set(catalogue_at(t), words[0])) {
            expand_member(settings, catalogue_at(t), words, texts);
            is_set = true;
        }
    if (!is_set)
        sweep(words[0], words + 1, false, texts);
}

void catalogue_expand(const settings *settings, const char *list, GPtrArray *texts)
{
    const simulator *used = simulator_of(settings);
    g_auto(GStrv) items = split(list ? list : used ? used->partitioners : DEFAULT_SET, ",", -1);
    for (char **item = items; *item; item++)
        if (list || used ? **item != '\0' : find(*item) != NULL)
            expand_one(settings, *item, texts);
    for (size_t p = FIRST_PLUGIN; !list && p < extra_count; p++)
        expand_one(settings, extras[p]->name, texts);
}

crowdcut_status catalogue_list(const settings *settings, const char *list, GPtrArray *texts,
                               crowdcut_error *err)
{
    catalogue_expand(settings, list, texts);
    if (texts->len == 0)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "'%s' names no partitioner; see crowdcut list", list);
    if (texts->len > MAX_TEXTS)
        return crowdcut_fail(
            err, CROWDCUT_ERR_PARAM,
            "the list of partitioners stands for over %d settings; shorten its sweeps", MAX_TEXTS);
    for (guint t = 0; t < texts->len; t++) {
        const char *text = texts->pdata[t];
        if (!find(text) && (g_ascii_isdigit(*text) || strcspn(text, "=") < strcspn(text, ":")))
            return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                                 "'%s' is no partitioner; in -p a comma starts the next one, so "
                                 "write NAME:KEY=0.1/0.2:KEY=3",
                                 text);
    }
    return CROWDCUT_OK;
}

char *catalogue_describe(const choice *choice, const char *text)
{
    GString *described = g_string_new(NULL);
    for (int p = 0; p < choice_param_count(choice->type); p++) {
        const crowdcut_param *param = &choice->type->params[p];
        g_autofree char *key = g_strconcat(":", param->name, "=", NULL);
        /* A path stays as typed, so that the row does not depend on the working folder. */
        const char *typed = g_strrstr(text, key);
        const bool optional = param->kind == CROWDCUT_PARAM_GRID || choice->type == &given_type;
        if (optional && param->kind != CROWDCUT_PARAM_PATH && choice->params[p] == 0)
            continue;
        if (param->kind == CROWDCUT_PARAM_GRID)
            g_string_append_printf(described, "%s%s", key,
                                   rank_grid_format(rank_grid_of_param(choice->params[p])).text);
        else if (param->kind != CROWDCUT_PARAM_PATH)
            g_string_append_printf(described, "%s%.12g", key, choice->params[p]);
        else if (typed)
            g_string_append_len(described, typed, (gssize)strcspn(typed + 1, ":") + 1);
    }
    if (choice->trigger >= 0)
        g_string_append_printf(described, ":trigger=%.12g", choice->trigger);
    return g_string_free(g_string_erase(described, 0, described->len ? 1 : 0), FALSE);
}
