#include "reports/study/player.h"

#include <jansson.h>
#include <string.h>
#include <zlib.h>

#include "plots/palette.h"
#include "plots/words.h"

enum { BUDGET_BYTES = 5500000, BYTES_A_SNAPSHOT = 100, COMPRESSION = Z_BEST_SPEED };

/* Tracks that films share, such as the positions in one movement, are stored once. */
typedef struct packer {
    json_t *blobs;
    GHashTable *index_of; /* GBytes to its place in `blobs` */
    GPtrArray *waiting;   /* those of its keys that are not in `blobs` yet */
    size_t bytes;
    int ranks;
} packer;

/* Little changes between snapshots, so differences compress far better than values: an agent's from
 * its own a snapshot before, and its place from that of the agent listed before it. */
static GBytes *differences(const film *movie, film_track track)
{
    const uint16_t *values = film_values(movie, track), *before = film_values(movie, FILM_BEFORE);
    const size_t count = movie->tracks[track]->len;
    uint16_t *out = g_memdup2(values, count * sizeof *out);
    for (size_t i = 1; track == FILM_BEFORE && i < count; i++)
        out[i] -= values[i - 1];
    const bool follows_agents = track > FILM_BEFORE && track <= FILM_AGENT;
    for (guint m = 1; follows_agents && m < movie->tracks[FILM_SNAPSHOT]->len; m++) {
        const film_snapshot *now = film_snapshot_at(movie, m);
        for (int64_t i = now->first_dot; i < now->first_dot + now->dots; i++)
            if (before[i])
                out[i] -= values[now[-1].first_dot + before[i] - 1];
    }
    return g_bytes_new_take(out, count * sizeof *out);
}

static json_t *pack_track(packer *self, const film *movie, film_track track)
{
    g_autoptr(GBytes) key = differences(movie, track);
    void *index = NULL;
    if (!g_hash_table_lookup_extended(self->index_of, key, NULL, &index)) {
        index = GSIZE_TO_POINTER(json_array_size(self->blobs) + self->waiting->len);
        g_hash_table_insert(self->index_of, g_bytes_ref(key), index);
        g_ptr_array_add(self->waiting, key);
    }
    return json_integer((json_int_t)GPOINTER_TO_SIZE(index));
}

static char *encode(GBytes *track)
{
    const size_t size = g_bytes_get_size(track);
    uLongf packed_size = compressBound(size);
    g_autofree Bytef *packed = g_malloc(packed_size);
    if (compress2(packed, &packed_size, g_bytes_get_data(track, NULL), size, COMPRESSION) != Z_OK)
        g_error("out of memory");
    return g_base64_encode(packed, packed_size);
}

static void encode_waiting(packer *self, int jobs)
{
    g_auto(GStrv) encoded = g_new0(char *, self->waiting->len + 1);
#pragma omp parallel for schedule(dynamic) num_threads(MAX(jobs, 1))
    for (guint i = 0; i < self->waiting->len; i++)
        encoded[i] = encode(self->waiting->pdata[i]);
    for (guint i = 0; i < self->waiting->len; i++) {
        json_array_append_new(self->blobs, json_string_nocheck(encoded[i]));
        self->bytes += strlen(encoded[i]);
    }
    g_ptr_array_set_size(self->waiting, 0);
}

static json_t *pack_snapshot(const film_snapshot *snapshot)
{
    return json_pack("{sI so sI sI sI sI}", "frame", (json_int_t)snapshot->frame, "seconds",
                     isfinite(snapshot->time_s) ? json_real(snapshot->time_s) : json_null(),
                     "migrations", (json_int_t)snapshot->migrations, "agents",
                     (json_int_t)snapshot->agents, "firstDot", (json_int_t)snapshot->first_dot,
                     "dots", (json_int_t)snapshot->dots);
}

static json_t *pack_film(packer *self, const film *movie, const configuration *one)
{
    static const char *const names[FILM_TRACK_COUNT] = {
        [FILM_WALL] = "wall",   [FILM_BEFORE] = "before", [FILM_X] = "x",      [FILM_Y] = "y",
        [FILM_AGENT] = "agent", [FILM_CELL] = "cell",     [FILM_LOAD] = "load"};
    json_t *tracks = json_object(), *snapshots = json_array();
    for (film_track t = FILM_WALL; t < FILM_TRACK_COUNT; t++)
        json_object_set_new(tracks, names[t], pack_track(self, movie, t));
    for (guint i = 0; i < movie->tracks[FILM_SNAPSHOT]->len; i++)
        json_array_append_new(snapshots, pack_snapshot(film_snapshot_at(movie, i)));
    self->bytes += BYTES_A_SNAPSHOT * json_array_size(snapshots);

    const film_header *header = &movie->header;
    self->ranks = MAX(self->ranks, header->ranks);
    g_autofree char *label = words_clean(one->label);
    return json_pack("{ss si si si si sf sf so so}", "label", label, "ranks", header->ranks,
                     "columns", header->columns, "rows", header->rows, "block", header->block,
                     "cellWidth", header->cell_width, "cellHeight", header->cell_height, "tracks",
                     tracks, "snapshots", snapshots);
}

static json_t *pack_case_films(packer *self, const case_films *show)
{
    json_t *films = json_array();
    for (guint i = 0; i < show->films->len; i++)
        json_array_append_new(
            films, pack_film(self, show->films->pdata[i], show->configurations->pdata[i]));
    g_autofree char *title = words_clean(show->group->title);
    return json_pack("{ss s[ii] so}", "title", title, "featured", (int)show->featured[0],
                     (int)show->featured[1], "films", films);
}

static json_t *pack_colours(int ranks)
{
    json_t *colours = json_array();
    for (int rank = 0; rank < ranks; rank++)
        json_array_append_new(colours, json_sprintf("#%06x", palette_rank(rank)));
    return colours;
}

/* Several times as fast as g_bytes_hash. */
static guint hash_track(const void *track)
{
    return (guint)adler32(1, g_bytes_get_data((GBytes *)track, NULL),
                          (uInt)g_bytes_get_size((GBytes *)track));
}

static int append_json(const char *text, size_t size, void *out)
{
    g_string_append_len(out, text, (gssize)size);
    return 0;
}

char *player_json(const GPtrArray *filmed, int jobs, size_t *included)
{
    g_autoptr(GHashTable) index_of =
        g_hash_table_new_full(hash_track, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    json_auto_t *blobs = json_array();
    json_auto_t *cases = json_array();
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    packer self = {.blobs = blobs, .index_of = index_of, .waiting = waiting};
    for (guint i = 0; i < filmed->len && self.bytes <= BUDGET_BYTES; i++) {
        const size_t kept = json_array_size(blobs);
        json_auto_t *packed = pack_case_films(&self, filmed->pdata[i]);
        encode_waiting(&self, jobs);
        if (self.bytes <= BUDGET_BYTES)
            json_array_append(cases, packed);
        while (self.bytes > BUDGET_BYTES && json_array_size(blobs) > kept)
            json_array_remove(blobs, kept);
    }
    *included = json_array_size(cases);
    if (*included == 0)
        return NULL;
    json_auto_t *all = json_pack("{so sO sO}", "colours", pack_colours(self.ranks), "blobs", blobs,
                                 "cases", cases);
    GString *text = g_string_new(NULL);
    json_dump_callback(all, append_json, text, JSON_COMPACT | JSON_REAL_PRECISION(8));
    return g_string_free(text, false);
}
