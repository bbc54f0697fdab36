#include "scenarios/traces/foreign/page.h"

#include "partitioners/core/simd.h"

typedef uint64_t __attribute__((may_alias)) word;
typedef uint64_t __attribute__((vector_size(sizeof(row) / 2), may_alias, aligned(8))) half_row;

VECTORISED void page_pack(page *self, const row *rows, size_t count)
{
    const word *words = (const word *)rows;
    page_head *head = &self->head;
    *head = (page_head){.count = (uint32_t)count};
    for (size_t w = 0; w < ROW_WORDS; w++) {
        head->first[w] = words[w];
        head->step[w] = count > 1 ? words[ROW_WORDS + w] - words[w] : 0;
    }
    const half_row *halves = (const half_row *)rows;
    const half_row *step = (const half_row *)head->step;
    half_row irregular[2] = {0};
    for (size_t i = 2; i < 2 * count; i += 2) {
        irregular[0] |= halves[i] - halves[i - 2] - step[0];
        irregular[1] |= halves[i + 1] - halves[i - 1] - step[1];
    }
    uint64_t *values = self->values;
    for (size_t w = 0; w < ROW_WORDS; w++) {
        if (!((const word *)irregular)[w])
            continue;
        head->listed |= 1U << w;
        for (size_t i = 0; i < count; i++)
            *values++ = words[i * ROW_WORDS + w];
    }
}

VECTORISED void page_unpack(const page *self, row *rows)
{
    const page_head head = self->head;
    const half_row *step = (const half_row *)head.step;
    half_row next[] = {((const half_row *)head.first)[0], ((const half_row *)head.first)[1]};
    for (size_t i = 0; i < head.count; i++, next[0] += step[0], next[1] += step[1]) {
        ((half_row *)rows)[2 * i] = next[0];
        ((half_row *)rows)[2 * i + 1] = next[1];
    }
    const uint64_t *values = self->values;
    for (size_t w = 0; w < ROW_WORDS; w++)
        for (size_t i = 0; head.listed >> w & 1 && i < head.count; i++)
            ((word *)rows)[i * ROW_WORDS + w] = *values++;
}

size_t page_values_size(const page_head *head)
{
    return (size_t)__builtin_popcount(head->listed) * head->count * sizeof(uint64_t);
}
