#include "harness/cli/progress.h"

#include <glib.h>
#include <stdio.h>

#include "plots/words.h"

void notes_print(const char *name, const char *const *notes)
{
    for (; *notes; notes++) {
        g_autofree char *line = name ? g_strdup_printf("%s: %s", name, *notes) : g_strdup(*notes);
        g_autofree char *clean = words_clean(line);
        printf("note: %s\n", clean);
    }
    fflush(stdout);
}
