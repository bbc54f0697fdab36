/* A plug-in that misbehaves in the way that `fault` selects, on its third call. */
#include <crowdcut.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { NO_FAULT, BAD_RANK, REFUSAL, CRASH, HANG, EXIT };

static crowdcut_status assign(void *state, const crowdcut_call *call, int *owner,
                              crowdcut_error *err)
{
    (void)state;
    for (int i = 0; i < call->items.count; i++)
        owner[i] = i % call->setup->ranks;
    switch (call->number == 2 ? (int)call->setup->params[0] : NO_FAULT) {
    case BAD_RANK:
        owner[0] = call->setup->ranks;
        break;
    case REFUSAL:
        return crowdcut_fail(err, CROWDCUT_ERR_PARTITIONER, "not today");
    case CRASH:
        raise(SIGABRT);
        break;
    case HANG:
        pause();
        break;
    case EXIT:
        _Exit(0);
    default:
        break;
    }
    return CROWDCUT_OK;
}

const crowdcut_partitioner_type crowdcut_plugin = {
    .abi_version = CROWDCUT_ABI_VERSION,
    .name = "faulty",
    .params = (const crowdcut_param[]){{"fault", CROWDCUT_PARAM_INTEGER, .max = EXIT}, {0}},
    .interval_ticks = {5, 5},
    .assign = assign,
};
