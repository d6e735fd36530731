#include "parsers/common/decompress.h"

#include "model/error.h"
#include "model/limits.h"

#include <archive.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum {
    MAX_LAYERS = 3,
    /* Real recordings shrink 20 to 200 times. */
    MAX_EXPANSION = 500,
    /* So an archive that passes the limit as soon as it can does so within this many bytes. */
    TRIAL_BYTES = LIMIT_WHOLE_FILE_BYTES / MAX_EXPANSION + (1 << 17),
    DAMAGED = -1,
};

#define LIMIT_EXPANSION_MESSAGE                                                                    \
    "expands past the limit of 1 GiB and 500 times its size; if that is right, decompress it "     \
    "into a pipe"

typedef struct ArchiveStream ArchiveStream;

typedef struct {
    Span magic;
    const char *name;
    /* Gives the number of bytes, 0 at a proper end, or DAMAGED. */
    ssize_t (*expand)(ArchiveStream *self, char *buffer, size_t size);
    int filter; /* libarchive's */
} Compression;

struct ArchiveStream {
    Stream stream;
    Stream *inner;
    const Stream *outermost;
    Span trial; /* the start of `outermost`, until will_pass_limit() has been asked; else empty */
    const Compression *compression;
    struct archive *archive;
    z_stream gzip;
    ZSTD_DStream *zstd;
    ZSTD_inBuffer zstd_input;
    bool in_member;
    char buffer[1 << 16];
};

static size_t refill(ArchiveStream *self)
{
    return stream_read(self->inner, self->buffer, sizeof self->buffer);
}

/* libarchive does not check gzip's CRC, and would hand on damaged data as if it were sound. */
static ssize_t expand_with_zlib(ArchiveStream *self, char *buffer, size_t size)
{
    enum { GZIP_ONLY = 16 };
    z_stream *gzip = &self->gzip;
    if (!gzip->state && inflateInit2(gzip, GZIP_ONLY + MAX_WBITS) != Z_OK)
        return DAMAGED;
    gzip->next_out = (Bytef *)buffer;
    gzip->avail_out = (uInt)MIN(size, (size_t)INT_MAX);
    while (gzip->next_out == (Bytef *)buffer) {
        if (gzip->avail_in == 0) {
            gzip->next_in = (const Bytef *)self->buffer;
            gzip->avail_in = (uInt)refill(self);
        }
        if (gzip->avail_in == 0)
            return self->in_member ? DAMAGED : 0;
        /* Tapes, tar and dd pad a file with zeros to the end of a block. */
        if (!self->in_member && gzip->next_in[0] == 0) {
            gzip->next_in++;
            gzip->avail_in--;
            continue;
        }
        const int status = inflate(gzip, Z_NO_FLUSH);
        self->in_member = status != Z_STREAM_END;
        if ((self->in_member ? status : inflateReset(gzip)) != Z_OK)
            return DAMAGED;
    }
    return (char *)gzip->next_out - buffer;
}

