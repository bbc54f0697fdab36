#include "scenarios/traces/text/input.h"

#include <archive.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "partitioners/core/simd.h"
#include "partitioners/core/status.h"
#include "scenarios/io/file.h"
#include "scenarios/traces/text/binary.h"

enum { MAX_UTF16_MB = 256 };

/* A CR at the very end waits for the next byte. */
static void end_lines_at_returns(char *text, const char *end)
{
    for (; (text = memchr(text, '\r', (size_t)(end - text))) && text + 1 < end; text++)
        if (text[1] != '\n')
            *text = '\n';
}

/* Reads until `wanted` bytes are unread, or the input ends. */
static void fill(input *self, size_t wanted)
{
    if (self->ended || self->unread.size >= wanted)
        return;
    self->unread.at = memmove(self->buffer, self->unread.at, self->unread.size);
    while (!self->ended && self->unread.size < wanted) {
        /* A failed call loses what it has read, so each asks for little. */
        const la_ssize_t size = archive_read_data(self->archive, self->buffer + self->unread.size,
                                                  MIN(wanted - self->unread.size, 1 << 16));
        self->ended = size <= 0;
        self->cut_short = size < 0;
        self->unread.size += (size_t)MAX(size, 0);
    }
    if (self->is_text)
        end_lines_at_returns(self->buffer, self->buffer + self->unread.size);
}

/* Spreadsheets and PowerShell write UTF-16. Such files are small enough to recode at once. */
static crowdcut_status recode(input *self, crowdcut_error *err)
{
    g_autoptr(GString) wide = g_string_new(NULL);
    for (span bytes; (bytes = input_take_bytes(self)).size > 0;)
        if (g_string_append_len(wide, bytes.at, (gssize)bytes.size)->len > MAX_UTF16_MB << 20)
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "UTF-16 text is limited to %d MB; pass it through "
                                 "`iconv -f UTF-16 -t UTF-8`",
                                 MAX_UTF16_MB);
    gsize size = 0;
    char *text = g_convert(wide->str, (gssize)wide->len, "UTF-8", "UTF-16", NULL, &size, NULL);
    if (!text)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the UTF-16 text is truncated or damaged");
    g_free(self->buffer);
    self->unread = (span){self->buffer = text, size};
    self->recoded = true;
    return CROWDCUT_OK;
}

crowdcut_status input_open(input *self, const char *name, crowdcut_error *err)
{
    *self =
        (input){.name = name, .archive = archive_read_new(), .buffer = g_malloc(INPUT_HEAD_SIZE)};
    self->unread.at = self->buffer;
    archive_read_support_filter_gzip(self->archive);
    archive_read_support_filter_zstd(self->archive);
    archive_read_support_filter_xz(self->archive);
    archive_read_support_filter_bzip2(self->archive);
    archive_read_support_format_raw(self->archive);
    archive_read_support_format_empty(self->archive);
    struct archive_entry *entry = NULL;
    /* Opened by name, libarchive would read a pipe to its end on closing, even after an error. */
    self->descriptor =
        g_str_equal(name, "-") ? dup(STDIN_FILENO) : open(name, O_RDONLY | O_CLOEXEC);
    if (self->descriptor < 0)
        return fail_read("it", err);
    int status = archive_read_open_fd(self->archive, self->descriptor, 1 << 16);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(self->archive, &entry);
    if (status == ARCHIVE_EOF)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the file is empty");
    if (status != ARCHIVE_OK)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the file is truncated, damaged or unreadable (%s)",
                             archive_error_string(self->archive));
    self->compressed = archive_filter_count(self->archive) > 1;
    fill(self, INPUT_HEAD_SIZE);
    const bool is_utf16 =
        span_starts_with(self->unread, "\xff\xfe") || span_starts_with(self->unread, "\xfe\xff");
    return is_utf16 ? recode(self, err) : CROWDCUT_OK;
}

void input_close(input *self)
{
    if (self->buffer && self->descriptor >= 0)
        close(self->descriptor);
    archive_read_free(self->archive);
    g_free(self->buffer);
}

static span take(input *self, size_t size)
{
    const span taken = {self->unread.at, size};
    self->unread = (span){taken.at + size, self->unread.size - size};
    return taken;
}

crowdcut_status input_start_text(input *self, crowdcut_error *err)
{
    TRY(binary_refuse(self->unread, self->name, err));
    self->is_text = true;
    end_lines_at_returns(self->buffer, self->buffer + self->unread.size);
    if (span_starts_with(self->unread, "\xef\xbb\xbf"))
        take(self, 3);
    return CROWDCUT_OK;
}

span input_take_some(input *self, size_t most)
{
    fill(self, most);
    return take(self, MIN(self->unread.size, most));
}

span input_take_bytes(input *self)
{
    return input_take_some(self, INPUT_BLOCK_SIZE);
}

char input_first_sign(const input *self)
{
    size_t at = span_starts_with(self->unread, "\xef\xbb\xbf") ? 3 : 0;
    while (at < self->unread.size && g_ascii_isspace(self->unread.at[at]))
        at++;
    return at < self->unread.size ? self->unread.at[at] : ' ';
}

crowdcut_status input_take_line(input *self, span *line, crowdcut_error *err)
{
    const char *end = memchr(self->unread.at, '\n', MIN(self->unread.size, INPUT_MAX_LINE));
    if (!end) {
        fill(self, INPUT_MAX_LINE);
        end = memchr(self->unread.at, '\n', MIN(self->unread.size, INPUT_MAX_LINE));
    }
    if (!end && self->unread.size >= INPUT_MAX_LINE)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "line %" G_GINT64_FORMAT " is longer than the limit of %d bytes; a "
                             "trace has a line for each position",
                             self->line + 1, INPUT_MAX_LINE);
    *line = take(self, end ? (size_t)(end + 1 - self->unread.at) : self->unread.size);
    self->line += line->size > 0;
    return CROWDCUT_OK;
}

VECTORISED static uint32_t count_line_ends(span text)
{
    uint32_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.at[i] == '\n';
    return count;
}

crowdcut_status input_take_lines(input *self, bool splits_lines, span *lines, crowdcut_error *err)
{
    fill(self, INPUT_BLOCK_SIZE);
    const char *end = memrchr(self->unread.at, '\n', MIN(self->unread.size, INPUT_BLOCK_SIZE));
    if (!end && !splits_lines)
        return input_take_line(self, lines, err);
    *lines = end ? take(self, (size_t)(end + 1 - self->unread.at)) : input_take_bytes(self);
    self->line += count_line_ends(*lines);
    return CROWDCUT_OK;
}

span input_peek_lines(const input *self)
{
    const char *end = memrchr(self->unread.at, '\n', self->unread.size);
    if (self->ended || !end)
        return self->unread;
    return (span){self->unread.at, (size_t)(end + 1 - self->unread.at)};
}

crowdcut_status input_copy(input *self, const char *path, crowdcut_error *err)
{
    FILE *file = fopen(path, "wbe");
    if (!file)
        return fail_write(path, err);
    for (span bytes; (bytes = input_take_bytes(self)).size > 0 && !ferror(file);)
        fwrite(bytes.at, 1, bytes.size, file);
    TRY(close_written(file, path, err));
    return self->cut_short
               ? crowdcut_fail(err, CROWDCUT_ERR_INPUT, "the file is truncated or damaged")
               : CROWDCUT_OK;
}
