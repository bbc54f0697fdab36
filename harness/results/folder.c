#include "harness/results/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/results/manifest.h"
#include "partitioners/core/status.h"

static const char WORK[] = ".unfinished";
static const char STAGING[] = "staging";
static const char TRASH[] = ".unfinished.old";
static const int ENDING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

static char resume_hint[CROWDCUT_MESSAGE_SIZE];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static crowdcut_status fail_on(const char *action, const char *path, crowdcut_error *err)
{
    return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "cannot %s %s: %s", action, path,
                         g_strerror(errno));
}

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return lstat(path, &(struct stat){0}) == 0;
}

static void remove_result(const folder *self, const char *name)
{
    g_autofree char *path = g_build_filename(self->path, name, NULL);
    if (*name && *name != '.' && !strchr(name, '/'))
        remove_tree(path);
}

static bool holds_anything(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    return entries && g_dir_read_name(entries);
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
        self->made = mkdir(path, 0777) == 0;
        const bool is_new = self->made || errno != EEXIST;
        if (is_new || (resume && holds(path, WORK))) {
            g_free(self->path);
            self->path = g_steal_pointer(&path);
        }
        if (is_new)
            return;
    }
}

static crowdcut_status lock_folder(folder *self, crowdcut_error *err)
{
    self->made |= !g_file_test(self->path, G_FILE_TEST_EXISTS);
    if (g_mkdir_with_parents(self->path, 0777) != 0)
        return fail_on("make the folder", self->path, err);
    self->lock = open(self->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (self->lock < 0)
        return fail_on("open", self->path, err);
    /* Some cluster file systems have no locks, and give another error. */
    if (flock(self->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "another crowdcut is writing to %s; wait, or choose another --out",
                             self->path);
    return CROWDCUT_OK;
}

/* An interruption may have left staged files half written, or some of them moved out already. */
static void discard_staging(const folder *self, const char *work)
{
    g_autofree char *staging = g_build_filename(work, STAGING, NULL);
    g_autofree char *manifest = g_build_filename(staging, MANIFEST_NAME, NULL);
    g_auto(GStrv) names = manifest_listed_files(manifest);
    for (char **name = names; *name; name++)
        if (!holds(staging, *name))
            remove_result(self, *name);
    remove(manifest);
    remove_tree(staging);
}

static void empty_trash(folder *self)
{
    g_autofree char *trash = g_build_filename(self->path, TRASH, NULL);
    remove_tree(trash);
    self->displaced = false;
}

static crowdcut_status start_work(folder *self, crowdcut_error *err)
{
    self->work = g_build_filename(self->path, WORK, NULL);
    self->staging = g_build_filename(self->work, STAGING, NULL);
    return g_mkdir_with_parents(self->staging, 0777) == 0 ? CROWDCUT_OK
                                                          : fail_on("write to", self->path, err);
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
    const bool resume = settings_has(settings, "resume");
    const char *given = settings_text(settings, "out");
    folder *self = *out = folder_create(g_strdup(given));
    if (!given)
        choose_path(self, resume);
    if (!*self->path)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "--out is empty; give a folder's name");
    TRY(lock_folder(self, err));
    g_autofree char *trash = g_build_filename(self->path, TRASH, NULL);
    g_autofree char *work = g_build_filename(self->path, WORK, NULL);
    empty_trash(self);
    discard_staging(self, work);
    if (!holds(work, MANIFEST_NAME))
        remove_tree(work); /* it ended before its first run */

    const bool unfinished = holds(self->path, WORK);
    self->resumed = self->keeps_work = resume && unfinished;
    self->complete = resume && !unfinished && holds(self->path, MANIFEST_NAME);
    if (!self->resumed && !self->complete && !settings_has(settings, "force") &&
        holds_anything(self->path))
        return crowdcut_fail(
            err, CROWDCUT_ERR_INPUT,
            "%s %s; choose another --out, or replace the results with --force", self->path,
            unfinished ? "holds an interrupted study, which --resume finishes" : "is not empty");
    self->displaced = unfinished && !resume;
    if (self->displaced && rename(work, trash) != 0)
        return fail_on("write to", self->path, err);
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

static void say_how_to_resume(int signal_number)
{
    const ssize_t ignored = write(STDERR_FILENO, resume_hint, strlen(resume_hint));
    (void)ignored;
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void folder_keep_work(folder *self)
{
    empty_trash(self);
    self->keeps_work = true;
    g_autofree char *quoted = g_shell_quote(self->path);
    g_snprintf(resume_hint, sizeof resume_hint,
               "\ncrowdcut: finished runs are kept; add --resume --out %s to go on\n", quoted);
    for (size_t i = 0; i < G_N_ELEMENTS(ENDING_SIGNALS); i++)
        if (signal(ENDING_SIGNALS[i], say_how_to_resume) == SIG_IGN)
            signal(ENDING_SIGNALS[i], SIG_IGN);
}

/* What is still in the way is no earlier result, so it is the user's. */
static crowdcut_status set_aside(const char *path, crowdcut_error *err)
{
    for (int number = 1;; number++) {
        g_autofree char *backup = g_strdup_printf("%s.~%d~", path, number);
        if (g_file_test(backup, G_FILE_TEST_EXISTS))
            continue;
        if (rename(path, backup) != 0)
            return fail_on("replace", path, err);
        fprintf(stderr, "crowdcut: your %s was in the way, and is now %s\n", path, backup);
        return CROWDCUT_OK;
    }
}

static crowdcut_status move_out(const folder *self, const char *name, crowdcut_error *err)
{
    g_autofree char *from = g_build_filename(self->staging, name, NULL);
    g_autofree char *to = g_build_filename(self->path, name, NULL);
    if (holds(self->path, name))
        TRY(set_aside(to, err));
    return rename(from, to) == 0 ? CROWDCUT_OK : fail_on("write", to, err);
}

/* A folder with a manifest is complete, so that comes last. */
crowdcut_status folder_commit(folder *self, char **obsolete, crowdcut_error *err)
{
    for (char **name = obsolete; *name; name++)
        remove_result(self, *name);
    g_autofree char *manifest = g_build_filename(self->staging, MANIFEST_NAME, NULL);
    g_auto(GStrv) names = manifest_listed_files(manifest);
    for (char **name = names; *name; name++)
        TRY(move_out(self, *name, err));
    TRY(move_out(self, MANIFEST_NAME, err));
    empty_trash(self);
    self->keeps_work = false;
    resume_hint[0] = '\0';
    return CROWDCUT_OK;
}

void folder_close(folder *self)
{
    if (!self)
        return;
    if (self->keeps_work) {
        fputs(resume_hint[0] ? resume_hint + 1 : "", stderr);
    } else if (self->work) {
        /* Renamed first, so that half of a journal never passes for an interrupted study. */
        g_autofree char *trash = g_build_filename(self->path, TRASH, NULL);
        remove_tree(rename(self->work, trash) == 0 ? trash : self->work);
        if (self->displaced)
            rename(trash, self->work);
    }
    if (self->made)
        rmdir(self->path); /* if it stayed empty */
    if (self->lock >= 0)
        close(self->lock);
    g_free(self->path);
    g_free(self->work);
    g_free(self->staging);
    g_free(self);
}

void folder_announce(const folder *self, const char *findings, bool has_report)
{
    printf("%s\nResults are in %s%s\n", findings, self->path,
           has_report ? "; open report.html there." : ".");
}
