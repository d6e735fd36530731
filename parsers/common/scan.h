/* Taking text apart. A `take` function consumes from the front of `*text` when it succeeds, and
 * leaves it alone when it does not. Blanks are spaces and tabs. */
#pragma once

#include "model/span.h"

#include <glib.h>
#include <stdint.h>

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline Span span_trim_start(Span text)
{
    while (text.length > 0 && is_blank(text.data[0]))
        text = (Span){text.data + 1, text.length - 1};
    return text;
}

static inline Span span_trim_end(Span text)
{
    while (text.length > 0 && (is_blank(span_end(text)[-1]) || span_end(text)[-1] == '\r'))
        text.length--;
    return text;
}

static inline Span span_trim(Span text)
{
    return span_trim_start(span_trim_end(text));
}

/* The next line, without its end or trailing blanks. False when no text is left. */
static inline bool take_line(Span *text, Span *line)
{
    if (text->length == 0)
        return false;
    const char *end = span_end(*text);
    const char *newline = memchr(text->data, '\n', text->length);
    *line = span_trim_end(span_between(text->data, newline ? newline : end));
    *text = span_between(newline ? newline + 1 : end, end);
    return true;
}

/* The next run of non-blanks, after any blanks. */
bool take_word(Span *text, Span *word);

/* The last word, which is removed from the end along with the blanks before it. */
bool take_last_word(Span *text, Span *word);

/* What stands before the first `separator`, or all that is left; it may be empty. False once the
 * last field has been taken, which sets `text->data` to NULL. */
static inline bool take_field(Span *text, char separator, Span *field)
{
    if (!text->data)
        return false;
    const char *end = memchr(text->data, separator, text->length);
    *field = end ? span_between(text->data, end) : *text;
    *text = end ? span_from(*text, end + 1) : (Span){NULL, 0};
    return true;
}

static inline bool take_prefix(Span *text, const char *prefix)
{
    if (!span_starts_with(*text, prefix))
        return false;
    *text = span_after(*text, strlen(prefix));
    return true;
}

static inline bool take_suffix(Span *text, const char *suffix)
{
    if (!span_ends_with(*text, suffix))
        return false;
    text->length -= strlen(suffix);
    return true;
}

/* The digits at the front, which may be none. */
static inline Span take_digits(Span *text)
{
    const Span digits = span_leading_digits(*text);
    *text = span_after(*text, digits.length);
    return digits;
}

/* All up to and including the first `mark`. */
bool take_through(Span *text, const char *mark);

/* The blanks at the front. Returns their width, with a tab stop at every eighth column. */
size_t take_indent(Span *line);

/* The next word, if it is all digits. */
bool take_whole_number(Span *text, double *value);

/* The `:12` at the end of `file:12`. */
bool take_line_number(Span *place, uint32_t *line);

/* The last place where `mark` stands, or NULL. */
static inline const char *span_find_last(Span text, char mark)
{
    return text.length > 0 ? memrchr(text.data, mark, text.length) : NULL;
}

/* The first place where `start` stands with only blanks before it on its line, or NULL. */
const char *find_line_starting(Span text, const char *start);

/* Whether a line of `head` has `clue` and passes `test`, which gets it without its indentation. */
bool has_line_with(Span head, const char *clue, bool (*test)(Span line));

/* The first line that is not empty, or else an empty one. */
Span first_text_line(Span text);

size_t count_line_ends(Span text);

/* Both are false for empty text. */
bool span_is_digits(Span text);
bool span_is_hex(Span text);

/* Takes hexadecimal digits with no `0x`. Of more than 16, the last count. */
bool take_hex(Span *text, uint64_t *value);

/* `0x` and hexadecimal digits. */
bool span_is_address(Span text);

bool span_is_caseless(Span text, const char *other);

/* Each list ends with NULL. */
bool span_is_any(Span text, const char *const *words);
bool span_is_any_caseless(Span text, const char *const *words);
bool span_starts_with_any(Span text, const char *const *prefixes);

/* Digits with at most one point, up to 15 characters, whatever follows them. Both the digits and
 * the power of ten are exact doubles, so their quotient is rounded as strtod would round it. */
static inline bool take_short_number(Span *text, double *value)
{
    const size_t limit = MIN(text->length, 15);
    size_t length = 0;
    int64_t digits = 0;
    int64_t divisor = 1;
    for (; length < limit && is_digit(text->data[length]); length++)
        digits = digits * 10 + (text->data[length] - '0');
    if (length == 0)
        return false;
    if (length < limit && text->data[length] == '.') {
        for (length++; length < limit && is_digit(text->data[length]); length++, divisor *= 10)
            digits = digits * 10 + (text->data[length] - '0');
    }
    *value = divisor > 1 ? (double)digits / (double)divisor : (double)digits;
    *text = (Span){text->data + length, text->length - length};
    return true;
}

/* The one number parser: all of `text` must be digits with an optional point and exponent. No sign,
 * no grouping, no "nan", and nothing over 1e100, so that sums stay finite. */
bool parse_number(Span text, double *value);

/* The same for nothing but digits. */
bool parse_whole_number(Span text, double *value);

/* The same after any `-`. NAN if it is no number. */
double parse_signed_number(Span text);

/* As unit_canonical(). */
const char *parse_unit(Span spelling);
