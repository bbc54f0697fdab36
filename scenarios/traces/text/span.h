/* Borrowed pieces of text, and the values that they spell. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "scenarios/traces/text/decimal.h"

typedef struct span {
    const char *at;
    size_t size;
} span;

/* For "%.*s" in a message, which needs only the start. */
#define SPAN_SHOWN(text) (int)MIN((text).size, 60), (text).at

static inline span span_of(const char *text)
{
    return (span){text, strlen(text)};
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* The bytes of a no-break or other Unicode space at the start of the text, or 0. */
size_t span_wide_blank(span text);
span span_trim_wide(span text);

static inline span span_trim(span text)
{
    while (text.size > 0 && is_blank(text.at[text.size - 1]))
        text.size--;
    while (text.size > 0 && is_blank(text.at[0]))
        text = (span){text.at + 1, text.size - 1};
    return text.size > 0 && (text.at[0] | text.at[text.size - 1]) & 0x80 ? span_trim_wide(text)
                                                                         : text;
}

/* Takes the first line off a text that is not empty, and gives it without its end. */
static inline span span_take_line(span *text)
{
    const char *end = memchr(text->at, '\n', text->size);
    const span line = {text->at, end ? (size_t)(end - text->at) : text->size};
    const size_t taken = line.size + (end != NULL);
    *text = (span){text->at + taken, text->size - taken};
    return line;
}

bool span_starts_with(span text, const char *prefix);

/* As decimal_parse, for a finite number in a text that ends in something else. Up to 15 digits and
 * a power of ten are exact, so one division rounds correctly. */
static inline const char *decimal_take(const char *first, const char *end, char point,
                                       double *value)
{
    static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *const digits = first + (*first == '-');
    const char *at = digits;
    uint64_t whole = 0;
    for (; (unsigned char)(*at - '0') < 10; at++)
        whole = 10 * whole + (uint64_t)(*at - '0');
    const char *const fraction = at += at > digits && *at == point;
    for (; (unsigned char)(*at - '0') < 10; at++)
        whole = 10 * whole + (uint64_t)(*at - '0');
    if (at == digits || at - digits > 15 || (*at | 0x20) == 'e') {
        at = decimal_parse(first, end, point, value);
        return at && isfinite(*value) ? at : NULL;
    }
    const double size = (double)(int64_t)whole / powers[at - fraction];
    *value = digits > first ? -size : size;
    return at;
}

/* Whether all of the text is one finite number, written with this decimal point. */
static inline bool span_number(span text, char point, double *value)
{
    const char *end = text.at + text.size;
    const bool plus = text.size > 1 && text.at[0] == '+' && text.at[1] != '-';
    return decimal_parse(text.at + plus, end, point, value) == end && isfinite(*value);
}

/* Also takes a true minus sign, Fortran's 1.5D+3, and spaces or apostrophes between thousands. */
bool span_typeset_number(span text, char point, double *value);

/* How many digits end the text, after a decimal point; 0 if it has none. */
int span_decimals(span text, char point);

/* Also takes [[D:]HH:]MM:SS.ss, and ISO 8601 dates. */
bool span_seconds(span text, char point, double *value);

/* Whether the text is one of the usual ways to say that a value is missing. */
bool span_is_missing(span text);

/* An agent's id is a function of its spelling alone, so it depends on no order of rows, and a trace
 * and its assignments file agree without a dictionary. A whole number below FIRST_TEXT_ID, even as
 * 7.0, is itself. Any other text gives a hash from there up. */
#define FIRST_TEXT_ID (UINT64_C(1) << 63)
uint64_t span_id(span text, char point);
