#include "scenarios/traces/text/span.h"

#include <math.h>
#include <xxhash.h>

bool span_starts_with(span text, const char *prefix)
{
    return text.size >= strlen(prefix) && memcmp(text.at, prefix, strlen(prefix)) == 0;
}

size_t span_wide_blank(span text)
{
    if (text.size == 0 || !(*text.at & 0x80))
        return 0;
    const gunichar c = g_utf8_get_char_validated(text.at, (gssize)text.size);
    if (c >= (gunichar)-2)
        return *text.at == '\xa0'; /* the no-break space of Latin-1 */
    const bool is_space = g_unichar_isspace(c) || c == 0x200b || c == 0xfeff;
    return is_space ? (size_t)(g_utf8_next_char(text.at) - text.at) : 0;
}

span span_trim_wide(span text)
{
    span kept = {text.at, 0};
    for (const char *at = text.at, *end = at + text.size; at < end;) {
        const span rest = {at, (size_t)(end - at)};
        const size_t blank = is_blank(*at) ? 1 : span_wide_blank(rest);
        const bool is_utf8 = g_utf8_get_char_validated(at, end - at) < (gunichar)-2;
        at = blank ? at + blank : is_utf8 ? g_utf8_next_char(at) : at + 1;
        if (blank && kept.size == 0)
            kept.at = at;
        else if (!blank)
            kept.size = (size_t)(at - kept.at);
    }
    return kept;
}

static bool starts_with_three_digits(const char *at, const char *end)
{
    const char *first = at;
    while (at < end && g_ascii_isdigit(*at))
        at++;
    return at - first == 3;
}

bool span_typeset_number(span text, char point, double *value)
{
    char plain[64];
    size_t size = 0;
    const char *at = text.at;
    const char *const end = at + text.size;
    while (at < end && size < sizeof plain) {
        const span rest = {at, (size_t)(end - at)};
        const size_t mark = *at == ' ' || *at == '\'' ? 1 : span_wide_blank(rest);
        const bool after_digit = size > 0 && g_ascii_isdigit(plain[size - 1]);
        if (mark && after_digit && !memchr(plain, point, size) &&
            starts_with_three_digits(at + mark, end))
            at += mark;
        else if (span_starts_with(rest, "\u2212")) {
            plain[size++] = '-';
            at += strlen("\u2212");
        } else {
            plain[size] = *at++;
            if (g_ascii_toupper(plain[size]) == 'D' && at < end && (*at == '+' || *at == '-'))
                plain[size] = 'e';
            size++;
        }
    }
    return at == end && span_number((span){plain, size}, point, value);
}

int span_decimals(span text, char point)
{
    size_t digits = 0;
    while (digits < text.size && g_ascii_isdigit(text.at[text.size - 1 - digits]))
        digits++;
    return digits < text.size && text.at[text.size - 1 - digits] == point ? (int)digits : 0;
}

static bool read_clock_time(span text, char point, double *value)
{
    static const double seconds_in[] = {1, 60, 3600, 86400};
    *value = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(seconds_in); i++) {
        const char *colon = memrchr(text.at, ':', text.size);
        const char *first = colon ? colon + 1 : text.at;
        double part = 0;
        if (!span_number((span){first, (size_t)(text.at + text.size - first)}, point, &part) ||
            signbit(part))
            return false;
        *value += part * seconds_in[i];
        if (!colon)
            return isfinite(*value);
        text.size = (size_t)(colon - text.at);
    }
    return false;
}

bool span_seconds(span text, char point, double *value)
{
    if (span_number(text, point, value) || read_clock_time(text, point, value))
        return true;
    g_autofree char *copy = g_strndup(text.at, text.size);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(copy, utc);
    if (date)
        *value = (double)g_date_time_to_unix(date) + g_date_time_get_microsecond(date) / 1e6;
    return date != NULL;
}

bool span_is_missing(span text)
{
    static const char *const words[] = {"", "nan", "-nan", "na", "n/a", "null", "none", "?"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (text.size == strlen(words[i]) && g_ascii_strncasecmp(text.at, words[i], text.size) == 0)
            return true;
    return false;
}

uint64_t span_id(span text, char point)
{
    uint64_t id = 0;
    size_t digits = 0;
    while (digits < MIN(text.size, 19) && (unsigned char)(text.at[digits] - '0') < 10)
        id = 10 * id + (uint64_t)(text.at[digits++] - '0');
    const bool padded = digits > 1 && text.at[0] == '0';
    if (digits > 0 && digits == text.size && !padded && id < FIRST_TEXT_ID)
        return id;
    /* Unlike 12.0 and 12e+3, 12e3 may well be a name in hexadecimal. */
    double value = 0;
    if (digits > 0 && digits < text.size && !padded &&
        (text.at[digits] == point ||
         (digits + 1 < text.size && !g_ascii_isalnum(text.at[digits + 1]))) &&
        span_number(text, point, &value) && value == floor(value) && value < 0x1p53)
        return (uint64_t)value;
    return XXH3_64bits(text.at, text.size) | FIRST_TEXT_ID;
}
