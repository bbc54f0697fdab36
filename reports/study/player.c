#include "reports/study/player.h"

#include <jansson.h>
#include <string.h>
#include <zlib.h>

#include "plots/palette.h"
#include "plots/words.h"

enum { BUDGET_BYTES = 5500000, BYTES_A_MOMENT = 100, COMPRESSION = Z_BEST_SPEED };

/* Tracks that films share, such as the positions in one movement, are stored once. */
typedef struct packer {
    json_t *blobs;
    GHashTable *index_of; /* GBytes to its place in `blobs` */
    GPtrArray *waiting;   /* those of its keys that are not in `blobs` yet */
    size_t bytes;
    int ranks;
} packer;

/* Little changes between moments, so differences compress far better than values: an agent's from
 * its own a moment before, and its place from that of the agent listed before it. */
static GBytes *differences(const film *reel, film_track track)
{
    const uint16_t *values = film_values(reel, track), *before = film_values(reel, FILM_BEFORE);
    const size_t count = reel->tracks[track]->len;
    uint16_t *out = g_memdup2(values, count * sizeof *out);
    for (size_t i = 1; track == FILM_BEFORE && i < count; i++)
        out[i] -= values[i - 1];
    const bool follows_agents = track > FILM_BEFORE && track <= FILM_AGENT;
    for (guint m = 1; follows_agents && m < reel->tracks[FILM_MOMENT]->len; m++) {
        const film_moment *now = film_moment_at(reel, m);
        for (int64_t i = now->first_dot; i < now->first_dot + now->dots; i++)
            if (before[i])
                out[i] -= values[now[-1].first_dot + before[i] - 1];
    }
    return g_bytes_new_take(out, count * sizeof *out);
}

static json_t *pack_track(packer *self, const film *reel, film_track track)
{
    g_autoptr(GBytes) key = differences(reel, track);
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

static json_t *pack_moment(const film_moment *moment)
{
    return json_pack("{sI so sI sI sI sI}", "frame", (json_int_t)moment->frame, "seconds",
                     isfinite(moment->time_s) ? json_real(moment->time_s) : json_null(),
                     "migrations", (json_int_t)moment->migrations, "agents",
                     (json_int_t)moment->agents, "firstDot", (json_int_t)moment->first_dot, "dots",
                     (json_int_t)moment->dots);
}

static json_t *pack_film(packer *self, const film *reel, const entrant *one)
{
    static const char *const names[FILM_TRACK_COUNT] = {
        [FILM_WALL] = "wall",   [FILM_BEFORE] = "before", [FILM_X] = "x",      [FILM_Y] = "y",
        [FILM_AGENT] = "agent", [FILM_CELL] = "cell",     [FILM_LOAD] = "load"};
    json_t *tracks = json_object(), *moments = json_array();
    for (film_track t = FILM_WALL; t < FILM_TRACK_COUNT; t++)
        json_object_set_new(tracks, names[t], pack_track(self, reel, t));
    for (guint i = 0; i < reel->tracks[FILM_MOMENT]->len; i++)
        json_array_append_new(moments, pack_moment(film_moment_at(reel, i)));
    self->bytes += BYTES_A_MOMENT * json_array_size(moments);

    const film_layout *layout = &reel->layout;
    self->ranks = MAX(self->ranks, layout->ranks);
    g_autofree char *label = words_clean(one->label);
    return json_pack("{ss si si si si sf sf so so}", "label", label, "ranks", layout->ranks,
                     "columns", layout->columns, "rows", layout->rows, "block", layout->block,
                     "cellWidth", layout->cell_width, "cellHeight", layout->cell_height, "tracks",
                     tracks, "moments", moments);
}

static json_t *pack_screening(packer *self, const screening *show)
{
    json_t *films = json_array();
    for (guint i = 0; i < show->films->len; i++)
        json_array_append_new(films,
                              pack_film(self, show->films->pdata[i], show->entrants->pdata[i]));
    g_autofree char *title = words_clean(show->contest->title);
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

char *player_json(const GPtrArray *screenings, int jobs, size_t *included)
{
    g_autoptr(GHashTable) index_of =
        g_hash_table_new_full(hash_track, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    json_auto_t *blobs = json_array();
    json_auto_t *contests = json_array();
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    packer self = {.blobs = blobs, .index_of = index_of, .waiting = waiting};
    for (guint i = 0; i < screenings->len && self.bytes <= BUDGET_BYTES; i++) {
        const size_t kept = json_array_size(blobs);
        json_auto_t *packed = pack_screening(&self, screenings->pdata[i]);
        encode_waiting(&self, jobs);
        if (self.bytes <= BUDGET_BYTES)
            json_array_append(contests, packed);
        while (self.bytes > BUDGET_BYTES && json_array_size(blobs) > kept)
            json_array_remove(blobs, kept);
    }
    *included = json_array_size(contests);
    if (*included == 0)
        return NULL;
    json_auto_t *all = json_pack("{so sO sO}", "colours", pack_colours(self.ranks), "blobs", blobs,
                                 "contests", contests);
    GString *text = g_string_new(NULL);
    json_dump_callback(all, append_json, text, JSON_COMPACT | JSON_REAL_PRECISION(8));
    return g_string_free(text, false);
}
