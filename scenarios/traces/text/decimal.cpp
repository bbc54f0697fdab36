#include "scenarios/traces/text/decimal.h"

#include <fast_float/fast_float.h>

__attribute__((flatten)) const char *decimal_parse(const char *first, const char *end, char point,
                                                   double *value)
{
    const fast_float::parse_options options{fast_float::chars_format::general, point};
    const auto result = fast_float::from_chars_advanced(first, end, *value, options);
    return result.ec == std::errc() ? result.ptr : nullptr;
}
