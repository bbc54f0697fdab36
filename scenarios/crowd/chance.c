#include "scenarios/crowd/chance.h"

#include <Random123/philox.h>
#include <math.h>

dice dice_roll(uint64_t seed, purpose why, uint64_t subject, uint64_t turn)
{
    const philox2x64_ctr_t bits =
        philox2x64(((philox2x64_ctr_t){{subject, turn << 8 | why}}), ((philox2x64_key_t){{seed}}));
    return (dice){(double)(bits.v[0] >> 11) * 0x1p-53, (double)(bits.v[1] >> 11) * 0x1p-53};
}

double chance_draw(const chance *self, dice roll)
{
    const double width = self->high - self->low;
    if (!self->normal)
        return self->low + (self->whole ? floor(roll.first * (width + 1)) : roll.first * width);
    const double standard = sqrt(-2 * log(1 - roll.first)) * cos(2 * M_PI * roll.second);
    const double value = fmin(self->high, fmax(self->low, self->mean + self->deviation * standard));
    return self->whole ? round(value) : value;
}
