#include "scenarios/crowd/random.h"

#include <Random123/philox.h>
#include <math.h>

uniform_pair random_pair(uint64_t seed, random_stream stream, uint64_t subject, uint64_t turn)
{
    const philox2x64_ctr_t bits = philox2x64(((philox2x64_ctr_t){{subject, turn << 8 | stream}}),
                                             ((philox2x64_key_t){{seed}}));
    return (uniform_pair){(double)(bits.v[0] >> 11) * 0x1p-53, (double)(bits.v[1] >> 11) * 0x1p-53};
}

double distribution_draw(const distribution *self, uniform_pair random)
{
    const double width = self->high - self->low;
    if (!self->normal)
        return self->low + (self->whole ? floor(random.first * (width + 1)) : random.first * width);
    const double standard = sqrt(-2 * log(1 - random.first)) * cos(2 * M_PI * random.second);
    const double value = fmin(self->high, fmax(self->low, self->mean + self->deviation * standard));
    return self->whole ? round(value) : value;
}
