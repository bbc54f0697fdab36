#include "harness/cli/option.h"

#include "partitioners/core/number.h"
#include "partitioners/core/status.h"

static crowdcut_status parse_number(const option_spec *self, const char *text, double *number,
                                    crowdcut_error *err)
{
    g_autofree char *name = g_strconcat("--", self->name, NULL);
    if (!self->choices) {
        const bool whole = self->whole || self->kind == OPTION_INT || self->kind == OPTION_INT64;
        return number_parse(name, text, self->min, self->max, whole, number, err);
    }
    size_t count = 0;
    while (self->choices[count] && !g_str_equal(self->choices[count], text))
        count++;
    *number = (double)count;
    return self->choices[count] ? CROWDCUT_OK : fail_unknown(err, name, text, self->choices, count);
}

static crowdcut_status parse_numbers(const option_spec *self, const char *text, number_list *list,
                                     crowdcut_error *err)
{
    g_auto(GStrv) words = g_strsplit(*text ? text : " ", ",", -1);
    const size_t count = g_strv_length(words);
    g_autofree double *numbers = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        TRY(parse_number(self, g_strstrip(words[i]), &numbers[i], err));
    *list = number_list_copy(numbers, count);
    return CROWDCUT_OK;
}

crowdcut_status option_parse(const option_spec *self, const char *text, settings *into,
                             crowdcut_error *err)
{
    void *member = (char *)into + self->offset;
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    double number = 0;
    if (self->kind == OPTION_INT || self->kind == OPTION_INT64 || self->kind == OPTION_REAL)
        TRY(parse_number(self, text, &number, err));
    switch (self->kind) {
    case OPTION_SWITCH:
        *(bool *)member = true;
        break;
    case OPTION_INT:
        *(int *)member = (int)number;
        break;
    case OPTION_INT64:
        *(int64_t *)member = (int64_t)number;
        break;
    case OPTION_REAL:
        *(double *)member = number;
        break;
    case OPTION_TEXT:
        *(const char **)member = g_intern_string(text);
        break;
    case OPTION_NUMBERS:
        TRY(parse_numbers(self, text, member, err));
        break;
    case OPTION_WORDS:
        *(word_list *)member = word_list_copy((const char *const *)words, g_strv_length(words));
    }
    into->given = word_list_plus(into->given, self->name);
    return CROWDCUT_OK;
}

/* In as few digits as give the same number back. */
static char *format_numbers(number_list list)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < list.count; i++) {
        g_autofree char *brief = g_strdup_printf("%.15g", list.at[i]);
        const int digits = g_ascii_strtod(brief, NULL) == list.at[i] ? 15 : 17;
        g_string_append_printf(text, "%s%.*g", i ? "," : "", digits, list.at[i]);
    }
    return g_string_free(text, list.count == 0);
}

static char *format_words(word_list list)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < list.count; i++)
        g_string_append_printf(text, "%s%s", i ? "," : "", list.at[i]);
    return g_string_free(text, list.count == 0);
}

char *option_format(const option_spec *self, const settings *from)
{
    const void *member = (const char *)from + self->offset;
    double number = 0;
    switch (self->kind) {
    case OPTION_SWITCH:
        return *(const bool *)member ? g_strdup("") : NULL;
    case OPTION_TEXT:
        return g_strdup(*(const char *const *)member);
    case OPTION_NUMBERS:
        return format_numbers(*(const number_list *)member);
    case OPTION_WORDS:
        return format_words(*(const word_list *)member);
    case OPTION_INT:
        number = *(const int *)member;
        break;
    case OPTION_INT64:
        number = (double)*(const int64_t *)member;
        break;
    case OPTION_REAL:
        number = *(const double *)member;
    }
    if (number == 0 && !word_list_has(from->given, self->name))
        return NULL;
    return self->choices ? g_strdup(self->choices[(int)number])
                         : format_numbers((number_list){1, &number});
}
