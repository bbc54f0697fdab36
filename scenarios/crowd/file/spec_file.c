#include "scenarios/crowd/file/spec_file.h"

#include "partitioners/core/status.h"
#include "scenarios/crowd/file/parts.h"
#include "scenarios/crowd/file/values.h"

enum { USUAL_RANKS = 8 };

static const quantity DURATION = {"duration", "600", CROWD_TICK_S, LONGEST_S, false};
static const quantity SECTOR_SIZE = {"sector-size", "10", 0.01, 1e6, false};
static const quantity VIEW = {"view", "5", 0, 1e6, false};

static crowdcut_status read_header(source_info *info, const element *root,
                                   const source_options *options, crowdcut_error *err)
{
    if (options->duration_s > LONGEST_S || options->agents > FRAME_MAX_AGENTS)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "a scenario can have up to %d agents and last up to %d s; choose less",
                             FRAME_MAX_AGENTS, LONGEST_S);
    double duration_s = 0;
    TRY(element_number(root, DURATION, &duration_s, err));
    TRY(element_number(root, SECTOR_SIZE, &info->world.sector_size, err));
    TRY(element_number(root, VIEW, &info->world.view, err));
    if (options->duration_s > 0)
        duration_s = options->duration_s;
    info->frames = (int64_t)fmax(1, ceil(duration_s / CROWD_TICK_S - 1e-6));
    info->view_assumed = !element_text(root, "view");
    return CROWDCUT_OK;
}

static crowdcut_status read_all(crowd_spec *spec, const char *name, const source_options *options,
                                crowdcut_error *err)
{
    g_auto(document) file = {.ranks = options->ranks > 0 ? options->ranks : USUAL_RANKS};
    TRY(document_read(&file, name, err));
    TRY(read_header(&spec->info, file.root, options, err));
    TRY(spec_read_terrain(spec, file.root, err));
    TRY(spec_read_sectors(spec, file.root, err));
    TRY(spec_read_waves(spec, file.root, options->agents, err));
    spec->info.grows_with_ranks = file.uses_ranks;
    return CROWDCUT_OK;
}

crowdcut_status spec_read(const char *name, const source_options *options, crowd_spec **out,
                          crowdcut_error *err)
{
    *out = g_new(crowd_spec, 1);
    **out = (crowd_spec){.info = {.format = "scenario",
                                  .frame_dt_s = CROWD_TICK_S,
                                  .ticks_per_frame = 1,
                                  .seeded = true},
                         .seed = options->seed,
                         .checked = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                          (GDestroyNotify)g_bytes_unref, NULL),
                         .groups = g_array_new(FALSE, FALSE, sizeof(group)),
                         .waves = g_array_new(FALSE, FALSE, sizeof(wave)),
                         .regions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                          (GDestroyNotify)region_destroy),
                         .exit_paths = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    const crowdcut_status status = read_all(*out, name, options, err);
    if (status != CROWDCUT_OK)
        g_clear_pointer(out, spec_destroy);
    return status;
}

void spec_destroy(crowd_spec *self)
{
    if (!self)
        return;
    for (guint i = 0; i < self->groups->len; i++)
        g_array_unref(g_array_index(self->groups, group, i).legs);
    g_array_unref(self->groups);
    g_array_unref(self->waves);
    g_hash_table_unref(self->regions);
    g_hash_table_unref(self->checked);
    g_hash_table_unref(self->exit_paths);
    visibility_destroy(self->graph);
    ground_destroy(self->standing_room);
    g_clear_pointer(&self->sectors, sector_map_unref);
    ground_destroy(self->ground);
    g_free(self);
}
