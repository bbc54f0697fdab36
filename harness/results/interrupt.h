/* Ending tidily on Ctrl-C, SIGTERM and SIGHUP. */
#pragma once

#include "harness/results/folder.h"

/* Between these two, a signal is only noted. The second gives whether there was one, and passes it
 * on to whatever would have handled it. */
void interrupt_defer(void);
bool interrupt_is_pending(void);
bool interrupt_deliver(void);

/* Between these two, a signal removes the folder's work, says so and ends the process, even while
 * that is blocked in MPI. After the second it is ignored, so that the results can be committed.
 * Work that is kept stays, and folder_keep_work takes the signals over. */
void interrupt_guard(const folder *folder);
void interrupt_unguard(void);
