#include "parsers/common/paste.h"

#include "model/error.h"
#include "model/limits.h"
#include "model/text.h"
#include "parsers/common/line_prefix.h"
#include "parsers/common/scan.h"

#define NO_BREAK_SPACE "\xC2\xA0"
#define ESCAPE "\x1B"

enum { MAX_PROMPT_BYTES = 120, MAX_REMARK_BYTES = 120, CHUNK_BYTES = 1 << 16 };

typedef struct {
    PasteRegion region;
    bool in_fence;
    GString *scratch;
    GRegex *prefix; /* or NULL */
} Stripper;

static Stripper stripper_new(PasteRegion region)
{
    return (Stripper){region, false, g_string_new(NULL),
                      region.prefix ? line_prefix_compile(region.prefix) : NULL};
}

static void stripper_clear(Stripper *stripper)
{
    g_string_free(stripper->scratch, true);
    g_clear_pointer(&stripper->prefix, g_regex_unref);
}

static bool take_quoting(Span *line)
{
    const Span original = *line;
    while (take_prefix(line, ">"))
        take_prefix(line, " ");
    return line->data != original.data;
}

static bool is_fence(Span line)
{
    line = span_trim_start(line);
    if (span_starts_with(line, "```"))
        return !span_contains(span_after(line, 6), "`");
    return span_is(line, "~~~") || span_is(line, "~~~~") ||
           (take_prefix(&line, "~~~") && g_ascii_isalpha(line.data[0])) || span_is(line, "<pre>") ||
           span_is(line, "</pre>") || span_is(line, "{code}") || span_is(line, "{noformat}");
}

/* What a shell prints before its `$` or `#`. */
static bool is_prompt_prefix(Span prefix)
{
    Span first = {0};
    if (!take_word(&prefix, &first) || (first.data[0] == '(' && !take_word(&prefix, &first)))
        return false;
    return (span_contains(first, "@") && first.data[0] != '@') || first.data[0] == '~' ||
           first.data[0] == '/' || span_starts_with(first, "bash-") ||
           span_starts_with(first, "sh-");
}

/* `PS C:\work> ` or `C:\work>`. */
static bool is_windows_prompt(Span line)
{
    take_prefix(&line, "PS ");
    Span folder = {0};
    line = span_head(line, MAX_PROMPT_BYTES);
    return span_starts_with(span_after(line, 1), ":\\") && take_field(&line, '>', &folder) &&
           line.data && !span_contains(folder, "<") && !span_contains(folder, ";");
}

/* `#` starts comments too, and `%` the padded headings of strace and gprof. */
static bool is_bare_prompt(Span line)
{
    return line.data[0] == '$' || (line.data[0] == '%' && !span_contains(line, "  "));
}

static bool is_prompt(Span line)
{
    if (line.length == 0 || is_blank(line.data[0]))
        return false;
    if (take_prefix(&line, "❯") || take_prefix(&line, "➜") || is_windows_prompt(line))
        return true;
    const Span head = span_head(line, MAX_PROMPT_BYTES);
    for (size_t at = 0; at < head.length && !strchr(";|,\t", head.data[at]); at++) {
        const Span command = span_after(line, at + 1);
        const bool stands_free = command.length == 0 ||
                                 (command.data[0] == ' ' && !is_digit(span_trim(command).data[0]));
        if (strchr("$#%", head.data[at]) && stands_free)
            return at == 0 ? is_bare_prompt(line) : is_prompt_prefix(span_head(line, at));
    }
    return false;
}

/* The length of the terminal control sequence that `text` starts with. */
static size_t escape_length(Span text)
{
    if (span_starts_with(text, ESCAPE "(B"))
        return 3;
    if (!span_starts_with(text, ESCAPE "["))
        return 0;
    size_t length = 2;
    while (length < text.length && text.data[length] >= ' ' && text.data[length] < '@')
        length++;
    return MIN(length + 1, text.length);
}

