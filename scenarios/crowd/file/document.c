#include "scenarios/crowd/file/document.h"

#include <expat.h>

#include "partitioners/core/number.h"
#include "partitioners/core/status.h"
#include "scenarios/builtin/builtin.h"

enum { FORMAT_VERSION = 1, DEEPEST = 16, LARGEST_MB = 64 };

#define AREA "box polygon line width wkt"
#define PLACE "at in " AREA

typedef struct rule {
    const char *element, *attributes, *children;
} rule;

/* The whole grammar. */
static const rule grammar[] = {
    {"", "", "scenario"},
    {"scenario", "version summary duration sector-size view",
     "area wall place sector agent group spawn"},
    {"area", AREA, ""},
    {"wall", AREA, ""},
    {"place", "name " AREA, ""},
    {"sector", "name sector-size in " AREA, "sector"},
    {"spawn", "time every waves", "agent group"},
    {"agent", "speed weight " PLACE, "goal exit loop restart"},
    {"group", "count layout speed weight " PLACE, "goal exit loop restart"},
    {"goal", "by " PLACE, ""},
    {"exit", PLACE, ""},
    {"loop", "", ""},
    {"restart", "", ""},
};

typedef struct parse {
    document *document;
    XML_Parser expat;
    element *open[DEEPEST];
    int depth;
    crowdcut_status status;
    crowdcut_error *err;
} parse;

static const rule *rule_for(const char *name)
{
    const rule *found = grammar;
    while (!g_str_equal(found->element, name))
        found++;
    return found;
}

static void element_free(void *pointer)
{
    element *self = pointer;
    g_free((char *)self->name);
    g_strfreev(self->attributes);
    g_free(self);
}

const char *element_text(const element *self, const char *attribute)
{
    for (char **pair = self->attributes; *pair; pair += 2)
        if (g_str_equal(pair[0], attribute))
            return pair[1];
    return NULL;
}

crowdcut_status element_blame(const element *self, crowdcut_status status, crowdcut_error *err)
{
    if (status == CROWDCUT_OK)
        return status;
    g_autofree char *place = g_strdup_printf("%s:%lu", self->owner->name, self->line);
    return fail_within(err, CROWDCUT_ERR_INPUT, place);
}

static crowdcut_status check_name(const char *kind, const char *name, const char *allowed,
                                  const char *holder, crowdcut_error *err)
{
    g_auto(GStrv) known = g_strsplit(allowed, " ", 0);
    if (g_strv_contains((const char *const *)known, name))
        return CROWDCUT_OK;
    if (!*known)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "<%s> takes no %s; move or remove '%s'",
                             holder, kind, name);
    g_autofree char *what = *holder ? g_strdup_printf("<%s> %s", holder, kind) : g_strdup(kind);
    return fail_unknown(err, what, name, (const char *const *)known, g_strv_length(known));
}

/* Comes before all other checks, since a newer format may have names that this one lacks. */
static crowdcut_status check_version(const element *root, crowdcut_error *err)
{
    const char *text = element_text(root, "version");
    if (!text)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the format's version is missing; write <scenario version=\"%d\">",
                             FORMAT_VERSION);
    double version = 0;
    if (number_parse("", text, 1, INT_MAX, false, &version, NULL) == CROWDCUT_OK &&
        version > FORMAT_VERSION)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the file has format version %s, and this program reads up to %d; "
                             "use a newer crowdcut",
                             text, FORMAT_VERSION);
    return number_parse("version", text, 1, FORMAT_VERSION, true, &version, err);
}

static crowdcut_status check_element(const element *self, const char *parent, int depth,
                                     crowdcut_error *err)
{
    if (depth == DEEPEST)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "elements nest deeper than the limit of %d",
                             DEEPEST);
    TRY(check_name("element", self->name, rule_for(parent)->children, parent, err));
    if (!*parent)
        TRY(check_version(self, err));
    for (char **pair = self->attributes; *pair; pair += 2) {
        if (element_text(self, pair[0]) != pair[1])
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "%s is given twice; keep one", pair[0]);
        if (!g_str_has_prefix(pair[0], "xmlns") && !g_str_has_prefix(pair[0], "xsi:"))
            TRY(check_name("attribute", pair[0], rule_for(self->name)->attributes, self->name,
                           err));
    }
    return CROWDCUT_OK;
}

