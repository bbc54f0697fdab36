/* An entry is a .trace and then a hash of it. It appears by renaming, and is copied out, so
 * commands need no lock to share the folder. */
#include "scenarios/traces/foreign/cache.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <unistd.h>
#include <xxhash.h>

#include "scenarios/io/file.h"

/* Smaller files are read in a few milliseconds. */
enum { LEAST_BYTES = 1 << 20, DEFAULT_LIMIT_MB = 2048, PIECE = 1 << 17 };

/* Hashes all of a file but its last `spared` bytes, and copies that to `to` unless it is NULL. */
static bool pass_through(int from, off_t spared, XXH3_state_t *hash, FILE *to)
{
    g_autofree char *piece = g_malloc(PIECE);
    struct stat file;
    if (from < 0 || fstat(from, &file) != 0)
        return false;
    for (off_t left = file.st_size - spared; left > 0;) {
        const ssize_t size = read(from, piece, (size_t)MIN(left, PIECE));
        if (size <= 0 || (to && fwrite(piece, 1, (size_t)size, to) != (size_t)size))
            return false;
        XXH3_128bits_update(hash, piece, (size_t)size);
        left -= size;
    }
    return true;
}

/* NULL unless all are plain files, and worth it. The caller releases it with g_free. */
static char *states_of(char *const *files)
{
    g_autoptr(GString) states = g_string_new(NULL);
    int64_t bytes = 0;
    for (struct stat file; *files; files++) {
        if (g_str_equal(*files, "-") || stat(*files, &file) != 0 || !S_ISREG(file.st_mode))
            return NULL;
        g_autofree char *state = file_state(*files);
        g_string_append_printf(states, "%s\n", state);
        bytes += file.st_size;
    }
    return bytes >= LEAST_BYTES ? g_strdup(states->str) : NULL;
}

static void hash_text(XXH3_state_t *hash, const char *text)
{
    XXH3_128bits_update(hash, text ? text : "\1", text ? strlen(text) + 1 : 1);
}

static char *path_for(const import_cache *self, XXH3_state_t *hash)
{
    const XXH128_hash_t key = XXH3_128bits_digest(hash);
    return g_strdup_printf("%s/%016" PRIx64 "%016" PRIx64 ".import", self->folder, key.high64,
                           key.low64);
}

static bool find_paths(import_cache *self, const reading *from, const char *beside,
                       XXH3_state_t *hash)
{
    const source_options *given = from->options;
    g_autofree char *program = file_state("/proc/self/exe");
    g_autofree char *numbers =
        g_strdup_printf("%a %" PRId64 " %d %d %d %d %d", given->frame_dt_s, given->frame_count,
                        given->allow_truncated, given->verbatim, source_dimensions_asked(given),
                        given->geometry != NULL, *beside && given->has_view);
    const char *const texts[] = {crowdcut_version(), program,        numbers,     beside,
                                 given->format,      given->columns, given->unit, given->weight,
                                 given->run};
    XXH3_128bits_reset(hash);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        hash_text(hash, texts[i]);
    for (char *const *name = from->files; *name; name++) {
        hash_text(hash, *name);
        const int file = open(*name, O_RDONLY | O_CLOEXEC);
        const bool is_read = pass_through(file, 0, hash, NULL);
        close(file);
        if (!is_read)
            return false;
    }
    self->paths[0] = path_for(self, hash);
    const double world[] = {given->has_view ? given->view : -1, given->sector_size,
                            given->world_axes};
    XXH3_128bits_update(hash, world, sizeof world);
    XXH3_128bits_update(hash, given->world, sizeof given->world);
    self->paths[1] = path_for(self, hash);
    return *program != 0;
}

static bool copy_out(const char *path, const char *trace_path, XXH3_state_t *hash)
{
    const int entry = open(path, O_RDONLY | O_CLOEXEC);
    FILE *trace = entry >= 0 ? fopen(trace_path, "wbe") : NULL;
    uint64_t stored = 0;
    XXH3_128bits_reset(hash);
    const bool is_whole = trace && pass_through(entry, sizeof stored, hash, trace) &&
                          read(entry, &stored, sizeof stored) == sizeof stored &&
                          stored == XXH3_128bits_digest(hash).low64;
    if (is_whole)
        futimens(entry, NULL);
    if (entry >= 0)
        close(entry);
    return trace && close_written(trace, trace_path, NULL) == CROWDCUT_OK && is_whole;
}

