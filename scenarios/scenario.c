#include "scenarios/scenario.h"

#include "partitioners/core/status.h"
#include "scenarios/crowd/crowd.h"
#include "scenarios/crowd/file/document.h"

bool scenario_recognises(const char *head, size_t size)
{
    /* Looks only at ASCII, so that a broken file or one in UTF-16 gets to the XML parser too. */
    g_autoptr(GString) plain = g_string_new("");
    for (size_t i = 0; i < size; i++)
        if (g_ascii_isgraph(head[i]) || g_ascii_isspace(head[i]))
            g_string_append_c(plain, head[i]);
    return g_regex_match_simple("^(?>\\s+|<!--.*?-->|<[?!][^>]*>|]>)*+<scenario[\\s/>]", plain->str,
                                G_REGEX_CASELESS | G_REGEX_DOTALL, 0);
}

crowdcut_status scenario_summary(const char *name, char **summary, crowdcut_error *err)
{
    g_auto(document) file = {0};
    TRY(document_read(&file, name, err));
    const char *text = element_text(file.root, "summary");
    *summary = g_strdup(text ? text : "");
    return CROWDCUT_OK;
}

/* The whole crowd in one place, which needs no halo. */
typedef struct scenario_source {
    source base;
    crowd *crowd;
    int64_t frames_given;
} scenario_source;

static crowdcut_status next_frame(source *base, const frame **out,
                                  G_GNUC_UNUSED crowdcut_error *err)
{
    scenario_source *self = (scenario_source *)base;
    *out = NULL;
    if (self->frames_given == base->info.frames)
        return CROWDCUT_OK;
    if (self->frames_given++ > 0)
        crowd_step(self->crowd, NULL, 0);
    crowd_spawn(self->crowd, NULL, NULL);
    *out = crowd_frame(self->crowd);
    return CROWDCUT_OK;
}

static void destroy(source *base)
{
    crowd_destroy(((scenario_source *)base)->crowd);
    g_free(base);
}

crowdcut_status scenario_open(const char *name, const source_options *options, source **out,
                              crowdcut_error *err)
{
    *out = NULL;
    crowd *everyone = NULL;
    TRY(crowd_open(name, options, &everyone, err));
    scenario_source *self = g_new(scenario_source, 1);
    *self = (scenario_source){
        .base = {.info = *crowd_info(everyone), .next = next_frame, .destroy = destroy},
        .crowd = everyone};
    *out = &self->base;
    return CROWDCUT_OK;
}
