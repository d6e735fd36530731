/* Taking text apart. A `take` function consumes from the front of `*text` when it succeeds, and
 * leaves it alone when it does not. Blanks are spaces and tabs. */
#pragma once

#include "model/span.h"

#include <glib.h>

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
    *text = end ? span_between(end + 1, span_end(*text)) : (Span){NULL, 0};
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

/* Both are false for empty text. */
bool span_is_digits(Span text);
bool span_is_hex(Span text);

bool span_is_caseless(Span text, const char *other);

/* The one number parser: all of `text` must be digits with an optional point and exponent. No sign,
 * no grouping, no "nan", and nothing over 1e100, so that sums stay finite. */
bool parse_number(Span text, double *value);
