#include "plots/palette.h"

#include <glib.h>
#include <math.h>

/* Okabe and Ito's colours, with Paul Tol's olive and wine in place of the faint yellow. */
uint32_t palette_series(int index)
{
    static const uint32_t colours[PALETTE_SIZE] = {0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0xcc79a7,
                                                   0x56b4e9, 0x222222, 0x999933, 0x882255};
    return colours[index % PALETTE_SIZE];
}

uint32_t palette_rank(int rank)
{
    /* Paul Tol's muted scheme, which has no black to be taken for a wall. */
    static const uint32_t colours[] = {0x332288, 0xcc6677, 0x117733, 0xd4b92f, 0x5ab4e5,
                                       0x882255, 0x44aa99, 0xee7733, 0xaa4499, 0x999933};
    rank %= PALETTE_RANKS;
    if (rank < (int)G_N_ELEMENTS(colours))
        return colours[rank];
    const double golden_turn = 0.381966, brightness = 110 + 20 * (rank % 3);
    uint32_t colour = 0;
    for (int channel = 0; channel < 3; channel++)
        colour = colour << 8 |
                 (uint32_t)(brightness + 90 * cos(2 * G_PI * (rank * golden_turn + channel / 3.0)));
    return colour;
}

uint32_t palette_tint(uint32_t colour, double share)
{
    uint32_t tint = 0;
    for (int shift = 0; shift < 24; shift += 8)
        tint |= (uint32_t)(255 - (255 - (colour >> shift & 0xff)) * share) << shift;
    return tint;
}
