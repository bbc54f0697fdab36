/* Writes a square city of two-lane roads as a SUMO network, or cars that roam it as SUMO's XML.
 * Usage: bench_city JUNCTIONS_A_SIDE [CARS SECONDS] */
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

enum { BLOCK = 150, MARGIN = 10, LANE = 3 }; /* metres */

static const int EAST[] = {1, 0, -1, 0};
static const int NORTH[] = {0, 1, 0, -1};

/* It leaves a junction in one of four directions. */
typedef struct road {
    int column, row, heading;
} road;

static int side;

static road turned(road from, int turn)
{
    return (road){from.column + EAST[from.heading], from.row + NORTH[from.heading],
                  (from.heading + turn) % 4};
}

static bool exists(road self)
{
    const road next = turned(self, 0);
    return next.column >= 0 && next.column < side && next.row >= 0 && next.row < side;
}

static int number(road self)
{
    return 4 * (self.row * side + self.column) + self.heading;
}

static void find_spot(road on, int along, int lane, int spot[2])
{
    const int right = 5 - LANE * lane;
    spot[0] = BLOCK * on.column + along * EAST[on.heading] + right * NORTH[on.heading];
    spot[1] = BLOCK * on.row + along * NORTH[on.heading] - right * EAST[on.heading];
}

/* Through five points on a curve, as netconvert draws a turn. */
static void write_turn(road from, int turn)
{
    int points[4][2];
    find_spot(from, BLOCK - MARGIN, turn < 3, points[0]);
    find_spot(from, BLOCK - MARGIN / 2, turn < 3, points[1]);
    find_spot(turned(from, turn), MARGIN / 2, turn < 3, points[2]);
    find_spot(turned(from, turn), MARGIN, turn < 3, points[3]);
    printf("<edge id=\":%d_%d\" function=\"internal\"><lane shape=\"", number(from), turn);
    for (int i = 0; i <= 4; i += turn ? 1 : 4) {
        const double t = i / 4.0;
        const double share[] = {(1 - t) * (1 - t) * (1 - t), 3 * t * (1 - t) * (1 - t),
                                3 * t * t * (1 - t), t * t * t};
        for (int a = 0; a < 2; a++)
            printf(a ? ",%.2f" : " %.2f", share[0] * points[0][a] + share[1] * points[1][a] +
                                              share[2] * points[2][a] + share[3] * points[3][a]);
    }
    puts("\"/></edge>");
}

static void write_road(road self, bool as_connections)
{
    for (int turn = 0; turn < 4; turn++)
        if (exists(turned(self, turn)) && as_connections)
            printf("<connection from=\"e%d\" to=\"e%d\" via=\":%d_%d_0\"/>\n", number(self),
                   number(turned(self, turn)), number(self), turn);
        else if (exists(turned(self, turn)))
            write_turn(self, turn);
    if (as_connections)
        return;
    printf("<edge id=\"e%d\" from=\"%d\" to=\"%d\">", number(self), number(self) / 4,
           number(turned(self, 0)) / 4);
    for (int lane = 0; lane < 2; lane++) {
        int ends[2][2];
        find_spot(self, MARGIN, lane, ends[0]);
        find_spot(self, BLOCK - MARGIN, lane, ends[1]);
        printf("<lane shape=\"%d,%d %d,%d\"/>", ends[0][0], ends[0][1], ends[1][0], ends[1][1]);
    }
    puts("</edge>");
}

typedef struct car {
    road on;
    int along, speed, wait;
} car;

/* One in three waits up to 20 s at a junction. */
static void drive(car *self, GRand *random)
{
    if (self->wait-- > 0 || (self->along += self->speed) < BLOCK)
        return;
    road next;
    do
        next = turned(self->on, (int[]){0, 0, 0, 1, 3}[g_rand_int_range(random, 0, 5)]);
    while (!exists(next));
    *self = (car){next, self->along - BLOCK, self->speed, g_rand_int_range(random, -40, 20)};
}

static void write_traffic(int count, int seconds)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree car *cars = g_new(car, (gsize)count);
    for (car *at = cars; at < cars + count; at++)
        do
            *at = (car){{g_rand_int_range(random, 0, side), g_rand_int_range(random, 0, side),
                         g_rand_int_range(random, 0, 4)},
                        g_rand_int_range(random, 0, BLOCK),
                        g_rand_int_range(random, 8, 15),
                        0};
        while (!exists(at->on));
    puts("<fcd-export>");
    for (int time = 0; time < seconds; time++) {
        printf("<timestep time=\"%d\">\n", time);
        for (int i = 0; i < count; i++) {
            int spot[2];
            find_spot(cars[i].on, cars[i].along, i % 2, spot);
            printf("<vehicle id=\"%d\" x=\"%d\" y=\"%d\" lane=\"e%d_%d\"/>\n", i, spot[0], spot[1],
                   number(cars[i].on), i % 2);
            drive(&cars[i], random);
        }
        puts("</timestep>");
    }
    puts("</fcd-export>");
}

int main(int count, char **words)
{
    side = count > 1 ? (int)strtol(words[1], NULL, 10) : 0;
    if (side < 2 || (count != 2 && count != 4)) {
        fputs("usage: bench_city JUNCTIONS_A_SIDE [CARS SECONDS]\n", stderr);
        return 2;
    }
    if (count == 4) {
        write_traffic((int)strtol(words[2], NULL, 10), (int)strtol(words[3], NULL, 10));
        return 0;
    }
    puts("<net>");
    for (int as_connections = 0; as_connections < 2; as_connections++)
        for (int r = 0; r < 4 * side * side; r++) {
            const road each = {r / 4 % side, r / 4 / side, r % 4};
            if (exists(each))
                write_road(each, as_connections);
        }
    puts("</net>");
    return 0;
}
