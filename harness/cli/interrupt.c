#include "harness/cli/interrupt.h"

#include <glib.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>

enum { SIGNAL_COUNT = 4, UNGUARDED = -1 };
static const int SIGNALS[SIGNAL_COUNT] = {SIGINT, SIGTERM, SIGHUP, SIGXFSZ};

static atomic_int pending;
static struct sigaction deferred[SIGNAL_COUNT];

static atomic_int guard_cause; /* the first of a signal's number and UNGUARDED */
static sem_t guard_bell;
static GThread *guard_thread;
static void (*guard_tidy)(void *data);
static void *guard_data;

/* Signals that are ignored, as under nohup, stay so. */
static void handle_with(void (*handler)(int), struct sigaction *before)
{
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(SIGNALS[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN)
            sigaction(SIGNALS[i],
                      &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    }
}

static void note(int signal_number)
{
    pending = signal_number;
}

void interrupt_defer(void)
{
    pending = 0;
    handle_with(note, deferred);
}

bool interrupt_is_pending(void)
{
    return pending != 0;
}

bool interrupt_deliver(void)
{
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(SIGNALS[i], &deferred[i], NULL);
    if (pending)
        raise(pending);
    return pending != 0;
}

static void wake_guard(int cause)
{
    int none = 0;
    if (atomic_compare_exchange_strong(&guard_cause, &none, cause))
        sem_post(&guard_bell);
}

/* A thread, since a signal handler may not walk through folders. */
static void *stand_guard(void *data)
{
    while (sem_wait(&guard_bell) != 0)
        continue;
    if (guard_cause == UNGUARDED)
        return NULL;
    guard_tidy(data);
    signal(guard_cause, SIG_DFL);
    raise(guard_cause);
    return NULL;
}

void interrupt_guard(void (*tidy)(void *data), void *data)
{
    struct sigaction before[SIGNAL_COUNT];
    sem_init(&guard_bell, 0, 0);
    guard_cause = 0;
    guard_tidy = tidy;
    guard_data = data;
    guard_thread = g_thread_new("guard", stand_guard, data);
    handle_with(wake_guard, before);
}

void interrupt_tidy(void)
{
    if (guard_tidy && guard_cause == 0)
        guard_tidy(guard_data);
}

void interrupt_unguard(void)
{
    if (!guard_thread)
        return;
    wake_guard(UNGUARDED);
    g_thread_join(g_steal_pointer(&guard_thread));
}
