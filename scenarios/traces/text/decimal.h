/* fast_float for C: correctly rounded like strtod, in any locale, and several times as fast. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* Gives the end of the number that starts at `first`, or NULL if none does. */
const char *decimal_parse(const char *first, const char *end, char point, double *value);

#ifdef __cplusplus
}
#endif
