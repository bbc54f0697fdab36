/* Spells columns as rows of CSV, so that a data frame is read just as its file would be. Numbers
 * get the shortest spelling that reads back the same, as from pandas, but many times as fast. */
#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstring>

#include "partitioners/crowdcut.h"

namespace
{

/* NaN is an empty cell. */
template <typename Number> char *spell(const char *item, char *out)
{
    constexpr int LONGEST = 24;
    Number value;
    std::memcpy(&value, item, sizeof value);
    return value == value ? std::to_chars(out, out + LONGEST, value).ptr : out;
}

/* `kind` is NumPy's letter for it. Text is padded with NULs. */
char *spell_cell(char kind, const char *item, size_t size, char *out)
{
    switch (kind) {
    case 'f':
        return size == sizeof(float) ? spell<float>(item, out) : spell<double>(item, out);
    case 'i':
        return spell<int64_t>(item, out);
    case 'u':
        return spell<uint64_t>(item, out);
    default:
        return std::copy_n(item, strnlen(item, size), out);
    }
}

} // namespace

/* Gives the length of the text. `out` needs 25 bytes for a number, and a text's size and one. */
extern "C" CROWDCUT_API size_t crowdcut_bridge_rows(const char *kinds, const char *const *columns,
                                                    const size_t *sizes, size_t rows, char *out)
{
    char *end = out;
    for (size_t row = 0; row < rows; row++)
        for (size_t c = 0; kinds[c]; c++) {
            end = spell_cell(kinds[c], columns[c] + row * sizes[c], sizes[c], end);
            *end++ = kinds[c + 1] ? ',' : '\n';
        }
    return static_cast<size_t>(end - out);
}
