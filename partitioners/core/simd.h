/* Builds a hot function once for each vector width, chosen when the program loads. Results are the
 * same for all, since the build forbids fused and reordered floating-point operations. */
#pragma once

/* Wide loads and stores are slow where they straddle two of these. */
enum { CACHE_LINE = 64 };

#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif
