#include "reports/publish.h"

#include <string.h>

#include "partitioners/core/status.h"
#include "reports/run_tables.h"
#include "reports/study/report.h"
#include "scenarios/io/file.h"

enum { LONGEST_TITLE = 90 };

crowdcut_status publish_check(const publish_options *options, crowdcut_error *err)
{
    return options->plots ? figures_check(err) : CROWDCUT_OK;
}

static crowdcut_status write_text(const char *folder, const char *name, const char *text,
                                  crowdcut_error *err)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return file_write(path, text, strlen(text), err);
}

static char *page_title(const results *study)
{
    g_autoptr(GString) title = g_string_new(study->source_count ? "Partitioners on " : "crowdcut");
    for (size_t i = 0; i < study->source_count; i++)
        g_string_append_printf(title, "%s%s", i ? ", " : "", source_title(study->sources[i].name));
    return words_shorten(title->str, LONGEST_TITLE);
}

static crowdcut_status write_page(const article *content, const results *study,
                                  const publish_options *options, const char *folder,
                                  crowdcut_error *err)
{
    g_autoptr(GPtrArray) figures = g_ptr_array_new();
    for (guint i = 0; i < content->blocks->len; i++) {
        const block *next = content->blocks->pdata[i];
        if (next->figure)
            g_ptr_array_add(figures, next->figure);
    }
    g_autofree char *plots_folder = g_build_filename(folder, "plots", NULL);
    TRY(figures_draw(figures, plots_folder, options->pdf, options->jobs, err));

    g_autofree char *title = page_title(study);
    g_autoptr(GString) page = g_string_new(NULL);
    TRY(article_html(content, options->title ? options->title : title, plots_folder, page, err));
    return write_text(folder, "report.html", page->str, err);
}

crowdcut_status publish(const results *study, const publish_options *options, const char *folder,
                        crowdcut_error *err)
{
    g_autoptr(summary) summed = summary_create(study);
    TRY(run_tables_write_summary(summed, folder, err));

    g_autoptr(article) content = article_create();
    TRY(report_in_full(content, summed, options, err));
    g_autofree char *markdown = article_markdown(content);
    TRY(write_text(folder, "tables.md", markdown, err));
    g_autofree char *latex = article_latex(content);
    TRY(write_text(folder, "tables.tex", latex, err));
    return options->plots ? write_page(content, study, options, folder, err) : CROWDCUT_OK;
}

char *publish_terminal(const results *study, bool colour)
{
    g_autoptr(summary) summed = summary_create(study);
    g_autoptr(article) content = article_create();
    report_for_terminal(content, summed);
    return article_terminal(content, colour);
}
