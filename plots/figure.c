#include "plots/figure.h"

#include <string.h>

#include "partitioners/core/heap.h"
#include "partitioners/core/status.h"
#include "plots/words.h"
#include "scenarios/io/file.h"

extern const char figure_preamble[];

enum { LONGEST_NAME = 80 };

static char *safe_name(const char *text)
{
    GString *name = g_string_new(NULL);
    for (text += strlen(text) - MIN(strlen(text), LONGEST_NAME); *text; text++)
        if (g_ascii_isalnum(*text))
            g_string_append_c(name, g_ascii_tolower(*text));
        else if (name->len && name->str[name->len - 1] != '-')
            g_string_append_c(name, '-');
    return g_string_free(name->len ? name : g_string_append(name, "figure"), false);
}

figure *figure_create(const char *name, int width, int height)
{
    figure *self = g_new(figure, 1);
    *self = (figure){.name = safe_name(name),
                     .width = width,
                     .height = height,
                     .script = g_string_new(NULL),
                     .data = g_string_new(NULL),
                     .pictures = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    return self;
}

void figure_destroy(figure *self)
{
    g_free(self->name);
    g_string_free(self->script, true);
    g_string_free(self->data, true);
    g_ptr_array_unref(self->pictures);
    g_free(self);
}

void figure_print(figure *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(self->script, format, arguments);
    va_end(arguments);
}

void figure_quote(figure *self, const char *before, const char *text, int longest)
{
    g_autofree char *shown = words_shorten(text, longest);
    figure_print(self, "%s\"", before);
    for (const char *c = shown; *c; c++) {
        /* gnuplot runs what stands in backquotes, and expands macros, before it reads escapes. */
        if (strchr("\"'`\\@#{}", *c))
            figure_print(self, "\\%04o", (unsigned)*c);
        else
            g_string_append_c(self->script, *c);
        /* Its SVG terminal would pass "&#x" on as markup; a zero-width space prevents that. */
        if (c[0] == '&' && c[1] == '#')
            figure_print(self, "\u200b");
    }
    figure_print(self, "\"");
}

crowdcut_status figures_check(crowdcut_error *err)
{
    g_autofree char *path = g_find_program_in_path("gnuplot");
    if (path)
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM,
                         "gnuplot is not on the PATH; install gnuplot-nox or pass --no-plots");
}

static void make_name_unique(figure *self, GHashTable *taken)
{
    g_autofree char *wanted = g_strdup(self->name);
    for (int number = 2; g_hash_table_contains(taken, self->name); number++) {
        g_free(self->name);
        self->name = g_strdup_printf("%s_%d", wanted, number);
    }
    g_hash_table_add(taken, self->name);
}

static crowdcut_status write_files(const figure *self, const char *folder, crowdcut_error *err)
{
    g_autofree char *script = g_strdup_printf(
        "name = \"%s\"\nwidth = %d\nheight = %d\n%s%s\n%sunset output\n", self->name, self->width,
        self->height, self->animated ? "format = \"gif\"\n" : "", figure_preamble,
        self->script->str);
    g_autofree char *script_path = g_strdup_printf("%s/%s.gp", folder, self->name);
    TRY(file_write(script_path, script, strlen(script), err));
    g_autofree char *data_path = g_strdup_printf("%s/%s.dat", folder, self->name);
    if (self->data->len)
        TRY(file_write(data_path, self->data->str, self->data->len, err));
    g_autofree char *panels = g_build_filename(folder, "panels", NULL);
    if (self->pictures->len)
        TRY(file_make_folder(panels, err));
    for (guint i = 0; i < self->pictures->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/%s.%u.png", panels, self->name, i);
        GBytes *png = self->pictures->pdata[i];
        TRY(file_write(path, g_bytes_get_data(png, NULL), g_bytes_get_size(png), err));
    }
    return CROWDCUT_OK;
}

static crowdcut_status run_gnuplot(char **arguments, const char *folder, crowdcut_error *err)
{
    g_autofree char *complaint = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (g_spawn_sync(folder, arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                     NULL, NULL, NULL, &complaint, &status, &error) &&
        g_spawn_check_wait_status(status, &error))
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "gnuplot failed: %s %s", error->message,
                         complaint ? g_strstrip(complaint) : "");
}

/* One process draws many figures, since loading the fonts takes longer than most of them. */
typedef struct batch {
    GStrvBuilder *arguments;
    double cost;
} batch;

static double drawing_cost(const figure *one)
{
    return (double)one->width * one->height * (one->pictures->len ? 3 : 1);
}

static void add_to_lightest(batch *batches, guint count, const figure *one, bool pdf)
{
    static const char *const formats[] = {"format='svg'", "format='png'", "format='pdf'"};
    batch *lightest = batches;
    for (guint i = 1; i < count; i++)
        lightest = batches[i].cost < lightest->cost ? &batches[i] : lightest;
    lightest->cost += drawing_cost(one);
    if (!lightest->arguments) {
        lightest->arguments = g_strv_builder_new();
        g_strv_builder_add_many(lightest->arguments, "gnuplot", "--default-settings", NULL);
    }
    g_autofree char *script = g_strconcat(one->name, ".gp", NULL);
    for (int f = 0; f < (one->animated ? 1 : 2 + pdf); f++)
        g_strv_builder_add_many(lightest->arguments, "-e", formats[f], script, NULL);
}

crowdcut_status figures_draw(const GPtrArray *figures, const char *folder, bool pdf, int jobs,
                             crowdcut_error *err)
{
    if (figures->len == 0)
        return CROWDCUT_OK;
    TRY(figures_check(err));
    TRY(file_make_folder(folder, err));
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < figures->len; i++) {
        make_name_unique(figures->pdata[i], taken);
        TRY(write_files(figures->pdata[i], folder, err));
    }

    const guint count = MIN((guint)MAX(jobs, 1), figures->len);
    g_autofree batch *batches = g_new0(batch, count);
    g_autofree keyed *costliest = g_new(keyed, figures->len);
    for (guint i = 0; i < figures->len; i++)
        costliest[i] = (keyed){-drawing_cost(figures->pdata[i]), (int)i};
    keyed_sort(costliest, (int)figures->len);
    for (guint i = 0; i < figures->len; i++)
        add_to_lightest(batches, count, figures->pdata[costliest[i].item], pdf);
    crowdcut_status status = CROWDCUT_OK;
#pragma omp parallel for num_threads(count)
    for (guint i = 0; i < count; i++) {
        g_auto(GStrv) arguments = g_strv_builder_end(batches[i].arguments);
        g_strv_builder_unref(batches[i].arguments);
        crowdcut_error own;
        if (run_gnuplot(arguments, folder, &own) != CROWDCUT_OK) {
#pragma omp critical
            status = crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "%s", own.message);
        }
    }
    return status;
}
