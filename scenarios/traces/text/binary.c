#include "scenarios/traces/text/binary.h"

#include <glib.h>
#include <string.h>

enum { EXAMINED = 512 };

/* `data` is read by `before`, the file's name, and `after`. */
static const struct format {
    const char *name, *magic;
    const char *within; /* tells it from other archives; may be NULL */
    const char *module, *before, *after;
} FORMATS[] = {
    {"Parquet", "PAR1", NULL, "pandas", "pandas.read_parquet(", ")"},
    {"Feather", "ARROW1", NULL, "pandas", "pandas.read_feather(", ")"},
    {"HDF5", "\x89HDF", NULL, "pandas", "pandas.read_hdf(",
     ")  # or h5py's dataset of [frame, agent, axis]"},
    {"GSD", "\xdf\x65\xdf\x65", NULL, "gsd.hoomd",
     "[frame.particles.position for frame in gsd.hoomd.open(", ")]"},
    {"Excel", "PK\3\4", "xl/workbook", "pandas", "pandas.read_excel(", ")"},
    {"Excel", "PK\3\4", "[Content_Types].xml", "pandas", "pandas.read_excel(", ")"},
    {"Excel", "\xd0\xcf\x11\xe0", NULL, "pandas", "pandas.read_excel(", ")"},
    {"OpenDocument", "PK\3\4", "opendocument.spreadsheet", "pandas", "pandas.read_excel(", ")"},
    {"NumPy", "\x93NUMPY", NULL, "numpy", "numpy.load(", ")"},
};

/* The caller releases it with g_free. */
static char *as_python_string(const char *text)
{
    GString *quoted = g_string_new("\"");
    for (; *text; text++)
        if (*text == '"' || *text == '\\' || g_ascii_iscntrl(*text))
            g_string_append_printf(quoted, "\\x%02x", *text);
        else
            g_string_append_c(quoted, *text);
    return g_string_free(g_string_append_c(quoted, '"'), FALSE);
}

crowdcut_status binary_refuse(span head, const char *name, crowdcut_error *err)
{
    if (!memchr(head.at, 0, MIN(head.size, EXAMINED)))
        return CROWDCUT_OK;
    g_autofree char *quoted = as_python_string(name);
    for (const struct format *at = FORMATS; at < FORMATS + G_N_ELEMENTS(FORMATS); at++)
        if (span_starts_with(head, at->magic) &&
            (!at->within || memmem(head.at, head.size, at->within, strlen(at->within))))
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "%s files come in through Python, or saved as CSV:\n"
                                 "import crowdcut, %s\n"
                                 "data = %s%s%s\n"
                                 "print(crowdcut.compare(data))",
                                 at->name, at->module, at->before, quoted, at->after);
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "the file is binary, and no .trace or SQLite file; unpack an archive, or "
                         "read it in Python and call crowdcut.compare(data)");
}
