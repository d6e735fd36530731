#include "parsers/decompress.h"

#include "model/error.h"
#include "model/limits.h"

#include <archive.h>

enum {
    MOST_LAYERS = 3,
    /* Real recordings shrink 20 to 200 times. */
    MOST_EXPANSION = 500,
};

typedef struct {
    Span magic;
    const char *name;
    int (*enable)(struct archive *);
} Compression;

static const Compression COMPRESSIONS[] = {
    {{"\x1F\x8B\x08", 3}, "gzip", archive_read_support_filter_gzip},
    {{"\x28\xB5\x2F\xFD", 4}, "zstd", archive_read_support_filter_zstd},
    {{"\x50\x2A\x4D\x18", 4}, "zstd", archive_read_support_filter_zstd}, /* as pzstd starts */
    {{"\xFD\x37zXZ", 5}, "xz", archive_read_support_filter_xz},
    {{"BZh", 3}, "bzip2", archive_read_support_filter_bzip2},
};

typedef struct {
    Stream stream;
    Stream *inner;
    const Stream *outermost;
    const Compression *compression;
    struct archive *archive;
    char buffer[1 << 16];
} ArchiveStream;

static la_ssize_t supply(G_GNUC_UNUSED struct archive *archive, void *data, const void **buffer)
{
    ArchiveStream *self = data;
    *buffer = self->buffer;
    return (la_ssize_t)stream_read(self->inner, self->buffer, sizeof self->buffer);
}

static bool open_archive(ArchiveStream *self)
{
    struct archive_entry *entry = NULL;
    self->archive = archive_read_new();
    return self->compression->enable(self->archive) == ARCHIVE_OK &&
           archive_read_support_format_raw(self->archive) == ARCHIVE_OK &&
           archive_read_open(self->archive, self, NULL, supply, NULL) == ARCHIVE_OK &&
           archive_filter_count(self->archive) > 1 &&
           archive_read_next_header(self->archive, &entry) == ARCHIVE_OK;
}

static size_t read_archive(Stream *stream, char *buffer, size_t size, GError **error)
{
    ArchiveStream *self = (ArchiveStream *)stream;
    if (stream->position > LIMIT_WHOLE_FILE_BYTES &&
        stream->position / MOST_EXPANSION > self->outermost->position) {
        return fail(error, ERROR_INPUT,
                    "expands past the limit of 1 GiB and 500 times its size; if that is right, "
                    "decompress it into a pipe");
    }
    const bool is_open = self->archive || open_archive(self);
    const la_ssize_t count = is_open ? archive_read_data(self->archive, buffer, size) : -1;
    if (stream_pass_error(self->inner, error))
        return 0;
    if (count < 0) {
        return fail(error, ERROR_INPUT,
                    "the %s data is cut off, damaged or empty; get the file again",
                    self->compression->name);
    }
    return (size_t)count;
}

static void close_archive(Stream *stream)
{
    ArchiveStream *self = (ArchiveStream *)stream;
    archive_read_free(self->archive);
    stream_free(self->inner);
}

static const Compression *compression_of(Stream *stream)
{
    const Span head = stream_peek(stream, 8);
    for (size_t i = 0; i < G_N_ELEMENTS(COMPRESSIONS); i++) {
        if (span_equals(span_head(head, COMPRESSIONS[i].magic.length), COMPRESSIONS[i].magic))
            return &COMPRESSIONS[i];
    }
    return NULL;
}

Stream *stream_decompressed(Stream *stream)
{
    static const StreamKind kind = {read_archive, close_archive};
    const Stream *outermost = stream;
    for (int layer = 0; layer < MOST_LAYERS && compression_of(stream); layer++) {
        ArchiveStream *self = g_new0(ArchiveStream, 1);
        self->stream.kind = &kind;
        self->inner = stream;
        self->outermost = outermost;
        self->compression = compression_of(stream);
        stream = &self->stream;
    }
    return stream;
}
