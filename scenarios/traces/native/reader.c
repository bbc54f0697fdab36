#include <math.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/ids.h"
#include "scenarios/traces/native/chunks.h"
#include "scenarios/traces/native/codec.h"
#include "scenarios/traces/native/column.h"
#include "scenarios/traces/native/roads.h"
#include "scenarios/traces/native/trace.h"

typedef struct reader {
    source base;
    chunk_file file;
    json_t *json;
    trace_summary summary;
    ground *ground;
    const char **notes;
    GByteArray *label_bytes;
    GHashTable *labels; /* id to text in label_bytes */
    GByteArray *road_bytes;
    GPtrArray *roads; /* names in road_bytes */
    sector_map *sectors;

    codec *codec;
    GByteArray *chunk;
    uint64_t next_chunk;
    size_t used; /* of the chunk */
    frame frame;
} reader;

static crowdcut_status reader_next(source *base, const frame **out, crowdcut_error *err)
{
    reader *self = (reader *)base;
    frame *next = &self->frame;
    *out = NULL;
    if (next->index + 1 == base->info.frames)
        return CROWDCUT_OK;
    if (self->used == self->chunk->len) {
        TRY(chunks_read(&self->file, &self->next_chunk, self->chunk, err));
        self->used = 0;
    }
    const bool decoded = codec_decode(self->codec, self->chunk, &self->used, next);
    const trace_clock *clock = &self->summary.clock;
    next->index++;
    next->time_s *= clock->seconds_per_time;
    next->ticks =
        next->ticks == 0 ? base->info.ticks_per_frame : next->ticks / clock->length_per_tick;
    if (!decoded || (int64_t)next->count > base->info.peak_agents ||
        (next->count > 0 && frame_dimensions(next) != world_dimensions(&base->info.world)) ||
        !(next->ticks > 0 && isfinite(next->ticks)))
        return chunks_fail_damaged(&self->file, self->next_chunk, err);
    *out = next;
    return CROWDCUT_OK;
}

static const char *reader_id_label(const source *base, uint64_t id)
{
    return g_hash_table_lookup(((const reader *)base)->labels, ID_KEY(id));
}

static void reader_destroy(source *base)
{
    reader *self = (reader *)base;
    chunks_close(&self->file);
    json_decref(self->json);
    g_clear_pointer(&self->ground, ground_destroy);
    g_free(self->notes);
    g_byte_array_unref(self->label_bytes);
    g_hash_table_unref(self->labels);
    g_byte_array_unref(self->road_bytes);
    g_ptr_array_unref(self->roads);
    g_clear_pointer(&self->sectors, sector_map_unref);
    codec_destroy(self->codec);
    g_byte_array_unref(self->chunk);
    g_free(self);
}

static crowdcut_status read_roads(reader *self, uint64_t offset, crowdcut_error *err)
{
    TRY(chunks_read(&self->file, &offset, self->road_bytes, err));
    if (!roads_decode(self->road_bytes, self->roads, &self->sectors))
        return chunks_fail_damaged(&self->file, offset, err);
    source_info *info = &self->base.info;
    info->roads = (const char *const *)self->roads->pdata;
    info->road_count = (int)self->roads->len;
    info->world.graph = self->sectors ? &self->sectors->graph : NULL;
    return CROWDCUT_OK;
}

/* And the roads, which may follow them. */
static crowdcut_status read_labels(reader *self, crowdcut_error *err)
{
    uint64_t offset = (uint64_t)self->summary.labels_offset;
    TRY(chunks_read(&self->file, &offset, self->label_bytes, err));
    for (cursor in = {self->label_bytes->data, self->label_bytes->len}; in.left > 0;) {
        uint64_t id = 0;
        const char *label = cursor_read(&in, &id, sizeof id) ? cursor_take_text(&in) : NULL;
        if (!label)
            return chunks_fail_damaged(&self->file, offset, err);
        g_hash_table_insert(self->labels, ID_KEY(id), (void *)label);
    }
    return offset < self->file.offset ? read_roads(self, offset, err) : CROWDCUT_OK;
}

/* Version 1 does not state how many ranks it records. */
static crowdcut_status count_ranks(reader *self, crowdcut_error *err)
{
    const frame *next = NULL;
    do {
        TRY(reader_next(&self->base, &next, err));
        for (size_t i = 0; next && next->rank && i < next->count; i++)
            self->base.info.recorded_ranks =
                MAX(self->base.info.recorded_ranks, MIN(next->rank[i], INT_MAX - 1) + 1);
    } while (next);
    codec_destroy(self->codec);
    self->codec = codec_create();
    self->next_chunk = TRACE_HEAD_SIZE;
    self->used = self->chunk->len;
    self->frame.index = -1;
    return CROWDCUT_OK;
}

static crowdcut_status read_summary(reader *self, const char *path, crowdcut_error *err)
{
    TRY(chunks_open(&self->file, path, err));
    uint64_t offset = self->file.offset;
    TRY(chunks_read(&self->file, &offset, self->chunk, err));
    self->used = self->chunk->len;
    self->json = json_loadb((const char *)self->chunk->data, self->chunk->len, 0, NULL);
    if (!summary_from_json(self->json, self->file.version, &self->summary))
        return chunks_fail_damaged(&self->file, self->file.offset, err);
    if (self->summary.ground_wkt)
        TRY(fail_within(err, ground_from_wkt(self->summary.ground_wkt, &self->ground, err), path));

    const size_t note_count = json_array_size(self->summary.notes);
    self->notes = g_new0(const char *, note_count + 1);
    for (size_t i = 0; i < note_count; i++)
        self->notes[i] = json_string_value(json_array_get(self->summary.notes, i));
    source_info *info = &self->base.info;
    *info = self->summary.info;
    info->facts = &self->summary.facts;
    info->unit = g_str_equal(info->facts->unit, "deg") ? "m" : info->facts->unit;
    info->reach = &self->summary.reach;
    info->bulk = &self->summary.bulk;
    info->ground = self->ground;
    info->notes = self->notes;
    TRY(read_labels(self, err));
    return self->file.version == 1 && info->has_ranks ? count_ranks(self, err) : CROWDCUT_OK;
}

crowdcut_status trace_open(const char *path, source **out, crowdcut_error *err)
{
    reader *self = g_new(reader, 1);
    *self = (reader){
        .base = {.next = reader_next, .id_label = reader_id_label, .destroy = reader_destroy},
        .label_bytes = g_byte_array_new(),
        .labels = id_table_new(NULL),
        .road_bytes = g_byte_array_new(),
        .roads = g_ptr_array_new(),
        .codec = codec_create(),
        .chunk = g_byte_array_new(),
        .next_chunk = TRACE_HEAD_SIZE,
        .frame = {.index = -1},
    };
    const crowdcut_status status = read_summary(self, path, err);
    *out = status == CROWDCUT_OK ? &self->base : NULL;
    if (!*out)
        reader_destroy(&self->base);
    return status;
}
