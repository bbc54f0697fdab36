#include "partitioners/core/status.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 64 };

crowdcut_status crowdcut_fail(crowdcut_error *err, crowdcut_status status, const char *format, ...)
{
    if (err) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(err->message, sizeof err->message, format, arguments);
        va_end(arguments);
    }
    return status;
}

crowdcut_status fail_memory(crowdcut_error *err)
{
    return crowdcut_fail(err, CROWDCUT_ERR_MEMORY, "out of memory");
}

crowdcut_status fail_within(crowdcut_error *err, crowdcut_status status, const char *place)
{
    if (status == CROWDCUT_OK || !err)
        return status;
    const crowdcut_error inner = *err;
    return crowdcut_fail(err, status, "%s: %s", place, inner.message);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t edit_distance(const char *a, const char *b)
{
    const size_t length = strnlen(b, LONGEST_NAME);
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const bool same = tolower((unsigned char)*a) == tolower((unsigned char)b[j - 1]);
            const size_t replaced = diagonal + (same ? 0 : 1);
            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

crowdcut_status fail_unknown(crowdcut_error *err, const char *kind, const char *name,
                             const char *const *known, size_t count)
{
    const char *nearest = NULL;
    size_t nearest_distance = strlen(name) / 3 + 2;
    char all[CROWDCUT_MESSAGE_SIZE / 2] = "";
    for (size_t i = 0; i < count; i++) {
        const size_t distance = edit_distance(name, known[i]);
        if (distance < nearest_distance) {
            nearest = known[i];
            nearest_distance = distance;
        }
        const size_t used = strlen(all);
        snprintf(all + used, sizeof all - used, "%s%s", i ? ", " : "", known[i]);
    }
    if (nearest)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "unknown %s '%s'; did you mean '%s'?", kind,
                             name, nearest);
    return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "unknown %s '%s'; choose from %s", kind, name,
                         all);
}
