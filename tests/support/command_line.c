#include "tests/support/command_line.h"

#include <criterion/criterion.h>

#include "harness/study/matrix.h"
#include "tests/support/scratch.h"

settings compare_settings(const char *words)
{
    g_autofree char *line = g_strconcat("crowdcut compare ", words, NULL);
    g_auto(GStrv) argv = g_strsplit(line, " ", -1);
    return command_parse(&compare_command, (int)g_strv_length(argv), argv);
}

study *compare_study(const char *words)
{
    static settings lasting;
    lasting = compare_settings(words);
    study *made = NULL;
    crowdcut_error err;
    cr_assert(study_create(&lasting, scratch_path("journal"), &made, &err) == CROWDCUT_OK &&
                  matrix_fill(made, &err) == CROWDCUT_OK,
              "%s", err.message);
    return made;
}
