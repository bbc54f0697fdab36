/* Files for one test, in a folder that is removed when the test's process ends. */
#pragma once

/* The paths last until then too. */
const char *scratch_folder(void);
const char *scratch_path(const char *name);
const char *scratch_write(const char *name, const char *text);
