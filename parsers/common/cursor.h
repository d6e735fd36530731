/* Takes numbers in this machine's byte order from the front of some bytes. Failure is sticky: past
 * the end every take gives zero or nothing, so a caller checks once, when it is done. */
#pragma once

#include "model/span.h"

#include <stdint.h>

typedef struct {
    Span rest;
    bool has_failed;
} Cursor;

static inline Cursor cursor_on(Span bytes)
{
    return (Cursor){bytes, false};
}

static inline void cursor_fail(Cursor *cursor)
{
    *cursor = (Cursor){{cursor->rest.data, 0}, true};
}

static inline Span take_bytes(Cursor *cursor, uint64_t count)
{
    if (G_UNLIKELY(count > cursor->rest.length)) {
        cursor_fail(cursor);
        return cursor->rest;
    }
    const Span taken = {cursor->rest.data, count};
    cursor->rest = (Span){taken.data + count, cursor->rest.length - count};
    return taken;
}

static inline Span take_words(Cursor *cursor, uint64_t count)
{
    return take_bytes(cursor, count <= UINT32_MAX ? count * sizeof(uint64_t) : UINT64_MAX);
}

/* 0 past the end. */
static inline uint64_t word_at(Span words, size_t index)
{
    uint64_t word = 0;
    if (index < words.length / sizeof word)
        memcpy(&word, words.data + index * sizeof word, sizeof word);
    return word;
}

static inline uint64_t take_u64(Cursor *cursor)
{
    return word_at(take_bytes(cursor, sizeof(uint64_t)), 0);
}

static inline uint32_t take_u32(Cursor *cursor)
{
    uint32_t number = 0;
    const Span bytes = take_bytes(cursor, sizeof number);
    if (bytes.length > 0)
        memcpy(&number, bytes.data, sizeof number);
    return number;
}

static inline Span span_before_nul(Span bytes)
{
    return (Span){bytes.data, strnlen(bytes.data, bytes.length)};
}