static Span without_codes(Span line, GString *scratch)
{
    if (!span_contains(line, ESCAPE) && !span_contains(line, NO_BREAK_SPACE))
        return line;
    g_string_truncate(scratch, 0);
    while (line.length > 0) {
        const size_t code = line.data[0] == ESCAPE[0] ? escape_length(line) : 0;
        if (code == 0 && take_prefix(&line, NO_BREAK_SPACE)) {
            g_string_append_c(scratch, ' ');
            continue;
        }
        if (code == 0)
            g_string_append_c(scratch, line.data[0]);
        line = span_after(line, MAX(code, 1));
    }
    return span_of_string(scratch);
}

/* `<-`, `<==`, `<<<` or `←`, of any length, and the blank after it. */
static bool take_arrow(Span *text)
{
    Span arrow = {0};
    Span rest = *text;
    if (!take_word(&rest, &arrow))
        return false;
    bool is_arrow = span_starts_with(arrow, "<-") || span_starts_with(arrow, "<==") ||
                    span_starts_with(arrow, "<<<");
    for (size_t i = 0; i < arrow.length; i++)
        is_arrow &= arrow.data[i] == '<' || arrow.data[i] == '-' || arrow.data[i] == '=';
    *text = rest;
    return rest.length > 0 && (is_arrow || span_is(arrow, "←"));
}

/* R and Haskell have arrows in names, so a remark is plain words unless a number comes before it.
 */
static bool is_remark(Span before, Span remark)
{
    Span last = {0};
    double number = 0;
    const bool follows_number = take_last_word(&before, &last) && parse_number(last, &number);
    for (size_t i = 0; i < remark.length; i++) {
        const char c = remark.data[i];
        const bool is_plain = g_ascii_isalpha(c) || strchr(" .,!?'-", c);
        if (follows_number ? strchr(";\"|<>\t", c) != NULL : !is_plain)
            return false;
    }
    return last.length > 0;
}

/* Without a typed `<- look here` at its end. */
static Span without_remark(Span line)
{
    if (!span_contains(line, "<") && !span_contains(line, "←"))
        return line;
    for (size_t at = MAX(line.length, MAX_REMARK_BYTES + 1) - MAX_REMARK_BYTES; at < line.length;
         at++) {
        Span rest = span_after(line, at);
        if ((line.data[at] == '<' || line.data[at] == "←"[0]) && is_blank(line.data[at - 1]) &&
            take_arrow(&rest) && is_remark(span_head(line, at), span_trim(rest)))
            return span_trim_end(span_head(line, at));
    }
    return line;
}

static void strip_line(Stripper *stripper, Span line, GString *out)
{
    const PasteRegion region = stripper->region;
    take_prefix(&line, BYTE_ORDER_MARK);
    line = without_codes(line, stripper->scratch);
    const bool passes_quoting = !region.quoted || take_quoting(&line);
    if (stripper->prefix)
        line_prefix_take(stripper->prefix, &line);
    while (take_prefix(&line, "^C"))
        continue;
    const Span bare = span_trim_end(line);
    if (is_fence(bare)) {
        stripper->in_fence ^= passes_quoting;
        return;
    }
    const bool in_region = passes_quoting && (!region.fenced || stripper->in_fence);
    if (in_region != region.inverted && !is_prompt(bare))
        span_append(out, without_remark(line));
}

/* LF, CR, and up to three CRs before an LF each end one line. Returns where the next line starts,
 * or NULL if only more text can tell. */
static const char *past_line_end(const char *line_end, const char *end, bool is_last)
{
    const char *at = line_end;
    while (at < end && *at == '\r' && at - line_end < 3)
        at++;
    if (at == end)
        return is_last ? MIN(line_end + 1, end) : NULL;
    return (*at == '\n' ? at : line_end) + 1;
}

/* Strips the whole lines of `text`, and with `is_last` an unfinished one. Returns the bytes used.
 */
