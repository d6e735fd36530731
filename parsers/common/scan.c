#include "parsers/common/scan.h"

#include "model/units.h"

#include <math.h>

bool take_word(Span *text, Span *word)
{
    const Span rest = span_trim_start(*text);
    size_t length = 0;
    while (length < rest.length && !is_blank(rest.data[length]))
        length++;
    if (length == 0)
        return false;
    *word = span_head(rest, length);
    *text = span_after(rest, length);
    return true;
}

bool take_last_word(Span *text, Span *word)
{
    const Span rest = span_trim_end(*text);
    size_t start = rest.length;
    while (start > 0 && !is_blank(rest.data[start - 1]))
        start--;
    if (start == rest.length)
        return false;
    *word = span_after(rest, start);
    *text = span_trim_end(span_head(rest, start));
    return true;
}

bool take_through(Span *text, const char *mark)
{
    const char *found = span_find(*text, mark);
    if (found)
        *text = span_from(*text, found + strlen(mark));
    return found != NULL;
}

size_t take_indent(Span *line)
{
    size_t width = 0;
    for (; line->length > 0 && is_blank(line->data[0]); *line = span_after(*line, 1))
        width = line->data[0] == '\t' ? width / 8 * 8 + 8 : width + 1;
    return width;
}

bool take_whole_number(Span *text, double *value)
{
    Span rest = *text;
    Span word = {0};
    if (!take_word(&rest, &word) || !parse_whole_number(word, value))
        return false;
    *text = rest;
    return true;
}

bool take_line_number(Span *place, uint32_t *line)
{
    const char *colon = span_find_last(*place, ':');
    double number = 0;
    if (!colon || !parse_whole_number(span_from(*place, colon + 1), &number) || number > UINT32_MAX)
        return false;
    *line = (uint32_t)number;
    *place = span_between(place->data, colon);
    return true;
}

const char *find_line_starting(Span text, const char *start)
{
    for (const char *at, *from = text.data; (at = span_find(span_from(text, from), start));) {
        const Span before = span_trim_end(span_between(text.data, at));
        if (before.length == 0 || span_ends_with(before, "\n"))
            return at;
        from = at + 1;
    }
    return NULL;
}

bool has_line_with(Span head, const char *clue, bool (*test)(Span line))
{
    /* Every input is searched for a dozen clues, and in long text memmem() is the quicker. */
    for (const char *at;
         head.length > 0 && (at = memmem(head.data, head.length, clue, strlen(clue)));) {
        const char *line_end = span_find_last(span_between(head.data, at), '\n');
        head = line_end ? span_from(head, line_end + 1) : head;
        Span line = SPAN("");
        take_line(&head, &line);
        if (test(span_trim_start(line)))
            return true;
    }
    return false;
}

Span first_text_line(Span text)
{
    Span line = SPAN("");
    while (line.length == 0 && take_line(&text, &line))
        continue;
    return line;
}

size_t count_line_ends(Span text)
{
    size_t count = 0;
    for (const char *end; (end = memchr(text.data, '\n', text.length)); count++)
        text = span_from(text, end + 1);
    return count;
}

bool span_is_digits(Span text)
{
    return text.length > 0 && span_leading_digits(text).length == text.length;
}

bool span_is_hex(Span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!g_ascii_isxdigit(text.data[i]))
            return false;
    }
    return text.length > 0;
}

bool span_is_address(Span text)
{
    return take_prefix(&text, "0x") && span_is_hex(text);
}

bool span_is_caseless(Span text, const char *other)
{
    return text.length == strlen(other) && g_ascii_strncasecmp(text.data, other, text.length) == 0;
}

/* Case aside. This spares most words of a list the comparison in full. */
static inline bool may_start_with(Span text, const char *word)
{
    return word[0] == '\0' || (text.length > 0 && (text.data[0] | ' ') == (word[0] | ' '));
}

bool span_is_any(Span text, const char *const *words)
{
    while (*words && !(may_start_with(text, *words) && span_is(text, *words)))
        words++;
    return *words != NULL;
}

bool span_is_any_caseless(Span text, const char *const *words)
{
    while (*words && !(may_start_with(text, *words) && span_is_caseless(text, *words)))
        words++;
    return *words != NULL;
}

bool span_starts_with_any(Span text, const char *const *prefixes)
{
    while (*prefixes && !(may_start_with(text, *prefixes) && span_starts_with(text, *prefixes)))
        prefixes++;
    return *prefixes != NULL;
}

bool parse_number(Span text, double *value)
{
    char copy[400];
    if (text.length == 0 || text.length >= sizeof copy)
        return false;
    Span rest = text;
    double parsed = 0;
    if (take_short_number(&rest, &parsed) && rest.length == 0) {
        *value = parsed;
        return true;
    }
    if (!is_digit(text.data[0]) && text.data[0] != '.')
        return false;
    memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    char *end = NULL;
    parsed = g_ascii_strtod(copy, &end);
    if (end != copy + text.length || strpbrk(copy, "xX") || parsed > 1e100)
        return false;
    *value = parsed < 1e-100 ? 0 : parsed;
    return true;
}

bool parse_whole_number(Span text, double *value)
{
    return span_is_digits(text) && parse_number(text, value);
}

double parse_signed_number(Span text)
{
    const double sign = take_prefix(&text, "-") ? -1 : 1;
    double number = 0;
    return parse_number(text, &number) ? sign * number : (double)NAN;
}

const char *parse_unit(Span spelling)
{
    g_autofree char *text = span_copy(spelling);
    return unit_canonical(text);
}

bool take_hex(Span *text, uint64_t *value)
{
    size_t length = 0;
    for (*value = 0; length < text->length && g_ascii_isxdigit(text->data[length]); length++)
        *value = *value * 16 + (uint64_t)g_ascii_xdigit_value(text->data[length]);
    *text = span_after(*text, length);
    return length > 0;
}
