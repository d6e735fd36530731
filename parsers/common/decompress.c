/* Each format's own library: libarchive would load XML, ICU and the C++ runtime into every run,
 * does not check gzip's CRC, and refuses zstd's long windows. */
#include "parsers/common/decompress.h"

#include "model/error.h"
#include "model/limits.h"

#include <bzlib.h>
#include <lzma.h>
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

typedef union {
    z_stream gzip;
    ZSTD_DStream *zstd;
    lzma_stream xz;
    bz_stream bzip2;
} Decoder;

typedef enum { MEMBER_GOES_ON, MEMBER_ENDED, MEMBER_DAMAGED } Progress;

/* A step moves both past what it used. */
typedef struct {
    Span input;
    char *output;
    size_t room; /* at most INT_MAX */
} Buffers;

/* A file may be several members, one after the other. */
typedef struct {
    Span magic;
    const char *name;
    bool (*begin)(Decoder *decoder);
    Progress (*step)(Decoder *decoder, Buffers *buffers);
    void (*end)(Decoder *decoder);
} Compression;

typedef struct {
    Stream stream;
    Stream *inner;
    const Stream *outermost;
    Span trial; /* the start of `outermost`, until will_pass_limit() has been asked; else empty */
    const Compression *compression;
    Decoder decoder;
    bool in_member;
    Span unread; /* of `buffer` */
    char buffer[1 << 16];
} ArchiveStream;

static void advance_buffers(Buffers *buffers, size_t input_left, size_t room_left)
{
    buffers->input = span_after(buffers->input, buffers->input.length - input_left);
    buffers->output += buffers->room - room_left;
    buffers->room = room_left;
}

static bool begin_gzip(Decoder *decoder)
{
    enum { GZIP_ONLY = 16 };
    return inflateInit2(&decoder->gzip, GZIP_ONLY + MAX_WBITS) == Z_OK;
}

static Progress step_gzip(Decoder *decoder, Buffers *buffers)
{
    z_stream *gzip = &decoder->gzip;
    gzip->next_in = (const Bytef *)buffers->input.data;
    gzip->avail_in = (uInt)buffers->input.length;
    gzip->next_out = (Bytef *)buffers->output;
    gzip->avail_out = (uInt)buffers->room;
    const int status = inflate(gzip, Z_NO_FLUSH);
    advance_buffers(buffers, gzip->avail_in, gzip->avail_out);
    return status == Z_STREAM_END ? MEMBER_ENDED : status == Z_OK ? MEMBER_GOES_ON : MEMBER_DAMAGED;
}

static void end_gzip(Decoder *decoder)
{
    inflateEnd(&decoder->gzip);
}

/* `zstd --long` makes windows larger than the library takes by default. */
static bool begin_zstd(Decoder *decoder)
{
    decoder->zstd = ZSTD_createDStream();
    return decoder->zstd && !ZSTD_isError(ZSTD_DCtx_setParameter(
                                decoder->zstd, ZSTD_d_windowLogMax,
                                ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound));
}

static Progress step_zstd(Decoder *decoder, Buffers *buffers)
{
    ZSTD_inBuffer input = {buffers->input.data, buffers->input.length, 0};
    ZSTD_outBuffer output = {buffers->output, buffers->room, 0};
    const size_t status = ZSTD_decompressStream(decoder->zstd, &output, &input);
    advance_buffers(buffers, input.size - input.pos, output.size - output.pos);
    return status == 0 ? MEMBER_ENDED : ZSTD_isError(status) ? MEMBER_DAMAGED : MEMBER_GOES_ON;
}

static void end_zstd(Decoder *decoder)
{
    ZSTD_freeDStream(decoder->zstd);
}

static bool begin_xz(Decoder *decoder)
{
    return lzma_stream_decoder(&decoder->xz, UINT64_MAX, 0) == LZMA_OK;
}

