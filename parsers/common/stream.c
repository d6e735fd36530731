#include "parsers/common/stream.h"

#include "model/error.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t fill(Stream *stream, char *buffer, size_t size)
{
    size_t filled = 0;
    while (filled < size && !stream->ended) {
        const size_t count =
            stream->kind->read(stream, buffer + filled, size - filled, &stream->error);
        stream->ended = count == 0 || stream->error;
        stream->position += count;
        filled += count;
    }
    return filled;
}

Span stream_peek(Stream *stream, size_t size)
{
    if (!stream->peeked)
        stream->peeked = g_byte_array_sized_new(1);
    GByteArray *peeked = stream->peeked;
    const size_t held = peeked->len;
    if (held < size && !stream->ended) {
        g_byte_array_set_size(peeked, (guint)size);
        g_byte_array_set_size(
            peeked, (guint)(held + fill(stream, (char *)peeked->data + held, size - held)));
    }
    return span_head((Span){(const char *)peeked->data, peeked->len}, size);
}

size_t stream_read(Stream *stream, char *buffer, size_t size)
{
    const size_t held = stream->peeked ? MIN(stream->peeked->len - stream->peeked_used, size) : 0;
    if (held > 0)
        memcpy(buffer, stream->peeked->data + stream->peeked_used, held);
    stream->peeked_used += held;
    return held + fill(stream, buffer + held, size - held);
}

uint64_t stream_used(const Stream *stream)
{
    return stream->position - (stream->peeked ? stream->peeked->len - stream->peeked_used : 0);
}

bool stream_pass_error(const Stream *inner, GError **error)
{
    if (inner->error)
        g_propagate_error(error, g_error_copy(inner->error));
    return inner->error != NULL;
}

void stream_free(Stream *stream)
{
    if (stream->kind->close)
        stream->kind->close(stream);
    g_clear_pointer(&stream->peeked, g_byte_array_unref);
    g_clear_error(&stream->error);
    g_free(stream);
}

typedef struct {
    Stream stream;
    int descriptor;
    uint64_t size;
    ProgressFunc progress;
} FileStream;

static size_t read_file(Stream *stream, char *buffer, size_t size, GError **error)
{
    const FileStream *file = (FileStream *)stream;
    if (file->progress)
        file->progress(stream->position, file->size);
    const ssize_t count = TEMP_FAILURE_RETRY(read(file->descriptor, buffer, size));
    if (count < 0)
        fail(error, ERROR_INPUT, "cannot be read: %s", g_strerror(errno));
    return count < 0 ? 0 : (size_t)count;
}

static void close_file(Stream *stream)
{
    close(((FileStream *)stream)->descriptor);
}

Stream *stream_from_descriptor(int descriptor, ProgressFunc progress)
{
    static const StreamKind kind = {read_file, close_file};
    FileStream *file = g_new(FileStream, 1);
    *file = (FileStream){{.kind = &kind}, descriptor, 0, progress};
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        file->size = (uint64_t)status.st_size;
    else /* A large pipe lets the writer work ahead while we parse. */
        fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
    return &file->stream;
}

typedef struct {
    Stream stream;
    Span bytes;
} MemoryStream;

static size_t read_memory(Stream *stream, char *buffer, size_t size, G_GNUC_UNUSED GError **error)
{
    const Span next =
        span_head(span_after(((MemoryStream *)stream)->bytes, stream->position), size);
    memcpy(buffer, next.data, next.length);
    return next.length;
}

Stream *stream_from_memory(Span bytes)
{
    static const StreamKind kind = {read_memory, NULL};
    MemoryStream *memory = g_new(MemoryStream, 1);
    *memory = (MemoryStream){{.kind = &kind}, bytes};
    return &memory->stream;
}
