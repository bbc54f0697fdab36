#include "metrics/profile.h"

#include <glib.h>
#include <string.h>

#include "partitioners/core/costs.h"
#include "partitioners/core/number.h"
#include "partitioners/core/status.h"
#include "scenarios/io/json.h"

static const document_format FORMAT = {"crowdcut-costs", 1};
static const double MAX_PRICE = 1e15;

enum {
    HALO,
    MIGRATION,
    SECTOR,
    MESSAGE,
    CALL,
    SUBSCRIPTION,
    HANDOVER,
    PAIR,
    REBUILD,
    OPERATION,
    AGENT,
    KEYS
};
static const char *const keys[KEYS] = {"halo",    "migration",    "sector",   "message",
                                       "call",    "subscription", "handover", "pair",
                                       "rebuild", "operation",    "agent"};

static double *price(crowdcut_costs *costs, int key)
{
    double *const prices[] = {&costs->halo,     &costs->migration, &costs->sector,
                              &costs->message,  &costs->call,      &costs->subscription,
                              &costs->handover, &costs->pair,      &costs->rebuild,
                              &costs->operation};
    return prices[key];
}

const named_profile *profile_presets(void)
{
    static const named_profile presets[] = {
        {"walksim", "a rough fit to the simulator in Thiel's thesis", COSTS_WALKSIM},
        {"heavy",
         "costly agents with large state",
         {.halo = 0.025, .migration = 400, .operation = 4e-6}},
        {"lammps",
         "LAMMPS with a Lennard-Jones liquid, on one machine",
         {.halo = 0.45,
          .migration = 4.5,
          .message = 55,
          .pair = 0.26,
          .rebuild = 2.4,
          .operation = 0.016}},
        {0},
    };
    return presets;
}

static const named_profile *find_preset(const char *name)
{
    for (const named_profile *preset = profile_presets(); preset->name; preset++)
        if (g_str_equal(preset->name, name))
            return preset;
    return NULL;
}

static crowdcut_status fail_preset(const char *name, crowdcut_error *err)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const named_profile *preset = profile_presets(); preset->name; preset++)
        g_ptr_array_add(names, (void *)preset->name);
    return fail_unknown(err, "cost profile", name, (const char **)names->pdata, names->len);
}

bool profile_is_file(const char *text)
{
    return !find_preset(text) &&
           (g_file_test(text, G_FILE_TEST_EXISTS) || (!strchr(text, '=') && strpbrk(text, "./")));
}

static crowdcut_status read_word(char *word, crowdcut_costs *base, double *given,
                                 crowdcut_error *err)
{
    const char *key = g_strstrip(strsep(&word, "="));
    if (!word) {
        const named_profile *preset = find_preset(key);
        if (!preset)
            return fail_preset(key, err);
        *base = preset->costs;
        return CROWDCUT_OK;
    }
    for (int k = 0; k < KEYS; k++)
        if (g_str_equal(key, keys[k]))
            return number_parse(key, g_strstrip(word), k == AGENT ? 1e-9 : 0, MAX_PRICE, false,
                                &given[k], err);
    return fail_unknown(err, "price", key, keys, KEYS);
}

crowdcut_status profile_parse(const char *text, cost_profile *out, crowdcut_error *err)
{
    *out = (cost_profile){.costs = profile_presets()->costs};
    double given[KEYS] = {0};
    for (int k = 0; k < AGENT; k++)
        given[k] = -1;
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    for (char **word = words; *word; word++)
        TRY(fail_within(err, read_word(*word, &out->costs, given, err), "--costs"));
    out->agent_us = given[AGENT];
    if (out->agent_us > 0 && out->costs.operation > 0)
        out->costs.operation = 1e-3 / out->agent_us;
    for (int k = 0; k < AGENT; k++)
        if (given[k] >= 0)
            *price(&out->costs, k) =
                out->agent_us > 0 && k != REBUILD ? given[k] / out->agent_us : given[k];
    return CROWDCUT_OK;
}

static bool is_price(const json_t *value)
{
    return json_is_number(value) && json_number_value(value) >= 0 &&
           json_number_value(value) <= MAX_PRICE;
}

crowdcut_status profile_load(const char *path, cost_profile *out, crowdcut_error *err)
{
    json_auto_t *document = NULL;
    TRY(document_load(path, &FORMAT, 1, &document, err));
    const json_t *agent_us = json_object_get(document, "agent_us");
    *out = (cost_profile){.agent_us = json_number_value(agent_us)};
    if (agent_us && !is_price(agent_us))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s: \"agent_us\" must be a number from 0 to %g", path, MAX_PRICE);
    for (int k = 0; k < AGENT; k++) {
        const json_t *value = json_object_get(json_object_get(document, "prices"), keys[k]);
        *price(&out->costs, k) = json_number_value(value);
        if (!is_price(value) && (value || k <= CALL)) /* the later ones may be left out */
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "%s: \"prices\" needs \"%s\" as a number of agent steps, 0 to %g",
                                 path, keys[k], MAX_PRICE);
    }
    return CROWDCUT_OK;
}

json_t *profile_prices(const crowdcut_costs *costs)
{
    crowdcut_costs copy = *costs;
    json_t *prices = json_object();
    for (int k = 0; k < AGENT; k++)
        json_object_set_new(prices, keys[k], json_real(*price(&copy, k)));
    return prices;
}

crowdcut_status profile_save(const cost_profile *profile, json_t *details, const char *path,
                             crowdcut_error *err)
{
    json_auto_t *document = document_create(&FORMAT);
    json_object_set_new(document, "agent_us", json_real(profile->agent_us));
    json_object_set_new(document, "prices", profile_prices(&profile->costs));
    if (details)
        json_object_update_missing(document, details);
    return document_save(document, path, err);
}