static void stop_unless_ok(parse *state, const element *culprit, crowdcut_status status)
{
    state->status = element_blame(culprit, status, state->err);
    if (status != CROWDCUT_OK)
        XML_StopParser(state->expat, XML_FALSE);
}

const GPtrArray *document_places(const document *self, const char *name)
{
    g_autofree char *key = g_ascii_strdown(name, -1);
    return g_hash_table_lookup(self->places, key);
}

static void add_place(document *self, element *place)
{
    const char *name = element_text(place, "name");
    GPtrArray *namesakes = (GPtrArray *)document_places(self, name);
    if (!namesakes)
        g_hash_table_insert(self->places, g_ascii_strdown(name, -1), namesakes = g_ptr_array_new());
    g_ptr_array_add(namesakes, place);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    parse *state = context;
    element *self = g_new(element, 1);
    *self = (element){.owner = state->document,
                      .name = g_ascii_strdown(name, -1),
                      .line = XML_GetCurrentLineNumber(state->expat),
                      .attributes = g_strdupv((char **)attributes)};
    g_ptr_array_add(state->document->elements, self);
    for (char **pair = self->attributes; *pair; pair += 2) {
        for (char *letter = pair[0]; *letter; letter++)
            *letter = g_ascii_tolower(*letter);
        g_strstrip(pair[1]);
    }
    if (element_is(self, "place") && element_text(self, "name"))
        add_place(state->document, self);
    element *parent = state->depth > 0 ? state->open[state->depth - 1] : NULL;
    if (parent)
        parent->last_child = *(parent->child ? &parent->last_child->next : &parent->child) = self;
    else
        state->document->root = self;
    stop_unless_ok(state, self,
                   check_element(self, parent ? parent->name : "", state->depth, state->err));
    if (state->status == CROWDCUT_OK)
        state->open[state->depth++] = self;
}

static void on_end(void *context, G_GNUC_UNUSED const char *name)
{
    ((parse *)context)->depth--;
}

static void on_text(void *context, const char *text, int length)
{
    parse *state = context;
    g_autofree char *words = g_strstrip(g_strndup(text, (gsize)length));
    if (!*words || state->status != CROWDCUT_OK)
        return;
    const element here = {.owner = state->document, .line = XML_GetCurrentLineNumber(state->expat)};
    stop_unless_ok(state, &here,
                   crowdcut_fail(state->err, CROWDCUT_ERR_INPUT,
                                 "stray text '%.40s'; put values in attributes, and remarks "
                                 "in <!-- -->",
                                 words));
}

static crowdcut_status parse_text(document *self, const char *text, size_t size,
                                  crowdcut_error *err)
{
    parse state = {.document = self, .expat = XML_ParserCreate(NULL), .err = err};
    if (!state.expat)
        return fail_memory(err);
    XML_SetUserData(state.expat, &state);
    XML_SetElementHandler(state.expat, on_start, on_end);
    XML_SetCharacterDataHandler(state.expat, on_text);
    if (XML_Parse(state.expat, text, (int)size, XML_TRUE) != XML_STATUS_OK &&
        state.status == CROWDCUT_OK) {
        const element here = {.owner = self, .line = XML_GetCurrentLineNumber(state.expat)};
        state.status = ELEMENT_FAIL(
            &here, err, "%s at column %lu; mend the XML there, and save the whole file as UTF-8",
            XML_ErrorString(XML_GetErrorCode(state.expat)),
            XML_GetCurrentColumnNumber(state.expat) + 1);
    }
    XML_ParserFree(state.expat);
    return state.status;
}

crowdcut_status document_read(document *self, const char *name, crowdcut_error *err)
{
    self->name = name;
    self->places =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    self->elements = g_ptr_array_new_with_free_func(element_free);
    for (const builtin_scenario *builtin = scenario_builtins(); builtin->name; builtin++)
        if (g_str_equal(builtin->name, name))
            return parse_text(self, builtin->xml, strlen(builtin->xml), err);

    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(name, FALSE, &error);
    if (!file)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "%s", error->message);
    if (g_mapped_file_get_length(file) > (size_t)LARGEST_MB << 20)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s: a scenario file may have up to %d MB; describe agents in groups",
                             name, LARGEST_MB);
    return parse_text(self, g_mapped_file_get_contents(file), g_mapped_file_get_length(file), err);
}

void document_clear(document *self)
{
    g_clear_pointer(&self->places, g_hash_table_unref);
    g_clear_pointer(&self->elements, g_ptr_array_unref);
}
