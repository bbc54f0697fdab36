#include "harness/live/terms.h"

#include "partitioners/core/status.h"

enum { MAX_AGENT_BYTES = 1 << 24, USUAL_PICTURES = 100 };

const char *const sync_names[SYNC_MODE_COUNT] = {"partial", "neighbours", "full"};

const option_group live_options = {
    "Live run:",
    (const option_spec[]){
        {"sync", .argument = "MODE",
         .help = "what a rank subscribes to: partial (the sectors that its agents see; default), "
                 "neighbours (the eight round each of its own) or full"},
        {"no-check", .help = "leaves out the check against replay", .incidental = true},
        {"frames", .argument = "DIR", .help = "draws pictures there during the run",
         .incidental = true},
        {"frames-every", .argument = "FRAMES", .help = "frames between pictures (100 in all)",
         .incidental = true},
        {0},
    },
};

const option_group agent_options = {
    "Your agents:",
    (const option_spec[]){
        {"agent-work", .argument = "US",
         .help = "microseconds of processor time added to the step of an agent of weight 1"},
        {"agent-bytes", .argument = "N",
         .help = "the size of the state that an agent migrates with"},
        {0},
    },
};

static crowdcut_status read_sync(const char *name, sync_mode *mode, crowdcut_error *err)
{
    for (*mode = 0; *mode < SYNC_MODE_COUNT; ++*mode)
        if (!name || g_str_equal(name, sync_names[*mode]))
            return CROWDCUT_OK;
    return fail_unknown(err, "--sync mode", name, sync_names, SYNC_MODE_COUNT);
}

crowdcut_status live_terms_read(const settings *settings, int64_t frames, live_terms *out,
                                crowdcut_error *err)
{
    double work_us = 0;
    int64_t bytes = 0;
    TRY(settings_real(settings, "agent-work", 0, 1e6, &work_us, err));
    TRY(settings_integer(settings, "agent-bytes", 0, MAX_AGENT_BYTES, &bytes, err));
    *out = (live_terms){.check = !settings_has(settings, "no-check"),
                        .agent_work_s = work_us * 1e-6,
                        .agent_bytes = (size_t)bytes,
                        .pictures = settings_text(settings, "frames"),
                        .picture_every = (frames - 1) / USUAL_PICTURES + 1};
    TRY(settings_integer(settings, "frames-every", 1, INT64_MAX, &out->picture_every, err));
    return read_sync(settings_text(settings, "sync"), &out->sync, err);
}
