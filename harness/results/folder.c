#include "harness/results/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/cli/interrupt.h"
#include "harness/results/manifest.h"
#include "harness/results/ownership.h"
#include "harness/results/staging.h"
#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

#define WORK ".unfinished"
#define STAGING "staging"

/* What a folder holds. Work without a manifest is scraps: that of a command that cannot resume, or
 * that made no run. */
typedef struct contents {
    GPtrArray *scraps;
    char *resumable;
    int others;
} contents;

static contents contents_of(const char *folder)
{
    contents found = {.scraps = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!g_regex_match_simple("^\\" WORK "(-\\d+)?$", name, G_REGEX_RAW, 0) ||
            !owned_is_work(path))
            found.others++;
        else if (!found.resumable && file_is_in(path, MANIFEST_NAME))
            found.resumable = g_steal_pointer(&path);
        else
            g_ptr_array_add(found.scraps, g_steal_pointer(&path));
    }
    return found;
}

static void contents_clear(contents *self)
{
    g_ptr_array_unref(self->scraps);
    g_free(self->resumable);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(contents, contents_clear)

static bool is_resumable(const char *path)
{
    g_auto(contents) found = contents_of(path);
    return found.resumable != NULL;
}

static bool holds_only_scraps(const char *path)
{
    g_auto(contents) found = contents_of(path);
    return found.scraps->len > 0 && !found.resumable && found.others == 0;
}

/* Gives 0 or an errno. */
static int take_lock(folder *self, const char *path)
{
    self->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return self->lock >= 0 && flock(self->lock, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
}

static void drop_lock(folder *self)
{
    if (self->lock >= 0)
        close(self->lock);
    self->lock = -1;
}

/* Locks a folder that a killed command left without anything of worth. */
static bool claim_abandoned(folder *self, const char *path)
{
    if (holds_only_scraps(path) && take_lock(self, path) == 0 && holds_only_scraps(path))
        return true;
    drop_lock(self);
    return false;
}

/* A new one, or for --resume the latest that was interrupted. Making it is what claims a name, so
 * commands that start together get different ones. */
static void choose_path(folder *self, bool resume)
{
    for (int number = 1;; number++) {
        g_autofree char *path =
            number == 1 ? g_strdup("results") : g_strdup_printf("results-%d", number);
        if (self->path && !g_file_test(path, G_FILE_TEST_EXISTS))
            return;
        self->made =
            mkdir(path, 0777) == 0 || errno != EEXIST || (!resume && claim_abandoned(self, path));
        if (self->made || (resume && is_resumable(path))) {
            g_free(self->path);
            self->path = g_steal_pointer(&path);
        }
        if (self->made)
            return;
    }
}

static crowdcut_status make_and_lock(folder *self, crowdcut_error *err)
{
    self->made |= !g_file_test(self->path, G_FILE_TEST_EXISTS);
    TRY(file_make_folder(self->path, err));
    /* Some cluster file systems have no locks, and give another error. */
    if (self->lock < 0 && take_lock(self, self->path) == EWOULDBLOCK)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "another crowdcut is writing to %s; wait, or choose another --out",
                             self->path);
    return self->lock >= 0 ? CROWDCUT_OK : fail_read(self->path, err);
}

static void remove_displaced(folder *self)
{
    if (self->displaced)
        owned_remove_work(self->displaced);
    g_clear_pointer(&self->displaced, g_free);
}

static void say_how_to_resume(const folder *self)
{
    g_autofree char *quoted = g_shell_quote(self->path);
    fprintf(stderr, "crowdcut: finished runs are kept; add --resume --out %s to go on\n", quoted);
}

static void tidy_on_signal(void *data)
{
    const folder *self = data;
    fputc('\n', stderr); /* after a progress bar */
    if (self->keeps_work) {
        say_how_to_resume(self);
        return;
    }
    fputs("crowdcut: interrupted; no results were written\n", stderr);
    owned_remove_work(self->work);
    if (self->made)
        rmdir(self->path);
}

static crowdcut_status start_work(folder *self, crowdcut_error *err)
{
    for (int number = 1; !self->work; number++) {
        g_autofree char *name = number == 1 ? g_strdup(WORK) : g_strdup_printf(WORK "-%d", number);
        self->work = file_is_in(self->path, name) ? NULL : g_build_filename(self->path, name, NULL);
    }
    self->staging = g_build_filename(self->work, STAGING, NULL);
    TRY(owned_make_work(self->work, err));
    TRY(file_make_folder(self->staging, err));
    interrupt_guard(tidy_on_signal, self);
    return CROWDCUT_OK;
}

static folder *folder_create(char *path)
{
    folder *self = g_new0(folder, 1);
    self->path = path;
    self->lock = -1;
    return self;
}

crowdcut_status folder_open(const settings *settings, folder **out, crowdcut_error *err)
{
    const bool resume = settings->resume;
    folder *self = *out = folder_create(g_strdup(settings->out));
    if (!self->path)
        choose_path(self, resume);
    if (!*self->path)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "--out is empty; give a folder's name");
    TRY(make_and_lock(self, err));
    g_auto(contents) before = contents_of(self->path);
    for (guint w = 0; w <= before.scraps->len; w++) {
        const char *work = w < before.scraps->len ? before.scraps->pdata[w] : before.resumable;
        g_autofree char *staging = work ? g_build_filename(work, STAGING, NULL) : NULL;
        if (work)
            staging_discard(staging, self->path);
        if (work != before.resumable)
            owned_remove_work(work);
    }

    g_auto(contents) found = contents_of(self->path);
    self->resumed = self->keeps_work = resume && found.resumable;
    self->complete = resume && !found.resumable && file_is_in(self->path, MANIFEST_NAME);
    if (!self->resumed && !self->complete && !settings->force && (found.others || found.resumable))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s %s; choose another --out, or replace the results with --force",
                             self->path,
                             found.resumable ? "holds an interrupted study, which --resume finishes"
                                             : "is not empty");
    *(resume ? &self->work : &self->displaced) = g_steal_pointer(&found.resumable);
    return start_work(self, err);
}

crowdcut_status folder_open_temporary(folder **out, crowdcut_error *err)
{
    g_autoptr(GError) error = NULL;
    folder *self = *out = folder_create(g_dir_make_tmp("crowdcut-XXXXXX", &error));
    if (!self->path)
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "%s", error->message);
    self->made = true;
    return start_work(self, err);
}

void folder_keep_work(folder *self)
{
    self->keeps_work = self->begun = true;
    remove_displaced(self);
}

bool folder_has_results(const folder *self)
{
    g_autoptr(GPtrArray) owned = owned_files(self->path, self->path);
    return owned->len > 0;
}

crowdcut_status folder_commit(folder *self, json_t *manifest, crowdcut_error *err)
{
    interrupt_unguard();
    TRY(staging_commit(self->staging, self->path, manifest, err));
    remove_displaced(self);
    self->keeps_work = false;
    return CROWDCUT_OK;
}

void folder_announce(const folder *self, const char *findings, bool has_report)
{
    printf("%s\nResults are in %s%s\n", findings, self->path,
           has_report ? "; open report.html there." : ".");
}

void folder_close(folder *self)
{
    if (!self)
        return;
    interrupt_unguard();
    if (self->keeps_work && self->begun)
        say_how_to_resume(self);
    if (!self->keeps_work && self->work)
        owned_remove_work(self->work);
    if (self->made)
        rmdir(self->path); /* if it stayed empty */
    drop_lock(self);
    g_free(self->path);
    g_free(self->work);
    g_free(self->staging);
    g_free(self->displaced);
    g_free(self);
}
