#include "harness/machine.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <sys/resource.h>

/* The pattern's first group where it first matches a line, or NULL. Release with g_free. */
static char *find_in_file(const char *path, const char *pattern)
{
    g_autofree char *text = NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const bool found =
        g_file_get_contents(path, &text, NULL, NULL) && g_regex_match(regex, text, 0, &match);
    return found ? g_match_info_fetch(match, 1) : NULL;
}

static double find_limit(const char *path, const char *pattern)
{
    g_autofree char *digits = find_in_file(path, pattern);
    return digits ? g_ascii_strtod(digits, NULL) : INFINITY;
}

/* The tightest of this process's control group and those above it. */
static double group_limit(const char *pattern, const char *mount, const char *name)
{
    g_autofree char *group = find_in_file("/proc/self/cgroup", pattern);
    double least = INFINITY;
    for (char *end = group ? strchr(group, '\0') : NULL; end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *path = g_build_filename(mount, group, name, NULL);
        least = fmin(least, find_limit(path, "^(\\d+)$"));
    }
    return least;
}

double machine_memory_bytes(void)
{
    struct rlimit resident;
    getrlimit(RLIMIT_RSS, &resident);
    const double unused = 1024 * find_limit("/proc/meminfo", "^MemAvailable:\\s*(\\d+)");
    const double in_version_2 = group_limit("^0::(.*)$", "/sys/fs/cgroup", "memory.max");
    const double in_version_1 =
        group_limit("^\\d+:memory:(.*)$", "/sys/fs/cgroup/memory", "memory.limit_in_bytes");
    return fmin(fmin(unused, (double)resident.rlim_cur), fmin(in_version_1, in_version_2));
}

char *machine_describe(void)
{
    g_autofree char *processor = find_in_file("/proc/cpuinfo", "^model name\\s*: (.*)$");
    return g_strdup_printf("%s: %s", g_get_host_name(), processor ? processor : "unknown");
}
