/* What becomes of the files in a results folder when new results move in. */
#include <criterion/criterion.h>

#include "harness/results/manifest.h"
#include "harness/results/ownership.h"
#include "harness/results/staging.h"
#include "scenarios/io/file.h"
#include "tests/support/scratch.h"

static void put(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(scratch_path(folder), name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    cr_assert(file_make_folder(parent, NULL) == CROWDCUT_OK &&
              g_file_set_contents(path, text, -1, NULL));
}

static void commit(void)
{
    json_auto_t *manifest = document_create(&MANIFEST_FORMAT);
    file_make_folder(scratch_path("out"), NULL);
    cr_assert_eq(staging_commit(scratch_path("new"), scratch_path("out"), manifest, NULL),
                 CROWDCUT_OK);
}

static void expect_files(const char *expected)
{
    g_autoptr(GPtrArray) names = files_within(scratch_path("out"));
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint n = 0; n < names->len; n++) {
        g_autofree char *path = g_build_filename(scratch_path("out"), names->pdata[n], NULL);
        g_autofree char *text = NULL;
        if (!g_str_equal(names->pdata[n], MANIFEST_NAME) &&
            g_file_get_contents(path, &text, NULL, NULL))
            g_string_append_printf(found, "%s=%s ", (char *)names->pdata[n], text);
    }
    cr_expect_str_eq(g_strchomp(found->str), expected);
}

Test(results, only_unchanged_earlier_results_give_way)
{
    const char *const names[] = {"edited", "gone", "gone-but-edited", "plots/a", "renewed"};
    for (size_t n = 0; n < G_N_ELEMENTS(names); n++)
        put("new", names[n], "old");
    commit();
    put("out", "edited", "mine");
    put("out", "gone-but-edited", "mine");
    put("out", "plots/b", "mine");
    put("out", "taken", "mine");
    put("out", "taken.~1~", "backup");
    put("new", "edited", "new");
    put("new", "renewed", "new");
    put("new", "taken", "new");
    commit();
    expect_files("edited=new edited.~1~=mine gone-but-edited=mine plots/b=mine renewed=new "
                 "taken=new taken.~1~=backup taken.~2~=mine");
}

Test(results, only_a_marked_folder_is_removed_as_work)
{
    put("out", "theirs/draft", "mine");
    put("out", "ours/0.run", "work");
    cr_assert_eq(owned_make_work(scratch_path("out/ours"), NULL), CROWDCUT_OK);
    owned_remove_work(scratch_path("out/theirs"));
    owned_remove_work(scratch_path("out/ours"));
    expect_files("theirs/draft=mine");
}
