#include "parsers/perf/data/perf_data_extent.h"

#include <stdint.h>

#define MAGIC "PERFILE2"
#define MAGIC_BIG_ENDIAN "2ELIFREP"

/* Offsets and sizes, from perf.data-file-format.txt in the kernel's tree. */
enum {
    AT_HEADER_SIZE = 8,
    AT_DATA_OFFSET = 40,
    AT_DATA_SIZE = 48,
    AT_FEATURE_BITS = 72,
    PIPE_HEADER_BYTES = 16,
    FILE_HEADER_BYTES = 104,
    SECTION_BYTES = 16,
    RECORD_HEADER_BYTES = 8,
    AT_RECORD_SIZE = 6,
};

/* These two are followed by data that their own size leaves out. */
enum { RECORD_TRACING_DATA = 66, RECORD_AUXTRACE = 71 };

static bool holds(Span file, uint64_t offset, uint64_t size)
{
    return offset <= file.length && size <= file.length - offset;
}

/* In the file's byte order; 0 past its end. */
static uint64_t number_at(Span file, uint64_t offset, size_t size)
{
    const bool is_big_endian = file.data[0] == MAGIC_BIG_ENDIAN[0];
    uint64_t number = 0;
    for (size_t i = 0; i < size && holds(file, offset, size); i++)
        number = number << 8 | (uint8_t)file.data[offset + (is_big_endian ? i : size - 1 - i)];
    return number;
}

bool perf_data_has_magic(Span file)
{
    return span_starts_with(file, MAGIC) || span_starts_with(file, MAGIC_BIG_ENDIAN);
}

bool perf_data_is_piped(Span file)
{
    return number_at(file, AT_HEADER_SIZE, 8) == PIPE_HEADER_BYTES;
}

static PerfExtent extent_of_pipe(Span file)
{
    for (uint64_t at = PIPE_HEADER_BYTES; at < file.length;) {
        const uint64_t type = number_at(file, at, 4);
        const uint64_t size = number_at(file, at + AT_RECORD_SIZE, 2);
        const size_t width = type == RECORD_TRACING_DATA ? 4 : type == RECORD_AUXTRACE ? 8 : 0;
        const uint64_t extra = number_at(file, at + RECORD_HEADER_BYTES, width);
        if (size < RECORD_HEADER_BYTES || !holds(file, at + size, extra))
            return EXTENT_CUT_PIPE;
        at += size + extra;
    }
    return EXTENT_WHOLE;
}

/* After the samples stands a table with the place of each feature whose bit is set. */
static bool holds_features(Span file, uint64_t table)
{
    for (size_t at = AT_FEATURE_BITS; at < FILE_HEADER_BYTES; at++) {
        for (uint64_t bits = number_at(file, at, 1); bits; bits &= bits - 1) {
            if (!holds(file, table, SECTION_BYTES) ||
                !holds(file, number_at(file, table, 8), number_at(file, table + 8, 8)))
                return false;
            table += SECTION_BYTES;
        }
    }
    return true;
}

PerfExtent perf_data_extent(Span file)
{
    if (perf_data_is_piped(file))
        return extent_of_pipe(file);
    const uint64_t offset = number_at(file, AT_DATA_OFFSET, 8);
    const uint64_t size = number_at(file, AT_DATA_SIZE, 8);
    if (file.length < FILE_HEADER_BYTES || !holds(file, offset, size))
        return EXTENT_CUT_SAMPLES;
    if (size == 0)
        return EXTENT_UNFINISHED;
    return holds_features(file, offset + size) ? EXTENT_WHOLE : EXTENT_CUT_FEATURES;
}