static Progress step_xz(Decoder *decoder, Buffers *buffers)
{
    lzma_stream *xz = &decoder->xz;
    xz->next_in = (const uint8_t *)buffers->input.data;
    xz->avail_in = buffers->input.length;
    xz->next_out = (uint8_t *)buffers->output;
    xz->avail_out = buffers->room;
    const lzma_ret status = lzma_code(xz, LZMA_RUN);
    advance_buffers(buffers, xz->avail_in, xz->avail_out);
    return status == LZMA_STREAM_END ? MEMBER_ENDED
           : status == LZMA_OK       ? MEMBER_GOES_ON
                                     : MEMBER_DAMAGED;
}

static void end_xz(Decoder *decoder)
{
    lzma_end(&decoder->xz);
}

static bool begin_bzip2(Decoder *decoder)
{
    return BZ2_bzDecompressInit(&decoder->bzip2, 0, 0) == BZ_OK;
}

static Progress step_bzip2(Decoder *decoder, Buffers *buffers)
{
    bz_stream *bzip2 = &decoder->bzip2;
    bzip2->next_in = (char *)buffers->input.data;
    bzip2->avail_in = (unsigned)buffers->input.length;
    bzip2->next_out = buffers->output;
    bzip2->avail_out = (unsigned)buffers->room;
    const int status = BZ2_bzDecompress(bzip2);
    advance_buffers(buffers, bzip2->avail_in, bzip2->avail_out);
    return status == BZ_STREAM_END ? MEMBER_ENDED
           : status == BZ_OK       ? MEMBER_GOES_ON
                                   : MEMBER_DAMAGED;
}

static void end_bzip2(Decoder *decoder)
{
    BZ2_bzDecompressEnd(&decoder->bzip2);
}

/* Gives the number of bytes, 0 at a proper end, or DAMAGED. */
static ssize_t expand(ArchiveStream *self, char *output, size_t size)
{
    Buffers buffers = {self->unread, output, MIN(size, (size_t)INT_MAX)};
    while (buffers.output == output) {
        if (buffers.input.length == 0)
            buffers.input =
                (Span){self->buffer, stream_read(self->inner, self->buffer, sizeof self->buffer)};
        const bool is_at_end = buffers.input.length == 0;
        if (is_at_end && !self->in_member)
            break;
        /* Tapes, tar and dd pad a file with zeros to the end of a block. */
        if (!self->in_member && buffers.input.data[0] == 0) {
            buffers.input = span_after(buffers.input, 1);
            continue;
        }
        if (!self->in_member) {
            memset(&self->decoder, 0, sizeof self->decoder);
            self->in_member = true;
            if (!self->compression->begin(&self->decoder))
                return DAMAGED;
        }
        const Progress progress = self->compression->step(&self->decoder, &buffers);
        if (progress == MEMBER_DAMAGED ||
            (progress == MEMBER_GOES_ON && is_at_end && buffers.output == output))
            return DAMAGED;
        if (progress == MEMBER_ENDED)
            self->compression->end(&self->decoder);
        self->in_member = progress == MEMBER_GOES_ON;
    }
    self->unread = buffers.input;
    return buffers.output - output;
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
    const ssize_t count = expand(self, buffer, size);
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
    if (self->in_member)
        self->compression->end(&self->decoder);
    stream_free(self->inner);
}

static const Compression *compression_of(Stream *stream)
{
    static const Compression compressions[] = {
        {{"\x1F\x8B\x08", 3}, "gzip", begin_gzip, step_gzip, end_gzip},
        {{"\x28\xB5\x2F\xFD", 4}, "zstd", begin_zstd, step_zstd, end_zstd},
        /* as pzstd starts */
        {{"\x50\x2A\x4D\x18", 4}, "zstd", begin_zstd, step_zstd, end_zstd},
        {{"\xFD\x37zXZ", 5}, "xz", begin_xz, step_xz, end_xz},
        {{"BZh", 3}, "bzip2", begin_bzip2, step_bzip2, end_bzip2},
    };
    const Span head = stream_peek(stream, 8);
    /* These three letters can start a name too; bzip2 goes on with a digit. */
    if (span_starts_with(head, "BZh") && head.length > 3 && !g_ascii_isdigit(head.data[3]))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(compressions); i++) {
        if (span_starts_with_span(head, compressions[i].magic))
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
