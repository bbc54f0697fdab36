#include "harness/results/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/cli/interrupt.h"
#include "harness/results/manifest.h"
#include "harness/results/staging.h"
#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

#define WORK ".unfinished"
#define STAGING WORK "/staging"
#define TRASH ".unfinished.old"

static int count_entries(const char *path)
{
    int count = 0;
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    while (entries && g_dir_read_name(entries))
        count++;
    return count;
}

/* Work without a manifest is that of a command that cannot resume, or that made no run. */
static bool is_resumable(const char *path)
{
    return file_is_in(path, WORK "/" MANIFEST_NAME);
}

static bool holds_only_scraps(const char *path)
{
    return file_is_in(path, WORK) && count_entries(path) == 1 && !is_resumable(path);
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

static void empty_trash(folder *self)
{
    g_autofree char *trash = g_build_filename(self->path, TRASH, NULL);
    file_remove_tree(trash);
    self->displaced = false;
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
    file_remove_tree(self->work);
    if (self->made)
        rmdir(self->path);
}

static crowdcut_status start_work(folder *self, crowdcut_error *err)
{
    self->work = g_build_filename(self->path, WORK, NULL);
    self->staging = g_build_filename(self->path, STAGING, NULL);
    if (g_mkdir_with_parents(self->staging, 0777) != 0)
        return fail_write(self->path, err);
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
    g_autofree char *trash = g_build_filename(self->path, TRASH, NULL);
    g_autofree char *work = g_build_filename(self->path, WORK, NULL);
    g_autofree char *staging = g_build_filename(self->path, STAGING, NULL);
    empty_trash(self);
    staging_discard(staging, self->path);
    const bool unfinished = is_resumable(self->path);
    if (!unfinished)
        file_remove_tree(work);

    self->resumed = self->keeps_work = resume && unfinished;
    self->complete = resume && !unfinished && file_is_in(self->path, MANIFEST_NAME);
    if (!self->resumed && !self->complete && !settings->force && count_entries(self->path) > 0)
        return crowdcut_fail(
            err, CROWDCUT_ERR_INPUT,
            "%s %s; choose another --out, or replace the results with --force", self->path,
            unfinished ? "holds an interrupted study, which --resume finishes" : "is not empty");
    self->displaced = unfinished && !resume;
    if (self->displaced && rename(work, trash) != 0)
        return fail_write(self->path, err);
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
    empty_trash(self);
}

crowdcut_status folder_commit(folder *self, json_t *manifest, crowdcut_error *err)
{
    interrupt_unguard();
    TRY(staging_commit(self->staging, self->path, manifest, err));
    empty_trash(self);
    self->keeps_work = false;
    return CROWDCUT_OK;
}

void folder_announce(const folder *self, const char *findings, bool has_report)
{
    printf("%s\nResults are in %s%s\n", findings, self->path,
           has_report ? "; open report.html there." : ".");
}

/* Renamed first, so that half of a journal never passes for an interrupted study. */
static void remove_work(const folder *self)
{
    g_autofree char *trash = g_build_filename(self->path, TRASH, NULL);
    file_remove_tree(rename(self->work, trash) == 0 ? trash : self->work);
    if (self->displaced)
        rename(trash, self->work);
}

void folder_close(folder *self)
{
    if (!self)
        return;
    interrupt_unguard();
    if (self->keeps_work && self->begun)
        say_how_to_resume(self);
    if (!self->keeps_work && self->work)
        remove_work(self);
    if (self->made)
        rmdir(self->path); /* if it stayed empty */
    drop_lock(self);
    g_free(self->path);
    g_free(self->work);
    g_free(self->staging);
    g_free(self);
}
