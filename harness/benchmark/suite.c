#include "harness/benchmark/suite.h"

#define AT_BOTH_SIZES(scenario) scenario, (scenario ":sector-size=5")

/* Scenarios keep a frame every second or two, which stands for its 25 or 50 ticks. */
static const suite SUITES[] = {
    {"quick",
     1,
     (const char *const[]){"groups:agents=400:duration=120:thin=50",
                           AT_BOTH_SIZES("chaos:agents=800:duration=120:thin=50"),
                           "evacuation:agents=1000:duration=240:thin=100",
                           "corridor:agents=1000:duration=120:thin=50",
                           "station:agents=1000:duration=240:thin=100",
                           "city:agents=400:duration=150", "dam:agents=900:duration=15:thin=2",
                           "drops:agents=800:duration=7.5", NULL},
     {3, (const double[]){2, 8, 32}},
     true},
    {"full",
     1,
     (const char *const[]){AT_BOTH_SIZES("groups:thin=25"), AT_BOTH_SIZES("chaos:thin=25"),
                           AT_BOTH_SIZES("evacuation:thin=25"), AT_BOTH_SIZES("corridor:thin=25"),
                           AT_BOTH_SIZES("station:thin=25"), "city", "town", "dam", "drops", NULL},
     {4, (const double[]){2, 8, 32, 128}},
     false},
};

const suite *suite_find(const char *name)
{
    for (const suite *each = SUITES; each < SUITES + G_N_ELEMENTS(SUITES); each++) {
        g_autofree char *versioned = g_strdup_printf("%s-%d", each->name, each->version);
        if (g_str_equal(name, each->name) || g_str_equal(name, versioned))
            return each;
    }
    return NULL;
}

char *suite_title(const suite *self, const settings *settings)
{
    static const char *const HARMLESS[] = {"subject", "plugin", "store",    "out", "force",
                                           "jobs",    "pdf",    "no-plots", NULL};
    GString *title = g_string_new(NULL);
    g_string_printf(title, "%s-%d", self->name, self->version);
    int changes = 0;
    for (size_t g = 0; g < settings->given.count; g++)
        if (!g_strv_contains(HARMLESS, settings->given.at[g]))
            g_string_append_printf(title, "%s --%s", changes++ ? "" : ", changed by",
                                   settings->given.at[g]);
    if (settings->sources.count > 1)
        g_string_append(title, ", with other sources");
    return g_string_free(title, FALSE);
}
