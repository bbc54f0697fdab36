#include "scenarios/traces/native/summary.h"

#include <stddef.h>

#include "scenarios/traces/spread.h"

typedef enum field_kind { REAL, COUNT, SMALL, FLAG, TEXT } field_kind;

/* A real that is not finite, and a NULL text, are stored as null. */
static const struct field {
    const char *name;
    field_kind kind;
    size_t offset;
    uint32_t since; /* the version that brought it, if not the first */
    bool may_lack;
} FIELDS[] = {
#define AT(member) .offset = offsetof(trace_summary, member)
    {"format", TEXT, AT(info.format)},
    {"frames", COUNT, AT(info.frames)},
    {"peak_agents", COUNT, AT(info.peak_agents)},
    {"has_weights", FLAG, AT(info.has_weights)},
    {"has_ranks", FLAG, AT(info.has_ranks)},
    {"frame_dt_s", REAL, AT(info.frame_dt_s)},
    {"ticks_per_frame", REAL, AT(info.ticks_per_frame)},
    {"seconds_per_time", REAL, AT(clock.seconds_per_time)},
    {"length_per_tick", REAL, AT(clock.length_per_tick)},
    {"origin_x", REAL, AT(info.scale.origin_x)},
    {"origin_y", REAL, AT(info.scale.origin_y)},
    {"per_unit", REAL, AT(info.scale.per_unit)},
    {"xmin", REAL, AT(reach.xmin)},
    {"xmax", REAL, AT(reach.xmax)},
    {"ymin", REAL, AT(reach.ymin)},
    {"ymax", REAL, AT(reach.ymax)},
    {"world_x0", REAL, AT(info.world.x0)},
    {"world_y0", REAL, AT(info.world.y0)},
    {"world_x1", REAL, AT(info.world.x1)},
    {"world_y1", REAL, AT(info.world.y1)},
    {"box_assumed", FLAG, AT(info.box_assumed)},
    {"sector_size", REAL, AT(info.world.sector_size)},
    {"sector_size_assumed", FLAG, AT(info.sector_size_assumed)},
    {"view", REAL, AT(info.world.view)},
    {"view_assumed", FLAG, AT(info.view_assumed)},
    {"periodic_x", FLAG, AT(info.world.periodic_x)},
    {"periodic_y", FLAG, AT(info.world.periodic_y)},
    {"ground", TEXT, AT(ground_wkt)},
    {"read_agents", COUNT, AT(facts.agents)},
    {"read_rows", COUNT, AT(facts.rows)},
    {"read_frames", COUNT, AT(facts.frames)},
    {"read_xmin", REAL, AT(facts.extent.xmin)},
    {"read_xmax", REAL, AT(facts.extent.xmax)},
    {"read_ymin", REAL, AT(facts.extent.ymin)},
    {"read_ymax", REAL, AT(facts.extent.ymax)},
    {"read_unit", TEXT, AT(facts.unit)},
    {"labels_offset", COUNT, AT(labels_offset)},
    {"dimensions", SMALL, AT(info.world.dimensions), .since = 2},
    {"origin_z", REAL, AT(info.scale.origin_z), .since = 2},
    {"zmin", REAL, AT(reach.zmin), .since = 2},
    {"zmax", REAL, AT(reach.zmax), .since = 2},
    {"world_z0", REAL, AT(info.world.z0), .since = 2},
    {"world_z1", REAL, AT(info.world.z1), .since = 2},
    {"periodic_z", FLAG, AT(info.world.periodic_z), .since = 2},
    {"read_zmin", REAL, AT(facts.extent.zmin), .since = 2},
    {"read_zmax", REAL, AT(facts.extent.zmax), .since = 2},
    {"bulk_xmin", REAL, AT(bulk.xmin), .since = 2},
    {"bulk_xmax", REAL, AT(bulk.xmax), .since = 2},
    {"bulk_ymin", REAL, AT(bulk.ymin), .since = 2},
    {"bulk_ymax", REAL, AT(bulk.ymax), .since = 2},
    {"bulk_zmin", REAL, AT(bulk.zmin), .since = 2},
    {"bulk_zmax", REAL, AT(bulk.zmax), .since = 2},
    {"dropouts", COUNT, AT(facts.dropouts), .since = 2},
    {"call_ticks", REAL, AT(info.call_ticks), .since = 2, .may_lack = true},
    {"recorded_ranks", SMALL, AT(info.recorded_ranks), .since = 2},
    {"weight_unit", REAL, AT(info.weight_unit), .since = 2},
    {"ticks_assumed", FLAG, AT(info.ticks_assumed), .since = 2},
    {"stride", REAL, AT(info.stride), .since = 2},
    {"projected_xmin", REAL, AT(facts.projected.xmin), .since = 2, .may_lack = true},
    {"projected_ymin", REAL, AT(facts.projected.ymin), .since = 2, .may_lack = true},
    {"projected_ymax", REAL, AT(facts.projected.ymax), .since = 2, .may_lack = true},
#undef AT
};

