#include "harness/live/terms.h"

enum { USUAL_PICTURES = 100 };

live_terms live_terms_of(const settings *settings, int64_t frames)
{
    const int64_t usual = (frames - 1) / USUAL_PICTURES + 1;
    return (live_terms){.sync = settings->sync,
                        .check = !settings->no_check,
                        .watch = settings->watch || settings->paused,
                        .paused = settings->paused,
                        .agent_work_s = settings->agent_work_us * 1e-6,
                        .agent_bytes = (size_t)settings->agent_bytes,
                        .halo_bytes = (size_t)settings->halo_bytes,
                        .sector_bytes = (size_t)settings->sector_bytes,
                        .pictures = settings->pictures,
                        .picture_every = settings->picture_every ? settings->picture_every : usual};
}
