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

static double find_number(const char *pattern, span lines)
{
    g_autofree char *text = find(pattern, lines);
    double value = 0;
    return text && span_number(span_of(g_strdelimit(text, ",", '.')), '.', &value) && value > 0
               ? value
               : NAN;
}

/* A rate that is named as such outranks one in prose, which may be the camera's. */
static double find_rate(span lines)
{
#define NAMED_RATE "^ ?#\\W{0,9}(?:frame[ _]?rate|fps)[^\\d\\n-]{0,20}"
    const double named = find_number(NAMED_RATE NUMBER, lines);
    const double divisor = find_number(NAMED_RATE "\\d+/" NUMBER, lines); /* as in 30000/1001 */
    if (!isnan(named))
        return isnan(divisor) ? named : named / divisor;
    return find_number(COMMENT "(?|(?:frame[ _]?rate|\\bfps)[^\\d\\n-]{0,20}" NUMBER
                               "|(?<![\\w.,/-])" NUMBER " ?fps\\b)",
                       lines);
}

remarks remarks_read(span lines)
{
    g_autofree char *unit =
        find(COMMENT "(?:\\bx/|(?:\\bx\\b|coordinate|position|\\bunit|\\bvalues|\\blengths)"
                     "(?:(?!height).){0,60}?(?:\\bin |: ?|\\[))"
                     "([cm]?m|(?:centi|milli)?met(?:re|er)s?)\\b(?!/)",
             lines);
    return (remarks){find_rate(lines), unit ? length_unit_named(unit) : NULL};
}
