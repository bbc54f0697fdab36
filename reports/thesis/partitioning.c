#include "reports/thesis/sections.h"

#include <math.h>

#include "partitioners/core/status.h"
#include "plots/study/charts.h"
#include "scenarios/io/csv.h"

static const double NEAR_FACTOR = 3;

enum { MOST_NAMED = 20 }; /* of the cells that are further off */

static const study_case *case_of(const summary *study, thesis_test test)
{
    for (guint c = 0; c < study->cases->len; c++) {
        const run_result *run = case_run(study->cases->pdata[c]);
        if (run->ranks == THESIS_RANKS && g_str_equal(run->source, thesis_test_names[test]))
            return study->cases->pdata[c];
    }
    g_assert_not_reached();
}

const configuration *partitioning_configuration(const summary *study, thesis_test test,
                                                thesis_method method)
{
    const GPtrArray *configurations = case_of(study, test)->configurations;
    for (guint e = 0; e < configurations->len; e++) {
        const configuration *one = configurations->pdata[e];
        if (g_str_equal(one->runs->algorithm, thesis_method_names[method]))
            return one;
    }
    g_assert_not_reached();
}

typedef struct thesis_cell {
    const char *test, *method, *measure;
    estimate ours;
    double theirs, ratio;
} thesis_cell;

enum { TEST_CELLS = THESIS_METHODS * THESIS_MEASURES, CELLS = THESIS_TESTS * TEST_CELLS };

/* The measure varies fastest, and the test slowest. */
static thesis_cell cell_at(const summary *study, int index)
{
    const int measure = index % THESIS_MEASURES;
    const int method = index / THESIS_MEASURES % THESIS_METHODS;
    const int test = index / TEST_CELLS;
    const thesis_conversion *as = &thesis_conversions[measure];
    const estimate value =
        partitioning_configuration(study, (thesis_test)test, (thesis_method)method)
            ->value[as->which];
    const double theirs = thesis_figures[test][measure][method];
    return (thesis_cell){thesis_test_names[test],
                         thesis_method_names[method],
                         as->name,
                         {as->factor * value.mean, as->factor * value.margin},
                         theirs,
                         as->factor * value.mean / theirs};
}

static void tabulate(article *page, const summary *study, int test)
{
    static const char *const units[] = {"agents", "a tick", "sectors"};
    static const char *const helps[] = {"changes of rank in the whole run",
                                        "update objects that all ranks receive",
                                        "subscriptions of a mean rank"};
    g_autofree char *title = g_strdup_printf("Test %d: %s", test + 1, thesis_test_names[test]);
    article_add(page, BLOCK_TEXT, "%s", title);
    table *grid = article_table(page, title);
    table_add_column(grid, "partitioner", 0);
    for (int measure = 0; measure < THESIS_MEASURES; measure++) {
        table_describe(
            table_add_column(grid, thesis_conversions[measure].name, measure == THESIS_SUBSCRIBED),
            units[measure], helps[measure]);
        table_describe(table_add_column(grid, "thesis", 0), units[measure],
                       "its figure for the column before");
        table_describe(table_add_column(grid, "ratio", 2), NULL, "ours over the thesis's");
    }
    for (int c = 0; c < TEST_CELLS; c++) {
        const thesis_cell cell = cell_at(study, test * TEST_CELLS + c);
        if (c % THESIS_MEASURES == 0)
            table_add_text(grid, "%s", cell.method);
        table_add_number(grid, cell.ours.mean, cell.ours.margin);
        table_add_number(grid, cell.theirs, NAN);
        table_add_number(grid, cell.ratio, NAN);
    }
}

static void count_near_cells(article *page, const summary *study)
{
    g_autoptr(GString) far = g_string_new(NULL);
    int near = 0;
    for (int c = 0; c < CELLS; c++) {
        const thesis_cell cell = cell_at(study, c);
        g_autofree char *ratio = words_number(cell.ratio, 2);
        if (cell.ratio <= NEAR_FACTOR && cell.ratio >= 1 / NEAR_FACTOR)
            near++;
        else
            g_string_append_printf(far, "%s%s of %s in %s (%s)",
                                   far->len ? ", " : " The others: ", cell.measure, cell.method,
                                   cell.test, ratio);
    }
    if (CELLS - near > MOST_NAMED)
        g_string_truncate(far, 0);
    article_add(page, BLOCK_TEXT, "%d of the %d cells are within a factor of %g of the thesis.%s%s",
                near, CELLS, NEAR_FACTOR, far->str, far->len ? "." : "");
}

void partitioning_describe(article *page, const summary *study)
{
    const thesis_conversion *updates = &thesis_conversions[THESIS_UPDATES];
    article_add(page, BLOCK_HEADING, "The five tests on %d ranks, beside the thesis (§6.3)",
                THESIS_RANKS);
    count_near_cells(page, study);
    article_add(page, BLOCK_NOTE,
                "Migrations are totals. Updates are those that all ranks receive in a tick, %g × "
                "halo. Subscribed sectors are for each rank. A ratio is ours over the thesis's.",
                updates->factor);
    article_add(page, BLOCK_NOTE,
                "Times are not compared. The walksim prices do not reproduce the thesis's step "
                "times, which it calls too noisy to rank by (§6.3).");
    for (thesis_test test = 0; test < THESIS_TESTS; test++) {
        const study_case *group = case_of(study, test);
        tabulate(page, study, (int)test);
        g_autofree char *name = g_strdup_printf("As in figure 6.%d", test + 5);
        g_autofree char *first = g_strconcat(name, " (a): updates from other ranks.", NULL);
        g_autofree char *second = g_strconcat(name, " (b): distance from the mean load.", NULL);
        article_figure(page,
                       comparison_timeline_scaled(study, group, updates->which, updates->factor,
                                                  updates->name,
                                                  "update objects (a tick, all ranks)"),
                       first);
        article_figure(page, comparison_timeline(study, group, METRIC_DEVIATION), second);
    }
}

crowdcut_status partitioning_write_csv(const summary *study, const char *folder,
                                       crowdcut_error *err)
{
    csv_writer csv;
    TRY(csv_open(&csv, folder, "thesis.csv", err));
    fputs("source,partitioner,measure,mean,margin,thesis,ratio\n", csv.file);
    for (int c = 0; c < CELLS; c++) {
        const thesis_cell cell = cell_at(study, c);
        const double numbers[] = {cell.ours.mean, cell.ours.margin, cell.theirs, cell.ratio};
        csv_text(&csv, cell.test);
        csv_text(&csv, cell.method);
        csv_text(&csv, cell.measure);
        for (size_t n = 0; n < G_N_ELEMENTS(numbers); n++)
            csv_number(&csv, numbers[n]);
        csv_end_row(&csv);
    }
    return csv_close(&csv, err);
}
