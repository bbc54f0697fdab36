#include "harness/cli/out_of_memory.h"

#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "harness/cli/command.h"
#include "harness/cli/interrupt.h"

enum { RESERVE_BYTES = 1 << 20 };

static bool in_worker;
static void *reserve; /* for tidying up */

static void give_up(void)
{
    static atomic_flag taken = ATOMIC_FLAG_INIT;
    static _Thread_local bool tidying;
    if (in_worker)
        _exit(OUT_OF_MEMORY_STATUS);
    if (!tidying) {
        while (atomic_flag_test_and_set(&taken))
            pause(); /* another thread is ending the process */
        tidying = true;
        free(reserve);
        fputs("crowdcut: " OUT_OF_MEMORY_MESSAGE "\n", stderr);
        interrupt_tidy();
    }
    _exit(EXIT_FAILED);
}

static void on_error(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    if (strstr(message, "failed to allocate") || strstr(message, "creating thread"))
        give_up();
    g_log_default_handler(domain, level, message, data);
}

/* GLib aborts if even its message finds no room. */
static void on_abort(int signal_number)
{
    if (errno == ENOMEM)
        give_up(); /* NOLINT(bugprone-signal-handler): abort raises it in the failing thread */
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void out_of_memory_catch(bool is_worker)
{
    in_worker = is_worker;
    reserve = malloc(RESERVE_BYTES);
    json_set_alloc_funcs(g_malloc, g_free); /* or documents would silently lose members */
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION, on_error,
                      NULL);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort}, NULL);
}
