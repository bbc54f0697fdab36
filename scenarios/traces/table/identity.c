#include "scenarios/traces/table/identity.h"

#include "scenarios/traces/table/names.h"
#include "scenarios/traces/table/sample.h"

enum { SAMPLE_ROWS = 20000, MAX_COLUMNS_TRIED = 64 };

/* Repast numbers the agents that each rank makes, so this column is always a part of the id. */
static const char HOME_NAMES[] = "|agentuidrank|uidrank|startingrank|startrank|homerank|birthrank|";

/* These are parts of the id only where it is not unique without them. */
static const char CLASS_NAMES[] = "|agenttype|agentuidtype|uidtype|type|kind|species|breed|class|";

/* Among the first rows: how many share frame and id with another but stand elsewhere. */
static guint count_duplicates(const input *rows, const schema *table, guint *agents)
{
    g_autoptr(GArray) sample = sample_rows(rows, table, SAMPLE_ROWS);
    rows_sort(sample, BY_STAMP);
    rows_sort(sample, BY_ID);
    const row *at = rows_of(sample);
    guint duplicates = 0;
    *agents = sample->len > 0;
    for (guint i = 1; i < sample->len; i++) {
        *agents += at[i].id != at[i - 1].id;
        duplicates += at[i].id == at[i - 1].id && at[i].stamp == at[i - 1].stamp &&
                      (at[i].x != at[i - 1].x || at[i].y != at[i - 1].y);
    }
    return duplicates;
}

static bool may_be_part(const schema *table, int column)
{
    for (role r = 0; r < ROLE_COUNT; r++)
        if (table->column[r] == column && r != ROLE_RANK)
            return false;
    return true;
}

/* The column that ends the duplicates and makes the fewest agents. A speed would end them too, but
 * make an agent of nearly every row. */
static int find_missing_part(const input *rows, const schema *table, guint agents_without,
                             guint duplicates)
{
    int best = CROWDCUT_NONE;
    guint fewest = agents_without + duplicates + 1;
    for (int c = 0; c < MIN(table->width, MAX_COLUMNS_TRIED); c++) {
        schema tried = *table;
        tried.id_parts[tried.id_part_count++] = c;
        guint agents = 0;
        if (may_be_part(table, c) && count_duplicates(rows, &tried, &agents) == 0 &&
            agents < fewest) {
            best = c;
            fewest = agents;
        }
    }
    return best;
}

/* As --columns takes it. The caller releases it with g_free. */
static char *spell_id(const cells *names, const schema *table)
{
    GString *text = g_string_new(NULL);
    for (int p = 0; p <= table->id_part_count; p++) {
        const span name = names->at[p ? table->id_parts[p - 1] : table->column[ROLE_ID]];
        g_string_append_printf(text, "%s%.*s", p ? "+" : "id=", SPAN_SHOWN(name));
    }
    char *quoted = names_quote(text->str);
    g_string_free(text, TRUE);
    return quoted;
}

static void advise(reading *from, const cells *names, schema table, int column)
{
    g_auto(cells) first = {0};
    span lines = input_peek_lines(&from->input);
    sample_take_cells(&lines, &table, &first);
    table.id_parts[table.id_part_count++] = column;
    g_autofree char *id = spell_id(names, &table);
    const char *chosen = from->options->run;
    const bool adds = chosen && strchr(chosen, '=');
    g_autofree char *pick =
        g_strdup_printf("%s%s%.*s=%.*s", adds ? chosen : "", adds ? "," : "",
                        SPAN_SHOWN(names->at[column]), SPAN_SHOWN(first.at[column]));
    g_autofree char *run = names_quote(pick);
    g_free(from->id_advice);
    from->id_advice = g_strdup_printf("the column %.*s tells them apart: if it numbers runs, pick "
                                      "one, as with --run %s; if it is a part of the id, give "
                                      "--columns %s",
                                      SPAN_SHOWN(names->at[column]), run, id);
}

void identity_settle(reading *from, const cells *names, schema *table)
{
    if (!schema_has(table, ROLE_ID) || table->kind_count > 0 || table->is_listed)
        return;
    const bool is_open = !(table->chosen & 1U << ROLE_ID);
    const int home = names_find_among(names, HOME_NAMES);
    if (is_open && home != CROWDCUT_NONE)
        table->id_parts[table->id_part_count++] = home;
    guint agents = 0;
    const guint duplicates =
        table->id_part_count < MAX_ID_PARTS ? count_duplicates(&from->input, table, &agents) : 0;
    const int missing =
        duplicates > 0 ? find_missing_part(&from->input, table, agents, duplicates) : CROWDCUT_NONE;
    if (missing != CROWDCUT_NONE && is_open &&
        place_in_list(CLASS_NAMES, heading_of(names->at[missing]).name) >= 0)
        table->id_parts[table->id_part_count++] = missing;
    else if (missing != CROWDCUT_NONE && names->at[missing].size > 0)
        advise(from, names, *table, missing);
    if (is_open && table->id_part_count > 0) {
        g_autofree char *id = spell_id(names, table);
        reading_note(from, "an id is made of several columns, as by --columns %s", id);
    }
}
