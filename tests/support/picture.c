#include "tests/support/picture.h"

enum { LONGEST = 100 };

crowdcut_assignment picture_assign(crowdcut_partitioner *self, const char *crowd)
{
    double x[9 * LONGEST];
    double y[9 * LONGEST];
    crowdcut_agents agents = {.x = x, .y = y};
    for (int column = 0, row = 0; *crowd; crowd++, column++) {
        if (*crowd == ' ')
            column = -1, row++;
        for (int i = 0; i < g_ascii_digit_value(*crowd); i++, agents.count++) {
            x[agents.count] = 10 * column + 5;
            y[agents.count] = 10 * row + 5;
        }
    }
    return partitioner_assign(self, &agents);
}

const char *picture_parts(crowdcut_partitioner *self, const char *crowd)
{
    static char parts[LONGEST + 1];
    g_assert(g_strlcpy(parts, crowd, sizeof parts) < sizeof parts);
    const int *owner = picture_assign(self, crowd).cell_owner;
    char letter_of[CROWDCUT_MAX_RANKS] = {0};
    char next = 'a';
    for (char *at = parts; *at; at++) {
        if (*at == ' ')
            continue;
        if (!letter_of[*owner])
            letter_of[*owner] = next++;
        *at = letter_of[*owner++];
    }
    return parts;
}
