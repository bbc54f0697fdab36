#include "harness/workers/journal.h"

#include <stdio.h>
#include <string.h>

#include "harness/machine.h"
#include "scenarios/io/file.h"

/* The steps follow. */
typedef struct entry {
    double value[METRIC_COUNT];
    uint64_t checksum, step_count;
    double partition_s;
    journal_note note;
    char failure[CROWDCUT_MESSAGE_SIZE];
} entry;

journal_note journal_note_here(double shared_s)
{
    g_autofree char *machine = machine_describe();
    journal_note note = {.shared_s = shared_s};
    g_strlcpy(note.worker, machine, sizeof note.worker);
    return note;
}

static char *entry_path(const char *folder, size_t number)
{
    return g_strdup_printf("%s/%zu.run", folder, number);
}

char *journal_film_path(const char *folder, size_t number)
{
    return g_strdup_printf("%s/%zu.film", folder, number);
}

void journal_forget(const char *folder, size_t number)
{
    g_autofree char *path = entry_path(folder, number);
    remove(path);
}

crowdcut_status journal_store(const char *folder, size_t number, const run_result *run,
                              const journal_note *note, crowdcut_error *err)
{
    entry head = {.checksum = run->checksum,
                  .step_count = run->step_count,
                  .partition_s = run->partition_s,
                  .note = *note};
    memcpy(head.value, run->value, sizeof head.value);
    g_strlcpy(head.failure, run->failure ? run->failure : "", sizeof head.failure);
    g_autoptr(GString) bytes = g_string_new_len((const char *)&head, sizeof head);
    g_string_append_len(bytes, (const char *)run->steps, (gssize)(run->step_count * sizeof(step)));

    g_autofree char *path = entry_path(folder, number);
    return file_write(path, bytes->str, bytes->len, err);
}

GBytes *journal_fetch(const char *folder, size_t number, run_result *run, journal_note *note)
{
    g_autofree char *path = entry_path(folder, number);
    g_autofree char *contents = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &contents, &size, NULL) || size < sizeof(entry))
        return NULL;
    const entry *head = (const void *)contents;
    if (size != sizeof *head + head->step_count * sizeof(step))
        return NULL;
    run->failure = head->failure[0] ? head->failure : NULL;
    memcpy(run->value, head->value, sizeof run->value);
    run->checksum = head->checksum;
    run->partition_s = head->partition_s;
    run->steps = (const void *)(head + 1);
    run->step_count = head->step_count;
    *note = head->note;
    return g_bytes_new_take(g_steal_pointer(&contents), size);
}
