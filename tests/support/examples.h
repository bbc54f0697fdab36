/* Small files, each with the frames or the message that it must give. For Criterion suites. */
#pragma once

#include <criterion/criterion.h>
#include <glib.h>

#include "scenarios/source.h"

typedef struct example {
    const char *text;
    const char *expected; /* a part of what `describe` gives */
    source_options options;
} example;

/* "format [time ticks id@x,y ...]... world X0,Y0,X1,Y1 axes; note; note", or "error: message". */
char *describe(const char *content, const source_options *options);

static inline void check(const example *examples, size_t count)
{
    for (const example *at = examples; at < examples + count; at++) {
        g_autofree char *found = describe(at->text, &at->options);
        cr_expect(strstr(found, at->expected), "%s\nexpected: %s\nfound:    %s", at->text,
                  at->expected, found);
    }
}

#define CHECK(...)                                                                                 \
    const example examples[] = {__VA_ARGS__};                                                      \
    check(examples, G_N_ELEMENTS(examples))
