#include "partitioners/core/status.h"
#include "scenarios/traces/native/chunks.h"
#include "scenarios/traces/native/codec.h"
#include "scenarios/traces/native/roads.h"
#include "scenarios/traces/native/trace.h"
#include "scenarios/traces/tally.h"

/* Small enough to stay in the cache between unpacking and decoding. */
enum { CHUNK_SIZE = 1 << 17 };

typedef struct writer {
    source *from;
    chunk_file file;
    codec *codec;
    tally tally;
    GByteArray *frames, *labels;
} writer;

static void collect_labels(writer *self)
{
    for (guint i = 0; self->from->id_label && i < self->tally.newcomers->len; i++) {
        const uint64_t id = g_array_index(self->tally.newcomers, uint64_t, i);
        const char *label = self->from->id_label(self->from, id);
        if (label) {
            g_byte_array_append(self->labels, (const uint8_t *)&id, sizeof id);
            g_byte_array_append(self->labels, (const uint8_t *)label, (guint)strlen(label) + 1);
        }
    }
}

static crowdcut_status write_frames(writer *self, crowdcut_error *err)
{
    const frame *next = NULL;
    do {
        TRY(source_next(self->from, &next, err));
        if (next) {
            tally_add(&self->tally, next);
            collect_labels(self);
            codec_encode(self->codec, next, self->frames);
        }
        if (self->frames->len > (next ? CHUNK_SIZE : 0)) {
            TRY(chunks_write(&self->file, self->frames->data, self->frames->len, err));
            g_byte_array_set_size(self->frames, 0);
        }
    } while (next);
    return CROWDCUT_OK;
}

static trace_summary summarise(const writer *self, const trace_clock *clock, json_t *notes)
{
    const source_info *info = &self->from->info;
    const tally *counted = &self->tally;
    trace_summary summary = {
        .info = *info,
        .facts = info->facts ? *info->facts : counted->facts,
        .reach = counted->facts.extent,
        .bulk = tally_bulk(counted),
        .clock = clock ? *clock : (trace_clock){1, 1},
        .ground_wkt = info->ground ? ground_wkt(info->ground) : NULL,
        .notes = notes,
        .labels_offset = (int64_t)self->file.offset,
    };
    summary.info.format = clock ? info->format : "trace";
    summary.info.frames = summary.facts.frames = counted->facts.frames;
    summary.facts.agents = MAX(summary.facts.agents, counted->facts.agents);
    summary.facts.dropouts = counted->facts.dropouts;
    summary.info.weight_unit = info->weight_unit > 0 ? info->weight_unit : 1;
    summary.info.stride = tally_stride(counted);
    summary.info.peak_agents = counted->peak_agents;
    summary.info.recorded_ranks = MAX(info->recorded_ranks, counted->recorded_ranks);
    summary.info.has_weights = counted->has_weights;
    summary.info.has_ranks = counted->has_ranks;
    for (size_t i = 0; i < info->lasting_notes; i++) {
        g_autofree char *note = g_utf8_make_valid(info->notes[i], -1);
        json_array_append_new(notes, json_string(note));
    }
    return summary;
}

static crowdcut_status write_file(writer *self, const trace_clock *clock, const char *path,
                                  crowdcut_error *err)
{
    TRY(chunks_create(&self->file, path, err));
    TRY(write_frames(self, err));
    json_auto_t *notes = json_array();
    const trace_summary summary = summarise(self, clock, notes);
    TRY(chunks_write(&self->file, self->labels->data, self->labels->len, err));
    if (summary.info.road_count > 0 || summary.info.world.graph) {
        g_autoptr(GByteArray) roads = g_byte_array_new();
        roads_encode(&summary.info, roads);
        TRY(chunks_write(&self->file, roads->data, roads->len, err));
    }
    json_auto_t *json = summary_to_json(&summary);
    g_autofree char *text = json_dumps(json, JSON_COMPACT);
    return text ? chunks_write_last(&self->file, text, strlen(text), err) : fail_memory(err);
}

crowdcut_status trace_write(source *from, const trace_clock *clock, const char *path,
                            crowdcut_error *err)
{
    g_autoptr(GByteArray) frames = g_byte_array_new();
    g_autoptr(GByteArray) labels = g_byte_array_new();
    writer self = {.from = from,
                   .codec = codec_create(),
                   .tally = tally_start(&from->info),
                   .frames = frames,
                   .labels = labels};
    const crowdcut_status status = write_file(&self, clock, path, err);
    chunks_close(&self.file);
    codec_destroy(self.codec);
    tally_clear(&self.tally);
    return status;
}
