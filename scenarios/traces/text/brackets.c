#include "scenarios/traces/text/brackets.h"

static inline int change_of_depth(char c)
{
    return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

int brackets_depth(span text)
{
    int depth = 0;
    for (size_t i = 0; i < text.size; i++)
        depth += change_of_depth(text.at[i]);
    return depth;
}

bool brackets_open(span *text)
{
    const char *at = text->at;
    if (text->size < 2 || change_of_depth(at[text->size - 1]) >= 0)
        return false;
    size_t first = 0;
    while (g_ascii_isalpha(*at) && (g_ascii_isalnum(at[first]) || strchr("._ ", at[first])))
        first++;
    size_t end = first;
    for (int depth = 0; end < text->size && (depth += change_of_depth(at[end])) > 0;)
        end++;
    if (end == first || end + 1 != text->size)
        return false;
    *text = span_trim((span){at + first + 1, end - first - 1});
    /* In array([1, 2], dtype=int), the list is the first argument. */
    items arguments = items_of(*text);
    if (first > 0 && text->size > 0 && *text->at == '[' && items_take(&arguments, text))
        brackets_open(text);
    return true;
}

items items_of(span inside)
{
    return (items){inside, memchr(inside.at, ';', inside.size) ? ';' : ','};
}

bool items_take(items *self, span *item)
{
    const char *at = self->rest.at;
    const char *const end = at + self->rest.size;
    while (at < end && (is_blank(*at) || *at == self->separator))
        at++;
    const char *const first = at;
    for (int depth = 0; at < end && (depth > 0 || !(is_blank(*at) || *at == self->separator)); at++)
        depth += change_of_depth(*at);
    *item = (span){first, (size_t)(at - first)};
    self->rest = (span){at, (size_t)(end - at)};
    return item->size > 0;
}
