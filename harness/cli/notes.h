/* What was assumed about a source, mended in it or left out of it. Every command shows that as soon
 * as it has read the source. */
#pragma once

/* `name` may be NULL where there is only one source. `notes` ends with NULL. */
void notes_print(const char *name, const char *const *notes);
