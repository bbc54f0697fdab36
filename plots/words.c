#include "plots/words.h"

#include <glib.h>
#include <math.h>
#include <string.h>

char *words_clean(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *clean = g_string_new(NULL);
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        const gunichar letter = g_utf8_get_char(c);
        g_string_append_unichar(clean, g_unichar_isprint(letter) ? letter : ' ');
    }
    return g_string_free(clean, false);
}

char *words_shorten(const char *text, int longest)
{
    g_autofree char *clean = words_clean(text);
    const long length = g_utf8_strlen(clean, -1), head = longest / 3;
    if (length <= longest)
        return g_steal_pointer(&clean);
    return g_strdup_printf("%.*s…%s", (int)(g_utf8_offset_to_pointer(clean, head) - clean), clean,
                           g_utf8_offset_to_pointer(clean, length - (longest - head - 1)));
}

char *words_number(double value, int decimals)
{
    if (!isfinite(value))
        return g_strdup(isnan(value) ? "–" : "∞");
    GString *text = g_string_new(NULL);
    if (decimals == WORDS_THREE_DIGITS && fabs(value) < 999.5)
        g_string_printf(text, "%.3g", value);
    else
        g_string_printf(text, "%.*f", MAX(decimals, 0), value);
    for (gssize at = (gssize)strcspn(text->str, ".e") - 3; at > (value < 0); at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, false);
}

static const char *const parts[METRIC_COUNT][2] = {
    [METRIC_OVERHEAD_IMBALANCE] = {"imbalance", "the overhead of waiting for the busiest rank"},
    [METRIC_OVERHEAD_HALO] = {"halo", "the overhead of copying foreign agents in sight"},
    [METRIC_OVERHEAD_SECTOR] = {"sectors", "the overhead of foreign sectors in sight"},
    [METRIC_OVERHEAD_MESSAGE] = {"messaging", "the overhead of the messages that bring the halo"},
    [METRIC_OVERHEAD_MIGRATION] = {"migration", "the overhead of moving agents between ranks"},
    [METRIC_OVERHEAD_CALL] = {"calls", "the overhead of the partitioner's calls and rebuilds"},
    [METRIC_OVERHEAD_SUBSCRIPTION] = {"subscribing",
                                      "the overhead of foreign sectors coming into sight"},
    [METRIC_OVERHEAD_HANDOVER] = {"handover", "the overhead of sectors changing their owner"}};

const char *words_part(metric part)
{
    return parts[part][0];
}

const char *words_part_help(metric part)
{
    return parts[part][1];
}

const char *words_level(crowdcut_level level)
{
    if (level == CROWDCUT_LEVEL_SECTORS)
        return "your ranks own cells or roads, with the agents in them";
    return level == CROWDCUT_LEVEL_AGENTS ? "your ranks own agents, wherever they go"
                                          : "each of your ranks owns one box, as in LAMMPS";
}

double words_factor(metric which)
{
    return metric_infos[which].is_fraction ? 100 : 1;
}
