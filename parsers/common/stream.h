/* Bytes from a file, a pipe or memory, which can be looked at before they are read. */
#pragma once

#include "model/span.h"

#include <glib.h>
#include <stdint.h>

typedef struct Stream Stream;

/* What makes one kind of stream. A kind's struct has a Stream as its first member. */
typedef struct {
    /* Up to `size` bytes; 0 at the end, or after setting `error`. */
    size_t (*read)(Stream *stream, char *buffer, size_t size, GError **error);
    /* Releases what the kind holds, but not the struct itself. */
    void (*close)(Stream *stream);
} StreamKind;

struct Stream {
    const StreamKind *kind;
    GError *error;     /* once set, the stream has ended */
    uint64_t position; /* how many bytes the kind has given */
    bool ended;
    GByteArray *peeked;
    size_t peeked_used;
};

/* Is told how many bytes of a file have been read, and its size or 0. Calls never overlap. */
typedef void (*ProgressFunc)(uint64_t done, uint64_t size);

/* Takes over `descriptor`. `progress` may be NULL. */
Stream *stream_from_descriptor(int descriptor, ProgressFunc progress);

/* Borrows `bytes`. */
Stream *stream_from_memory(Span bytes);

void stream_free(Stream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stream, stream_free)

/* The first `size` bytes, or all if there are fewer; valid until a longer peek. Only
 * for a stream that has not been read. */
Span stream_peek(Stream *stream, size_t size);

/* Fills `buffer`. Fewer bytes mean the end, or an error. */
size_t stream_read(Stream *stream, char *buffer, size_t size);

/* How many bytes stream_read() has given. */
uint64_t stream_used(const Stream *stream);

/* For a kind that reads from `inner`: passes its error on, if it has one. */
bool stream_pass_error(const Stream *inner, GError **error);
