#include "scenarios/io/json.h"

#include <stdlib.h>

#include "scenarios/io/file.h"

json_t *document_create(const document_format *format)
{
    return json_pack("{s:s, s:i}", "format", format->name, "version", format->version);
}

static crowdcut_status check_format(const json_t *document, const char *path,
                                    const document_format *formats, size_t count,
                                    crowdcut_error *err)
{
    const char *name = json_string_value(json_object_get(document, "format"));
    const double version = json_number_value(json_object_get(document, "version"));
    for (size_t f = 0; f < count && version > 0; f++)
        if (g_strcmp0(name, formats[f].name) == 0)
            return version <= formats[f].version
                       ? CROWDCUT_OK
                       : crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                       "%s has format version %g, and this crowdcut reads up to "
                                       "%d; use a newer crowdcut",
                                       path, version, formats[f].version);
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "%s: expected a JSON object with \"format\": \"%s\", \"version\": %d",
                         path, formats->name, formats->version);
}

crowdcut_status document_load(const char *path, const document_format *formats, size_t count,
                              json_t **out, crowdcut_error *err)
{
    *out = NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &text, &size, &error))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "%s", error->message);
    const size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;

    json_error_t fault;
    json_auto_t *document = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &fault);
    if (!document)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "%s:%d: %s; it must be JSON in UTF-8", path,
                             fault.line, fault.text);
    const crowdcut_status status = check_format(document, path, formats, count, err);
    if (status == CROWDCUT_OK)
        *out = json_incref(document);
    return status;
}

crowdcut_status document_save(const json_t *document, const char *path, crowdcut_error *err)
{
    char *dumped = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    g_autofree char *text = g_strconcat(dumped, "\n", NULL);
    free(dumped);
    return text ? file_write(path, text, strlen(text), err) : fail_write(path, err);
}

json_t *document_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}
