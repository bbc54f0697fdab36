#include "scenarios/traces/table/remarks.h"

#include <math.h>

/* The first group that matches, which the caller releases with g_free, or NULL. */
static char *find(const char *pattern, span lines)
{
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const bool found = g_regex_match_full(regex, lines.at, (gssize)lines.size, 0, 0, &match, NULL);
    return found ? g_match_info_fetch(match, 1) : NULL;
}

#define COMMENT "^ ?#.{0,200}?"
#define NUMBER "(\\d{1,9}(?:[.,]\\d{1,20})?(?:e[-+]?\\d{1,2})?)"

remarks remarks_read(span lines)
{
    remarks found = {NAN, NULL};
    g_autofree char *rate = find(COMMENT "(?|(?:frame[ _]?rate|\\bfps)[^\\d\\n-]{0,20}" NUMBER
                                         "|(?<![\\w.,-])" NUMBER " ?fps\\b)",
                                 lines);
    double value = 0;
    if (rate && span_number(span_of(g_strdelimit(rate, ",", '.')), '.', &value) && value > 0)
        found.frames_per_second = value;
    g_autofree char *unit =
        find(COMMENT "(?:\\bx\\b|coordinate|position|\\bunit).{0,60}?(?:\\bin |: ?|\\[)"
                     "([cm]?m|(?:centi|milli)?met(?:re|er)s?)\\b(?!/)",
             lines);
    found.unit = unit ? length_unit_named(unit) : NULL;
    return found;
}