/* libarchive has no way to allow the windows of `zstd --long`. */
static ssize_t expand_with_libzstd(ArchiveStream *self, char *buffer, size_t size)
{
    if (!self->zstd) {
        self->zstd = ZSTD_createDStream();
        ZSTD_DCtx_setParameter(self->zstd, ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    }
    ZSTD_inBuffer *input = &self->zstd_input;
    ZSTD_outBuffer output = {buffer, size, 0};
    while (output.pos == 0) {
        if (input->pos == input->size)
            *input = (ZSTD_inBuffer){self->buffer, refill(self), 0};
        if (input->size == 0 && !self->in_member)
            return 0;
        const size_t status = ZSTD_decompressStream(self->zstd, &output, input);
        self->in_member = status != 0;
        if (ZSTD_isError(status) || (input->size == 0 && output.pos == 0 && self->in_member))
            return DAMAGED;
    }
    return (ssize_t)output.pos;
}

static la_ssize_t supply(G_GNUC_UNUSED struct archive *archive, void *data, const void **buffer)
{
    ArchiveStream *self = data;
    *buffer = self->buffer;
    return (la_ssize_t)refill(self);
}

/* The filter is named and not detected, or libarchive would undo inner layers past our limits. */
static bool open_archive(ArchiveStream *self)
{
    struct archive_entry *entry = NULL;
    self->archive = archive_read_new();
    return archive_read_support_format_raw(self->archive) == ARCHIVE_OK &&
           archive_read_append_filter(self->archive, self->compression->filter) == ARCHIVE_OK &&
           archive_read_open(self->archive, self, NULL, supply, NULL) == ARCHIVE_OK &&
           archive_read_next_header(self->archive, &entry) == ARCHIVE_OK;
}

static ssize_t expand_with_libarchive(ArchiveStream *self, char *buffer, size_t size)
{
    if (!self->archive && !open_archive(self))
        return DAMAGED;
    const la_ssize_t count = archive_read_data(self->archive, buffer, size);
    if (count != 0)
        return MAX(count, DAMAGED);
    /* libarchive takes a later bzip2 member whose start is damaged for the end. */
    refill(self);
    return (uint64_t)archive_filter_bytes(self->archive, -1) == self->inner->position ? 0 : DAMAGED;
}

static Stream *add_layers(Stream *stream, Span trial);

/* Expanding alone takes a fraction of the time of parsing, so a trial run can refuse much sooner.
 */
static bool will_pass_limit(ArchiveStream *self)
{
    if (self->trial.length == 0)
        return false;
    g_autoptr(Stream) trial = add_layers(stream_from_memory(self->trial), SPAN(""));
    self->trial.length = 0;
    char scratch[sizeof self->buffer];
    while (stream_read(trial, scratch, sizeof scratch) > 0)
        continue;
    return trial->error && g_str_equal(trial->error->message, LIMIT_EXPANSION_MESSAGE);
}

static size_t read_archive(Stream *stream, char *buffer, size_t size, GError **error)
{
    ArchiveStream *self = (ArchiveStream *)stream;
    if (stream->position / MAX_EXPANSION > MAX(stream_used(self->outermost), sizeof self->buffer) &&
        (stream->position > LIMIT_WHOLE_FILE_BYTES || will_pass_limit(self)))
        return fail(error, ERROR_INPUT, LIMIT_EXPANSION_MESSAGE);
    const ssize_t count = self->compression->expand(self, buffer, size);
    if (stream_pass_error(self->inner, error))
        return 0;
    if (count == DAMAGED) {
        return fail(error, ERROR_INPUT,
                    "the %s data is cut off, damaged or empty; get the file again",
                    self->compression->name);
    }
    return (size_t)count;
}

static void close_archive(Stream *stream)
{
    ArchiveStream *self = (ArchiveStream *)stream;
    inflateEnd(&self->gzip);
    ZSTD_freeDStream(self->zstd);
    archive_read_free(self->archive);
    stream_free(self->inner);
}

static const Compression *compression_of(Stream *stream)
{
    static const Compression compressions[] = {
        {{"\x1F\x8B\x08", 3}, "gzip", expand_with_zlib, ARCHIVE_FILTER_NONE},
        {{"\x28\xB5\x2F\xFD", 4}, "zstd", expand_with_libzstd, ARCHIVE_FILTER_NONE},
        /* as pzstd starts */
        {{"\x50\x2A\x4D\x18", 4}, "zstd", expand_with_libzstd, ARCHIVE_FILTER_NONE},
        {{"\xFD\x37zXZ", 5}, "xz", expand_with_libarchive, ARCHIVE_FILTER_XZ},
        {{"BZh", 3}, "bzip2", expand_with_libarchive, ARCHIVE_FILTER_BZIP2},
    };
    const Span head = stream_peek(stream, 8);
    /* These three letters can start a name too; bzip2 goes on with a digit. */
    if (span_starts_with(head, "BZh") && head.length > 3 && !g_ascii_isdigit(head.data[3]))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(compressions); i++) {
        if (span_equals(span_head(head, compressions[i].magic.length), compressions[i].magic))
            return &compressions[i];
    }
    return NULL;
}

static Stream *add_layers(Stream *stream, Span trial)
{
    static const StreamKind kind = {read_archive, close_archive};
    const Stream *outermost = stream;
    for (int layer = 0; layer < MAX_LAYERS && compression_of(stream); layer++) {
        ArchiveStream *self = g_new0(ArchiveStream, 1);
        self->stream.kind = &kind;
        self->inner = stream;
        self->outermost = outermost;
        self->trial = trial;
        self->compression = compression_of(stream);
        stream = &self->stream;
    }
    return stream;
}

Stream *stream_decompressed(Stream *stream)
{
    return compression_of(stream) ? add_layers(stream, stream_peek(stream, TRIAL_BYTES)) : stream;
}
