#include "scenarios/source.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

#include "partitioners/core/status.h"
#include "scenarios/io/file.h"
#include "scenarios/scenario.h"
#include "scenarios/sectors/layout.h"
#include "scenarios/traces/adjusted.h"
#include "scenarios/traces/between.h"
#include "scenarios/traces/foreign/import.h"
#include "scenarios/traces/native/chunks.h"
#include "scenarios/traces/native/trace.h"

typedef enum source_kind { SCENARIO, TRACE, FOREIGN } source_kind;

static crowdcut_status fail_missing(const char *name, crowdcut_error *err)
{
    if (errno != ENOENT || strpbrk(name, "./"))
        return fail_read(name, err);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const builtin_scenario *builtin = scenario_builtins(); builtin->name; builtin++)
        g_ptr_array_add(known, (void *)builtin->name);
    return fail_unknown(err, "scenario or file", name, (const char **)known->pdata, known->len);
}

static crowdcut_status fail_folder(const char *name, crowdcut_error *err)
{
    g_autofree char *below = g_build_filename(name, "*", "*", NULL);
    g_auto(GStrv) files = series_files(below);
    if (g_str_equal(files[0], below))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the folder %s holds no files", name);
    g_autofree char *first = g_path_get_basename(files[0]);
    g_autofree char *each = filename_masked(first, ~0U, "*");
    g_autofree char *pattern = g_build_filename(name, "*", each, NULL);
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "the folder %s holds only folders; name the files in them, as '%s'", name,
                         pattern);
}

static crowdcut_status find_kind(const char *name, source_kind *kind, crowdcut_error *err)
{
    *kind = SCENARIO;
    for (const builtin_scenario *builtin = scenario_builtins(); builtin->name; builtin++)
        if (g_str_equal(builtin->name, name))
            return CROWDCUT_OK;

    /* A pipe can be read only once, so it is left to the importer. */
    *kind = FOREIGN;
    struct stat status;
    if (g_str_equal(name, "-"))
        return CROWDCUT_OK;
    g_auto(GStrv) files = series_files(name);
    if (!g_str_equal(files[0], name))
        return CROWDCUT_OK;
    if (stat(name, &status) != 0)
        return fail_missing(name, err);
    if (S_ISDIR(status.st_mode))
        return fail_folder(name, err);
    if (!S_ISREG(status.st_mode))
        return CROWDCUT_OK;

    char head[1 << 14];
    FILE *file = fopen(name, "rbe");
    if (!file)
        return fail_read(name, err);
    const size_t size = fread(head, 1, sizeof head, file);
    const crowdcut_status read = ferror(file) ? fail_read(name, err) : CROWDCUT_OK;
    fclose(file);
    if (chunks_recognise(head, size))
        *kind = TRACE;
    else if (scenario_recognises(head, size))
        *kind = SCENARIO;
    return read;
}

crowdcut_status source_import(const char *name, const source_options *options,
                              const char *scratch_path, const char **opens_as, crowdcut_error *err)
{
    source_kind kind;
    TRY(find_kind(name, &kind, err));
    *opens_as = kind == FOREIGN ? scratch_path : name;
    if (kind == FOREIGN)
        TRY(import_trace(name, options, scratch_path, err));
    if (!source_names_sectors(options) || options->verbatim)
        return CROWDCUT_OK;
    source_options own = *options;
    own.own_frames = true;
    source *opened = NULL;
    TRY(source_open(*opens_as, &own, &opened, err));
    const crowdcut_status status = layout_check_fit(opened, options->sectors, err);
    source_close(opened);
    return fail_within(err, status, name);
}

static crowdcut_status open_whole(const char *name, source_kind kind, const source_options *options,
                                  source **out, crowdcut_error *err)
{
    source *inner = NULL;
    TRY(kind == TRACE ? trace_open(name, &inner, err) : scenario_open(name, options, &inner, err));
    return adjusted_open(inner, options, out, err);
}

static crowdcut_status count_frames_within(source *trace, double duration_s, int64_t *count,
                                           crowdcut_error *err)
{
    if (isnan(trace->info.frame_dt_s))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--duration needs a clock, and this trace has none; give the seconds "
                             "between its frames with --frame-dt");
    for (*count = 0;; ++*count) {
        const frame *next = NULL;
        TRY(source_next(trace, &next, err));
        if (!next || next->time_s >= duration_s * (1 - 1e-12))
            return CROWDCUT_OK;
    }
}

crowdcut_status source_open(const char *name, const source_options *options, source **out,
                            crowdcut_error *err)
{
    *out = NULL;
    source_kind kind;
    TRY(find_kind(name, &kind, err));
    if (kind == FOREIGN)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s is no scenario and no .trace; `crowdcut record` converts it",
                             name);
    int64_t frames = INT64_MAX;
    if (kind == TRACE && options->duration_s > 0) {
        source *scout = NULL;
        TRY(open_whole(name, kind, options, &scout, err));
        const crowdcut_status counted =
            count_frames_within(scout, options->duration_s, &frames, err);
        source_close(scout);
        TRY(counted);
    }
    TRY(open_whole(name, kind, options, out, err));
    adjusted_shorten(*out, frames);
    const source_info *info = &(*out)->info;
    const bool may_miss_calls = options->follows_ranks && info->call_ticks < info->ticks_per_frame;
    if (!options->own_frames && !may_miss_calls)
        *out = between_open(*out);
    return CROWDCUT_OK;
}

crowdcut_status source_next(source *self, const frame **out, crowdcut_error *err)
{
    return self->next(self, out, err);
}

void source_close(source *self)
{
    if (self)
        self->destroy(self);
}
