#include "scenarios/traces/text/cells.h"

#include <csv.h>

#include "scenarios/traces/text/brackets.h"

static inline void add(cells *self, span cell)
{
    if (self->count < CELLS_MAX)
        self->at[self->count] = cell;
    self->count++;
    if (cell.size > 0)
        self->filled = self->count;
}

static void add_unquoted(void *text, size_t size, void *context)
{
    cells *self = context;
    const char *copy = self->unquoted->str + self->unquoted->len;
    g_string_append_len(self->unquoted, text, (gssize)size);
    g_string_append_c(self->unquoted, self->separator); /* so that cells can be joined */
    add(self, span_trim((span){copy, size}));
}

static bool split_quoted(cells *self, span line, char separator)
{
    if (!self->unquoted)
        self->unquoted = g_string_new(NULL);
    /* With room for the whole line, the copies never move. */
    g_string_truncate(g_string_set_size(self->unquoted, line.size + 1), 0);
    self->separator = separator;
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)separator);
    const bool closed =
        csv_parse(&parser, line.at, line.size, add_unquoted, NULL, self) == line.size &&
        csv_fini(&parser, add_unquoted, NULL, self) == 0;
    csv_free(&parser);
    return closed;
}

/* Splits a word with bytes beyond ASCII at any no-break spaces. */
static void add_wide_word(cells *self, span word)
{
    const char *first = word.at;
    for (const char *at = first, *end = at + word.size; at <= end; at++) {
        /* After such a byte, 0xa0 continues a letter. */
        const bool may_start = at < end && (at == first || *at != '\xa0' || !(at[-1] & 0x80));
        const size_t blank = may_start ? span_wide_blank((span){at, (size_t)(end - at)}) : 0;
        if (at > first && (blank || at == end))
            add(self, (span){first, (size_t)(at - first)});
        if (blank) {
            first = at + blank;
            at = first - 1;
        }
    }
}

static void split_words(cells *self, span line)
{
    for (const char *at = line.at, *end = at + line.size; at < end; at++) {
        const char *first = at;
        int bits = 0;
        while (at < end && !is_blank(*at))
            bits |= *at++;
        if (bits & 0x80)
            add_wide_word(self, (span){first, (size_t)(at - first)});
        else if (at > first)
            add(self, (span){first, (size_t)(at - first)});
    }
}

static void split_at(cells *self, span line, char separator)
{
    for (const char *at = line.at, *end = at + line.size;;) {
        const char *stop = memchr(at, separator, (size_t)(end - at));
        add(self, span_trim((span){at, (size_t)((stop ? stop : end) - at)}));
        if (!stop)
            return;
        at = stop + 1;
    }
}

bool cells_split(cells *self, span line, char separator)
{
    self->count = self->filled = 0;
    if (line.size > 0 && (*line.at == '[' || *line.at == '(')) {
        span inside = span_trim(line);
        line = brackets_open(&inside) ? inside : line;
    }
    if (memchr(line.at, '"', line.size))
        return split_quoted(self, line, separator);
    if (separator == ' ')
        split_words(self, line);
    else
        split_at(self, line, separator);
    return true;
}

void cells_join_brackets(cells *self)
{
    const int count = self->count;
    if (count > CELLS_MAX)
        return;
    self->count = self->filled = 0;
    for (int first = 0, last = 0; first < count; first = ++last) {
        int depth = brackets_depth(self->at[first]);
        while (depth > 0 && last + 1 < count)
            depth += brackets_depth(self->at[++last]);
        last = depth == 0 ? last : first;
        const span start = self->at[first];
        add(self, (span){start.at, (size_t)(self->at[last].at + self->at[last].size - start.at)});
    }
}

/* In "1, 2, 3" the commas separate, although "1," could be a number. */
static bool ends_in_comma(span text)
{
    return text.at[text.size - 1] == ',';
}

int cells_count_numbers(const cells *self)
{
    int numbers = 0;
    double value = 0;
    for (int i = 0; i < MIN(self->count, CELLS_MAX); i++)
        numbers += span_number(self->at[i], '.', &value) ||
                   (span_number(self->at[i], ',', &value) && !ends_in_comma(self->at[i]));
    return numbers;
}

void cells_clear(cells *self)
{
    if (self->unquoted)
        g_string_free(self->unquoted, TRUE);
}