bool cache_fetch(import_cache *self, const reading *from, const char *beside,
                 const char *trace_path)
{
    const char *limit = g_getenv("CROWDCUT_CACHE_MB");
    self->limit =
        (int64_t)(1e6 *
                  fmin(limit && *limit ? g_ascii_strtod(limit, NULL) : DEFAULT_LIMIT_MB, 1e9));
    self->states = self->limit > 0 ? states_of(from->files) : NULL;
    XXH3_state_t *hash = self->states ? XXH3_createState() : NULL;
    if (!hash)
        return false;
    self->folder = g_build_filename(g_get_user_cache_dir(), "crowdcut", NULL);
    if (!find_paths(self, from, beside, hash))
        cache_clear(self);
    const bool is_found = self->folder && (copy_out(self->paths[0], trace_path, hash) ||
                                           copy_out(self->paths[1], trace_path, hash));
    XXH3_freeState(hash);
    return is_found;
}

typedef struct entry {
    double used;
    int64_t size;
    char name[48];
} entry;

static int latest_first(const void *a, const void *b)
{
    return (((const entry *)a)->used < ((const entry *)b)->used) -
           (((const entry *)a)->used > ((const entry *)b)->used);
}

/* Half-written entries that were left behind go the same way, and nothing else does. */
static void trim(const import_cache *self)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(entry));
    g_autoptr(GDir) folder = g_dir_open(self->folder, 0, NULL);
    g_autoptr(GRegex) ours =
        g_regex_new("^[0-9a-f]{32}\\.import(\\.\\w{6})?$", G_REGEX_RAW, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(self->folder, name, NULL);
        struct stat file;
        if (!g_regex_match(ours, name, 0, NULL) || lstat(path, &file) != 0)
            continue;
        entry found = {(double)file.st_mtim.tv_sec + 1e-9 * (double)file.st_mtim.tv_nsec,
                       .size = file.st_size};
        g_strlcpy(found.name, name, sizeof found.name);
        g_array_append_val(entries, found);
    }
    g_array_sort(entries, latest_first);
    int64_t total = 0;
    for (guint i = 0; i < entries->len; i++) {
        const entry *each = &g_array_index(entries, entry, i);
        g_autofree char *path = g_build_filename(self->folder, each->name, NULL);
        if ((total += each->size) > self->limit)
            g_unlink(path);
    }
}

static bool copy_in(const char *trace_path, FILE *entry)
{
    XXH3_state_t *hash = XXH3_createState();
    const int trace = open(trace_path, O_RDONLY | O_CLOEXEC);
    const bool is_whole =
        hash && XXH3_128bits_reset(hash) == XXH_OK && pass_through(trace, 0, hash, entry) &&
        fwrite(&(uint64_t){XXH3_128bits_digest(hash).low64}, sizeof(uint64_t), 1, entry) == 1;
    close(trace);
    XXH3_freeState(hash);
    return fclose(entry) == 0 && is_whole;
}

void cache_store(const import_cache *self, const reading *from, const char *trace_path)
{
    g_autofree char *states = self->folder ? states_of(from->files) : NULL;
    struct stat trace;
    if (!states || !g_str_equal(states, self->states) || stat(trace_path, &trace) != 0 ||
        trace.st_size >= self->limit || g_mkdir_with_parents(self->folder, 0700) != 0)
        return;
    const char *path = self->paths[from->hangs_on_world];
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    FILE *entry = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (descriptor >= 0 && !(entry && copy_in(trace_path, entry) && g_rename(draft, path) == 0))
        g_unlink(draft);
    trim(self);
}

void cache_clear(import_cache *self)
{
    g_free(self->folder);
    g_free(self->states);
    g_free(self->paths[0]);
    g_free(self->paths[1]);
    *self = (import_cache){0};
}
