#include "scenarios/traces/foreign/page.h"

typedef uint64_t __attribute__((may_alias)) word;

void page_pack(page *self, const row *rows, size_t count)
{
    const word *words = (const word *)rows;
    uint64_t *values = self->values;
    self->head = (page_head){.count = (uint32_t)count};
    for (size_t w = 0; w < ROW_WORDS; w++) {
        const uint64_t first = self->head.first[w] = words[w];
        const uint64_t step = self->head.step[w] = count > 1 ? words[ROW_WORDS + w] - first : 0;
        size_t regular = 0;
        while (regular < count && words[regular * ROW_WORDS + w] == first + regular * step)
            regular++;
        if (regular == count)
            continue;
        self->head.listed |= 1U << w;
        for (size_t i = 0; i < count; i++)
            *values++ = words[i * ROW_WORDS + w];
    }
}

void page_unpack(const page *self, row *rows)
{
    const page_head head = self->head;
    word *words = (word *)rows;
    const uint64_t *values = self->values;
    for (size_t w = 0; w < ROW_WORDS; w++)
        for (size_t i = 0; i < head.count; i++)
            words[i * ROW_WORDS + w] =
                head.listed >> w & 1 ? *values++ : head.first[w] + i * head.step[w];
}

size_t page_values_size(const page_head *head)
{
    return (size_t)__builtin_popcount(head->listed) * head->count * sizeof(uint64_t);
}
