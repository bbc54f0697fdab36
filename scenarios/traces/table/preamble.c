#include "scenarios/traces/table/preamble.h"

#include "scenarios/traces/table/names.h"

enum { MAX_LINES_ABOVE = 1000, MAX_TITLE_LINES = 10 };

/* On a tie the earlier wins, so that the commas in 1,5;2,5 are no separators. */
static const char SEPARATORS[] = ";\t|, ";

static span after_colon(span line)
{
    const char *colon = memrchr(line.at, ':', line.size);
    const char *first = colon ? colon + 1 : line.at + 1;
    return span_trim((span){first, (size_t)(line.at + line.size - first)});
}

bool preamble_split_names(cells *names, span text, char separator)
{
    if (!cells_split(names, text, separator) || names->count > CELLS_MAX)
        return false;
    int kept = 0;
    for (int c = 0; c < names->count; c++) {
        const span name = names->at[c];
        if (separator == ' ' && kept > 0 && name.size > 0 && strchr("[(", *name.at))
            names->at[kept - 1].size = (size_t)(name.at + name.size - names->at[kept - 1].at);
        else
            names->at[kept++] = name;
    }
    names->filled -= names->count - kept;
    names->count = kept;
    return true;
}

/* PeTrack and NumPy put the names in a comment, and Viswalk after $PEDESTRIAN:. */
static void weigh_as_header(span line, int64_t number, const char *columns, header *best)
{
    const bool in_comment = *line.at == '#';
    const span text = in_comment || *line.at == '$' ? after_colon(line) : line;
    g_auto(cells) names = {0};
    for (const char *separator = SEPARATORS; *separator; separator++) {
        header tried = {text, number, in_comment, .schema = schema_blank(*separator)};
        if (!preamble_split_names(&names, text, *separator) || names.filled < 2)
            continue;
        names_expand(&names, &tried.schema);
        names_match(&names, &tried.schema);
        names_override(columns, &names, &tried.schema, NULL);
        bool starts_with_name = false;
        for (role r = 0; r < ROLE_COUNT; r++) {
            tried.matches += schema_has(&tried.schema, r);
            starts_with_name |= tried.schema.column[r] == 0;
        }
        if (names.count < 3 && !schema_has(&tried.schema, ROLE_POSITION))
            continue;
        if (in_comment && (!starts_with_name || names_lacking(&tried.schema, false)))
            continue;
        if (tried.matches > best->matches || (best->is_comment && !in_comment && tried.matches > 2))
            *best = tried;
    }
}

/* Tabs count as blanks if they can, since columns may be aligned with several. */
int preamble_count_numbers(span line, char *separator)
{
    g_auto(cells) split = {0};
    int most = 0;
    for (const char *tried = "; \t|,"; *tried; tried++)
        if (cells_split(&split, line, *tried) && cells_count_numbers(&split) > most) {
            most = cells_count_numbers(&split);
            *separator = *tried;
        }
    return most;
}

/* Numbers above a header are a title's, unless they would make a row of its table. They would not
 * under headings of their own, as the bounds of NetLogo's world have. */
static bool is_title_of(const preamble *found, const header *below, const char *columns)
{
    g_auto(cells) split = {0};
    schema table = below->schema;
    table.has_lists = true; /* which only the rows can tell */
    if (!below->line || below->is_comment || names_lacking(&table, false) ||
        !schema_split(&table, found->first_row, &split))
        return false;
    return split.filled != table.width ||
           (found->best.matches < 2 && !names_are_listed(columns) &&
            schema_split(&table, found->above, &split) && split.filled == table.width);
}

/* With text for its id and time, a row has few numbers, but as many cells as --columns lists. */
static bool could_be_row(span line, bool named, const char *columns)
{
    char separator = ' ';
    const int numbers = preamble_count_numbers(line, &separator);
    if (numbers == 0 || named || numbers >= 3 || !names_are_listed(columns))
        return numbers >= (named ? 1 : 3);
    g_auto(cells) split = {0};
    cells_split(&split, span_of(columns), ',');
    const int listed = split.count;
    cells_split(&split, line, separator);
    cells_join_brackets(&split);
    return separator == ' ' ? numbers > 1 && split.count == listed : split.filled >= listed;
}

preamble preamble_scan(span head, const char *columns, bool ranks_only)
{
    preamble found = {.above = span_of("")};
    for (int64_t number = 1; head.size > 0 && number <= MAX_LINES_ABOVE; number++) {
        const span whole = span_take_line(&head);
        const span line = span_trim(whole);
        const bool named = found.best.line && !names_lacking(&found.best.schema, ranks_only);
        if (found.row_line && (named || number > found.row_line + MAX_TITLE_LINES))
            break;
        if (line.size == 0 || *line.at == '*')
            continue;
        header best = found.best;
        if (!(named && !best.is_comment))
            weigh_as_header(line_is_comment(line) ? line : whole, number, columns, &best);
        if (found.row_line) {
            if (is_title_of(&found, &best, columns))
                found = (preamble){best, .above = line};
        } else if (!line_is_comment(line) && could_be_row(line, named, columns)) {
            found.first_row = whole;
            found.row_line = number;
        } else
            found = (preamble){best, .above = line_is_comment(line) ? found.above : line};
    }
    return found;
}
