#include "harness/study/inputs.h"

#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/planned/pilot.h"
#include "partitioners/core/status.h"
#include "scenarios/traces/single.h"

static crowdcut_status import(study *study, const char *path, const source_options *options,
                              crowdcut_error *err)
{
    GHashTable *imports = study->settings->inputs->imports;
    if (g_hash_table_contains(imports, path))
        return CROWDCUT_OK;
    g_autofree char *scratch =
        g_strdup_printf("%s/pilot-%u.trace", study->journal, g_hash_table_size(imports));
    const char *opens_as = NULL;
    TRY(source_import(path, options, scratch, &opens_as, err));
    g_autoptr(source) opened = NULL;
    TRY(source_open(opens_as, options, &opened, err));
    if (!opened->info.reach)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "the pilot %s is a scenario; make a trace of it with crowdcut record, "
                             "and give that another --seed",
                             path);
    notes_print(path, opened->info.notes);
    inputs_watch(study->inputs, opens_as);
    g_hash_table_insert(imports, (void *)g_intern_string(path), (void *)g_intern_string(opens_as));
    return CROWDCUT_OK;
}

crowdcut_status pilots_prepare(study *study, const run_request *request, const choice *chosen,
                               bool *hindsight, crowdcut_error *err)
{
    if (!*chosen->path)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "%s needs a pilot run; write %s:from=TRACE",
                             chosen->type->name, chosen->type->name);
    const study_source *scored = study_source_at(study, request->source);
    source_options options;
    TRY(options_for_source(&scored->settings, &options, err));
    options.seed = request->seed;
    options.ranks = request->ranks;
    options.own_frames = true;
    TRY(import(study, chosen->path, &options, err));

    g_autofree char *key =
        g_strdup_printf("pilot %zu %" G_GUINT64_FORMAT " %d %s", request->source,
                        scored->seeded ? request->seed : 0,
                        scored->grows_with_ranks ? request->ranks : 0, chosen->path);
    if (!g_hash_table_contains(study->resolved, key)) {
        g_autoptr(source) first = NULL;
        g_autoptr(source) second = NULL;
        TRY(source_open(scored->opens_as, &options, &first, err));
        TRY(source_open(g_hash_table_lookup(study->settings->inputs->imports, chosen->path),
                        &options, &second, err));
        TRY(pilot_is_same_run(first, second, hindsight, err));
        g_hash_table_insert(study->resolved, g_strdup(key),
                            g_memdup2(hindsight, sizeof *hindsight));
    }
    *hindsight = *(const bool *)g_hash_table_lookup(study->resolved, key);
    return CROWDCUT_OK;
}
