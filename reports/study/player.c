#include "reports/study/player.h"

#include <string.h>
#include <zlib.h>

#include "partitioners/levels/level.h"
#include "plots/palette.h"
#include "plots/words.h"

enum {
    BUDGET_BYTES = 5300000,
    LEADERS_BYTES = 4500000,
    BYTES_A_SNAPSHOT = 100,
    COMPRESSION = Z_BEST_SPEED,
    LEAST_SNAPSHOTS = 8
};

/* Tracks that films share, such as the positions in one movement, are stored once. */
typedef struct packer {
    json_t *blobs;
    GHashTable *index_of; /* GBytes to its place in `blobs` */
    GPtrArray *waiting;   /* those of its keys that are not in `blobs` yet */
    size_t bytes;
    int ranks;
} packer;

/* Little changes between snapshots, so differences compress far better than values: an agent's or a
 * sector's from its own a snapshot before, and an agent's place from that of the one before it. */
static GBytes *differences(const film *movie, film_track track)
{
    const uint16_t *values = film_values(movie, track), *before = film_values(movie, FILM_BEFORE);
    const size_t count = movie->tracks[track]->len;
    uint16_t *out = g_memdup2(values, count * sizeof *out);
    for (size_t i = 1; track == FILM_BEFORE && i < count; i++)
        out[i] -= values[i - 1];
    const size_t cells = count / film_length(movie);
    for (size_t i = cells; track == FILM_CELL && i < count; i++)
        out[i] -= values[i - cells];
    const bool follows_agents = track > FILM_BEFORE && track <= FILM_AGENT && count > 0;
    for (guint m = 1; follows_agents && m < film_length(movie); m++) {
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

static json_t *pack_views(const film *movie)
{
    const grid world = film_world(movie);
    const viewport space = viewport_of(&world);
    const projections all = viewport_project(&space);
    json_t *views = json_array();
    for (const projection *view = all.view; view < all.view + all.count; view++)
        json_array_append_new(views, json_pack("{si si si sf sf}", "across", view->across, "up",
                                               view->up, "depth", view->depth, "left", view->left,
                                               "bottom", view->bottom));
    return json_pack("{sf sf so}", "width", all.width, "height", all.height, "views", views);
}

static json_t *pack_film(packer *self, const film *movie, const char *label, const char *about)
{
    static const char *const names[FILM_TRACK_COUNT] = {
        [FILM_WALL] = "wall",     [FILM_PATH] = "path",   [FILM_POINT] = "point",
        [FILM_BEFORE] = "before", [FILM_X] = "x",         [FILM_Y] = "y",
        [FILM_Z] = "z",           [FILM_AGENT] = "agent", [FILM_CELL] = "cell",
        [FILM_BOX] = "box",       [FILM_LOAD] = "load"};
    json_t *tracks = json_object(), *snapshots = json_array();
    for (film_track t = FILM_WALL; t < FILM_TRACK_COUNT; t++)
        json_object_set_new(tracks, names[t], pack_track(self, movie, t));
    for (guint i = 0; i < film_length(movie); i++)
        json_array_append_new(snapshots, pack_snapshot(film_snapshot_at(movie, i)));
    self->bytes += BYTES_A_SNAPSHOT * json_array_size(snapshots);

    const film_header *header = &movie->header;
    self->ranks = MAX(self->ranks, header->ranks);
    g_autofree char *clean = words_clean(label);
    json_t *packed = pack_views(movie);
    json_object_update_new(packed,
                           json_pack("{ss ss si si si si sb s[fff] so so}", "label", clean, "about",
                                     about, "ranks", header->ranks, "columns", header->columns,
                                     "rows", header->rows, "sampling", header->sampling, "areas",
                                     header->areas, "size", header->size[0], header->size[1],
                                     header->size[2], "tracks", tracks, "snapshots", snapshots));
    return packed;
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

static packer packer_start(void)
{
    return (packer){
        json_array(),
        g_hash_table_new_full(hash_track, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        g_ptr_array_new(), 0, 0};
}

/* Takes over `cases`. */
static json_t *packer_finish(packer *self, json_t *cases)
{
    g_hash_table_unref(self->index_of);
    g_ptr_array_unref(self->waiting);
    return json_pack("{so so so}", "colours", pack_colours(self->ranks), "blobs", self->blobs,
                     "cases", cases);
}

json_t *player_single(const film *movie, const char *label)
{
    packer self = packer_start();
    json_t *packed = pack_film(&self, movie, label, "");
    encode_waiting(&self, 1);
    return packer_finish(&self,
                         json_pack("[{ss si s[o]}]", "title", "", "contrast", 0, "films", packed));
}

/* Packs the case's next film, if it has one, and if that leads or not as asked. */
static bool pack_next(packer *self, const case_films *show, json_t *packed, bool leader)
{
    json_t *films = json_object_get(packed, "films");
    const guint next = (guint)json_array_size(films);
    if (next == show->films->len || case_films_leads(show, next) != leader)
        return false;
    const configuration *one = show->configurations->pdata[next];
    g_autofree char *overhead = words_number(100 * one->value[METRIC_OVERHEAD].mean, 1);
    const bool wins = leader && show->group->verdicts[one->runs->level].runner_up;
    json_array_append_new(
        films, pack_film(self, show->films->pdata[next], one->label,
                         interned("%s %s, overhead %s%%", wins ? "The best at level" : "Level",
                                  level_name(one->runs->level), overhead)));
    return true;
}

static json_t *pack_leaders(packer *self, const GPtrArray *filmed, int jobs)
{
    json_t *cases = json_array();
    for (guint c = 0; c < filmed->len; c++) {
        const case_films *show = filmed->pdata[c];
        g_autofree char *title = words_clean(show->group->title);
        json_array_append_new(cases, json_pack("{ss s[]}", "title", title, "films"));
        /* A case without a leader still gets a film. */
        if (!case_films_leads(show, 0))
            pack_next(self, show, json_array_get(cases, c), false);
        while (pack_next(self, show, json_array_get(cases, c), true))
            continue;
    }
    encode_waiting(self, jobs);
    return cases;
}

static bool halve_films(const GPtrArray *filmed)
{
    bool halved = false;
    for (guint c = 0; c < filmed->len; c++) {
        const GPtrArray *films = ((const case_films *)filmed->pdata[c])->films;
        for (guint i = 0; i < films->len && film_length(films->pdata[i]) > LEAST_SNAPSHOTS; i++) {
            film_halve(films->pdata[i]);
            halved = true;
        }
    }
    return halved;
}

static void close_case(const case_films *show, const study_case *first, json_t *packed)
{
    const guint count = (guint)json_array_size(json_object_get(packed, "films"));
    const guint all = show->group->configurations->len;
    json_object_set_new(packed, "contrast", json_integer(case_films_contrast(show, count)));
    json_object_set_new(packed, "first", json_boolean(show->group == first));
    if (count < all)
        json_object_set_new(
            packed, "omitted",
            json_sprintf("The player has %u of this case's %u settings. The others failed, or "
                         "would make the page too large; compare one alone to watch it.",
                         count, all));
}

char *player_json(const GPtrArray *filmed, const study_case *first, int jobs)
{
    packer self = packer_start();
    json_t *cases = pack_leaders(&self, filmed, jobs);
    while (self.bytes > LEADERS_BYTES && halve_films(filmed)) {
        json_decref(packer_finish(&self, cases));
        self = packer_start();
        cases = pack_leaders(&self, filmed, jobs);
    }
    /* The cases take turns, so that each gets its runner-up before any gets a third. */
    for (bool more = true; more;) {
        more = false;
        for (guint c = 0; c < filmed->len && self.bytes <= BUDGET_BYTES; c++) {
            more = pack_next(&self, filmed->pdata[c], json_array_get(cases, c), false) || more;
            encode_waiting(&self, jobs);
        }
    }
    for (guint c = 0; c < filmed->len; c++)
        close_case(filmed->pdata[c], first, json_array_get(cases, c));
    json_auto_t *all = packer_finish(&self, cases);
    GString *text = g_string_new(NULL);
    json_dump_callback(all, append_json, text, JSON_COMPACT | JSON_REAL_PRECISION(8));
    return g_string_free(text, false);
}
