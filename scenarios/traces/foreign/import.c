#include "scenarios/traces/foreign/import.h"

crowdcut_status import_trace(const char *name, const source_options *options,
                             const char *trace_path, crowdcut_error *err)
{
    (void)options;
    (void)trace_path;
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "%s is no scenario and no .trace", name);
}