static size_t strip_lines(Stripper *stripper, Span text, bool is_last, GString *out)
{
    const char *end = span_end(text);
    const char *newline = NULL;
    const char *start = text.data;
    while (start < end) {
        if (!newline || newline < start)
            newline = memchr(start, '\n', (size_t)(end - start));
        newline = newline ? newline : end;
        const char *line_end = memchr(start, '\r', (size_t)(newline - start));
        line_end = line_end ? line_end : newline;
        const char *next = past_line_end(line_end, end, is_last);
        if (!next)
            break;
        strip_line(stripper, span_between(start, line_end), out);
        if (line_end < end)
            g_string_append_c(out, '\n');
        start = next;
    }
    return (size_t)(start - text.data);
}

bool paste_has_markup(Span head)
{
    if (span_contains(head, "\r") || span_contains(head, ESCAPE) ||
        span_contains(head, NO_BREAK_SPACE) || span_contains(head, BYTE_ORDER_MARK))
        return true;
    const bool has_arrows = span_contains(head, "<-") || span_contains(head, "<==") ||
                            span_contains(head, "<<<") || span_contains(head, "←");
    for (Span line; take_line(&head, &line);) {
        if (span_starts_with(line, ">") || span_starts_with(line, "^C") || is_fence(line) ||
            is_prompt(line) || (has_arrows && without_remark(line).length < line.length))
            return true;
    }
    return false;
}

GString *paste_strip(Span text, PasteRegion region)
{
    Stripper stripper = stripper_new(region);
    GString *bare = g_string_sized_new(text.length);
    strip_lines(&stripper, text, true, bare);
    stripper_clear(&stripper);
    return bare;
}

typedef struct {
    Stream stream;
    Stream *inner;
    Stripper stripper;
    GString *raw;
    GString *bare;
    size_t bare_used;
    bool inner_ended;
} StrippedStream;

static bool strip_more(StrippedStream *self, GError **error)
{
    const size_t held = self->raw->len;
    if (held > LIMIT_LINE_BYTES)
        return fail(error, ERROR_INPUT, LIMIT_LINE_MESSAGE);
    const size_t wanted = MAX(held, (size_t)CHUNK_BYTES);
    g_string_set_size(self->raw, held + wanted);
    const size_t count = stream_read(self->inner, self->raw->str + held, wanted);
    g_string_set_size(self->raw, held + count);
    self->inner_ended = count < wanted;

    g_string_truncate(self->bare, 0);
    self->bare_used = 0;
    const Span raw = {self->raw->str, self->raw->len};
    g_string_erase(self->raw, 0,
                   (gssize)strip_lines(&self->stripper, raw, self->inner_ended, self->bare));
    return !stream_pass_error(self->inner, error);
}

static size_t read_stripped(Stream *stream, char *buffer, size_t size, GError **error)
{
    StrippedStream *self = (StrippedStream *)stream;
    while (self->bare_used == self->bare->len) {
        if (self->inner_ended || !strip_more(self, error))
            return 0;
    }
    const size_t count = MIN(size, self->bare->len - self->bare_used);
    memcpy(buffer, self->bare->str + self->bare_used, count);
    self->bare_used += count;
    return count;
}

static void close_stripped(Stream *stream)
{
    StrippedStream *self = (StrippedStream *)stream;
    stripper_clear(&self->stripper);
    g_string_free(self->raw, true);
    g_string_free(self->bare, true);
    stream_free(self->inner);
}

Stream *stream_stripped(Stream *stream, PasteRegion region)
{
    static const StreamKind kind = {read_stripped, close_stripped};
    StrippedStream *self = g_new(StrippedStream, 1);
    *self = (StrippedStream){
        .stream = {.kind = &kind},
        .inner = stream,
        .stripper = stripper_new(region),
        .raw = g_string_new(NULL),
        .bare = g_string_new(NULL),
    };
    return &self->stream;
}
