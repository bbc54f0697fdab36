#include "scenarios/traces/single.h"

#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

crowdcut_status source_open_once(const char *name, const source_options *options, source **out,
                                 crowdcut_error *err)
{
    *out = NULL;
    g_auto(nameless_file) scratch = {0};
    TRY(nameless_file_open(&scratch, err));
    const char *opens_as = NULL;
    TRY(source_import(name, options, scratch.path, &opens_as, err));
    return source_open(opens_as, options, out, err);
}
