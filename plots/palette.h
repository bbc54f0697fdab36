/* Colours, as 0xRRGGBB, that people with a colour vision deficiency can tell apart. */
#pragma once

#include <stdint.h>

enum { PALETTE_SIZE = 9, PALETTE_RANKS = 4096 };

uint32_t palette_series(int index);

/* Ranks past the palette get hues that differ from their neighbours' at least. They repeat
 * after PALETTE_RANKS. */
uint32_t palette_rank(int rank);

/* `share` of the colour, and white for the rest. */
uint32_t palette_tint(uint32_t colour, double share);