/* NULL for a value that JSON cannot hold. */
static json_t *field_to_json(field_kind kind, const void *value)
{
    switch (kind) {
    case REAL:
        return json_real(*(const double *)value);
    case COUNT:
        return json_integer(*(const int64_t *)value);
    case SMALL:
        return json_integer(*(const int *)value);
    case FLAG:
        return json_boolean(*(const bool *)value);
    default:
        return json_string(*(const char *const *)value);
    }
}

json_t *summary_to_json(const trace_summary *self)
{
    json_t *json = json_pack("{sO}", "notes", self->notes);
    for (const struct field *field = FIELDS; field < FIELDS + G_N_ELEMENTS(FIELDS); field++) {
        json_t *value = field_to_json(field->kind, (const char *)self + field->offset);
        json_object_set_new(json, field->name, value ? value : json_null());
    }
    return json;
}

static bool field_from_json(field_kind kind, const json_t *json, void *value)
{
    switch (kind) {
    case REAL:
        *(double *)value = json_is_null(json) ? NAN : json_number_value(json);
        return json_is_null(json) || json_is_number(json);
    case COUNT:
        *(int64_t *)value = json_integer_value(json);
        return json_is_integer(json) && json_integer_value(json) >= 0;
    case SMALL:
        *(int *)value = (int)json_integer_value(json);
        return json_is_integer(json) && *(int *)value == json_integer_value(json);
    case FLAG:
        *(bool *)value = json_is_true(json);
        return json_is_boolean(json);
    default:
        *(const char **)value = json_string_value(json);
        return json_is_null(json) || json_is_string(json);
    }
}

bool summary_from_json(json_t *json, uint32_t version, trace_summary *out)
{
    *out = (trace_summary){.info = {.weight_unit = 1}, .notes = json_object_get(json, "notes")};
    for (const struct field *field = FIELDS; field < FIELDS + G_N_ELEMENTS(FIELDS); field++)
        if (field->since <= version && (!field->may_lack || json_object_get(json, field->name)) &&
            !field_from_json(field->kind, json_object_get(json, field->name),
                             (char *)out + field->offset))
            return false;
    for (size_t i = 0; i < json_array_size(out->notes); i++)
        if (!json_is_string(json_array_get(out->notes, i)))
            return false;
    if (isnan(out->reach.xmin))
        out->reach = out->facts.extent = EMPTY_EXTENT;
    if (version == 1)
        out->facts.projected = out->facts.extent;
    if (version == 1 || isnan(out->bulk.xmin))
        out->bulk = out->reach;
    const source_info *info = &out->info;
    return info->format && out->facts.unit && info->peak_agents <= FRAME_MAX_AGENTS &&
           info->ticks_per_frame > 0 && out->clock.length_per_tick > 0 &&
           info->scale.per_unit > 0 &&
           isfinite(info->scale.origin_x + info->scale.origin_y + info->scale.origin_z) &&
           info->weight_unit > 0;
}
