/* A borrowed run of bytes, which need not end in a NUL. A zeroed one compares as empty. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t length;
} Span;

#define SPAN(literal) ((Span){"" literal, sizeof(literal) - 1})

/* For printf("%.*s", SPAN_ARGS(span)). */
#define SPAN_ARGS(span) (int)(span).length, (span).data

static inline Span span_of(const char *text)
{
    return (Span){text, strlen(text)};
}

/* Valid until `string` changes. */
static inline Span span_of_string(const GString *string)
{
    return (Span){string->str, string->len};
}

static inline Span span_between(const char *start, const char *end)
{
    return (Span){start, (size_t)(end - start)};
}

static inline const char *span_end(Span span)
{
    return span.data + span.length;
}

/* From `start`, which lies in `span` or at its end, to its end. */
static inline Span span_from(Span span, const char *start)
{
    return span_between(start, span_end(span));
}

/* The first `count` bytes, or all if there are fewer. */
static inline Span span_head(Span span, size_t count)
{
    return (Span){span.data, count < span.length ? count : span.length};
}

/* What follows the first `count` bytes, which may be nothing. */
static inline Span span_after(Span span, size_t count)
{
    return span_from(span, span_end(span_head(span, count)));
}

/* The last `count` bytes, or all if there are fewer. */
static inline Span span_tail(Span span, size_t count)
{
    return span_after(span, span.length - MIN(span.length, count));
}

/* The digits that `span` starts with, if any. */
static inline Span span_leading_digits(Span span)
{
    size_t count = 0;
    while (count < span.length && span.data[count] >= '0' && span.data[count] <= '9')
        count++;
    return span_head(span, count);
}

static inline bool span_equals(Span a, Span b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool span_starts_with_span(Span span, Span prefix)
{
    return span_equals(span_head(span, prefix.length), prefix);
}

static inline bool span_is(Span span, const char *text)
{
    return span_equals(span, span_of(text));
}

static inline bool span_starts_with(Span span, const char *prefix)
{
    return span_is(span_head(span, strlen(prefix)), prefix);
}

static inline bool span_starts_with_caseless(Span span, const char *prefix)
{
    const size_t length = strlen(prefix);
    return length <= span.length && g_ascii_strncasecmp(span.data, prefix, length) == 0;
}

static inline bool span_ends_with(Span span, const char *suffix)
{
    const size_t length = strlen(suffix);
    return length <= span.length && span_is(span_after(span, span.length - length), suffix);
}

/* The first place where `needle` stands, or NULL. It must not be empty. memmem() would take longer
 * to prepare its search than this takes to go through a name or a line. */
static inline const char *span_find(Span span, const char *needle)
{
    for (const char *at; span.length > 0 && (at = memchr(span.data, needle[0], span.length));) {
        if (span_starts_with(span_from(span, at), needle))
            return at;
        span = span_from(span, at + 1);
    }
    return NULL;
}

static inline bool span_contains(Span span, const char *needle)
{
    return span_find(span, needle) != NULL;
}

/* The `(` that the last `)` of `text` closes, or NULL. */
static inline const char *find_opening_parenthesis(Span text)
{
    size_t depth = 0;
    for (size_t at = text.length; at-- > 0;) {
        depth += text.data[at] == ')';
        if (text.data[at] == '(' && --depth == 0)
            return text.data + at;
    }
    return NULL;
}

/* A copy that ends in a NUL. */
static inline char *span_copy(Span span)
{
    return g_strndup(span.data, span.length);
}

/* Returns `string`. */
static inline GString *span_append(GString *string, Span span)
{
    return g_string_append_len(string, span.data, (gssize)span.length);
}

/* Replaces the text of `string`, which `span` must not lie in, and returns it. */
static inline GString *span_assign(GString *string, Span span)
{
    return span_append(g_string_truncate(string, 0), span);
}
