/* Ending tidily on Ctrl-C and the other signals that ask a process to end. */
#pragma once

#include <stdbool.h>

/* Between these two, a signal is only noted. The second gives whether there was one, and passes it
 * on to whatever would have handled it. */
void interrupt_defer(void);
bool interrupt_is_pending(void);
bool interrupt_deliver(void);

/* From now on, a signal has `tidy` called in a thread of its own and then ends the process, even
 * while that is blocked in MPI. */
void interrupt_guard(void (*tidy)(void *data), void *data);

/* Does not return if a signal has come. Later ones are ignored, so that what follows, such as
 * committing the results, is done in full. Does nothing without a guard. */
void interrupt_unguard(void);

/* Tidies as a signal would, for a process that must end at once. */
void interrupt_tidy(void);
